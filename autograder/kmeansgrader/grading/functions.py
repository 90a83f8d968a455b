"""Testing the functions of one hand-in."""

import re
from pathlib import Path

from kmeanslab.calling.calls import CallFailed
from kmeanslab.notebook.cells import Cell, UnreadableNotebook, read_cells

from ..problems import Problem
from ..sandbox.session import Code
from . import remarks
from .assessment import Assessment, assess
from .examine import Examiner
from .graded import Graded
from .result import TestResult
from .testcells import run_cell

MOST_MODULE_BYTES = 2**20
READS_DATA = re.compile(r"loadDataset|readImage|data/")


def _code(notebooks: dict[str, list[Cell]], folder: Path) -> Code:
    """What a worker needs: the text of the cells, and any helper modules."""
    sources = {
        name: [Cell(cell.kind, cell.source, cell.grade_id) for cell in cells]
        for name, cells in notebooks.items()
    }
    modules = [path for path in folder.glob("*.py") if path.stat().st_size <= MOST_MODULE_BYTES]
    return Code(sources, {path.name: path.read_bytes() for path in modules})


def grade_folder(examiner: Examiner, folder: Path) -> Graded:
    """The results of the test cells on the notebooks in this folder. It needs no course."""
    graded, notebooks = Graded(""), {}
    for name in examiner.key.shape.notebooks:
        try:
            notebooks[name] = read_cells(folder / name)
        except UnreadableNotebook as error:
            graded.problems.append(Problem("unreadable", str(error), notebook=name))
    run_tests(examiner, notebooks, folder, graded)
    return graded


def run_tests(
    examiner: Examiner, notebooks: dict[str, list[Cell]], folder: Path, graded: Graded
) -> None:
    """Add each test cell's result to `graded`, with the code, repairs and problems."""
    key, code = examiner.key, _code(notebooks, folder)
    with examiner.opened(code) as hand_in:
        try:
            definitions = hand_in.definitions
        except CallFailed as failure:
            for name in notebooks:
                text = f"{name} is too tangled to read: {failure}"
                graded.problems.append(Problem("unreadable", text, notebook=name))
            notebooks, definitions = {}, {}
        extra = str(notebooks) if any(test.students_names for test in key.tests) else ""
        if READS_DATA.search(f"{definitions}{hand_in.modules}{extra}"):
            code.files |= key.data_files
            hand_in.shared.close()  # the next worker has them
        assessed: dict[str, Assessment] = {}
        for name in key.shape.functions if notebooks else []:
            assessed[name] = assess(hand_in, name, assessed)
        for test in key.tests:
            if test.notebook not in notebooks:
                graded.tests[test.name] = TestResult(test.function, None, test.points)
                continue
            graded.tests[test.name] = run_cell(test, hand_in, assessed)
            if (name := test.function) in assessed and name not in graded.code:
                own, version = definitions[name], assessed[name].function.version
                graded.code[name] = own[version].code if own else ""
                found = own, assessed[name], notebooks[test.notebook]
                graded.problems += remarks.problems(test, *found)
                graded.notes += remarks.repairs(name, *found)
