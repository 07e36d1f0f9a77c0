"""Drives Chromium or Firefox over WebDriver BiDi, the W3C protocol that both speak on a WebSocket."""

import base64
import contextlib
import ctypes
import json
import os
import re
import subprocess
import time
from pathlib import Path
from typing import Any, Iterator

import websocket

# WebDriver gives the keys without a character these private code points.
KEYS = {"Tab": "\ue004", "Enter": "\ue007", "Shift": "\ue008", "Escape": "\ue00c", "Home": "\ue011",
        "Left": "\ue012", "Up": "\ue013", "Right": "\ue014", "Down": "\ue015"}

# With no way to resolve a name, a browser stays off the network.
CHROMIUM_FLAGS = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                  "--host-resolver-rules=MAP * ~NOTFOUND"]
FIREFOX_PREFERENCES = 'user_pref("network.dns.disabled", true);\n'

PR_SET_CHILD_SUBREAPER = 36
PORT_LINE = re.compile(r"(?:listening on ws://.*:|successfully on port )(\d+)\D")

Point = tuple[float, float]


class Browser:
    def __init__(self, port: str, capabilities: dict[str, Any]) -> None:
        self.socket = websocket.create_connection(f"ws://127.0.0.1:{port}/session", suppress_origin=True,
                                                  http_no_proxy=["127.0.0.1"], timeout=60)
        self.sent = 0
        self.errors: list[str] = []  # that the page's scripts have raised
        self.send("session.new", capabilities={"alwaysMatch": capabilities})
        self.send("session.subscribe", events=["log.entryAdded"])
        # In Firefox's first tab, the address bar keeps the focus.
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method: str, **params: Any) -> Any:
        self.sent += 1
        self.socket.send(json.dumps({"id": self.sent, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv())).get("id") != self.sent:
            if message["params"].get("level") == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, path: str, fragment: str = "", width: int = 1240, height: int = 900) -> None:
        self.send("browsingContext.navigate", context=self.context, url="about:blank", wait="complete")
        self.send("browsingContext.setViewport", context=self.context,
                  viewport={"width": width, "height": height})
        self.send("browsingContext.navigate", context=self.context,
                  url=Path(path).resolve().as_uri() + fragment, wait="complete")

    def evaluate(self, expression: str) -> Any:
        """In the expression, one(selector) is an element, and all(selector) an array of them."""
        code = f"""((one, all) => JSON.stringify(({expression}) ?? null))(
            (selector) => document.querySelector(selector),
            (selector) => [...document.querySelectorAll(selector)])"""
        answer = self.send("script.evaluate", expression=code, target={"context": self.context},
                           awaitPromise=False)
        assert answer["type"] == "success", (expression, answer["exceptionDetails"]["text"])
        return json.loads(answer["result"]["value"])

    def text(self, selector: str) -> str:
        """What the element shows; nothing if it is hidden."""
        shown = self.evaluate(f"one({selector!r}).checkVisibility() ? one({selector!r}).innerText : ''")
        return " ".join(shown.split())

    def until(self, expression: str) -> None:
        deadline = time.monotonic() + 20
        while not self.evaluate(expression):
            assert time.monotonic() < deadline, f"this never held: {expression}"
            time.sleep(0.05)

    def reach(self, selector: str) -> Point:
        """Scrolls to the element, and returns its centre."""
        self.evaluate(f"one({selector!r}).scrollIntoView({{block: 'center'}})")
        box = self.evaluate(f"one({selector!r}).getBoundingClientRect()")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def act(self, sources: list[dict[str, Any]]) -> None:
        self.send("input.performActions", context=self.context, actions=sources)

    def press(self, *chords: str) -> None:
        """A chord is a key, or keys held together, as in "Shift Right"."""
        actions = [{"type": kind, "value": KEYS.get(key, key)}
                   for chord in chords for kind in ("keyDown", "keyUp") for key in chord.split()]
        self.act([{"type": "key", "id": "keyboard", "actions": actions}])

    def stroke(self, pointer: str, *paths: list[Point]) -> None:
        """Presses a "mouse" or a "touch" along each path, all at once. A path of one point is a click."""
        sources = []
        for number, path in enumerate(paths):
            moves = [{"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in path]
            down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
            sources.append({"type": "pointer", "id": f"{pointer}{number}",
                            "parameters": {"pointerType": pointer},
                            "actions": [moves[0], down, *moves[1:], up]})
        self.act(sources)

    def back(self) -> None:
        self.send("browsingContext.traverseHistory", context=self.context, delta=-1)

    def save_pdf(self, path: str) -> None:
        """As people print by default: without backgrounds."""
        answer = self.send("browsingContext.print", context=self.context, background=False)
        Path(path).write_bytes(base64.b64decode(answer["data"]))

    def save_screenshot(self, path: str, origin: str = "viewport") -> None:
        answer = self.send("browsingContext.captureScreenshot", context=self.context, origin=origin)
        Path(path).write_bytes(base64.b64decode(answer["data"]))


@contextlib.contextmanager
def launch(name: str) -> Iterator[Browser]:
    """Starts "chromium" or "firefox", with its files in the current folder."""
    home = Path(f"{name}-home").resolve()
    home.mkdir(exist_ok=True)
    if name == "firefox":
        (home / "user.js").write_text(FIREFOX_PREFERENCES)
        command = ["firefox-esr", "--headless", "--profile", str(home), "--remote-debugging-port", "0"]
        capabilities = {}
    else:
        command = ["chromedriver", "--port=0"]
        capabilities = {"goog:chromeOptions": {"args": [*CHROMIUM_FLAGS, f"--user-data-dir={home}"]}}
    # A browser's helpers outlive it, and write files meanwhile. We adopt them, and wait for them.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    log = home / "log"
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output,
                                   env={**os.environ, "HOME": str(home)})
    try:
        while not (port := PORT_LINE.search(log.read_text())):
            assert process.poll() is None, log.read_text()
            time.sleep(0.05)
        browser = Browser(port[1], capabilities)
        try:
            yield browser
        finally:
            browser.send("browser.close")
    finally:
        process.terminate()
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()
