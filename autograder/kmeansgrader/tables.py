"""Reading the small files that an instructor saves by hand: text, CSV and Excel."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit

from .course import CourseError

MAX_MEGABYTES = 20
MAX_ROWS = 50_000
MAX_COLUMNS = 2000
SEPARATORS = ",;\t|"

Rows = list[list[str]]


def read_text(path: Path) -> str:
    if not (content := _read(path)):
        return ""  # of which UnicodeDammit would complain
    return UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def readings(path: Path) -> Iterator[Rows]:
    """Each way to read the file as a table: by each separator, or each sheet of a workbook."""
    content = _read(path)
    if content.startswith(b"PK\x03\x04"):
        yield from _sheets(content, path)
        return
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise CourseError(f"{path} is an old or locked Excel file. Save it as .xlsx or CSV.")
    text = read_text(path)
    for separator in SEPARATORS:
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
        try:
            yield _limited(lines, path)
        except csv.Error as error:  # to be expected with the wrong separator
            if separator == max(SEPARATORS, key=text.count):
                raise CourseError(
                    f"{path}, line {lines.line_num}: {error}. Look for a stray quote up to there."
                ) from None


def number(text: str) -> float | None:
    """A number with either decimal mark, or None."""
    plain = re.fullmatch(r"\s*[-+]?(\d+[.,]?\d*|[.,]\d+)\s*", text[:100])
    return float(plain[0].replace(",", ".")) if plain else None


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise CourseError(f"{path} is over the limit of {MAX_MEGABYTES} MB.")
        return path.read_bytes()
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from None


def _sheets(content: bytes, path: Path) -> list[Rows]:
    import openpyxl  # slow to import, and most rosters are CSV

    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(part.file_size for part in parts) > 10 * MAX_MEGABYTES * 2**20:
            raise ValueError(f"it unpacks to more than {10 * MAX_MEGABYTES} MB")
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        return [_limited(_sheet_rows(sheet), path) for sheet in book.worksheets]
    except CourseError:
        raise
    except Exception as error:  # openpyxl raises whatever its zip and XML readers do
        raise CourseError(f"{path} cannot be read as an Excel workbook: {error}") from None


def _sheet_rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # the size that a sheet claims is often wrong
    for row in sheet.iter_rows(values_only=True):
        yield ["" if value is None else str(value) for value in row]


def _limited(lines: Iterator[list[str]], path: Path) -> Rows:
    rows = list(islice(lines, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS or any(len(row) > MAX_COLUMNS for row in rows):
        raise CourseError(f"{path} is over the limit of {MAX_ROWS} rows or {MAX_COLUMNS} columns.")
    return rows
