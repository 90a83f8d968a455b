"""What a marker needs beside the student's work: test results, marking notes and the documents."""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from urllib.parse import quote

from kmeanslab.handin.worksheet import UnreadableWorksheet, filled_rows
from kmeanslab.notebook.cells import text_of
from kmeanslab.project import REPORT, WORKSHEET

from ..files import write_whole
from ..grading.classlist import Student
from ..grading.graded import Graded
from ..grading.key import Key
from . import clean
from .rebuild import Json

WORKSHEET_ITEM = "teamwork"
DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".xlsx")  # never a page that a browser would run
STYLE = (
    "<style>#notebook td, #notebook th {padding: 2px 10px} "
    "#notebook img {border: 0 !important; max-width: 100%; height: auto} "
    "#notebook blockquote {font-size: inherit; border-color: #337ab7} "
    "#notebook table {margin-bottom: 12px} details pre {white-space: pre-wrap !important} "
    "summary {display: list-item; cursor: pointer}</style>"
)


class Extras:
    def __init__(
        self, folder: Path, graded: Graded, key: Key, personal: list[str], quoted: dict[str, str]
    ) -> None:
        self._graded, self._personal, self._quoted = graded, personal, quoted
        self._masters = {cell.grade_id: cell for cells in key.cells.values() for cell in cells}
        self.report_cells = {cell.grade_id for cell in key.cells[REPORT]}
        self.documents = sorted(p for p in folder.glob("*.*") if p.suffix.lower() in DOCUMENTS)
        self.worksheet = _worksheet(folder / WORKSHEET)

    def copy_documents(self, target: Path) -> None:
        for stale in target.glob("*.*"):
            if stale.suffix.lower() in DOCUMENTS:
                stale.unlink()
        for document in self.documents:
            write_whole(target / document.name, document.read_bytes())

    def decorate(self, notebook: str, cells: list[Json], student: Student) -> list[Json]:
        links = [
            f'<a href="{quote(p.name)}" target="_blank">{escape(p.name)}</a>'
            for p in self.documents
        ]
        partners = f", with {' and '.join(student.partners)}" if student.partners else ""
        top = [STYLE, f"<b>{escape(student.name or student.id)}</b>{escape(partners)}."]
        top += [f"<b>{escape(text)}.</b>" for text in self._graded.problems if notebook in text]
        top.append("Also handed in: " + (", ".join(links) or "nothing") + ".")
        return [_note(" ".join(top)), *(new for cell in cells for new in self._with(cell, student))]

    def _with(self, cell: Json, student: Student) -> Iterator[Json]:
        marks = cell["metadata"].get("nbgrader", {})
        name = marks.get("grade_id")
        if test := self._graded.tests.get(name):
            outputs = [clean.shown({"text/html": test.card or "<p>No failure to show.</p>"})]
            if test.evidence:
                evidence = clean.inert_maths(escape(test.evidence[: clean.MOST_CHARACTERS]))
                folded = f"<details><summary>Failing input</summary><pre>{evidence}</pre></details>"
                outputs.append(clean.shown({"text/html": folded}))
            yield {**cell, "outputs": outputs if test.points is not None else []}
        elif marks.get("task") and name in self._masters:
            if name == WORKSHEET_ITEM:
                yield _note(self.worksheet)
            notes = re.sub(r".*BEGIN MARK SCHEME.*", "\n---\n", self._masters[name].source)
            notes = re.sub(r".*END MARK SCHEME.*", "", notes)
            yield {**cell, "source": f"{_note(self._whose(name, student))['source']}\n\n{notes}"}
        elif marks.get("solution") and marks.get("grade") and not marks.get("points"):
            if student.partners and name == student.reflection:
                yield _note(escape(f"Mark this one: it is by {student.name or student.id}."))
            # Its points are given under its item, so a box for "out of 0" would only mislead.
            yield {**cell, "metadata": {"nbgrader": {**marks, "grade": False}}}
        elif cell["cell_type"] == "code" and "showAnswers(" in (source := text_of(cell["source"])):
            # The saved output may be older than the answers, or the cell may never have been run.
            html = "".join(answers for name, answers in self._quoted.items() if name in source)
            yield {**cell, "outputs": [clean.shown({"text/html": html})]}
        else:
            yield cell

    def _whose(self, item: str, student: Student) -> str:
        if item in self._personal:
            return escape(f"Personal item, for {student.name or student.id} alone.")
        if not student.partners:
            return "Team item."
        if student.id < (first := min(student.partners)):
            return escape(f"Team item. It counts for {' and '.join(student.partners)} too.")
        return escape(f"Team item. Mark it on the page of {first}, and leave it empty here.")


def _note(html: str) -> Json:
    source = f'<div class="alert alert-info">{html}</div>'.replace("\n", "&#10;")
    return {"cell_type": "markdown", "metadata": {}, "source": clean.inert_maths(source)}


def _worksheet(path: Path) -> str:
    """What the team wrote in it, as HTML."""
    if not path.exists():
        return f"{WORKSHEET} was not handed in."
    try:
        sections = filled_rows(path)
    except UnreadableWorksheet as error:
        return escape(str(error))
    html = ""
    for title, rows in sections.items():
        cells = ["".join(f"<td>{escape(text)}</td>" for text in row) for row in rows]
        cells[0] = cells[0].replace("td>", "th>")
        html += f"<h4>{escape(title)}</h4><table><tr>{'</tr><tr>'.join(cells)}</tr></table>"
    return html or f"{WORKSHEET} is untouched."
