"""What a marker needs beside the student's work: whose it is, the documents and marking notes."""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from urllib.parse import quote

from kmeanslab.notebook.cells import Cell

from ..grading.classlist import Student
from .documents import WORKSHEET_ITEM
from .safety import Json, text_cell

STYLE = (
    "<style>#notebook td, #notebook th {padding: 2px 10px} "
    "#notebook img {border: 0 !important; max-width: 100%; height: auto} "
    "#notebook blockquote {font-size: inherit; border-color: #337ab7} "
    "#notebook table {margin-bottom: 12px} #notebook pre {white-space: pre-wrap !important} "
    "summary {display: list-item; cursor: pointer}</style>"
)


def heading(student: Student, problems: list[str], documents: list[Path]) -> Json:
    """The cell at the top of each notebook."""
    partners = f", with {' and '.join(student.partners)}" if student.partners else ""
    links = [f'<a href="{quote(p.name)}" target="_blank">{escape(p.name)}</a>' for p in documents]
    parts = [f"{STYLE}<b>{escape(student.name or student.id)}</b>{escape(partners)}."]
    parts += [f"<b>{escape(text.rstrip('.'))}.</b>" for text in problems]
    return _note(" ".join([*parts, f"Also handed in: {', '.join(links) or 'nothing'}."]))


def with_guidance(
    cells: list[Json], student: Student, notes: dict[str, Cell], personal: list[str], worksheet: str
) -> Iterator[Json]:
    """The cells, with each item's marking notes (from its master cell) and who gets its mark."""
    for cell in cells:
        name = cell["metadata"].get("nbgrader", {}).get("grade_id")
        if name in notes:
            if name == WORKSHEET_ITEM:
                yield _note(worksheet)
            text = re.sub(r".*BEGIN MARK SCHEME.*", "\n---\n", notes[name].source)
            text = re.sub(r".*END MARK SCHEME.*", "", text)
            if student.partners:
                text = f"{_note(escape(_whose(student, name in personal)))['source']}\n\n{text}"
            cell = {**cell, "source": text, "attachments": notes[name].attachments}
        elif student.partners and name == student.reflection:
            yield _note(escape(f"Mark this one: it is by {student.name or student.id}."))
        yield cell


def _whose(student: Student, is_personal: bool) -> str:
    if is_personal:
        return f"Personal item, for {student.name or student.id} alone."
    if student.id < (first := min(student.partners)):
        return f"Team item. It counts for {' and '.join(student.partners)} too."
    return f"Team item. Mark it on the page of {first}, and leave it empty here."


def _note(html: str) -> Json:
    return text_cell(f'<div class="alert alert-info">{html}</div>')
