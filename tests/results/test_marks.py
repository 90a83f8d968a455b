import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeansgrader.course import CourseError
from kmeansgrader.gradebook import Entry, Part
from kmeansgrader.grading.classlist import Student
from kmeansgrader.marking.marks import Mark, StudentMarks, class_marks
from kmeansgrader.overrides import Adjustment
from kmeansgrader.problems import Problem

UNGRADED = dict.fromkeys(["imageCompress", "recolorImage", "compressionRatio"])
PART2_MISSING = Problem(
    "unreadable", "Part II is missing", notebook="part2_image_compression.ipynb"
)


def cells(row, *names):
    return [row[name] for name in names]


def test_scores_have_the_promised_columns_and_unmarked_items_are_empty(desk):
    assert desk.scores()["cy"] == {
        "student": "cy",
        "status": "graded",
        "labelKMeans": "3",
        "kMeansCompute": "3.5",
        "imageCompress": "2",
        "recolorImage": "1",
        "compressionRatio": "1",
        "programs": "10.5",
        "manual": "",
        "total": "",
        "notes": "kMeansCompute failed: ties",
    }


def test_team_items_count_for_both_on_either_page_and_personal_ones_do_not(desk):
    desk.mark("ada", results=3, reflection=4, discussion=2)
    desk.mark("ben", applications=2.5, teamwork=4, reflection=1)
    scores = desk.scores()
    assert cells(scores["ada"], "manual", "total") == ["15.5", "27.5"]
    assert cells(scores["ben"], "manual", "total") == ["", ""]
    desk.mark("ben", discussion=0)
    assert desk.marks("ben").total == 22.5


def test_partners_marked_differently_have_no_total_until_it_is_settled(desk):
    desk.mark_all("ada", "ben")
    desk.mark("ben", results=3)
    for row in cells(desk.scores(), "ada", "ben"):
        assert cells(row, "status", "total") == ["attention", ""]
        assert "results was marked differently: 4 for ada, 3 for ben" in row["notes"]
    desk.mark("ben", results=4)
    assert cells(desk.scores()["ada"], "status", "total") == ["graded", "30"]


def test_a_reopened_mark_stays_until_either_page_has_a_fresh_one(desk):
    desk.mark_all("ada", "ben")
    desk.mark("ada", results=2, reopened=True)
    assert cells(desk.scores()["ben"], "status", "total") == ["attention", "28"]
    desk.mark("ben", results=3)
    assert cells(desk.scores()["ada"], "status", "total") == ["graded", "29"]


def test_a_markers_score_and_extra_credit_on_a_test_count_for_the_team(desk):
    desk.mark("ben", test_kMeansCompute=4)
    desk.mark("ada", test_labelKMeans=None, extra=0.5)
    for row in cells(desk.scores(), "ada", "ben"):
        assert cells(row, "labelKMeans", "kMeansCompute", "programs") == ["3.5", "4", "11.5"]
    desk.mark("ben", test_labelKMeans=None, extra=1)
    assert (desk.marks("ada").status, desk.marks("ada").programs) == ("attention", None)


def test_extra_credit_on_a_written_answer_counts_for_those_who_wrote_it(desk):
    desk.mark_all("ada", "ben")
    desk.mark("ada", results_bits=None, reflection_2=None, extra=0.5)
    assert (desk.marks("ada").total, desk.marks("ben").total) == (30.5, 31)
    assert desk.scores()["ben"]["status"] == "graded"


def test_work_that_could_not_be_graded_is_empty_until_a_person_marks_it(desk):
    desk.hand_in("dee", points=UNGRADED, problems=[PART2_MISSING])
    desk.override(f"settled dee = {PART2_MISSING.text}")  # words cannot stand in for points
    desk.mark("dee", test_imageCompress=1, test_recolorImage=0)
    row = desk.scores()["dee"]
    assert cells(row, "status", "compressionRatio", "programs") == ["attention", "", ""]
    desk.mark("dee", test_compressionRatio=0)
    assert cells(desk.scores()["dee"], "status", "programs") == ["graded", "9"]


def test_a_report_in_word_is_settled_by_marking_it(desk):
    desk.change_record("cy", problems=[Problem("unreadable", "no report", notebook="report.ipynb")])
    assert cells(desk.scores()["cy"], "status", "manual") == ["attention", ""]
    desk.mark_all("cy")
    assert cells(desk.scores()["cy"], "status", "total") == ["graded", "28.5"]


def test_a_toolbox_is_settled_by_a_mark_for_that_function(desk):
    desk.change_record(
        "cy", problems=[Problem("toolbox", "a toolbox", parts=("test_kMeansCompute",))]
    )
    desk.mark("cy", test_labelKMeans=3)
    assert desk.marks("cy").status == "attention"
    desk.mark("cy", test_kMeansCompute=0)
    assert (desk.marks("cy").status, desk.marks("cy").programs) == ("graded", 7)


def test_a_settled_line_covers_the_team_but_no_other_problem(desk):
    for key in ("ada", "ben"):
        desk.change(key, problems=["The partners  handed in different code. Choose one."])
    desk.override("settled ada = the partners handed in different code")
    assert desk.marks("ben").status == "graded"
    desk.change("ben", problems=["Ben is in two teams."])
    assert desk.marks("ben").status == "attention"


@pytest.mark.parametrize("quote", ["is in", "a slip of the pen", "nothing handed in"])
def test_a_settled_line_that_quotes_several_problems_or_none_is_reported(desk, quote):
    desk.change("cy", problems=[Problem("", "Cy is in two teams"), Problem("", "It is in a RAR")])
    desk.override("# first line", f"settled cy = {quote}")
    marks = class_marks(desk.course)
    assert len(marks.students["cy"].problems) == 2
    assert [notice for notice in marks.notices if "line 2" in notice and quote in notice]


def test_a_missing_student_gets_0_only_when_the_instructor_says_so(desk):
    desk.change("dee")
    assert cells(desk.scores()["dee"], "status", "programs", "total") == ["missing", "", ""]
    desk.override("settled dee = nothing handed in", "adjustment dee = 2 Discussion board")
    assert cells(desk.scores()["dee"], "status", "programs", "total") == ["missing", "0", "2"]


def test_stale_scores_in_the_gradebook_never_count(desk):
    desk.mark_all("cy")
    desk.change("cy", has_work=False)
    desk.change("ada", files="newer")
    scores = desk.scores()
    assert cells(scores["cy"], "status", "programs", "manual") == ["missing", "", ""]
    assert cells(scores["ada"], "status", "programs") == ["attention", ""]


@pytest.mark.parametrize(
    ("uploaded", "overrides", "total"),
    [
        ("2027-04-17T00:10", [], 28.5),
        ("2027-04-17T00:20", [], 25.65),
        ("2027-04-18T09:00", [], 22.8),
        ("2027-04-18T09:00", ["extension cy = 2027-04-17 23:59"], 25.65),
        ("2027-04-18T09:00", ["adjustment cy = +1"], 23.8),
        ("2027-06-01T09:00", ["adjustment cy = -1"], 0),
    ],
)
def test_lateness_comes_off_the_final_total(desk, uploaded, overrides, total):
    desk.change("cy", uploaded=uploaded)
    desk.override(*overrides)
    desk.mark_all("cy")
    marks = desk.marks("cy")
    assert (marks.programs, marks.manual, marks.total) == (10.5, 18, total)


def test_names_and_maxima_come_from_the_gradebook(desk):
    desk.mark("cy", results=4)
    with desk.course.gradebook() as book:
        book.update_or_create_task_cell("results", "report", "kmeans", max_score=3)
        book.add_task_cell("style", "report", "kmeans", max_score=5, cell_type="markdown")
        book.add_grade_cell("mine", "part1_kmeans", "kmeans", max_score=2, cell_type="code")
    marks = class_marks(desk.course)
    assert (marks.programs_out_of, marks.out_of) == (14, 36)
    assert [problem.text for problem in marks.students["cy"].problems] == [
        "not graded yet",
        "results is marked 4 out of 3",
    ]


def test_scores_from_before_a_change_of_points_do_not_count(desk):
    with desk.course.gradebook() as book:
        book.update_or_create_grade_cell("test_labelKMeans", "part1_kmeans", "kmeans", max_score=4)
    assert cells(desk.scores()["ada"], "status", "labelKMeans", "programs") == ["attention", "", ""]


def test_a_lost_gradebook_is_an_error_and_not_a_class_of_zeros(desk):
    with desk.course.gradebook() as book:
        book.remove_assignment("kmeans")
    with pytest.raises(CourseError, match="has no kmeans"):
        class_marks(desk.course)


def test_a_flag_in_formgrader_holds_the_team_back(desk):
    with desk.course.gradebook() as book:
        book.find_submission_notebook("report", "kmeans", "ada").flagged = True
        book.db.commit()
    assert [desk.marks(key).status for key in ("ben", "cy")] == ["attention", "graded"]


@given(
    st.lists(st.none() | st.integers(0, 400), min_size=1, max_size=8),
    st.integers(0, 100),
    st.integers(-5, 5),
)
def test_a_total_exists_only_if_every_part_does_and_then_adds_up(cents, percent, adjustment):
    marks = {}
    for place, value in enumerate(cents):
        entry = Entry(manual=None if value is None else value / 100, needs_marking=False)
        marks[str(place)] = Mark(Part(str(place), "", 4, place % 2 == 0, False), {"a": entry})
    student = StudentMarks(Student("a"), None, marks, late_percent=percent)
    student.adjustment = Adjustment(adjustment)
    if None in cents:
        assert student.total is None
    else:
        exact = max(sum(cents) / 100 * (1 - percent / 100) + adjustment, 0)
        assert student.total == pytest.approx(exact, abs=0.00501)
