"""What a notebook holds: which of the three it is, what work is in it, and whom it names."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from kmeanslab.notebook.answers import answer_text, is_answered, written_answers
from kmeanslab.notebook.cells import Cell, UnreadableNotebook, parse_cells, read_cells
from kmeanslab.notebook.team import Member, members, writer
from kmeanslab.project import FUNCTIONS, NOTEBOOKS, OTHER_SPELLINGS, PART1, PART2, REPORT

from ..course import Course, CourseError
from ..files import digest_of
from ..view.wordings import Wordings
from .uploads import UploadStore

NAMES = {
    PART2: re.compile(r"part[\W_]*(2|ii|two)(?![a-z\d])|compress", re.IGNORECASE),
    PART1: re.compile(r"part[\W_]*(1|i|one)(?![a-z\d])", re.IGNORECASE),
    REPORT: re.compile("report", re.IGNORECASE),
}
DEFINED = re.compile(r"^[ \t]*def[ \t]+(\w+)|^(\w+)[ \t]*=[ \t]*lambda\b", re.MULTILINE)
MAX_LISTED = 12
SHARED_CELLS = 3  # with so many of a released notebook's cells, a notebook can stand in for it


@dataclass
class Contents:
    """A few hashes, so that a whole class fits in memory."""

    unreadable: str = ""  # the cause
    role: str = ""  # the released notebook that it is a copy of
    also: set[str] = field(default_factory=set)  # others whose answers it holds
    code: frozenset[int] = frozenset()  # one hash for each cell of their own that defines things
    team: list[Member] = field(default_factory=list)
    reflections: dict[str, list[Member]] = field(default_factory=dict)  # who signed each
    find_written: Callable[[], dict[str, str]] = dict  # slow, and seldom needed

    @cached_property
    def work(self) -> frozenset[int]:
        """The code's hashes, and one for each written answer."""
        written = self.find_written().items()
        return self.code | {hash((name, *text.split())) for name, text in written}

    @property
    def has_work(self) -> bool:
        return bool(self.code or self.team or self.work)


class Reader:
    """Reads stored notebooks against the released ones, each only once."""

    def __init__(self, course: Course, store: UploadStore) -> None:
        self.store = store
        try:
            self.released = {name: read_cells(course.release / name) for name in NOTEBOOKS}
        except UnreadableNotebook as error:
            raise CourseError(
                f"In {course.release}, {error}. Run `kmeans-course release`."
            ) from None
        self.wordings = Wordings(course)
        self.marks = {name: _marks(cells) for name, cells in self.released.items()}
        self.given = {_code(c) for cells in self.released.values() for c in cells}
        self.handout = {  # the blank worksheet, and anything else that students were given
            digest_of(path.read_bytes()) for path in course.release.iterdir() if path.is_file()
        }
        self._known: dict[str, Contents] = {}

    def contents(self, digest: str) -> Contents:
        if digest not in self._known:
            try:
                self._known[digest] = self._read(digest)
            except UnreadableNotebook as error:
                self._known[digest] = Contents(unreadable=str(error))
        return self._known[digest]

    def _read(self, digest: str) -> Contents:
        cells = parse_cells(self.store.read(digest), "it")
        own = [cell for cell in cells if self._is_own_code(cell)]
        defined = (OTHER_SPELLINGS.get(name, name) for cell in own for name in _defined(cell))
        homes = [FUNCTIONS[name] for name in defined if name in FUNCTIONS]
        shared = self._shared(cells)
        found = Contents(code=frozenset(hash(_code(cell)) for cell in own))
        found.also = {*homes, *(name for name in NOTEBOOKS if shared[name] >= SHARED_CELLS)}
        if homes or any(shared.values()):
            found.role = max(NOTEBOOKS, key=lambda name: (shared[name], homes.count(name)))
        roles = sorted(found.also | {found.role} - {""})
        found.find_written = lambda: self._written(parse_cells(self.store.read(digest), ""), roles)
        if REPORT in roles:
            texts = self._written(cells, [REPORT])
            found.team = members(texts.get("team", ""))[:MAX_LISTED]
            reflections = (name for name in texts if name.startswith("reflection_"))
            found.reflections = {name: members(writer(texts[name])) for name in reflections}
        return found

    def _written(self, cells: list[Cell], roles: list[str]) -> dict[str, str]:
        answers: dict[str, list[Cell]] = {}
        cells = self.wordings.brought_up_to_date(cells)
        for role in roles:
            # The grader searches too, and makes a failure that student's problem.
            with suppress(Exception):
                answers |= written_answers(cells, self.released[role])
        return {
            name: answer_text(answer) for name, answer in answers.items() if is_answered(answer)
        }

    def _shared(self, cells: list[Cell]) -> dict[str, int]:
        """How many ids and texts a notebook has that only this or that released one has."""
        marks = _marks(cells)
        return {
            name: len((marks & own).difference(*(m for m in self.marks.values() if m is not own)))
            for name, own in self.marks.items()
        }

    def _is_own_code(self, cell: Cell) -> bool:
        defined = [name for name in _defined(cell) if cell.kind == "code" or name in FUNCTIONS]
        if not defined or (code := _code(cell)) in self.given:
            return False
        # An earlier handout's stub is not among those given, but it too only raises.
        return "NotImplementedError" not in code or bool(re.search(r"(?m)^\s+return\b", code))


def role_by_name(name: str) -> str:
    return next((role for role, pattern in NAMES.items() if pattern.search(name)), "")


def _marks(cells: list[Cell]) -> set[str]:
    return {
        mark for cell in cells for mark in (cell.id, cell.grade_id, cell.source.strip()) if mark
    }


def _defined(cell: Cell) -> list[str]:
    return ["".join(names) for names in DEFINED.findall(cell.source)]


def _code(cell: Cell) -> str:
    """A cell without its blank lines and its lines of comment."""
    lines = (line.rstrip() for line in cell.source.splitlines())
    return "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))
