# SPDX-License-Identifier: GPL-2.0
"""Drive headless Chromium with real keys and clicks, by its DevTools protocol on a pipe."""
import base64
import json
import os
import subprocess
from pathlib import Path

FLAGS = ["--headless", "--remote-debugging-pipe", "--disable-gpu", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
KEYS = {"Tab": (9, ""), "Enter": (13, "\r")}


class Browser:
    """One tab.  An exception in the page fails the call during which it is seen."""

    def __init__(self, profile):
        # Its sandbox refuses to start as root.
        flags = [*FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.getuid() == 0)]
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh",
             os.environ.get("CHROMIUM", "chromium"), *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.unread, self.last_id, self.session, self.events = b"", 0, {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")
        self.call("Runtime.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1280, 720)

    def close(self):
        self.process.stdin.close()
        self.process.wait()

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            assert more, "the browser has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        assert "error" not in message, message
        assert message.get("method") != "Runtime.exceptionThrown", message
        self.events.append(message.get("method"))
        return message

    def call(self, method, **params):
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.last_id:
            pass
        return message["result"]

    def ask(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self):
        self.ask("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def load(self, method, **params):
        self.events.clear()
        self.call(method, **params)
        while "Page.loadEventFired" not in self.events:
            self.receive()
        self.settle()

    def open(self, path, address=""):
        """As in a new tab."""
        self.load("Page.navigate", url="about:blank")
        self.load("Page.navigate", url=Path(path).resolve().as_uri() + address)

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def set_scheme(self, scheme):
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])

    def texts(self, selector):
        return self.ask(f"[...document.querySelectorAll({json.dumps(selector)})]"
                        ".map(node => node.innerText.trim().replace(/\\s+/g, ' '))")

    def on(self, selector, text, body):
        """Run body on `node`, the first match whose text starts with text."""
        return self.ask(f"(node => {{ {body} }})([...document.querySelectorAll("
                        f"{json.dumps(selector)})].find(node => "
                        f"node.textContent.startsWith({json.dumps(text)})))")

    def sees(self, selector, text=""):
        """Whether its middle is in the window, with nothing over it."""
        return self.on(selector, text, """const box = node.getBoundingClientRect();
            return node.contains(document.elementFromPoint(box.x + box.width / 2,
                                                           box.y + box.height / 2))""")

    def click(self, selector, text=""):
        x, y = self.on(selector, text, """node.scrollIntoView({block: "nearest"});
            const box = node.getClientRects()[0];
            return [box.x + box.width / 2, box.y + box.height / 2]""")
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.settle()

    def press(self, key):
        number, text = KEYS[key]
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text,
                      windowsVirtualKeyCode=number)
        self.settle()

    def type(self, selector, text):
        self.on(selector, "", "node.focus(); node.select()")
        self.call("Input.insertText", text=text)

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
