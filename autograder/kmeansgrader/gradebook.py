"""nbgrader's gradebook, read and written in bulk: its own lookups cost a query for each grade."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader import api
from nbgrader.utils import parse_utc
from sqlalchemy import Column, LargeBinary, MetaData, String, Table, select, update

from kmeanslab.notebook.cells import read_cells

from .course import ASSIGNMENT, TIMESTAMP, Course

# What nbgrader has no column for. In the same database, it is stored and backed up with the marks.
NOTES = Table(
    "kmeans_note",
    MetaData(),
    Column("student", String(128), primary_key=True),
    Column("name", String(128), primary_key=True),
    Column("json", LargeBinary(2**31)),
)


@dataclass(frozen=True)
class Part:
    """A cell that carries points: a test, or an item that a person marks."""

    name: str
    notebook: str  # its file name
    out_of: float
    is_test: bool
    personal: bool  # marked for each person; all else is marked once for the team

    @property
    def counts(self) -> bool:
        """False for a written answer: nbgrader gives it 0 points, and its item has the mark."""
        return self.is_test or self.out_of > 0


@dataclass(frozen=True)
class Entry:
    """One part of one student's submission, as formgrader shows it."""

    id: str = ""
    auto: float | None = None
    manual: float | None = None
    extra: float | None = None
    needs_marking: bool = True

    @property
    def is_marked(self) -> bool:
        return self.manual is not None or bool(self.extra)

    def marked(self, points: float | None, needs_marking: bool) -> "Entry":
        return replace(self, manual=points, needs_marking=needs_marking)


@dataclass
class Submission:
    entries: dict[str, Entry] = field(default_factory=dict)  # by part
    comments: dict[str, str] = field(default_factory=dict)  # by cell
    flagged: set[str] = field(default_factory=set)  # notebooks
    notes: dict[str, bytes] = field(default_factory=dict)  # JSON, by name

    @property
    def is_marked(self) -> bool:
        """Whether a person has left anything on it."""
        return any(e.is_marked for e in self.entries.values()) or any([self.comments, self.flagged])


def read_gradebook(course: Course) -> tuple[list[Part], dict[str, Submission]]:
    """The parts in the order of the notebooks, and each student's submission."""
    submissions: dict[str, Submission] = defaultdict(Submission)
    grade, comment = api.Grade, api.Comment
    with course.gradebook() as book:
        NOTES.create(book.engine, checkfirst=True)
        parts = _parts(course, book)
        for student, cell, *fields in book.db.execute(_entries()):
            submissions[student].entries[cell] = Entry(*fields)
        written = by_student(comment, comment.manual_comment).where(comment.manual_comment != "")
        for student, cell, text in book.db.execute(written):
            submissions[student].comments[cell] = text
        flags = by_student(grade, api.Notebook.name).where(api.SubmittedNotebook.flagged)
        for student, _, notebook in book.db.execute(flags):
            submissions[student].flagged.add(f"{notebook}.ipynb")
        for student, name, note in book.db.execute(select(NOTES)):
            submissions[student].notes[name] = note
    order = _cell_order(course)
    for submission in submissions.values():
        submission.comments = dict(sorted(submission.comments.items(), key=lambda c: order[c[0]]))
    return sorted(parts, key=lambda part: order[part.name]), submissions


def read_entries(book: api.Gradebook, student: str) -> dict[str, Entry]:
    """One student's entries by part, as they are at this moment."""
    rows = book.db.execute(_entries().where(api.SubmittedAssignment.student_id == student))
    return {cell: Entry(*fields) for _, cell, *fields in rows}


def _entries() -> Any:
    grade = api.Grade
    scores = (grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade)
    return by_student(grade, grade.id, *scores)


def write_gradebook(course: Course, changes: dict[str, Submission]) -> None:
    """Store these changes, by student: all or none. What they leave out stays."""
    with course.gradebook() as book:
        write_changes(book, changes)


def write_changes(book: api.Gradebook, changes: dict[str, Submission]) -> None:
    """`write_gradebook`, for one that is open already."""
    for student, change in changes.items():
        theirs = api.SubmittedAssignment.student_id == student
        grades = [
            {
                "id": entry.id,
                "auto_score": entry.auto,
                "manual_score": entry.manual,
                "extra_credit": entry.extra,
                "needs_manual_grade": entry.needs_marking,
            }
            for entry in change.entries.values()
        ]
        book.db.execute(update(api.Grade), grades)
        if change.comments:
            boxes = book.db.execute(by_student(api.Comment, api.Comment).where(theirs))
            for _, cell, comment in boxes:
                comment.manual_comment = change.comments.get(cell, comment.manual_comment)
        for name in change.flagged:
            book.find_submission_notebook(Path(name).stem, ASSIGNMENT, student).flagged = True
        for name, note in change.notes.items():
            book.db.execute(NOTES.delete().filter_by(student=student, name=name))
            book.db.execute(NOTES.insert().values(student=student, name=name, json=note))
    book.db.commit()


def enrol(course: Course, names: dict[str, str]) -> None:
    """Give each of these students a submission, dated as formgrader expects of graded work."""
    with course.gradebook() as book, book.db.no_autoflush:
        assignment = book.find_assignment(ASSIGNMENT)
        known = {student.id: student for student in book.students}
        submissions = {work.student_id: work for work in assignment.submissions}
        for key, name in names.items():
            student = known.get(key) or api.Student(id=key)
            if not (student.first_name or student.last_name):  # else Manage Students has it
                student.first_name, _, student.last_name = name.rpartition(" ")
            work = submissions.get(key) or _new_submission(assignment, student)
            work.timestamp = _stamp(course.submitted(key))
            book.db.add(work)
        book.db.commit()


def _new_submission(assignment: api.Assignment, student: api.Student) -> api.SubmittedAssignment:
    """The rows that nbgrader's add_submission makes, without its queries and commit for each."""
    work = api.SubmittedAssignment(assignment=assignment, student=student)
    for notebook in assignment.notebooks:
        page = api.SubmittedNotebook(notebook=notebook, assignment=work)
        for cell in notebook._base_cells:
            if not isinstance(cell, api.SolutionCell):
                api.Grade(cell_id=cell.id, notebook=page)
            if not isinstance(cell, api.GradeCell):
                api.Comment(cell_id=cell.id, notebook=page)
    return work


def _stamp(folder: Path) -> datetime | None:
    try:
        return parse_utc((folder / TIMESTAMP).read_text(encoding="utf-8").strip())
    except (FileNotFoundError, ValueError, OverflowError):  # the class list reports a bad one
        return None


def item_of(cell: str, items: Iterable[str]) -> str:
    """Which of these a cell belongs to, as reflection_2 does to reflection; empty if none."""
    return max((item for item in items if f"{cell}_".startswith(f"{item}_")), key=len, default="")


def _parts(course: Course, book: api.Gradebook) -> list[Part]:
    def cells(kind: Any, *columns: Any) -> list[Any]:
        query = select(kind.name, api.Notebook.name, *columns).select_from(kind)
        query = query.join(api.Notebook, kind.notebook_id == api.Notebook.id).join(api.Assignment)
        return list(book.db.execute(query.where(api.Assignment.name == ASSIGNMENT)))

    answers = {name for name, _ in cells(api.SolutionCell)}
    parts = []
    for kind in (api.GradeCell, api.TaskCell):
        for name, notebook, out_of in cells(kind, kind.max_score):
            is_test = kind is api.GradeCell and name not in answers
            personal = bool(item_of(name, course.settings.personal_items))
            parts.append(Part(name, f"{notebook}.ipynb", out_of, is_test, personal))
    return parts


def by_student(table: Any, *columns: Any) -> Any:
    """A query for (student, cell, *columns) over this assignment's grades or comments."""
    return (
        select(api.SubmittedAssignment.student_id, api.BaseCell.name, *columns)
        .select_from(table)
        .join(api.BaseCell, table.cell_id == api.BaseCell.id)
        .join(api.SubmittedNotebook, table.notebook_id == api.SubmittedNotebook.id)
        .join(api.SubmittedNotebook.assignment)
        .join(api.SubmittedNotebook.notebook)
        .join(api.SubmittedAssignment.assignment)
        .where(api.Assignment.name == ASSIGNMENT)
    )


def _cell_order(course: Course) -> dict[str, int]:
    """Where each cell stands in the handout, which the gradebook does not record."""
    cells = [cell for path in sorted(course.release.glob("*.ipynb")) for cell in read_cells(path)]
    return defaultdict(lambda: len(cells), {cell.grade_id: at for at, cell in enumerate(cells)})
