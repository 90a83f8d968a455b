"""Real JupyterLab in a real browser, both on this machine only."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 180  # seconds for any one wait: only a failing test ever uses them up
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
LAB_OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},  # keep every cell in the page
}

needs_browser = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")


@dataclass
class Lab:
    root: str  # like http://127.0.0.1:8888
    token: str

    def url(self, path="lab"):
        """The address of one of the server's pages, such as "formgrader", logged in."""
        return f"{self.root}/{quote(path)}?token={self.token}"


@contextmanager
def jupyter_lab(folder, python=sys.executable):
    """Serve this folder, with settings of its own, until the block ends."""
    with tempfile.TemporaryDirectory() as scratch:
        home, token = Path(scratch), secrets.token_hex(16)
        for name, values in SETTINGS.items():
            path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True)
            path.write_text(json.dumps(values), encoding="utf-8")
        env = os.environ | {
            "PATH": f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}",
            "JUPYTER_TOKEN": token,
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        }
        with (home / "log").open("wb") as log:
            command = [python, "-m", "jupyterlab", *LAB_OPTIONS]
            server = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
        try:
            yield Lab(f"http://127.0.0.1:{_port(server, home)}", token)
        finally:
            server.terminate()
            server.wait(PATIENCE)


def _port(server, home):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for file in home.glob("runtime/jpserver-*.json"):
            if (text := file.read_text(encoding="utf-8")).rstrip().endswith("}"):
                return json.loads(text)["port"]
        time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start:\n" + (home / "log").read_text(encoding="utf-8"))


@contextmanager
def browser_page(width=1366, height=768, **options):
    """A page in headless Chromium, the size of a small laptop's screen."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        try:
            yield page
        finally:
            browser.close()


def lab_command(page, name, **arguments):
    """Run one of JupyterLab's commands, such as "docmanager:save", and wait for it."""
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments])


def open_notebook(page, lab, name):
    """Open the notebook, and wait until its kernel is ready."""
    page.goto(lab.url(f"lab/tree/{name}"))
    page.wait_for_function(
        """name => {
            const panel = window.jupyterapp?.shell.currentWidget;
            const kernel = panel?.sessionContext?.session?.kernel;
            return panel?.context?.path === name && kernel?.status === 'idle';
        }""",
        arg=name,
    )


def run_all(page):
    """Run every cell of the open notebook, and wait for the last."""
    lab_command(page, "notebook:run-all-cells")
