"""The text of earlier handouts, so that an old question is not taken for a student's writing."""

from dataclasses import dataclass, replace

from kmeanslab.notebook.cells import Cell
from kmeanslab.shape import Shape

from ..course import Course
from ..records import read_cache, write_record


@dataclass
class _Record:
    cells: dict[str, str]  # for each text ever handed out, its notebook and cell id


class Wordings:
    def __init__(self, course: Course) -> None:
        self._path = course.records / "wordings.json"
        self.released = Shape.of(course.release).cells  # by notebook
        self._now = {
            f"{name} {cell.id}": cell.source
            for name, cells in self.released.items()
            for cell in cells
            if cell.role == "test" or (cell.kind == "markdown" and cell.role != "solution")
            if cell.source.strip()
        }
        before = read_cache(self._path, _Record) or _Record({})
        self._cell_of = before.cells | {text: cell for cell, text in self._now.items()}

    def save(self) -> None:
        write_record(self._path, _Record(self._cell_of))

    def brought_up_to_date(self, cells: list[Cell]) -> list[Cell]:
        """The cells as they would be, had the student worked on the latest handout."""
        return [self._reworded(cell) if cell.role != "solution" else cell for cell in cells]

    def _reworded(self, cell: Cell) -> Cell:
        if old := max(filter(cell.source.startswith, self._cell_of), key=len, default=""):
            new = self._now.get(self._cell_of[old], "")
            return replace(cell, source=new + cell.source.removeprefix(old))
        return cell
