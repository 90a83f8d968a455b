"""What TeamWorksheet.xlsx asks, and reading what a team wrote in it."""

import datetime
import io
import re
import warnings
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import openpyxl

from ..shape import Shape

MAX_MEGABYTES = 25  # with pasted pictures
MAX_XML_MEGABYTES = 5  # the cells themselves, unpacked; a filled worksheet has about 0.05
MAX_SHEETS, MAX_ROWS, MAX_COLUMNS = 20, 1000, 52

_PICTURE = re.compile(r"^xl/media/.*\.(png|jpe?g|gif|tiff?|bmp|emf)$")


class UnreadableWorksheet(Exception):
    """The message names the file and the cause."""


@dataclass(frozen=True)
class Section:
    title: str
    advice: str
    columns: tuple[str, ...]
    given: tuple[str, ...] = ()  # the first column of the rows that are begun for the team
    blank_rows: int = 0


TITLE = "Team worksheet: k-means and image compression"
SHORT_TITLE = "Team worksheet: k-means"  # without Part II
INTRODUCTION = (
    "Fill in the yellow cells: parts 1 to 3 at your first meeting, part 4 as you go, and part 5 "
    "together at the end. Insert rows where you need more, and save the file under the same name."
)
TOTAL = "Total (should be 100%)"
MEMBERS = Section(
    "1. Members and roles",
    "A role says what you keep an eye on: the schedule, testing, the report. Everyone writes code.",
    ("Name", "Username", "Role", "How and when to reach me"),
    blank_rows=3,
)
AGREEMENTS = Section(
    "2. How we work",
    "These are easier to settle now than on the night before the deadline.",
    ("Question", "Our agreement"),
    (
        "Where is the latest copy of each notebook?",
        "How will each of us understand all the code?",
        "What if one of us is stuck or falls behind?",
    ),
)
TASK_CELLS = {  # each task, with the cell that a course has if it sets that task
    "Part I: labelKMeans": "labelKMeans",
    "Part I: kMeansCompute": "kMeansCompute",
    "Part I: experiments on both data sets": "kMeansCompute",
    "Part II: imageCompress": "imageCompress",
    "Part II: recolorImage and compressionRatio": "recolorImage",
    "Report (a): results": "results_summary",
    "Report (b): two uses of machine learning": "applications",
    "Report (c): one reflection each": "reflection",
    "Run submit() and upload the zip": "teamwork",
}
TASKS = Section(
    "3. Tasks",
    "Give each task one owner and a date, and let someone else check it. Change the list freely.",
    ("Task", "Owner", "Checked by", "Due", "Done on", "Notes"),
    tuple(TASK_CELLS),
    blank_rows=2,
)
MEETINGS = Section(
    "4. Meetings",
    "One row each time you work together, in person or online.",
    ("What we did and decided", "Date", "Who came", "Who does what next"),
    blank_rows=5,
)
SHARES = Section(
    "5. Each member's share",
    "Agree on these together. If you cannot, say so here and tell your instructor.",
    ("Name", "Share of the work", "Agrees (yes or no)", "Main contributions"),
    blank_rows=3,
)
SECTIONS = (MEMBERS, AGREEMENTS, TASKS, MEETINGS, SHARES)

_PRINTED = {"", TITLE, SHORT_TITLE, INTRODUCTION}.union(
    *({section.title, section.advice, *section.columns, *section.given} for section in SECTIONS)
)


def fitted_worksheet(content: bytes, shape: Shape) -> bytes:
    """The blank worksheet for this course: the rows of tasks that it does not set are hidden."""
    if not (unset := [task for task, cell in TASK_CELLS.items() if not shape.notebook_of(cell)]):
        return content
    book, fitted = openpyxl.load_workbook(io.BytesIO(content)), io.BytesIO()
    for cell in book.worksheets[0]["A"]:
        if cell.value in unset:
            cell.value, cell.parent.row_dimensions[cell.row].hidden = None, True
        elif cell.value == TITLE and not shape.notebook_of("imageCompress"):
            cell.value = SHORT_TITLE
    book.save(fitted)
    return fitted.getvalue()


def filled_rows(path: Path) -> dict[str, list[list[str]]]:
    """The rows that the team wrote in, by section, each table with its headings as the first row.

    Sections without such a row are left out, so an untouched worksheet gives {}. Text outside the
    sections comes under the name of its sheet. Rows of one table are equally long.
    """
    titles = {section.title: section for section in SECTIONS}
    tables: dict[str, list[list[str]]] = {}
    for sheet, rows in _sheets(path).items():
        title, headings = sheet, ["Other notes"]
        for row in rows:
            first = next(filter(None, row), "")
            if first in titles:
                title, headings = first, [""] * row.index(first) + list(titles[first].columns)
            elif not _PRINTED.issuperset(row) and TOTAL not in row:
                tables.setdefault(title, [headings]).append(row)
    return {title: _squared(rows) for title, rows in tables.items()}


def _squared(rows: list[list[str]]) -> list[list[str]]:
    """The table with rows of one length, and without its empty columns."""
    used = sorted({n for row in rows for n, text in enumerate(row) if text})
    return [[row[n] if n < len(row) else "" for n in used] for row in rows]


def _sheets(path: Path) -> dict[str, list[list[str]]]:
    if not path.is_file():
        raise UnreadableWorksheet(f"{path.name} is missing")
    try:
        _refuse_huge(path)
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            if len(book.worksheets) > MAX_SHEETS:
                raise UnreadableWorksheet(f"{path.name} is over the limit of {MAX_SHEETS} sheets")
            return {
                sheet.title: [
                    [_text(cell) for cell in row]
                    for row in sheet.iter_rows(max_row=MAX_ROWS, max_col=MAX_COLUMNS)
                ]
                for sheet in book.worksheets
            }
    except UnreadableWorksheet:
        raise
    except Exception as error:  # a damaged workbook can make openpyxl raise nearly anything
        raise UnreadableWorksheet(
            f"{path.name} cannot be read as an Excel workbook ({error}). "
            "Open it, and save it again as .xlsx without a password"
        ) from None


def _refuse_huge(path: Path) -> None:
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise UnreadableWorksheet(f"{path.name} is over the limit of {MAX_MEGABYTES} MB")
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
    xml = sum(part.file_size for part in parts if not _PICTURE.search(part.filename))
    if xml > MAX_XML_MEGABYTES * 2**20 or sum(part.file_size for part in parts) > 2**27:
        raise UnreadableWorksheet(
            f"{path.name} is over the limit of {MAX_XML_MEGABYTES} MB of cells when unpacked"
        )


def _text(cell: Any) -> str:
    """A cell much as Excel shows it."""
    value = cell.value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "minutes").removesuffix(" 00:00")
    if isinstance(value, int | float) and "%" in cell.number_format:
        return f"{100 * value:.4g}%"
    return "" if value is None else str(value).strip()
