"""The notebook that formgrader shows: the released one, with the student's work put into it."""

from html import escape

from kmeanslab.notebook.answers import Found
from kmeanslab.notebook.cells import Cell, text_of
from kmeanslab.notebook.markdown import PictureFinder, cells_html, outputs_html, to_html

from ..grading.graded import Graded
from ..grading.result import TestResult
from .safety import Json, markdown_source, outputs, text_cell

MAX_EVIDENCE = 20_000  # characters


def rebuild(
    template: list[Json], name: str, found: dict[str, Found], graded: Graded, picture: PictureFinder
) -> list[Json]:
    """This notebook's cells, safe to show, with the nbgrader names of the released `template`."""

    def work(cell: Cell) -> Json:
        return {"source": cell.source, "outputs": outputs(outputs_html(cell, picture))}

    def extra(cell: Cell) -> Json:
        if cell.kind != "code":
            return text_cell(f"<blockquote>{cells_html([cell], picture)}</blockquote>")
        return {"cell_type": "code", "metadata": {}, "execution_count": None, **work(cell)}

    own = found[name]
    cells = [extra(cell) for cell in own.added.get(-1, [])]
    for place, given in enumerate(template):
        cell, added = dict(given), own.added.get(place, [])
        marks, source = cell["metadata"].get("nbgrader", {}), text_of(cell["source"])
        grade_id, theirs = marks.get("grade_id"), own.code.get(place)
        if grade_id in own.answers:
            cell["source"] = markdown_source(cells_html(own.answers[grade_id], picture))
            if not marks.get("points"):  # they go under its item: a box "out of 0" would mislead
                cell["metadata"] = {"nbgrader": {**marks, "grade": False}}
        elif grade_id in graded.tests:
            cell["outputs"] = outputs(_test_html(graded.tests[grade_id]))
        elif grade_id in graded.code and not _holds(theirs, graded.code[grade_id]):
            cell["source"] = graded.code[grade_id]  # what was graded, wherever it was
            added = [theirs, *added] if theirs and theirs.source != source else added
        elif theirs:
            cell.update(work(theirs))
        if cell["cell_type"] == "code" and "showAnswers(" in source:
            # The saved output may be older than the answers, or the cell may never have been run.
            quoted = [one for other, one in found.items() if other in source]
            cell["outputs"] = outputs("".join(_quoted(one, picture) for one in quoted))
        cells += [cell, *map(extra, added)]
    return cells


def _holds(cell: Cell | None, code: str) -> bool:
    lines = [line for line in code.splitlines() if not line.startswith(("import ", "from "))]
    return cell is not None and all(line in cell.source for line in lines)


def _test_html(test: TestResult) -> str:
    if test.points is None:
        return ""
    evidence = f"<pre>{escape(test.evidence[:MAX_EVIDENCE])}</pre>"
    folded = f"<details><summary>Failing input</summary>{evidence}</details>"
    return (test.card or "<p>No failure to show.</p>") + (folded if test.evidence else "")


def _quoted(found: Found, picture: PictureFinder) -> str:
    """Each question with its answer, and then any prose that is under no question."""
    parts = [(found.questions[name].source, cells) for name, cells in found.answers.items()]
    if stray := found.stray:
        parts.append(("#### Also written in that notebook", stray))
    return "".join(
        f"{to_html(question)}<blockquote>{cells_html(cells, picture)}</blockquote>"
        for question, cells in parts
    )
