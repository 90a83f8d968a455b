"""The marks sheet as an Excel workbook: a row for each student, and the marking notes."""

from io import BytesIO
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.datavalidation import DataValidation

from ..reports.scores import as_text
from ..wording import title
from .boxes import Box, Column
from .marks import StudentMarks

STUDENT, STAMP = "student", "sheet"
ABOUT = {STUDENT: 16, "name": 22, "team": 24, "to look at": 32}  # headings, and their widths
HOW = """\
Type marks in the yellow boxes. A team item has one box, in the row of the team's first member.
An empty box is left as it is; it never means 0. Students will read the comments.
A student's PDFs and worksheet are in submitted/<student>/kmeans.
Boxes at the far right are for functions that need a person's mark.
To share the work, give each marker a copy. You may sort and delete rows; keep the columns.
Read the copies back with: kmeans-course marks COURSE COPY1 COPY2"""
OPEN = PatternFill("solid", fgColor="FFF9DB")
CLOSED = PatternFill("solid", fgColor="E6EAEE")
LINE = Side("thin", color="C4CCD4")
BORDER = Border(LINE, LINE, LINE, LINE)
WRAP = Alignment(wrap_text=True, vertical="top")


def workbook(
    students: list[StudentMarks], columns: list[Column], stamp: str, notes: dict[str, str]
) -> bytes:
    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Marks", "C2"
    widths = ABOUT | {c.heading: 36 if c.is_comment else len(c.heading) + 4 for c in columns}
    _headings(sheet, widths | {STAMP: 16})
    for row, student in enumerate(students, 2):
        me, problems = student.student, "; ".join(p.first_sentence for p in student.problems)
        about = [me.name, " + ".join(sorted([me.id, *me.partners])), problems]
        for place, text in enumerate([me.id, *map(as_text, about)], 1):
            _put(sheet.cell(row, place), text)
        for place, column in enumerate(columns, len(ABOUT) + 1):
            _box(sheet.cell(row, place), Box(student, column))
        _put(sheet.cell(row, len(widths) + 1), stamp)
    for place, column in enumerate(columns, len(ABOUT) + 1):
        if not column.is_comment:
            _limit(sheet, sheet.cell(1, place).column_letter, column.part.out_of)
    sheet.auto_filter.ref = sheet.dimensions
    _guide(book.create_sheet("How to mark"), notes)
    content = BytesIO()
    book.save(content)
    return content.getvalue()


def is_open(box: Box) -> bool:
    """Whether a marker should fill this box. A test has one only if a person must decide it."""
    mark, key = box.mark, box.student.student.id
    asked = any(mark.part.name in problem.parts for problem in box.student.problems)
    wanted = not mark.part.is_test or asked or bool(mark.given)
    return wanted and key == min(mark.entries)


def _box(cell: Any, box: Box) -> None:
    cell.fill, cell.border, cell.alignment = OPEN if is_open(box) else CLOSED, BORDER, WRAP
    if is_open(box) and box.column.is_comment:
        cell.number_format = "@"  # or Excel takes a comment that starts with a dash for a formula
        _put(cell, box.held)
    elif is_open(box) and box.mark.decided:
        cell.value = box.mark.given[0]


def _put(cell: Any, text: str) -> None:
    """Store text as text, even if it starts with an equals sign."""
    cell.alignment = WRAP
    if text:
        cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", text)
        cell.data_type = "s"


def _headings(sheet: Any, widths: dict[str, int]) -> None:
    for place, (heading, width) in enumerate(widths.items(), 1):
        cell = sheet.cell(1, place)
        _put(cell, heading)
        cell.font, cell.fill, cell.border = Font("Calibri", bold=True), CLOSED, BORDER
        sheet.column_dimensions[cell.column_letter].width = width


def _limit(sheet: Any, letter: str, out_of: float) -> None:
    rule = DataValidation("decimal", "0", str(out_of), operator="between", allow_blank=True)
    rule.showErrorMessage, rule.error = True, f"Give a mark from 0 to {out_of:g}."
    rule.add(f"{letter}2:{letter}{max(sheet.max_row, 2)}")
    sheet.add_data_validation(rule)


def _guide(sheet: Any, notes: dict[str, str]) -> None:
    _headings(sheet, {"About": 28, "Notes for markers": 120})
    row = 1
    for name, text in {"This sheet": HOW, **notes}.items():
        row += 1
        _put(sheet.cell(row, 1), title(name))
        for line in filter(str.strip, text.splitlines()):
            _put(sheet.cell(row, 2), line)
            sheet.row_dimensions[row].height = 15 * (1 + len(line) // 110)
            row += 1
