"""Testing the functions of one hand-in."""

import re
from pathlib import Path

from kmeanslab.calling.calls import CallFailed
from kmeanslab.notebook.cells import Cell, UnreadableNotebook, read_cells

from ..problems import Problem
from ..sandbox.session import Code
from . import remarks
from .examine import Examiner
from .graded import Graded
from .result import TestResult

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
    code = _code(notebooks, folder)
    try:
        versions = examiner.survey(code)
    except CallFailed as failure:
        graded.problems += [f"{name} is too tangled to read: {failure}" for name in notebooks]
        notebooks, versions = {}, {}
    if READS_DATA.search(str(versions)):
        code.files |= examiner.key.data_files
    for test in examiner.key.tests:
        if test.notebook not in notebooks:
            graded.tests[test.name] = TestResult(test.function, None, test.points)
            continue
        own = versions.get(test.function, [])
        attempt = examiner.best_attempt(test, code, own, graded.tests.values())
        graded.tests[test.name] = examiner.result(test, code, attempt)
        if test.function and test.function not in graded.code:
            graded.code[test.function] = own[attempt.version]["code"] if own else ""
            found = test.function, own, attempt, notebooks[test.notebook]
            graded.problems += remarks.problems(*found)
            graded.notes += remarks.repairs(*found)
