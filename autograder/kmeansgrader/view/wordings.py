"""The text of earlier handouts, so that an old question is not taken for a student's writing."""

from dataclasses import replace

from kmeanslab.notebook.cells import Cell, read_cells
from kmeanslab.project import NOTEBOOKS

from ..course import Course
from ..records import read_record, write_record


class Wordings:
    def __init__(self, course: Course) -> None:
        self._path = course.records / "wordings.json"
        self._now = {
            f"{name} {cell.id}": cell.source
            for name in NOTEBOOKS
            for cell in read_cells(course.release / name)
            if cell.kind == "markdown" and cell.role != "solution" and cell.source.strip()
        }
        before = read_record(self._path).get("cells", {})
        self._cell_of: dict[str, str] = before | {text: cell for cell, text in self._now.items()}

    def save(self) -> None:
        write_record(self._path, {"cells": self._cell_of})

    def brought_up_to_date(self, cells: list[Cell]) -> list[Cell]:
        """The cells as they would be, had the student worked on the latest handout."""
        return [self._reworded(cell) if cell.role != "solution" else cell for cell in cells]

    def _reworded(self, cell: Cell) -> Cell:
        if old := max(filter(cell.source.startswith, self._cell_of), key=len, default=""):
            new = self._now.get(self._cell_of[old], "")
            return replace(cell, source=new + cell.source.removeprefix(old))
        return cell
