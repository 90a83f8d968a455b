"""The answer key: a course's masters, their test cells and manual items, and the hidden inputs."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from kmeanslab import checks
from kmeanslab.calling.calls import Function
from kmeanslab.notebook.cells import UnreadableNotebook
from kmeanslab.notebook.saved import NotReady, saved_function
from kmeanslab.notebook.versions import prerequisites
from kmeanslab.project import FUNCTIONS, NOTEBOOKS
from kmeanslab.shape import Shape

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
        self._cases: dict[str, Any] = {}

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

    def cases(self, function: str) -> Any:
        if function not in self._cases:
            self._cases[function] = checks.draw(function, self.seed, self.model)
        return self._cases[function]

    def write_public_cases(self, path: Path) -> None:
        """Store the self-check's cases, with the answers of these masters."""
        checks.write_public(self.model, path)

    @cached_property
    def tests(self) -> list[TestCell]:
        return [
            TestCell(
                cell.grade_id,
                notebook,
                self.points[cell.grade_id],
                cell.source,
                function_named_in(cell.grade_id) or _last_called(cell.source),
                prerequisites(cell.source, cells[:place]),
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


def function_named_in(grade_id: str) -> str:
    """The function in a test cell's id, such as test_labelKMeans; empty if there is none."""
    return next((name for name in FUNCTIONS if name.casefold() in grade_id.casefold()), "")


def _last_called(source: str) -> str:
    return next((name for name in reversed(FUNCTIONS) if re.search(rf"\b{name}\b", source)), "")
