import csv
import json

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kmeansgrader.course import CourseError
from kmeansgrader.files import write_whole
from kmeansgrader.marking import criteria
from kmeansgrader.marking.marks import class_marks
from kmeansgrader.marking.readback import Reader
from kmeansgrader.marking.sheet import read_sheets, write_sheet


@pytest.fixture(autouse=True)
def masters_as_they_stand(monkeypatch):
    """The desk's course has no data for the figures in its notes."""
    monkeypatch.setattr(criteria, "filled_masters", lambda course: course.shape.cells)


def fill(desk, name, **students):
    """Save the course's sheet under this name, with values typed in by student and column."""
    book = openpyxl.load_workbook(desk.course.results / "marks.xlsx")
    header, *rows = book.active.rows
    names = [cell.value.partition(" (")[0].replace(" ", "_") for cell in header]
    for row in rows:
        for column, value in students.get(row[0].value, {}).items():
            row[names.index(column)].value = value
    book.save(desk.course.results / name)
    return desk.course.results / name


def read(desk, *paths):
    return "\n".join(read_sheets(desk.course, list(paths)))


def points(desk, key, item="results"):
    return desk.marks(key).marks[item].points


def test_two_markers_share_the_sheet(desk):
    write_sheet(desk.course)
    team = {"results": 3.5, "applications": 4, "teamwork": 0, "results_comment": "- Good plots"}
    one = fill(desk, "one.xlsx", ada=team)
    two = fill(desk, "two.xlsx", ben={"reflection": "2,5", "discussion": 2})
    assert "Entered 5 marks, 1 comment." in read(desk, one, two)
    assert (desk.marks("ben").total, desk.marks("ada").total) == (24, None)
    assert "Good plots" in desk.read("feedback/ben.html")
    assert "Entered 0 marks, 0 comments." in read(desk, one, two)


def test_conflicts_and_bad_marks_are_reported_and_the_rest_is_entered(desk):
    write_sheet(desk.course)
    bad = {"results": 5, "applications": -1, "teamwork": "good", "reflection": "3/4"}
    one = fill(desk, "one.xlsx", ada={"results": 3, "teamwork": 4}, cy=bad | {"discussion": 1})
    two = fill(desk, "two.xlsx", ben={"results": 2, "teamwork": 4})
    said = read(desk, one, two)
    assert f"ada + ben, results: conflict: 3 in {one}, row 2, but 2 in {two}, row 3." in said
    assert "cy, results: 5 is out of range" in said and "-1 is out of range" in said
    assert "'good' is not a number" in said and "'3/4' is not a number" in said
    assert [mark.points for mark in desk.marks("cy").items] == [None, None, None, None, 1]
    assert (points(desk, "ada"), points(desk, "ada", "teamwork")) == (None, 4)


def test_a_sheet_never_undoes_what_was_marked_after_it_was_written(desk):
    desk.mark("cy", results=1, teamwork=1, applications=1)
    write_sheet(desk.course)
    desk.mark("cy", results=2, teamwork=2, reflection=2)
    said = read(desk, fill(desk, "one.xlsx", cy={"results": 3, "applications": 3, "reflection": 3}))
    assert said.count("but 2 was entered since") == 2 and "now 3, was 1" in said
    assert [mark.points for mark in desk.marks("cy").items] == [2, 3, 2, 2, None]


def test_a_marker_may_correct_their_own_sheet_but_not_anothers_mark(desk):
    write_sheet(desk.course)
    read(desk, fill(desk, "one.xlsx", cy={"results": 3}))
    assert "conflict" in read(desk, fill(desk, "two.xlsx", cy={"results": 1}))
    assert "now 4, was 3" in read(desk, fill(desk, "one.xlsx", cy={"results": 4}))
    desk.mark("cy", results=2)
    assert "conflict" not in read(desk, desk.course.results / "one.xlsx")
    assert points(desk, "cy") == 2


def test_an_untouched_copy_under_the_same_name_does_not_put_the_old_mark_back(desk):
    desk.mark("cy", results=1)
    write_sheet(desk.course)
    read(desk, fill(desk, "one.xlsx", cy={"results": 3}))
    assert "conflict" in read(desk, fill(desk, "one.xlsx"))
    assert points(desk, "cy") == 3


def test_a_sheet_is_replaced_only_once_its_marks_are_in_the_gradebook(desk):
    write_sheet(desk.course)
    write_sheet(desk.course)
    path = fill(desk, "marks.xlsx", cy={"results": 3})
    before = path.read_bytes()
    with pytest.raises(CourseError, match="holds marks that are not in the gradebook"):
        write_sheet(desk.course)
    assert path.read_bytes() == before
    read(desk, path)
    write_sheet(desk.course)
    assert path.read_bytes() != before and openpyxl.load_workbook(path).active["E4"].value == 3


@pytest.mark.parametrize("separator", ",;\t")
def test_a_copy_saved_as_csv_still_knows_its_old_values(desk, tmp_path, separator):
    desk.mark("cy", results=1, teamwork=1)
    write_sheet(desk.course)
    desk.mark("cy", teamwork=2)
    rows = openpyxl.load_workbook(fill(desk, "one.xlsx", cy={"results": 3})).active.values
    with (tmp_path / "one.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    assert "Not entered" not in read(desk, tmp_path / "one.csv")
    assert (points(desk, "cy"), points(desk, "cy", "teamwork")) == (3, 2)


def test_a_plain_table_corrects_any_mark(desk, tmp_path):
    desk.mark("ben", results=1)
    for mark, was in ((3, 1), (2, 3), (3, 2)):
        (tmp_path / "fix.csv").write_text(f"student,results\nada,{mark}", encoding="utf-8")
        assert f"now {mark}, was {was}" in read(desk, tmp_path / "fix.csv")
        assert points(desk, "ada") == points(desk, "ben") == mark


@pytest.mark.parametrize("rewritten", [False, True])
@pytest.mark.parametrize("backed_up_after_writing", [False, True])
def test_the_sheet_brings_its_marks_back_to_an_older_gradebook(
    desk, rewritten, backed_up_after_writing
):
    book, sheet = desk.course.root / "gradebook.db", desk.course.results / "marks.xlsx"
    desk.mark("cy", results=1)
    older = book.read_bytes()
    write_sheet(desk.course)
    older = book.read_bytes() if backed_up_after_writing else older
    read(desk, fill(desk, "marks.xlsx", cy={"results": 3, "teamwork": 4, "results_comment": "Hm"}))
    if rewritten:
        write_sheet(desk.course)
    book.write_bytes(older)
    with pytest.raises(CourseError, match="holds marks that are not in the gradebook"):
        write_sheet(desk.course)
    assert "Entered 2 marks, 1 comment." in read(desk, sheet)
    assert (points(desk, "cy"), points(desk, "cy", "teamwork")) == (3, 4)
    desk.mark("cy", results=2)
    assert "Entered 0 marks" in read(desk, sheet)


def test_a_new_id_does_not_pass_for_an_older_gradebook(desk):
    desk.mark("cy", results=1)
    write_sheet(desk.course)
    desk.hand_in("cmock", name="Cy Mock")
    desk.mark("cmock", results=2)
    assert "Entered 0 marks" in read(desk, fill(desk, "one.xlsx", cy={"student": "Cy Mock"}))


def test_a_mark_out_of_another_maximum_is_not_entered(desk):
    desk.mark("ada", results=4)
    write_sheet(desk.course)
    path = fill(desk, "one.xlsx", cy={"results": 3, "teamwork": 2})
    with desk.course.gradebook() as book:
        book.update_or_create_task_cell("results", "report", "kmeans", max_score=6)
    said = read(desk, path)
    assert said.count("'results (of 4)' is now 'results (of 6)'") == 1
    assert (points(desk, "cy"), points(desk, "cy", "teamwork")) == (None, 2)
    write_sheet(desk.course)  # nothing was typed in the course's own copy


@pytest.mark.parametrize("has_record", [False, True])
def test_a_sheet_of_course_format_1_undoes_nothing(desk, tmp_path, has_record):
    record = {"held": {"cy/results": "1", "cy/teamwork": "1"}, "answers": {"cy/discussion": "old"}}
    if has_record:
        write_whole(desk.course.records / "sheets/sheet-0123abcd.json", json.dumps(record))
    desk.mark("cy", results=2, teamwork=1)
    (tmp_path / "old.csv").write_text(
        "student,results (of 4),applications (of 4),teamwork (of 4),discussion (of 2),sheet\n"
        "cy,1,4,3,2,sheet-0123abcd"
    )
    said = read(desk, tmp_path / "old.csv")
    marks = [points(desk, "cy", item) for item in ("results", "applications", "teamwork")]
    assert marks == [2, 4, 3 if has_record else 1]
    assert ("conflict" not in said) == ("discussion: reopened" in said) == has_record


def test_the_sheet_settles_disagreements_reopened_items_and_ungraded_functions(desk):
    desk.mark("ada", results=3)
    desk.mark("ben", results=4)
    desk.mark("cy", results=2, reopened=True)
    desk.hand_in("dee", points={"labelKMeans": None}, problems=["recolorImage uses a toolbox"])
    write_sheet(desk.course)
    read(desk, desk.course.results / "marks.xlsx")
    assert {row["status"] for row in desk.scores().values()} == {"attention"}
    typed = {"ada": {"results": 4}, "cy": {"results": 2}, "dee": {"test_labelKMeans": 0}}
    typed["dee"]["test_recolorImage"] = 1
    read(desk, fill(desk, "one.xlsx", **typed))
    assert {row["status"] for row in desk.scores().values()} == {"graded"}
    assert (points(desk, "ben"), points(desk, "cy"), desk.marks("dee").programs) == (4, 2, 9)


def test_a_mark_for_an_answer_that_has_since_changed_is_reopened(desk):
    write_sheet(desk.course)
    desk.change_record("cy", answers={"results": "second"})
    assert "reopened" in read(desk, fill(desk, "one.xlsx", cy={"results": 3}))
    assert desk.marks("cy").status == "attention"


def test_names_and_comments_are_never_formulas_and_survive_a_round_trip(desk):
    desk.change("cy", name="=HYPERLINK(1)\x07")
    desk.comment("cy", results="=1+1\n\nwas\x07 wrong")
    write_sheet(desk.course)
    book = openpyxl.load_workbook(desk.course.results / "marks.xlsx")
    cells = [cell for sheet in book for row in sheet.rows for cell in row]
    assert all(cell.data_type != "f" for cell in cells)
    assert "0 marks, 0 comments" in read(desk, desk.course.results / "marks.xlsx")


@pytest.mark.parametrize(
    "content",
    [
        b"student,results\ncy,3.5\n",
        b"\xef\xbb\xbfMy marks;\r\n\r\n Student ;Results (of 4)\r\nCY;3,50\r\n;\r\n",
        "student\tname\tresults\ncy\tZoë\t3.5".encode("utf-16"),
        "results,name,student\n3.5,Zoë,#cy".encode("cp1252"),
    ],
)
def test_a_sheet_of_the_markers_own_making_is_read(desk, tmp_path, content):
    (tmp_path / "mine.csv").write_bytes(content)
    assert "Not entered" not in read(desk, tmp_path / "mine.csv")
    assert points(desk, "cy") == 3.5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("student,results\ncy,3,5", "more cells than there are headings"),
        ("student,results\nsy,3", "'sy' is not a student"),
        ("student,results\ndee,3", "no graded work"),
        ("student,results,reflexion\ncy,,3", "column 'reflexion' is not"),
        ("student,teamwork,results (of 10)\ncy,,3", "'results (of 10)' is now 'results (of 4)'"),
    ],
)
def test_nothing_typed_is_dropped_or_guessed_at_in_silence(desk, tmp_path, content, message):
    desk.change("dee")
    (tmp_path / "mine.csv").write_text(content, encoding="utf-8")
    said = read(desk, tmp_path / "mine.csv")
    assert message in said and "Entered 0 marks" in said


def test_one_file_that_is_no_sheet_stops_them_all(desk, tmp_path):
    (tmp_path / "good.csv").write_text("student,results\ncy,3", encoding="utf-8")
    (tmp_path / "roster.csv").write_text("Username,Email\ncy,c@example.edu", encoding="utf-8")
    with pytest.raises(CourseError, match="roster.csv is not a marks sheet"):
        read(desk, tmp_path / "good.csv", tmp_path / "roster.csv")
    assert points(desk, "cy") is None


def test_whatever_is_typed_only_marks_in_range_get_through(desk, tmp_path):
    marks, path = class_marks(desk.course), tmp_path / "fuzz.csv"
    known = ["ada", "ben", "cy", "student", "results", "nan", "inf", "1e0", "4.004", "../x", "٣"]
    cell = st.sampled_from(known) | st.text(max_size=5) | st.floats(-1, 6).map(str)

    @settings(max_examples=150, suppress_health_check=[HealthCheck.too_slow])
    @given(st.lists(st.tuples(st.sampled_from(known[:4]), cell, cell, cell), max_size=4))
    def fuzz(rows):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["student", "results", "discussion", "sheet"], *rows])
        try:
            changes = Reader(desk.course, marks).read([path])
        except CourseError:
            return
        for typed in changes:
            assert 0 <= float(typed.note.text) <= typed.box.mark.part.out_of

    fuzz()
