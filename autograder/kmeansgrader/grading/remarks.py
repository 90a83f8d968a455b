"""What to say about one function: how it was found, and why its mark needs a second look."""

import re
from collections.abc import Iterator
from typing import Any

from kmeanslab.notebook.cells import Cell
from kmeanslab.project import FUNCTIONS

from .examine import Attempt

# A library that only the student has, something confinement forbids, or a set-up line that failed.
NOT_HERE = re.compile("ModuleNotFoundError|PermissionError|NotLoaded")

Versions = list[dict[str, Any]]


def problems(name: str, versions: Versions, attempt: Attempt, cells: list[Cell]) -> Iterator[str]:
    """Reasons to doubt that the lost points are the student's own fault."""
    verdict = attempt.verdicts.get(name)
    if attempt.toolbox:
        yield f"{name} hands its job to a toolbox, so it scores 0"
    elif not verdict or verdict.passed:
        return
    elif refused := NOT_HERE.search(verdict.evidence()):
        yield f"{name} may fail only on the grader ({refused[0]})"
    elif any(f"{name} passes all" in str(cell.outputs) for cell in cells):
        yield f"{name} loses points, though its saved self-check says that it passed"
    elif not any(version["is_written"] for version in versions):
        sources = "\n".join(cell.source for cell in cells if cell.kind == "code")
        misspelt = re.search(rf"^def (?!{name}\b)(?i:{name})", sources, re.MULTILINE)
        renamed = not versions and any(c.grade_id == name and "return" in c.source for c in cells)
        if misspelt or renamed:
            yield f"{name} may have been written under another name"


def repairs(name: str, versions: Versions, attempt: Attempt, cells: list[Cell]) -> list[str]:
    if not versions:
        return [f"{name}: no cell defines it"]
    if not (written := {version["definition"] for version in versions if version["is_written"]}):
        return []
    version = versions[attempt.version]
    home = [cell for cell in cells if cell.grade_id == name]
    in_place = any(version["spelling"] in cell.source for cell in home)
    made = [
        version["repair"],
        version["spelling"] != name and f"accepted as {version['spelling']}",
        version["notebook"] != FUNCTIONS[name] and f"found in {version['notebook']}",
        len(written) > 1 and "defined more than once, and the best definition counts",
        len(written) == 1 and len(home) > 1 and "its cell was duplicated",
        not in_place and "found without the help of its cell's nbgrader name",
        attempt.helped and attempt.points > 0 and "tested with right versions of earlier functions",
    ]
    return [f"{name}: {repair}" for repair in made if repair]
