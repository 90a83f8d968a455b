"""Having JupyterLab save what is open in it. Python can see only the files."""

import os
import time
from contextlib import closing, suppress
from pathlib import Path

SECONDS = 15  # to wait for JupyterLab, which usually takes under one


def save_open_notebooks(folder: Path) -> list[str] | None:
    """The notebooks of this folder that JupyterLab has just saved; None if it could not be asked,
    or did not finish."""
    if "JPY_SESSION_NAME" not in os.environ:  # no Jupyter server: VS Code, or a terminal
        return None
    notebooks, checkpoints = _versions(folder), _versions(folder / ".ipynb_checkpoints")
    # A busy kernel hears no reply. But the second command starts only once the first has saved
    # everything, and it leaves a checkpoint.
    commands = {"commands": ["docmanager:save-all", "docmanager:save"], "args": {}}
    with suppress(ImportError, KeyboardInterrupt):
        from ipylab.commands import CommandRegistry

        with closing(CommandRegistry()) as lab:
            lab.execute("apputils:run-all-enabled", commands)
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
