"""Within one upload: which file is which, and which copy counts where there are several."""

import posixpath
import re
from dataclasses import dataclass, field
from enum import IntEnum

from kmeanslab.project import NOTEBOOKS, WORKSHEET

from ..course import ASSIGNMENT
from ..names import printable, unused_name
from .archives import DOCUMENTS, NOTEBOOK_ENDINGS
from .contents import Contents, Reader, role_by_name
from .uploads import Upload

SPARE = re.compile(r"(?<![a-z])(old|backups?|bak|drafts?|copy|scratch)(?![a-z])", re.IGNORECASE)
# Jupyter, nbgrader and Python run files of these names unasked, as whoever starts them there.
SELF_STARTING = re.compile(r"(nbgrader|jupyter|ipython)\w*_config|\w+customize|conftest", re.I)


class Standing(IntEnum):
    """A copy never displaces one of higher standing, however new it is."""

    NO_WORK = 0
    UNTOUCHED = 1
    BORROWED = 2  # another notebook, which holds this one's answers too
    CHECKPOINT = 3
    REAL = 4


@dataclass
class Copy:
    upload: Upload
    path: str
    standing: Standing = Standing.REAL
    contents: Contents = field(default_factory=Contents)
    notes: list[str] = field(default_factory=list)  # these two hold if this copy is used
    problems: list[str] = field(default_factory=list)

    @property
    def digest(self) -> str:
        return self.upload.files[self.path]

    @property
    def full_path(self) -> str:
        return f"{self.upload.label}/{self.path}"

    def is_called(self, text: str) -> bool:
        """Whether an override means this copy: it may give any end of the path."""
        return f"/{self.full_path}".casefold().endswith(f"/{printable(text)}".casefold())


def notebook_copies(upload: Upload, reader: Reader) -> dict[str, list[Copy]]:
    """The candidates for each of the three notebooks; under "", those that are none of them."""
    copies: dict[str, list[Copy]] = {role: [] for role in ("", *NOTEBOOKS)}
    for path, digest in upload.files.items():
        if _ending(path) in NOTEBOOK_ENDINGS:
            contents = reader.contents(digest)
            role = contents.role or role_by_name(posixpath.basename(path))
            copies[role].append(Copy(upload, path, _standing(path, contents), contents))
            for other in contents.also - {role} if contents.has_work else ():
                copies[other].append(Copy(upload, path, Standing.BORROWED, contents))
    return copies


def best_copy(role: str, copies: list[Copy], pinned: list[str], student: str) -> Copy:
    """The copy that counts, with a note on the choice or, if it is in doubt, a problem."""
    pins = [copy for copy in copies if any(map(copy.is_called, pinned))]
    if pins or len(copies) == 1:
        best = min(pins or copies, key=lambda copy: len(copy.path))
    else:
        best = max(copies, key=lambda copy: _merit(role, copy))
    others = [c for c in copies if c is not best and c.standing != Standing.BORROWED]
    if pins:
        best.standing = Standing.REAL
    elif rivals := [copy for copy in others if _is_rival(copy, best, role)]:
        causes = [f"{c.path} ({c.contents.unreadable or 'other answers'})" for c in rivals[:3]]
        lines = [f"`file {student} = {copy.full_path}`" for copy in (best, *rivals[:3])]
        best.problems.append(
            f"{role} was taken from {best.path}, but the upload also holds {', '.join(causes)}. "
            f"Choose one: {' or '.join(lines)}"
        )
    if not _is_in_place(best.path, role):
        best.notes.append(f"{role} was taken from {best.path}")
    best.notes += [f"{copy.path} was left out: {_why(copy, best)}" for copy in others[:5]]
    return best


def attachments(upload: Upload, reader: Reader) -> dict[str, Copy]:
    """PDFs, Word files, the worksheet and helper modules, by the flat names that they get."""
    found: dict[str, Copy] = {}  # by name in lower case, as some disks see it
    names = {}
    paths = [path for path in upload.files if _ending(path) in (".py", *DOCUMENTS)]
    given = {path: upload.files[path] in reader.handout for path in paths}
    for path in sorted(paths, key=lambda path: (given[path], path.count("/"), len(path), path)):
        stem, ending = posixpath.splitext(posixpath.basename(path))[0], _ending(path)
        if ending == ".xlsx" and "worksheet" in stem.lower():
            stem = WORKSHEET.removesuffix(ending)
        twin = found.get(f"{stem}{ending}".casefold())
        if twin and (given[path] or twin.digest == upload.files[path]):
            continue
        if ".ipynb_checkpoints/" in path or (ending == ".py" and SELF_STARTING.fullmatch(stem)):
            continue
        name = unused_name(stem, found, ending)
        copy = Copy(upload, path, Standing.UNTOUCHED if given[path] else Standing.REAL)
        if name != posixpath.basename(path):
            copy.notes.append(f"{name} was taken from {path}")
        found[name.casefold()] = names[name] = copy
    return names


def _ending(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def _standing(path: str, contents: Contents) -> Standing:
    if ".ipynb_checkpoints/" in path or path.endswith("-checkpoint.ipynb"):
        return Standing.CHECKPOINT if contents.has_work else Standing.NO_WORK
    return Standing.REAL if contents.has_work or contents.unreadable else Standing.UNTOUCHED


def _merit(role: str, copy: Copy) -> tuple[bool, int, int, bool, bool, int, str]:
    readable_work = copy.contents.has_work and copy.standing >= Standing.CHECKPOINT
    named = posixpath.basename(copy.path) == role
    spare = bool(SPARE.search(copy.path))
    done = len(copy.contents.work)
    return readable_work, copy.standing, done, not spare, named, -len(copy.path), copy.path


def _is_rival(copy: Copy, best: Copy, role: str) -> bool:
    """Whether the student may well have meant this copy rather than the best one."""
    if copy.standing != Standing.REAL or best.contents.unreadable:
        return False
    if copy.contents.unreadable:
        return posixpath.basename(best.path) != role or posixpath.basename(copy.path) == role
    is_spare = SPARE.search(copy.path) and not SPARE.search(best.path)
    return not (copy.contents.work <= best.contents.work or is_spare)


def _why(copy: Copy, best: Copy) -> str:
    if copy.standing in (Standing.CHECKPOINT, Standing.NO_WORK):
        return "it is a checkpoint"
    if copy.standing == Standing.UNTOUCHED:
        return "it has no answers"
    return copy.contents.unreadable or f"{best.path} was used"


def _is_in_place(path: str, role: str) -> bool:
    """Loose, in one zip, or in nbgrader's folder: nothing had to be repaired."""
    folder, name = posixpath.split(path)
    return name == role and bool(re.fullmatch(rf"|{ASSIGNMENT}|[^/]+\.zip", folder))
