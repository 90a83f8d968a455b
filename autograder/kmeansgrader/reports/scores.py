"""The table of scores, and CSV in which students' text stays text."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence

from kmeanslab.project import FUNCTIONS

from ..course import ASSIGNMENT, Course
from ..marking.marks import ClassMarks, StudentMarks, add
from ..wording import number

COLUMNS = ["student", "status", *FUNCTIONS, "programs", "manual", "total", "notes"]
STOCK_COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
]
# Where a spreadsheet would start a formula. Some split at semicolons and tabs, not at commas.
FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*(?:[=+@]|-(?![\d.]*\Z)))""")


def score_rows(students: Iterable[StudentMarks]) -> list[list[str]]:
    """The header, then one row for each student."""
    rows = [COLUMNS]
    for marks in students:
        points = [*marks.functions.values(), marks.programs, marks.manual, marks.total]
        rows.append([marks.student.id, marks.status, *map(number, points), "; ".join(marks.notes)])
    return rows


def nbgrader_rows(course: Course, marks: ClassMarks, wanted: Collection[str]) -> list[list[str]]:
    """The columns of stock `nbgrader export`, then ours. `score` is empty unless it is final."""
    students = [student for key, student in marks.students.items() if key in wanted]
    with course.gradebook() as book:
        names = {s.id: [s.last_name or "", s.first_name or ""] for s in book.students}
    rows = [STOCK_COLUMNS]
    for one in students:
        who = one.student
        first, _, last = who.name.rpartition(" ")
        times = [time.replace("T", " ") for time in (who.due, who.uploaded)]
        final = None if one.problems else one.total
        points = [add([one.programs, one.manual]), one.late_penalty, final, marks.out_of]
        about = [who.id, *names.get(who.id, [last, first]), who.email]
        rows.append([ASSIGNMENT, *times, *about, *map(number, points)])
    return [stock + ours for stock, ours in zip(rows, score_rows(students), strict=True)]


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    return text.getvalue()


def as_text(cell: str) -> str:
    return FORMULA.sub(r"\1'", cell)
