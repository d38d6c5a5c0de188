#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Serve the current directory on loopback as a debuginfod server would.

The port goes to the file "port", and each path that is asked for to "requests".
The first word of a path says how to behave: good, mute, slow, short or cut.
A second port, in "full-port", takes no connection, like a host behind a firewall.
"""
import http.server
import socket
import time
from pathlib import Path


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        _, manner, name = self.path.split("/", 2)
        with open("requests", "a") as log:
            print(name, file=log)
        if manner == "mute":
            time.sleep(100)
        if not Path(name).is_file():
            self.send_error(404)
            return

        data = Path(name).read_bytes()
        sent = data if manner == "good" else data[:len(data) // 2]
        self.send_response(200)
        self.send_header("Content-Length", str(len(sent if manner == "short" else data)))
        self.end_headers()
        self.wfile.write(sent)
        if manner == "slow":
            time.sleep(100)

    def log_message(self, *arguments):
        pass


# Linux drops the SYN of a new connection while the queue of a listener is full.
full = socket.create_server(("127.0.0.1", 0), backlog=0)
queued = socket.create_connection(full.getsockname())
Path("full-port").write_text(str(full.getsockname()[1]))

server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
Path("port.new").write_text(str(server.server_port))
Path("port.new").rename("port")
server.serve_forever()
