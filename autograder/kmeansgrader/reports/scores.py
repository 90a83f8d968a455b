"""The table of scores, and CSV in which students' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from kmeanslab.project import FUNCTIONS

from ..marking.marks import StudentMarks
from ..wording import number

COLUMNS = ["student", "status", *FUNCTIONS, "programs", "manual", "total", "notes"]
# Where a spreadsheet would start a formula. Some split at semicolons and tabs, not at commas.
FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*(?:[=+@]|-(?![\d.]*\Z)))""")


def score_rows(students: Iterable[StudentMarks]) -> list[list[str]]:
    """The header, then one row for each student."""
    rows = [COLUMNS]
    for marks in students:
        points = [*marks.functions.values(), marks.programs, marks.manual, marks.total]
        rows.append([marks.student.id, marks.status, *map(number, points), "; ".join(marks.notes)])
    return rows


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    return text.getvalue()


def as_text(cell: str) -> str:
    return FORMULA.sub(r"\1'", cell)
