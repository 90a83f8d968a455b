"""Digests of what each mark was given for. When one changes, that mark is reopened.

They are of what the student wrote, never of how we show it.
"""

from pathlib import Path

from kmeanslab.notebook.answers import Found, answer_text, is_answered
from kmeanslab.notebook.cells import Cell
from kmeanslab.shape import Shape

from ..files import digest
from ..grading.graded import Graded
from .documents import WORKSHEET_ITEM


def digests(
    shape: Shape,
    graded: Graded,
    found: dict[str, Found],
    reflection: str,
    worksheet: str,
    documents: list[Path],
) -> dict[str, str]:
    """One student's digests, by the grade_id of each test, written answer and item."""
    answers = {name: cells for one in found.values() for name, cells in one.answers.items()}
    parts = {name: _parts(cells) for name, cells in answers.items()}
    parts |= {name: [graded.code.get(test.function, "")] for name, test in graded.tests.items()}
    for item in shape.items:
        names = [name for name in answers if name.startswith(f"{item}_")]
        names = [reflection] if reflection in names else names
        parts[item] = _parts([cell for name in names for cell in answers[name]])
        if item == WORKSHEET_ITEM:
            parts[item].append(worksheet)
        beside = found[shape.notebook_of(item)].answers
        if names and not is_answered([cell for name in names for cell in beside.get(name, [])]):
            # Then it was marked from a Word file or a PDF.
            parts[item] += [path.read_bytes() for path in documents if path.suffix != ".xlsx"]
    return {name: digest(its_parts) for name, its_parts in parts.items()}


def _parts(cells: list[Cell]) -> list[str | bytes]:
    return [answer_text(cells), *(repr(cell.attachments) for cell in cells)]
