"""The handout as a student first meets it, in a real kernel."""

import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from kmeanslab.project import NOTEBOOKS, PART1

HANDOUT = Path(__file__).parents[2] / "assignment"


def errors_of(notebook, folder):
    """Run every cell, going on after errors. Returns each error's lines, by the cell's id."""
    client = NotebookClient(notebook, allow_errors=True, store_widget_state=False)
    cells = client.execute(cwd=folder).cells
    outputs = [(cell.id, output) for cell in cells for output in cell.get("outputs", [])]
    return {id: output.traceback for id, output in outputs if output.output_type == "error"}


@pytest.fixture
def folder(tmp_path):
    for name in NOTEBOOKS:
        shutil.copy(HANDOUT / name, tmp_path)
    return tmp_path


def test_no_cell_of_the_untouched_handout_shows_a_traceback(folder):
    cells = [cell for name in NOTEBOOKS for cell in nbformat.read(folder / name, 4).cells]
    cells = [cell for cell in cells if cell.id != "submit"]
    for cell in cells:
        cell.id = f"{cell.id}_{id(cell)}"
    errors = errors_of(nbformat.v4.new_notebook(cells=cells), folder)
    assert len(errors) > 15
    assert {id: lines for id, lines in errors.items() if len(lines) > 1} == {}


def test_the_other_spelling_works_and_real_errors_keep_their_tracebacks(folder):
    setup = next(cell for cell in nbformat.read(folder / PART1, 4).cells if cell.id == "setup")
    sources = {
        "spelt": "def labelsKMeans(): return 1",
        "used": "assert labelKMeans() == 1",
        "stub": "def later(): raise NotImplementedError()\nresult = later()",
        "after": "result",
        "typo": "reslut",
        "slip": "def mine(): return result\nmine()",
    }
    cells = [setup, *(nbformat.v4.new_code_cell(text, id=id) for id, text in sources.items())]
    errors = errors_of(nbformat.v4.new_notebook(cells=cells), folder)
    assert list(errors) == ["stub", "after", "typo", "slip"]
    assert errors["stub"][0].startswith("later is not written yet")
    assert errors["after"][0].startswith("result does not exist yet")
    assert "NameError" in errors["typo"][-1] and "NameError" in errors["slip"][-1]
