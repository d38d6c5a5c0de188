# SPDX-License-Identifier: GPL-2.0
"""Run a command on a terminal, and print all that it writes there.

    on_terminal.py [WAIT_FOR KEYS]... -- COMMAND...

Each KEYS, in which \\n is Enter, is typed once its WAIT_FOR has appeared.
"""
import os
import pty
import signal
import sys

PATIENCE_SECONDS = 120


def read(terminal: int) -> bytes:
    try:
        return os.read(terminal, 65536)
    except OSError:  # the command has closed it
        return b""


def main() -> int:
    split = sys.argv.index("--")
    steps, command = sys.argv[1:split], sys.argv[split + 1:]
    pid, terminal = pty.fork()
    if not pid:
        os.execvpe(command[0], command,
                   {**os.environ, "TERM": "xterm", "LINES": "50", "COLUMNS": "150"})

    signal.alarm(PATIENCE_SECONDS)
    seen = b""
    while chunk := read(terminal):
        sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()
        seen += chunk
        if steps and steps[0].encode() in seen:
            os.write(terminal, steps[1].replace("\\n", "\r").encode())
            steps, seen = steps[2:], b""
    return 1 if os.waitpid(pid, 0)[1] or steps else 0


if __name__ == "__main__":
    sys.exit(main())
