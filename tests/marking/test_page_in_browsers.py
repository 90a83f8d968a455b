"""The marking page, worked by its keys in Chromium and in Firefox."""

import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
import websocket

from browser import PATIENCE, browser_page, needs_browser

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
NAMED_KEYS = {
    "@": ("Shift+Digit2", "@"),
    "\n": ("Enter", "\ue006"),
    "←": ("ArrowLeft", "\ue012"),
    "→": ("ArrowRight", "\ue014"),
}


class Chromium:
    def __init__(self, page, downloads):
        self.open, self.get, self.page = page.goto, page.evaluate, page
        page.on("download", lambda file: file.save_as(downloads / file.suggested_filename))

    def press(self, keys):
        for key in keys:
            self.page.keyboard.press(NAMED_KEYS.get(key, [key])[0])


class Firefox:
    """Spoken to by WebDriver BiDi, since Playwright drives only its own build."""

    def __init__(self, address):
        self.socket = websocket.create_connection(address, PATIENCE, suppress_origin=True)
        self.call("session.new", capabilities={})
        self.tab = {"context": self.call("browsingContext.create", type="tab")["context"]}

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        return json.loads(self.socket.recv())["result"]

    def open(self, url):
        self.call("browsingContext.navigate", url=url, wait="complete", **self.tab)

    def get(self, script):
        call = {"expression": script, "target": self.tab, "awaitPromise": False}
        return self.call("script.evaluate", **call)["result"].get("value")

    def press(self, keys):
        values = [NAMED_KEYS.get(key, [key])[-1] for key in keys]
        presses = []
        for held in (["\ue008", value] if value == "@" else [value] for value in values):  # Shift
            presses += [{"type": way, "value": v} for way in ("keyDown", "keyUp") for v in held]
        actions = [{"type": "key", "id": "keys", "actions": presses}]
        self.call("input.performActions", actions=actions, **self.tab)


@contextmanager
def chromium(folder):
    with browser_page() as page:
        yield Chromium(page, folder)


@contextmanager
def firefox(folder):
    prefs = {"browser.download.dir": str(folder), "browser.download.folderList": 2}
    prefs |= {"network.dns.disabled": True, "network.proxy.type": 0}  # keep it off the network
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in prefs.items())
    (folder / "user.js").write_text("".join(lines), encoding="utf-8")
    command = [FIREFOX, "--headless", "--profile", folder, "--remote-debugging-port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(
                found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line))
            )
            yield Firefox(f"{address}/session")
        finally:
            process.terminate()


@pytest.mark.parametrize(
    "start",
    [
        pytest.param(chromium, marks=needs_browser),
        pytest.param(firefox, marks=pytest.mark.skipif(not FIREFOX, reason="no Firefox on PATH")),
    ],
)
def test_a_class_is_marked_by_keys_alone(room, tmp_path, start):
    room.run("marks", "--markers", "ana")
    url, file = room.page("ana").as_uri(), tmp_path / "marks-ana.json"
    with start(tmp_path) as browser:

        def text(selector):
            return browser.get(f"document.querySelector('{selector}').innerText")

        browser.open(url)
        assert text("#answer mark") == "66.7" and "<script>" in text("#answer")
        assert browser.get("document.querySelector('mfrac').getBoundingClientRect().height") > 20
        assert browser.get("document.querySelector('#beside img').src").startswith("data:image")
        assert browser.get("document.querySelectorAll('#answer [href]').length") == 1
        assert "Ada" not in text("main")
        browser.press("n")
        assert "Ada got" in text("#answer") and "ben" in text("#who")
        browser.press("ncSay why")
        browser.open("about:blank")
        browser.open(url)
        assert browser.get("document.querySelector('textarea').value") == "Say why"
        browser.press("\nq\n1\n←←")  # nothing for two teams, with one comment; back to the second
        assert (text("#score"), text("#progress")) == ("0 / 0.5", "3 of 42 marked")
        browser.press("1\n")
        while "applications" not in text("#who"):
            browser.press("a")
        browser.press("1244\n")
        browser.press("q@")  # the comment from Question 1, and all but the second criterion
        while text("#title") != "recolorImage":
            browser.press("a")
        assert "must decide" in text("#answer") and "def recolorImage" in text("#answer")
        browser.press("7\n")
        assert text("#title") == "recolorImage"  # out of range
        browser.press("←→0,5\n")
        assert text("#title") == "5 unanswered"
        browser.press("\n")
        assert text("#title") == "All marked" and browser.get("document.title") != "RAN"
        browser.press("\n")
        deadline = time.monotonic() + PATIENCE
        while not (file.exists() and file.stat().st_size) and time.monotonic() < deadline:
            text("#title")
    assert "Not entered" not in room.run("marks", file)
    points = [room.points(key) for key in ("ben", "cy", "dee")]
    assert points == [[3.5, 3, 4, 0, 2], [4, 3.5, 4, 0, 2], [3, 4, 4, 0, 2]]
    assert room.marks("dee").programs == 11.5
    assert room.marks("ben").comments == {"results_start": "Say why"}
    assert room.marks("cy").comments == {"results_start": "Say why", "applications_1": "Say why"}


@needs_browser
def test_feedback_fits_a_phone(room):
    room.run("marks", "--markers", "ana")
    room.run("marks", room.saved("ana"))
    with browser_page(390, 800) as page:
        page.goto((room.course.results / "feedback/dee.html").as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        cards = "[...document.querySelectorAll('.card')]"
        assert page.evaluate(f"{cards}.every(card => card.scrollWidth <= card.clientWidth)")
