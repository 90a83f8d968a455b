"""Each shape of course, read as a student would, and taken from `init` to `export`."""

import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeansgrader import materials
from kmeansgrader.cli import main
from kmeansgrader.course import Course, CourseError
from kmeansgrader.release.masters import Blanks, filled_masters, read_masters
from kmeansgrader.release.options import ITEMS, cut
from kmeansgrader.release.stage import init, release
from kmeanslab.notebook.markdown import to_html
from kmeanslab.project import PART1, PART2, REPORT, WORKSHEET
from masters import cells_of, configured, delete_cells, handout_of, words_of
from samples import edited, table, write_files

SHAPES = {  # the options; the total; words that the handout must not have
    "--parts 1 --individual --without report": (
        14,
        r"part ii\b|partner|team|worksheet|report|photo",
    ),
    "--parts 1 --without applications,discussion": (20, r"part ii\b|photo|major|discussion|\(c\)"),
    "--without report": (22, r"report|reflection"),
    "--individual --without reflection": (22, r"partner|team|worksheet|reflection|\bmember\b"),
}


def hand_in(course):
    """The model's notebooks, as Ada would hand them in."""
    typed = {
        cell.grade_id: re.sub(r".*(BEGIN|END) SOLUTION.*\n?", "", cell.source)
        for cells in filled_masters(course).values()
        for cell in cells
        if cell.role == "solution" and cell.grade_id not in ("reflection_2", "reflection_3")
    }
    typed |= {"team": "- Ada Example (ada)", "reflection_1": "Written by: Ada Example\n\nLoops."}

    def change(cells):
        for cell in cells:
            cell["source"] = typed.get(cell["id"], cell["source"])

    return {n: edited((course.release / n).read_bytes(), change) for n in course.shape.notebooks}


@pytest.mark.parametrize("options", SHAPES)
def test_a_shape_from_init_to_export(options, tmp_path, quick, capsys):
    root, (total, absent) = tmp_path / "course", SHAPES[options]
    assert main(["init", str(root), *options.split()]) == 0
    course = Course(root)
    text = re.sub(r"data:image\S+", "", words_of(course))
    assert re.findall(rf"(?i).{{0,30}}(?:{absent}|\{{[%{{] |figures\.).{{0,30}}", text) == []
    assert (WORKSHEET in handout_of(course)) == ("teamwork" in course.shape.items)
    assert ("data/bird_small.png" in handout_of(course)) == ("--parts 1" not in options)

    write_files(tmp_path / "download" / "ada", hand_in(course))
    assert main(["grade", str(root), str(tmp_path / "download"), "--unconfined"]) == 0
    with course.gradebook() as book:
        for notebook in book.find_submission("kmeans", "ada").notebooks:
            for mark in notebook.grades:
                if mark.name in course.shape.items:
                    mark.manual_score, mark.needs_manual_grade = mark.max_score, False
        book.db.commit()
    assert main(["marks", str(root), "--markers", "ana"]) == 0
    assert main(["export", str(root)]) == 0, capsys.readouterr()
    row = table(root / "results" / "scores.csv")["ada"]
    assert (row["status"], float(row["total"])) == ("graded", total), row
    assert str(total) in (root / "results" / "lms-import.csv").read_text(encoding="utf-8-sig")


def test_the_default_handout_is_whole_and_no_longer_than_it_was(pristine_course):
    cells = cells_of(pristine_course)
    assert "| **Total** | **30** |" in cells[REPORT, "title"]
    assert "chatbots" in cells[REPORT, "question_tools"]
    shape = pristine_course.shape
    prose = [
        cells.get((n, c.id), "")
        for n in shape.notebooks
        for c in shape.cells[n]
        if c.kind != "code"
    ]
    assert len(" ".join(prose).split()) <= 6114  # 5,700 words, and the signs in tables and formulas


def test_deleting_cells_by_hand_does_what_the_options_do(course, tmp_path, quick):
    (course.source / PART2).unlink()
    delete_cells(course, REPORT, "teamwork", "applications")
    with pytest.raises(CourseError, match="delete these too: question_applications_1"):
        release(course)
    rest = [f"{start}applications_{n}" for start, n in product(["", "question_"], "12")]
    delete_cells(course, REPORT, *rest)
    release(course)
    assert "| **Total** | **18** |" in words_of(course)
    (course.source / REPORT).unlink()
    release(course)
    by_option = init(tmp_path / "new", parts=1, without=["teamwork", "report"])
    assert handout_of(course) == handout_of(by_option)
    with course.gradebook() as book:
        assert [notebook.max_score for notebook in book.find_assignment("kmeans").notebooks] == [14]


def test_the_name_the_deadline_and_the_lms_reach_the_handout(lab):
    settings = {"name": "ENGR 101", "due": "2027-04-16 23:59", "lms": "Canvas"}
    release(configured(lab, *(f"c.KMeans.{name} = {value!r}" for name, value in settings.items())))
    cells, guide = cells_of(lab), handout_of(lab)["GUIDE.md"].decode()
    assert "ENGR 101" in cells[PART1, "title"] and "to Canvas by" in cells[PART1, "hand_in"]
    for value in settings.values():
        assert value in guide and value.encode() in handout_of(lab)["kmeanslab/handout.json"]
    assert "course's website" not in words_of(lab)


def test_a_courses_name_stays_text(lab):
    lab = configured(lab, r"c.KMeans.name = '<b>C_1_ *$5* $6 {{ total }}'")
    shown = to_html(Blanks(lab).fill("{{ name }}", "here"))
    assert "&lt;b&gt;C_1_ *$5* $6 {{ total }}" in shown


@pytest.fixture(scope="module")
def blanks(pristine_lab):
    return Blanks(pristine_lab)


@given(text=st.text("{}%#$\\ax \n|"), is_code=st.booleans())
def test_text_without_markup_is_left_as_it_is(blanks, text, is_code):
    try:
        filled = blanks.fill(text, "here", is_code)
    except CourseError as error:
        assert str(error).startswith("here: ") and re.search(r"\{[%{#] ", text)
    else:
        assert filled == text or re.search(r"\{[%{#] ", text)


def test_an_unknown_item_is_refused():
    with pytest.raises(CourseError, match=f"{', '.join(ITEMS)}; not worksheet"):
        cut(read_masters(materials.MASTERS), None, False, ["worksheet"])
