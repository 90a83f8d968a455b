"""The answer key: a course's masters, their test cells and manual items, and the hidden inputs."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kmeanslab.calling.calls import Function
from kmeanslab.checks.table import Case
from kmeanslab.checks.tasks import write_cases
from kmeanslab.notebook.cells import Cell, UnreadableNotebook
from kmeanslab.notebook.saved import NotReady, saved_function
from kmeanslab.notebook.statements import split
from kmeanslab.notebook.versions import SPELLINGS, reader_of
from kmeanslab.project import FUNCTIONS, NOTEBOOKS
from kmeanslab.shape import Shape

from .. import cases
from ..course import Course, CourseError
from ..files import digest
from ..materials import LAB


@dataclass
class TestCell:
    name: str  # its grade_id
    notebook: str
    points: float
    source: str
    function: str  # the one of the five that it tests; empty if it names none
    setup: list[str]  # the master's statements that it depends on
    students_names: list[str]  # what it uses from solution cells, beside the five


class Key:
    def __init__(self, masters: Path, seed: int, credit_for_broken_code: bool = True) -> None:
        self.folder, self.seed = masters, seed
        self.credit_for_broken_code = credit_for_broken_code
        try:
            self.shape = Shape.of(masters)
        except UnreadableNotebook as error:
            raise CourseError(f"In {masters}, {error}.") from None
        self.cells = self.shape.cells
        self.points = points_in(masters)
        self._cases: dict[tuple[str, bool], list[Case]] = {}

    @classmethod
    def of(cls, course: Course) -> "Key":
        return cls(course.source, course.settings.seed, course.settings.credit_for_broken_code)

    @cached_property
    def model(self) -> dict[str, Function]:
        try:
            return {name: saved_function(name, self.folder) for name in self.shape.functions}
        except NotReady as error:
            raise CourseError(
                f"The model answer in {self.folder} cannot be used: {error}"
            ) from None

    def cases(self, function: str, public: bool = False) -> list[Case]:
        """Its hidden cases, or those of its self-check."""
        if (function, public) not in self._cases:
            seed = None if public else self.seed
            self._cases[function, public] = cases.draw(function, seed, self.model)
        return self._cases[function, public]

    def write_public_cases(self, path: Path) -> None:
        """Store the self-check's cases, with the answers of these masters."""
        steps = cases.STEPS if "labelKMeans" in self.shape.functions else ()
        write_cases({n: self.cases(n, public=True) for n in (*self.shape.functions, *steps)}, path)

    @cached_property
    def tests(self) -> list[TestCell]:
        return [
            TestCell(
                cell.grade_id,
                notebook,
                self.points[cell.grade_id],
                cell.source,
                function_named_in(cell.grade_id) or _last_called(cell.source),
                *needs_of(cell, cells[:place]),
            )
            for notebook, cells in self.cells.items()
            for place, cell in enumerate(cells)
            if cell.role == "test"
        ]

    @cached_property
    def data_files(self) -> dict[str, bytes]:
        return {f"data/{p.name}": p.read_bytes() for p in sorted(self.folder.glob("data/*.*"))}

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever a mark could: with the masters, their data, the settings or our code."""
        code = [
            path for folder in (LAB, Path(__file__).parents[1]) for path in folder.rglob("*.py")
        ]
        files = sorted([*code, *self.folder.glob("*.ipynb")])
        settings = f"{self.seed} {self.credit_for_broken_code}"
        return digest([settings, *map(Path.read_bytes, files), *self.data_files.values()])


def points_in(folder: Path) -> dict[str, float]:
    """The points of each test cell, written answer and manual item in these notebooks."""
    points: dict[str, float] = {}
    for path in filter(Path.exists, (folder / name for name in NOTEBOOKS)):
        for cell in json.loads(path.read_bytes())["cells"]:
            marks = cell["metadata"].get("nbgrader", {})
            if marks.get("grade") or marks.get("task"):
                grade_id = marks.get("grade_id", "")
                if grade_id in points:
                    raise CourseError(f"In {folder}, two cells have the id {grade_id!r}.")
                try:
                    points[grade_id] = float(marks["points"])
                except (KeyError, TypeError, ValueError):
                    raise CourseError(f"In {folder}, cell {grade_id!r} has no points.") from None
    return points


def needs_of(test: Cell, above: list[Cell]) -> tuple[list[str], list[str]]:
    """The master's statements that a test cell needs, and the names that must be the student's."""
    given, students = [], set()
    for cell in above:
        if cell.role == "solution" and cell.kind == "code":
            statements = split(cell.source, 0)
            students |= {name for s in statements if not s.is_import for name in s.sets}
            cell = Cell("code", "\n".join(s.text for s in statements if s.is_import))
        given.append(cell)
    needs = reader_of(test.source, "", given).needs()
    read = {name for statement in needs for name in statement.reads}
    setup = [s.text for s in needs[:-1] if not s.sets & students]
    return setup, sorted(read & students - SPELLINGS.keys())


def function_named_in(grade_id: str) -> str:
    """The function in a test cell's id, such as test_labelKMeans; empty if there is none."""
    return next((name for name in FUNCTIONS if name.casefold() in grade_id.casefold()), "")


def _last_called(source: str) -> str:
    return next((name for name in reversed(FUNCTIONS) if re.search(rf"\b{name}\b", source)), "")
