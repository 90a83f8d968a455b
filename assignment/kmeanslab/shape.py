"""What a course asks for. It is read from the notebooks, so it cannot disagree with them."""

import json
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from .notebook.cells import Cell, read_cells
from .project import FUNCTIONS, NOTEBOOKS

HANDOUT_FILE = Path(__file__).with_name("handout.json")


@dataclass
class Shape:
    cells: dict[str, list[Cell]]  # by notebook, without outputs or pictures
    name: str = ""  # the course's
    due: str = ""
    lms: str = ""  # where students hand in
    lucky_seed: int = 17  # does best on data set 1, and starts slowly on data set 2
    stuck_seed: int = 7  # converges to a poor result on data set 1
    picture_seed: int = 15  # takes all right programs to the solution's palette

    @classmethod
    def of(cls, folder: Path, **about: Any) -> "Shape":
        """The shape of the masters, or of the released notebooks, in this folder."""
        present = [name for name in NOTEBOOKS if (folder / name).exists()]
        cells = {
            name: [replace(cell, outputs=[], attachments={}) for cell in read_cells(folder / name)]
            for name in present
        }
        return cls(cells, **about)

    @property
    def notebooks(self) -> list[str]:
        return list(self.cells)

    @property
    def functions(self) -> list[str]:
        """Those of the five that students write."""
        return [name for name in FUNCTIONS if self.notebook_of(name)]

    @property
    def items(self) -> list[str]:
        """What a person marks, such as results or teamwork."""
        return [c.grade_id for cells in self.cells.values() for c in cells if c.role == "task"]

    @property
    def in_teams(self) -> bool:
        return bool(self.notebook_of("team"))

    def notebook_of(self, grade_id: str) -> str:
        """The notebook that has this cell; empty if none has."""
        homes = (n for n, cells in self.cells.items() for c in cells if c.grade_id == grade_id)
        return next(homes, "")

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)), encoding="utf-8")


@cache
def this_handout() -> Shape:
    """The notebooks as they were handed out with this copy of kmeanslab."""
    saved = json.loads(HANDOUT_FILE.read_bytes())
    cells = {name: [Cell(**cell) for cell in cells] for name, cells in saved.pop("cells").items()}
    return Shape(cells, **saved)
