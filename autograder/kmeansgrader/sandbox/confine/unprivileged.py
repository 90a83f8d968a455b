"""Linux without Landlock, as root: become `nobody`, to whom the secrets are closed, and seccomp."""

import os
import stat
import sys
from pathlib import Path

from . import Enter, libraries, set_limits
from .syscalls import system_call_filter

NOBODY = 65534


def prepare(secrets: list[Path], scratch_root: Path) -> Enter:
    system_calls, trees = system_call_filter(), libraries()
    for secret in secrets:
        secret.chmod(secret.stat().st_mode & ~stat.S_IRWXO)
    scratch_root.chmod(0o711)  # a worker can reach its own folder, but not list the others
    packages = [vars(module).get("__path__") for module in list(sys.modules.values()) if module]
    for folders in [sys.path, *packages]:
        if isinstance(folders, list):
            folders[:] = [_reachable(Path(folder), trees) for folder in folders]

    def enter(scratch: Path) -> None:
        set_limits()
        for path in [scratch, *scratch.rglob("*")]:
            os.chown(path, NOBODY, NOBODY)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        system_calls.load()

    return enter


def _reachable(folder: Path, trees: list[Path]) -> str:
    """A name by which `nobody` can import from a library, even one inside /root."""
    is_library = folder.is_dir() and any(folder.resolve().is_relative_to(tree) for tree in trees)
    if is_library and not all(parent.stat().st_mode & stat.S_IXOTH for parent in folder.parents):
        return f"/proc/self/fd/{os.open(folder, os.O_PATH)}"
    return str(folder)
