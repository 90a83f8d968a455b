"""Within one upload or folder: which file is which, and which copy counts if there are several."""

import posixpath
import re
from collections.abc import Container
from dataclasses import dataclass, field

from kmeanslab.project import WORKSHEET

from ..course import ASSIGNMENT
from ..names import printable, safe_name, unused_name
from ..overrides import override_line
from ..problems import Problem
from .archives import DOCUMENTS, PICTURES, ending_of
from .contents import Contents

SPARE = re.compile(r"(?<![a-z])(old|backups?|drafts?)(?![a-z])", re.IGNORECASE)
CHECKPOINT = re.compile(r"\.ipynb_checkpoints/|-checkpoint\.\w+$")
# Jupyter, nbgrader and Python run files of these names unasked, as whoever starts them there.
SELF_STARTING = re.compile(r"(nbgrader|jupyter|ipython)\w*_config|\w+customize|conftest", re.I)
MAX_MENTIONED = 3


@dataclass
class Copy:
    path: str
    has_work: bool = True  # it is not as it was handed out
    stands_in: bool = False  # a checkpoint, or another notebook that holds this one's answers
    notes: list[str] = field(default_factory=list)  # these two hold if this copy is used
    problems: list[Problem] = field(default_factory=list)


def is_called(path: str, text: str) -> bool:
    """Whether a `file` line means this path: it may give any end of it."""
    return f"/{path}".casefold().endswith(f"/{printable(text)}".casefold())


def pick_notebook(
    name: str, found: dict[str, Contents], upload: str, student: str, pins: list[str]
) -> Copy | None:
    """The file that counts as this notebook. A doubt is a problem, with a line for each choice."""
    own = [path for path in found if found[path].notebook == name]
    others = [path for path in found if name in found[path].also and path not in own]
    real = [path for path in own if not CHECKPOINT.search(path)]
    broken = [path for path in real if found[path].unreadable]
    pinned = [p for p in own + others if any(is_called(f"{upload}/{p}", pin) for pin in pins)]
    candidates = (
        pinned
        or [path for path in real if found[path].has_work]
        or [path for path in own if found[path].has_work]
        or broken
        or [path for path in others if found[path].has_work]
        or real
    )
    if not candidates:
        return None
    best = min(candidates, key=lambda p: (posixpath.basename(p) != name, len(p), p))
    if len(candidates) > 1 and not pinned:  # the fullest; of equals, the one that is not a spare
        best = max([best, *candidates], key=lambda p: (len(found[p].work), not SPARE.search(p)))
    copy = Copy(best, bool(pinned or found[best].has_work or found[best].unreadable))
    rivals = [path for path in real if path != best and _is_rival(path, best, name, found)]
    if rivals and not pinned:
        shown = rivals[:MAX_MENTIONED]
        causes = ", ".join(f"{p} ({found[p].unreadable or 'other answers'})" for p in shown)
        lines = (override_line("file", student, f"{upload}/{p}") for p in (best, *shown))
        text = f"{name} was taken from {best}, but the upload also holds {causes}"
        copy.problems.append(Problem("copies", text, "Choose one.", tuple(lines)))
    copy.stands_in = not (pinned or rivals or best in real)
    if not re.fullmatch(rf"({ASSIGNMENT}/|[^/]+\.zip/)?{re.escape(name)}", best):
        copy.notes.append(f"{name} was taken from {best}")
    return copy


def _is_rival(path: str, best: str, name: str, found: dict[str, Contents]) -> bool:
    """Whether the student may well have meant this copy rather than the best one."""
    if found[best].unreadable:
        return False
    if found[path].unreadable:
        return posixpath.basename(best) != name or posixpath.basename(path) == name
    is_spare = SPARE.search(path) and not SPARE.search(best)
    return not (is_spare or found[path].work <= found[best].work)


def pick_others(files: dict[str, str], given: Container[str], home: str) -> dict[str, Copy]:
    """Documents, helper modules and pictures, by their names in submitted/.

    `files` has each path's digest, and `given` those of the handout. `home` holds the notebooks.
    """
    copies: dict[str, Copy] = {}
    digests: dict[str, str] = {}  # by name in lower case, as some disks see it
    for path in sorted(files, key=lambda p: (files[p] in given, p.count("/"), len(p), p)):
        stem, ending = posixpath.splitext(posixpath.basename(path))[0], ending_of(path)
        if ending not in (".py", *DOCUMENTS, *PICTURES) or CHECKPOINT.search(path):
            continue
        if ending == ".py" and SELF_STARTING.fullmatch(stem):
            continue
        if ending == ".xlsx" and "worksheet" in stem.lower():
            stem = WORKSHEET.removesuffix(ending)
        twin = digests.get(f"{stem}{ending}".casefold())
        if twin and (files[path] in given or twin == files[path]):
            continue
        name = unused_name(stem, digests, ending)
        copy = Copy(path, has_work=files[path] not in given)
        folder = posixpath.relpath(posixpath.dirname(f"/{path}"), f"/{home}")
        if ending in PICTURES and re.fullmatch(r"\w[\w -]{0,40}(/\w[\w -]{0,40}){0,3}", folder):
            name = "/".join(map(safe_name, [*folder.split("/"), f"{stem[:90]}{ending}"]))
        elif name != posixpath.basename(path):
            copy.notes.append(f"{name} was taken from {path}")
        copies[name], digests[name.casefold()] = copy, files[path]
    return copies
