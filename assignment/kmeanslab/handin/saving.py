"""Having JupyterLab save what is open in it. Python can see only the files."""

import os
import time
from contextlib import suppress
from pathlib import Path

SECONDS = 15  # to wait for JupyterLab, which usually takes under one

# A busy kernel hears no reply, so the sign that all is saved is the checkpoint that a last save
# leaves. Jupyter Notebook 7 cannot reach its other tabs, and must not give that sign: it is offered
# first a command that only it has, which does nothing.
COMMANDS = {
    "commands": ["docmanager:save-all", "apputils:run-first-enabled"],
    "args": {"commands": ["application:handle-local-link", "docmanager:save"], "args": {}},
}


def save_open_notebooks(folder: Path) -> list[str] | None:
    """The notebooks of this folder that JupyterLab has just saved; None if it could not be asked,
    or did not finish."""
    if "JPY_SESSION_NAME" not in os.environ:  # no Jupyter server: VS Code, or a terminal
        return None
    notebooks, checkpoints = _versions(folder), _versions(folder / ".ipynb_checkpoints")
    with suppress(ImportError, KeyboardInterrupt):
        from ipylab.commands import CommandRegistry

        CommandRegistry().execute("apputils:run-all-enabled", COMMANDS)
        deadline = time.monotonic() + SECONDS
        while time.monotonic() < deadline:
            if _versions(folder / ".ipynb_checkpoints") != checkpoints:
                return [name for name, _ in _versions(folder) - notebooks]
            time.sleep(0.05)
    return None


def _versions(folder: Path) -> set[tuple[str, int]]:
    """Each file's name, with the time at which it was written."""
    versions = set()
    for path in folder.glob("*"):
        with suppress(OSError):  # saving makes files that are gone a moment later
            versions.add((path.name, path.stat().st_mtime_ns))
    return versions
