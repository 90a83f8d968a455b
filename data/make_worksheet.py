"""Make assignment/TeamWorksheet.xlsx. Its wording is in kmeanslab/handin/worksheet.py."""

from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.datavalidation import DataValidation

from kmeanslab.handin import worksheet as plan
from kmeanslab.project import WORKSHEET

WIDTHS = {"A": 42, "B": 19, "C": 19, "D": 13, "E": 13, "F": 28}
BLUE, YELLOW, GREY, RED = "1F4E79", "FFF9E5", "F2F2F2", "B3261E"
FORMATS = {"Due": "d mmm yyyy", "Done on": "d mmm yyyy", "Date": "d mmm yyyy"}
FORMATS |= {"Share of the work": "0%", "Username": "@"}


def make(path: Path) -> None:
    book = Workbook()
    sheet: Any = book.active
    sheet.title = "Team plan"
    sheet.sheet_view.showGridLines = False
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    for column, width in WIDTHS.items():
        sheet.column_dimensions[column].width = width
    add_text(sheet, 1, plan.TITLE, 30, size=16, bold=True, color=BLUE)
    add_text(sheet, 2, plan.INTRODUCTION, 34, size=11)
    rows = {section: add_section(sheet, section) for section in plan.SECTIONS}
    add_total(sheet, rows[plan.SHARES])
    names = f"$A${rows[plan.MEMBERS][0]}:$A${rows[plan.MEMBERS][-1]}"
    offer(sheet, names, "BC", rows[plan.TASKS])
    offer(sheet, names, "A", rows[plan.SHARES])
    offer(sheet, '"yes,no"', "C", rows[plan.SHARES])
    book.properties.creator = "kmeans-course"
    book.save(path)


def add_text(sheet: Any, row: int, text: str, height: int, **font: Any) -> None:
    sheet.merge_cells(f"A{row}:F{row}")
    cell = sheet.cell(row, 1, text)
    cell.font, cell.alignment = Font("Calibri", **font), Alignment(wrap_text=True)
    sheet.row_dimensions[row].height = height


def add_section(sheet: Any, section: plan.Section) -> range:
    """Add a title, advice and a table. Returns the rows to be filled in."""
    top = sheet.max_row + 1
    add_text(sheet, top, section.title, 34, size=13, bold=True, color=BLUE)
    add_text(sheet, top + 1, section.advice, 17, size=10, italic=True, color="595959")
    starts = [*section.given, *[None] * section.blank_rows]
    for column, heading in enumerate(section.columns, 1):
        box(sheet.cell(top + 2, column, heading), BLUE, bold=True, color="FFFFFF")
        for row, start in enumerate(starts, top + 3):
            cell = sheet.cell(row, column, start if column == 1 else None)
            box(cell, GREY if cell.value else YELLOW)
            cell.number_format = FORMATS.get(heading, "General")
            # Excel does not make room for wrapped text in merged cells.
            sheet.row_dimensions[row].height = None if section is plan.TASKS else 32
    if len(section.columns) < len(WIDTHS):
        for row in range(top + 2, top + 3 + len(starts)):
            sheet.merge_cells(f"{'ABCDEF'[len(section.columns) - 1]}{row}:F{row}")
    return range(top + 3, top + 3 + len(starts))


def box(cell: Any, fill: str, **font: Any) -> None:
    line = Side("thin", color="BFBFBF")
    cell.border, cell.fill = Border(line, line, line, line), PatternFill("solid", start_color=fill)
    cell.font = Font("Calibri", size=11, **font)
    cell.alignment = Alignment("left", "center", wrap_text=True)


def add_total(sheet: Any, rows: range) -> None:
    box(sheet.cell(rows.stop, 1, plan.TOTAL), GREY, bold=True)
    total = sheet.cell(rows.stop, 2, f"=SUM(B{rows[0]}:B{rows[-1]})")
    box(total, GREY, bold=True)
    total.number_format = "0%"
    wrong = f"AND({total.coordinate}>0,ABS({total.coordinate}-1)>0.011)"  # three thirds may be 99%
    sheet.conditional_formatting.add(total.coordinate, FormulaRule([wrong], font=Font(color=RED)))


def offer(sheet: Any, choices: str, columns: str, rows: range) -> None:
    """A drop-down list that still takes any other text, such as "both"."""
    choice = DataValidation(type="list", formula1=choices, allow_blank=True)
    choice.add(f"{columns[0]}{rows[0]}:{columns[-1]}{rows[-1]}")
    sheet.add_data_validation(choice)


if __name__ == "__main__":
    make(Path(__file__).parents[1] / "assignment" / WORKSHEET)
