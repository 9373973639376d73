"""One small interface to a tab of Chromium or of Firefox, so that a flow is tested in both.

Playwright drives only its own build of Firefox, so the system's is driven through Marionette.
"""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager

_PATIENCE_SECONDS = 45
_GLANCE_SECONDS = 0.5
_WEBDRIVER_KEYS = {
    "Enter": "\ue007", "Tab": "\ue004", "Escape": "\ue00c", "Backspace": "\ue003",
    "Control": "\ue009", "ArrowLeft": "\ue012", "ArrowRight": "\ue014", "ArrowDown": "\ue015",
}  # fmt: skip
_FIREFOX_PREFERENCES = {"marionette.port": 0, "network.proxy.type": 0, "fission.autostart": False}


def wait_until(condition, what="it"):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.03)
    return value


class Tab:
    def until(self, expression):
        return wait_until(lambda: self._try(expression), expression)

    def texts(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.map(each => each.textContent.trim())")

    def see(self, selector, text=""):
        """Waits for an element to be on the page, and to hold the text."""
        self.until(
            f"[...document.querySelectorAll({json.dumps(selector)})].some(each => "
            f"each.checkVisibility() && each.textContent.includes({json.dumps(text)}))"
        )

    def glance(self):
        """The pages ignore a key that comes before anybody could have seen what it is about."""
        self.until("[...document.images].every(each => each.complete || !each.checkVisibility())")
        time.sleep(_GLANCE_SECONDS)

    def type(self, text):
        self.press(*text)

    def reload(self):
        self._leave("location.reload()")

    def back(self):
        """Returns whether the page came from the page cache."""
        self._leave("history.back()")
        # Firefox answers nothing while it swaps the pages, so an answer must be waited for.
        return self.until("window.wasLeft ? 'cached' : 'loaded'") == "cached"

    def follow(self, selector):
        self._leave(f"document.querySelector({json.dumps(selector)}).click()")

    def _leave(self, script):
        born = self.evaluate(
            f"(window.wasLeft = true, setTimeout(() => {script}, 50), performance.timeOrigin)"
        )
        self.until(
            f"Math.abs(performance.timeOrigin - {born}) > 5 && document.readyState === 'complete'"
        )

    def _try(self, expression):
        try:
            return self.evaluate(expression)
        except self.Error:  # The page is on its way out.
            return None


class ChromiumTab(Tab):
    def __init__(self, page):
        from playwright.sync_api import Error

        self.Error, self._page = Error, page

    def open(self, url):
        self._page.goto(url)

    def evaluate(self, expression):
        return self._page.evaluate(expression)

    def press(self, *keys):
        for key in keys:
            self._page.keyboard.press(key)

    def click(self, selector, times=1):
        self._page.locator(selector).first.click(click_count=times)


class FirefoxTab(Tab):
    Error = RuntimeError

    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self._ask("NewSession")
        self._ask("SetWindowRect", width=1280, height=800)

    def open(self, url):
        self._ask("Navigate", url=url)

    def evaluate(self, expression):
        return self._ask("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def press(self, *keys):
        chords = [[_WEBDRIVER_KEYS.get(part, part) for part in key.split("+")] for key in keys]
        actions = [
            {"type": kind, "value": part}
            for chord in chords
            for kind, parts in (("keyDown", chord), ("keyUp", chord[::-1]))
            for part in parts
        ]
        self._ask("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def click(self, selector, times=1):
        self.evaluate(
            f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'center'}})"
        )
        target = self._ask("FindElement", using="css selector", value=selector)["value"]
        actions = [{"type": "pointerMove", "origin": target, "x": 0, "y": 0}]
        actions += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")] * times
        self._ask(
            "PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}]
        )

    def _ask(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        if error:
            raise RuntimeError(error["message"])
        return result

    def _receive(self):
        digits = b""
        while (byte := self._stream.read(1)) not in (b":", b""):
            digits += byte
        return json.loads(self._stream.read(int(digits)))


@contextmanager
def firefox_tab(program, profile):
    preferences = (
        f"user_pref({json.dumps([*pair])[1:-1]});\n" for pair in _FIREFOX_PREFERENCES.items()
    )
    (profile / "user.js").write_text("".join(preferences))
    port_file = profile / "MarionetteActivePort"
    with subprocess.Popen(
        [program, "--headless", "--marionette", "--no-remote", "--profile", profile],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"HOME": str(profile)},
    ) as process:
        try:
            port = wait_until(lambda: port_file.exists() and port_file.read_text(), "Firefox")
            with socket.create_connection(("127.0.0.1", int(port))) as connection:
                yield FirefoxTab(connection.makefile("rwb"))
        finally:
            process.terminate()
