"""The assignment's notebooks and cells in the gradebook.

nbgrader's SaveCells commits cell by cell, and refuses any new cell once work has been graded.
"""

import json
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils

from ..course import ASSIGNMENT, CourseError
from .masters import Masters


def register(book: api.Gradebook, notebooks: Masters) -> list[str]:
    """Make the gradebook match these notebooks, and leave the commit to the caller.

    Returns a line for each cell whose typed marks now need attention.
    """
    assignment = book.db.query(api.Assignment).filter_by(name=ASSIGNMENT).one_or_none()
    assignment = assignment or _add(book, api.Assignment(ASSIGNMENT, course_id=book.course_id))
    stored, reopened = {notebook.name: notebook for notebook in assignment.notebooks}, []
    for file, content in notebooks.items():
        name = file.removesuffix(".ipynb")
        if not (notebook := stored.pop(name, None)):
            notebook = _add(book, api.Notebook(name=name, assignment=assignment))
            for submission in assignment.submissions:
                _add(book, api.SubmittedNotebook(notebook=notebook, assignment=submission))
        notebook.kernelspec = json.dumps(content.metadata.get("kernelspec", {}))
        reopened += _match_cells(book, notebook, content.cells)
    for notebook in stored.values():
        _match_cells(book, notebook, [])
        for row in [*notebook.submissions, notebook]:
            book.db.delete(row)
    book.db.flush()
    return [f"The typed marks on {cell} need attention: its maximum changed." for cell in reopened]


def _has_source(cell: NotebookNode) -> bool:
    return utils.is_locked(cell) or utils.is_solution(cell) or utils.is_task(cell)


# Each kind of cell, which cells are of that kind, and the rows that it has for each student.
KINDS: tuple[tuple[Any, Any, list[Any]], ...] = (
    (api.GradeCell, utils.is_grade, [api.Grade]),
    (api.SolutionCell, utils.is_solution, [api.Comment]),
    (api.TaskCell, utils.is_task, [api.Grade, api.Comment]),
    (api.SourceCell, _has_source, []),
)


def _match_cells(
    book: api.Gradebook, notebook: api.Notebook, cells: list[NotebookNode]
) -> list[str]:
    reopened = []
    for kind, belongs, tables in KINDS:
        stored = {row.name: row for row in book.db.query(kind).filter_by(notebook_id=notebook.id)}
        for cell in filter(belongs, cells):
            marks = cell.metadata.nbgrader
            row = stored.pop(marks.grade_id, None) or kind(name=marks.grade_id)
            if api.Grade in tables and row.max_score not in (None, float(marks.points)):
                typed = [grade for grade in row.grades if grade.manual_score is not None]
                for grade in typed:
                    grade.needs_manual_grade = True
                reopened += [row.name] if typed else []
            # Each kind stores only those of these that it has a column for.
            row.cell_type, row.max_score = cell.cell_type, float(marks.get("points", 0))
            row.source, row.checksum = cell.source, marks.get("checksum")
            row.locked = utils.is_locked(cell)
            if row.id is None:
                row.notebook_id = notebook.id
                _add(book, row)
                for table in tables:
                    book.db.add_all(
                        [table(cell_id=row.id, notebook_id=s.id) for s in notebook.submissions]
                    )
        for row in stored.values():
            _remove(book, row, tables)
    return reopened


def _add(book: api.Gradebook, row: Any) -> Any:
    """The row, now with its id."""
    book.db.add(row)
    book.db.flush()
    return row


def _remove(book: api.Gradebook, cell: Any, tables: list[Any]) -> None:
    for table in tables:
        for row in book.db.query(table).filter_by(cell_id=cell.id):
            given = row.manual_score if table is api.Grade else row.manual_comment or None
            if given is not None:
                raise CourseError(
                    f"The cell {cell.name} is gone, but holds a mark or comment for "
                    f"{row.student.id}. Put the cell back, or clear that in formgrader."
                )
            book.db.delete(row)
    book.db.delete(cell)
