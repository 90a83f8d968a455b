"""The marks sheet as an Excel workbook: a row for each student, and the marking notes."""

import re
from base64 import b64decode, b64encode
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import msgspec
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.datavalidation import DataValidation

from ..gradebook import Part
from ..reports.scores import as_text
from ..wording import number, title
from .boxes import Box, Kind, gist
from .criteria import Question
from .marks import ClassMarks, StudentMarks

STUDENT, CARRIED, LAST_SHEET = "student", "sheet", "last sheet"
MARKUP = re.compile(r"^[ =|:-]+$|^\| | \|$|\*\*|`", re.MULTILINE)
ABOUT = {STUDENT: 16, "name": 22, "team": 24, "to look at": 32}  # headings, and their widths
HOW = """\
Type marks in the yellow boxes. A grey box takes none, or shares the mark of a row above it.
An empty box is left as it is; it never means 0. Students will read the comments.
What was handed in is in the course's folder submitted/.
Boxes at the far right are for functions that need a person's mark.
To share the work, give each marker a copy. You may sort and delete rows; keep the columns.
Read the copies back with: kmeans-course marks COURSE COPY1 COPY2"""
OPEN = PatternFill("solid", fgColor="FFF9DB")
CLOSED = PatternFill("solid", fgColor="E6EAEE")
LINE = Side("thin", color="C4CCD4")
BORDER = Border(LINE, LINE, LINE, LINE)
WRAP = Alignment(wrap_text=True, vertical="top")


@dataclass(frozen=True)
class Column:
    part: Part
    kind: Kind = "mark"

    @property
    def name(self) -> str:
        return self.part.name if self.kind == "mark" else f"{self.part.name} comment"

    @property
    def heading(self) -> str:
        return f"{self.name} (of {number(self.part.out_of)})" if self.kind == "mark" else self.name

    def box(self, student: StudentMarks) -> Box:
        return Box(student, student.marks[self.part.name], self.kind, self.part.name)


class Carried(msgspec.Struct):
    """What a row says about itself, in a hidden column."""

    at: float  # when it was written
    student: str = ""  # their id then
    boxes: dict[str, tuple[str, str]] = {}  # by column: the gist of its value, the answer's digest

    def packed(self) -> str:
        """With no comma or quote, which would blur the separator of a copy saved as CSV."""
        return b64encode(msgspec.json.encode(self)).decode()

    @classmethod
    def unpacked(cls, text: str) -> "Carried":
        return msgspec.json.decode(b64decode(text), type=cls)


def all_columns(marks: ClassMarks) -> list[Column]:
    """Each item's mark, then their comments, then the tests, which take no comments."""
    items = [part for part in marks.parts if not part.is_test]
    tests = [Column(part) for part in marks.parts if part.is_test]
    return [*map(Column, items), *(Column(part, "comment") for part in items), *tests]


def sheet_note(at: float) -> dict[str, bytes]:
    """Tells the gradebook that a sheet was written at this time."""
    return {LAST_SHEET: msgspec.json.encode(at)}


def last_sheet(student: StudentMarks) -> float:
    return float(student.submissions[student.student.id].notes.get(LAST_SHEET, 0))


def workbook(
    marks: ClassMarks, students: list[StudentMarks], questions: list[Question], now: float
) -> bytes:
    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Marks", "C2"
    columns = [c for c in all_columns(marks) if any(c.box(s).is_open for s in students)]
    widths = ABOUT | {c.heading: len(c.heading) + 4 if c.kind == "mark" else 36 for c in columns}
    _headings(sheet, widths | {CARRIED: 16})
    sheet.column_dimensions[sheet.cell(1, len(widths) + 1).column_letter].hidden = True
    sheet.column_dimensions["C"].hidden = not any(s.student.partners for s in students)
    for row, student in enumerate(students, 2):
        me, problems = student.student, "; ".join(problem.text for problem in student.problems)
        about = [me.name, " + ".join(sorted([me.id, *me.partners])), problems]
        for place, text in enumerate([me.id, *map(as_text, about)], 1):
            _put(sheet.cell(row, place), text)
        boxes = {column.name: column.box(student) for column in columns}
        for place, box in enumerate(boxes.values(), len(ABOUT) + 1):
            _box(sheet.cell(row, place), box)
        carried = Carried(
            now, me.id, {name: (gist(box.held), box.answer) for name, box in boxes.items()}
        )
        sheet.cell(row, len(widths) + 1).value = carried.packed()
    for place, column in enumerate(columns, len(ABOUT) + 1):
        if column.kind == "mark":
            _limit(sheet, sheet.cell(1, place).column_letter, column.part.out_of)
    sheet.auto_filter.ref = sheet.dimensions
    _guide(book.create_sheet("How to mark"), [q for q in questions if not q.part.is_test])
    content = BytesIO()
    book.save(content)
    return content.getvalue()


def _box(cell: Any, box: Box) -> None:
    cell.fill, cell.border, cell.alignment = OPEN if box.is_open else CLOSED, BORDER, WRAP
    if box.is_open and box.kind == "comment":
        cell.number_format = "@"  # or Excel takes a comment that starts with a dash for a formula
        _put(cell, box.held)
    elif box.is_open and box.mark.decided:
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


def _guide(sheet: Any, questions: list[Question]) -> None:
    _headings(sheet, {"About": 28, "Notes for markers": 120})
    lines = [("This sheet", line) for line in HOW.splitlines()]
    for q in questions:
        lines += [(title(q.part.name), line) for line in MARKUP.sub("", q.notes).splitlines()]
        lines += [(q.title, f"{number(c.points)}: {c.text}. {c.look_for}") for c in q.criteria]
    for row, (about, line) in enumerate(dict.fromkeys(x for x in lines if x[1].strip()), 2):
        _put(sheet.cell(row, 1), about)
        _put(sheet.cell(row, 2), line)
        sheet.row_dimensions[row].height = 15 * max(1 + len(line) // 110, 1 + len(about) // 28)
