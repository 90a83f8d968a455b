"""What a notebook holds: which of the handout's it is, and what answers are in it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from zlib import crc32

from kmeanslab.notebook.answers import answer_text, find_answers, is_answered
from kmeanslab.notebook.cells import Cell, UnreadableNotebook, parse_cells
from kmeanslab.project import FUNCTIONS, OTHER_SPELLINGS, PART1, PART2, REPORT
from kmeanslab.shape import Shape

from ..course import Course, CourseError
from ..files import digest, digest_of
from ..view.wordings import Wordings

NAMES = {
    PART2: re.compile(r"part[\W_]*(2|ii|two)(?![a-z\d])|compress", re.IGNORECASE),
    PART1: re.compile(r"part[\W_]*(1|i|one)(?![a-z\d])", re.IGNORECASE),
    REPORT: re.compile("report", re.IGNORECASE),
}
DEFINED = re.compile(r"^[ \t]*def[ \t]+(\w+)|^(\w+)[ \t]*=[ \t]*lambda\b", re.MULTILINE)
SHARED_CELLS = 3  # with so many of a released notebook's cells, a notebook can stand in for it


@dataclass
class Contents:
    unreadable: str = ""  # the cause
    notebook: str = ""  # the released one that it is a copy of; empty if none
    also: set[str] = field(default_factory=set)  # others whose answers it holds
    code: set[str] = field(default_factory=set)  # each cell of their own that defines things
    functions: set[str] = field(default_factory=set)  # those of the course's that they have begun
    find_written: Callable[[], dict[str, str]] = dict  # slow, and not always needed

    @cached_property
    def written(self) -> dict[str, str]:
        """The written answers that have been begun, by grade_id."""
        return self.find_written()

    @cached_property
    def work(self) -> set[int]:
        """A number for each piece of code and each written line. A fuller copy has them all."""
        lines = (
            f"{name} {line}" for name, text in self.written.items() for line in text.split("\n")
        )
        return {crc32(text.strip().encode()) for text in (*self.code, *lines)}

    @property
    def answered(self) -> set[str]:
        return self.functions | self.written.keys()

    @property
    def has_work(self) -> bool:
        return bool(self.code or self.written)


class Handout:
    """What students were given. It tells their work from that."""

    def __init__(self, release: Path, course: Course | None = None) -> None:
        self.release, self._course = release, course
        paths = sorted(release.iterdir()) if release.is_dir() else []
        self.digests = [digest_of(path.read_bytes()) for path in paths if path.is_file()]
        self.stamp = digest(self.digests)

    @cached_property
    def shape(self) -> Shape:
        try:
            if (shape := Shape.of(self.release)).notebooks:
                return shape
            cause = "there is no notebook"
        except UnreadableNotebook as error:
            cause = str(error)
        raise CourseError(f"In {self.release}, {cause}. Run `kmeans-course release`.")

    def read(self, content: bytes, path: str) -> Contents:
        """Its cells say which notebook it is. Only if they cannot does its file's name."""
        name = path.rpartition("/")[2]
        by_name = next((n for n, pattern in NAMES.items() if pattern.search(name)), "")
        by_name = by_name if by_name in self.shape.notebooks else ""
        try:
            cells = parse_cells(content, "it")
        except UnreadableNotebook as error:
            return Contents(str(error), by_name)
        own = list(filter(self._is_own_code, cells))
        defined = {OTHER_SPELLINGS.get(name, name) for cell in own for name in _defined(cell)}
        functions = defined.intersection(self.shape.functions)
        homes = list(map(self.shape.notebook_of, functions))
        marks = _marks(cells)
        shared = {notebook: len(marks & given) for notebook, given in self._marks.items()}
        found = Contents(notebook=by_name, code=set(map(_code, own)), functions=functions)
        found.also = {*homes, *(name for name in shared if shared[name] >= SHARED_CELLS)}
        if homes or any(shared.values()):
            found.notebook = max(shared, key=lambda name: (shared[name], homes.count(name)))
        found.find_written = lambda: self._written(cells, found.also | {found.notebook})
        return found

    def _written(self, cells: list[Cell], notebooks: set[str]) -> dict[str, str]:
        cells = self._reword(cells)
        return {
            name: answer_text(answer)
            for notebook, released in self.shape.cells.items()
            if notebook in notebooks
            for name, answer in find_answers(cells, released).answers.items()
            if is_answered(answer)
        }

    @cached_property
    def _reword(self) -> Callable[[list[Cell]], list[Cell]]:
        return Wordings(self._course).brought_up_to_date if self._course else list

    @cached_property
    def _marks(self) -> dict[str, set[str]]:
        """The ids and texts that only this or that released notebook has."""
        marks = {name: _marks(cells) for name, cells in self.shape.cells.items()}
        return {
            name: own.difference(*(other for other in marks.values() if other is not own))
            for name, own in marks.items()
        }

    @cached_property
    def _given_code(self) -> set[str]:
        return {_code(cell) for cells in self.shape.cells.values() for cell in cells}

    def _is_own_code(self, cell: Cell) -> bool:
        defined = [name for name in _defined(cell) if cell.kind == "code" or name in FUNCTIONS]
        if not defined or (code := _code(cell)) in self._given_code:
            return False
        # An earlier handout's stub is not among those given, but it too only raises.
        return "NotImplementedError" not in code or bool(re.search(r"(?m)^\s+return\b", code))


def _marks(cells: list[Cell]) -> set[str]:
    return {mark for c in cells for mark in (c.id, c.grade_id, c.source.strip()) if mark}


def _defined(cell: Cell) -> list[str]:
    return ["".join(names) for names in DEFINED.findall(cell.source)]


def _code(cell: Cell) -> str:
    """A cell without its blank lines and its lines of comment."""
    lines = (line.rstrip() for line in cell.source.splitlines())
    return "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))
