"""Choosing the way to confine workers on this system: the first that passes its proof."""

import os
import sys
from pathlib import Path

from ..materials import MASTERS
from .confine import libraries
from .processes import NoConfinement, Starter
from .proof import flaws

REMEDIES = {
    "landlock": "Grade on a Linux with Landlock switched on, or as root. If libseccomp is missing, "
    "install it with apt, dnf or conda. Keep Python, this project and TMPDIR on Linux's own disk: "
    "Landlock fails on WSL's /mnt/c and on folders shared with Docker Desktop.",
    "unprivileged": "Install libseccomp, and let every user read Python's libraries. Keep the "
    "course on a disk where `chmod` works, owned by someone other than `nobody`.",
    "seatbelt": "Install nono-py, and run from Terminal, outside any other sandbox. Failing that, "
    "grade in a Linux virtual machine, or on Gradescope.",
}
NO_WAY = "On Windows, grade in WSL 2, outside /mnt/c. Or grade on Linux, macOS or Gradescope."
RISK = (
    "Unconfined, that code could read the solutions and your files, or change marks. To accept "
    "that risk, use `grade --unconfined`, or set c.KMeans.unconfined = True in nbgrader_config.py."
)


def ways() -> list[str]:
    """The ways that this system may have, best first."""
    if sys.platform == "linux":
        return ["landlock", "unprivileged"] if os.geteuid() == 0 else ["landlock"]
    return ["seatbelt"] if sys.platform == "darwin" else []


class Launcher(Starter):
    """Raises NoConfinement at once if `confined` is asked for and cannot be proved."""

    def __init__(self, course: Path, confined: bool) -> None:
        if not confined:
            super().__init__("", [])
            return
        failures = []
        for way in ways():
            super().__init__(way, [course.resolve(), *installed_secrets()])
            try:
                if not (found := flaws(self, course)):
                    return
                cause = f"a worker {', and '.join(found)}"
            except NoConfinement as lack:
                cause = str(lack)
            failures.append(f"Tried {way}: {cause}. {REMEDIES[way]}")
        lines = ["This computer cannot confine students' code.", *(failures or [NO_WAY]), RISK]
        raise NoConfinement("\n".join(lines))


def installed_secrets() -> list[Path]:
    """The folders of this project, and of any other installed copy, that hold solutions."""
    folders = [
        Path(__file__).parents[1],
        MASTERS,
        MASTERS.parent / "tests",
        MASTERS.parent / ".git",
    ]
    for library in libraries():
        for package in ("kmeansgrader", "kmeansref"):
            folders += [library / package, *library.glob(f"python*/*-packages/{package}")]
    return sorted({folder.resolve() for folder in folders if folder.is_dir()})
