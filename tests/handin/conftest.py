import shutil
from pathlib import Path

import nbformat
import openpyxl
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import kmeanslab
from kmeanslab.handin.worksheet import SECTIONS, SHARES
from kmeanslab.project import FUNCTIONS, PART1, PART2, REPORT, WORKSHEET
from kmeanslab.shape import HANDOUT_FILE, Shape
from samples import answer

LAB = Path(kmeanslab.__file__).parent
SETUP = "import numpy as np\nfrom kmeanslab import euclidean, initialMeans, pairwiseDistances"
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
WRITTEN = {
    "results_start": "It got stuck.",
    "results_bits": "32*24 = 768",
    "team": "- Zoë Example (zexample)\n- Bo Sample (bsample)",
    "reflection_1": "Written by: Zoë\n\nLoops are slow.",
    "reflection_2": "Written by: Bo\n\nSeeds matter.",
}


def named(new_cell, source, name, role="solution"):
    return new_cell(source, id=name, metadata={"nbgrader": {"grade_id": name, role: True}})


class Project:
    """A team's folder with short notebooks, which run in a moment, and its own kmeanslab."""

    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(LAB, folder / LAB.name)
        self.write(**dict.fromkeys(WRITTEN, "YOUR ANSWER HERE"), **dict.fromkeys(FUNCTIONS, "pass"))
        self.shape = Shape.of(folder, lms="Moodle", due="5 May")
        self.shape.save(folder / LAB.name / HANDOUT_FILE.name)
        self.write()
        self.fill_worksheet(WORKSHEET, [0.5, "50 %"])

    def write(self, **changed):
        """Save the three notebooks: finished, but for the cells that are given."""
        texts = WRITTEN | {name: answer(name) for name in FUNCTIONS} | changed
        cells = {name: [new_code_cell(SETUP, id="setup")] for name in (PART1, PART2, REPORT)}
        for name, home in FUNCTIONS.items():
            cells[home].append(named(new_code_cell, texts[name], name))
        for name in WRITTEN:
            home = {"results_start": PART1, "results_bits": PART2}.get(name, REPORT)
            cells[home].append(new_markdown_cell(f"#### On {name}", id=f"question_{name}"))
            cells[home].append(named(new_markdown_cell, texts[name], name))
        cells[REPORT] += [
            *(named(new_markdown_cell, f"## {n}", n, "task") for n in ("reflection", "teamwork")),
            new_code_cell("import kmeanslab\nkmeanslab.submit()", id="submit"),
        ]
        for name, its_cells in cells.items():
            nbformat.write(new_notebook(cells=its_cells, metadata=KERNEL), self.folder / name)

    def add_code(self, notebook, source, saved=None):
        """Add a cell below the set-up, perhaps with what it printed when it was saved."""
        book = nbformat.read(self.folder / notebook, 4)
        outputs = [new_output("stream", text=saved)] if saved else []
        book.cells.insert(1, new_code_cell(source, outputs=outputs))
        nbformat.write(book, self.folder / notebook)

    def fill_worksheet(self, name, shares):
        book = openpyxl.load_workbook(LAB.parent / WORKSHEET)
        tops = {cell.value: cell.row + 3 for cell in book.active["A"]}
        for section in SECTIONS:
            for row, value in enumerate(shares if section is SHARES else ["filled"]):
                book.active.cell(tops[section.title] + row, 2, value)
        book.save(self.folder / name)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "Zoë's [project]")
