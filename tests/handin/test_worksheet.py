import datetime
import runpy
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeanslab.handin.worksheet import SECTIONS, UnreadableWorksheet, filled_rows, fitted_worksheet
from kmeanslab.project import PART2
from kmeanslab.shape import Shape, this_handout

ROOT = Path(__file__).parents[2]
BLANK = ROOT / "assignment" / "TeamWorksheet.xlsx"


def row_of(sheet, text):
    return next(cell.row for cell in sheet["A"] if cell.value == text)


def test_the_handouts_worksheet_is_current_and_untouched(tmp_path):
    runpy.run_path(str(ROOT / "data" / "make_worksheet.py"))["make"](tmp_path / "new.xlsx")
    new, old = (openpyxl.load_workbook(path).active for path in (tmp_path / "new.xlsx", BLANK))
    assert list(new.values) == list(old.values)
    assert all(row_of(old, section.title) for section in SECTIONS)
    assert filled_rows(BLANK) == {}


def test_what_was_written_comes_back_by_section(tmp_path):
    book = openpyxl.load_workbook(BLANK)
    sheet = book.active
    task, share = row_of(sheet, "Part I: labelKMeans"), row_of(sheet, "5. Each member's share") + 3
    sheet.cell(task, 2, "Zoë")
    sheet.cell(task, 4, datetime.date(2026, 3, 2))
    sheet.cell(share, 1, "Zoë")
    sheet.cell(share, 2, 0.55)
    book.create_sheet("Diary")["B2"] = "We met daily."
    book.save(tmp_path / "ours.xlsx")
    assert filled_rows(tmp_path / "ours.xlsx") == {
        "3. Tasks": [
            ["Task", "Owner", "Checked by", "Due", "Done on", "Notes"],
            ["Part I: labelKMeans", "Zoë", "", "2026-03-02", "", ""],
        ],
        "5. Each member's share": [
            ["Name", "Share of the work", "Agrees (yes or no)", "Main contributions"],
            ["Zoë", "55%", "", ""],
        ],
        "Diary": [["Other notes", ""], ["", "We met daily."]],
    }


def test_inserted_rows_and_columns_are_followed(tmp_path):
    book = openpyxl.Workbook()
    rows = [[], *openpyxl.load_workbook(BLANK).active.values]
    rows.insert(7, ["Ada", "aexample"])
    for row in rows:
        book.active.append([None, *row])
    book.save(tmp_path / "moved.xlsx")
    (table,) = filled_rows(tmp_path / "moved.xlsx").values()
    assert dict(zip(*table, strict=True)).items() >= {("Name", "Ada"), ("Username", "aexample")}


def test_a_missing_wrong_or_huge_file_is_named(tmp_path):
    path = tmp_path / "TeamWorksheet.xlsx"
    with pytest.raises(UnreadableWorksheet, match="TeamWorksheet.xlsx is missing"):
        filled_rows(path)
    path.write_text("Name,Role")
    with pytest.raises(UnreadableWorksheet, match="save it again as .xlsx"):
        filled_rows(path)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/strings.xml", b" " * 6 * 2**20)
    with pytest.raises(UnreadableWorksheet, match="over the limit of 5 MB"):
        filled_rows(path)


@given(st.data())
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "damaged.xlsx"
    with zipfile.ZipFile(BLANK) as good, zipfile.ZipFile(path, "w") as bad:
        victim = data.draw(st.sampled_from(good.namelist()))
        for name in good.namelist():
            content = good.read(name)
            at = data.draw(st.integers(0, len(content))) if name == victim else len(content)
            bad.writestr(name, content[:at] + content[at + 7 :])
    try:
        assert all(len(rows) > 1 for rows in filled_rows(path).values())
    except UnreadableWorksheet as error:
        assert "damaged.xlsx" in str(error)


def test_a_course_without_part_two_has_a_worksheet_without_it(tmp_path):
    whole = this_handout()
    assert fitted_worksheet(BLANK.read_bytes(), whole) == BLANK.read_bytes()
    shape = Shape({name: cells for name, cells in whole.cells.items() if name != PART2})
    (tmp_path / "fitted.xlsx").write_bytes(fitted_worksheet(BLANK.read_bytes(), shape))
    text = str(list(openpyxl.load_workbook(tmp_path / "fitted.xlsx").active.values))
    assert "Part I:" in text and "Part II" not in text and "image" not in text
    assert filled_rows(tmp_path / "fitted.xlsx") == {}
