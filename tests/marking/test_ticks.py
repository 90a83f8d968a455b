"""From the pages' files to the gradebook, and on to the feedback and the summary."""

import json
import shlex
from html import unescape

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kmeansgrader.cli import main
from kmeansgrader.course import CourseError
from kmeansgrader.marking.entering import Changes, weigh
from kmeansgrader.marking.marks import class_marks
from kmeansgrader.marking.readback import Reader
from kmeansgrader.reports.pages import feedback_text

FULL = [4, 4, 4, 4, 2]
MARKERS = ("ana", "bo", "cy")


def but(*missed):
    return lambda *key: key not in missed


def to_do(room, *markers):
    return {key: m for m in markers for key, s in room.steps(m).items() if not s["mark"]["text"]}


def test_an_item_gets_its_mark_when_the_last_marker_has_judged_their_question(room):
    room.run("marks", "--markers", ",".join(MARKERS))
    shares = to_do(room, *MARKERS)
    assert len({(question, marker) for (_, question), marker in shares.items()}) == 14
    files = [room.saved(marker, but(("ada", "results_bits"))) for marker in MARKERS]
    room.run("marks", *files[:2])
    assert room.points("ben")[0] is None and "Question" not in room.text("feedback/ben.html")
    assert "Not entered" not in room.run("marks", *files)
    assert (room.points("ben"), room.points("cy")) == ([3.5, 4, 4, 4, 2], FULL)
    assert "Entered 0 marks" in room.run("marks", *files)
    page = room.text("feedback/ben.html")
    assert "✗ Missed Shows each step of the working 0 / 0.5" in page and "✓ Met Concrete" in page
    assert "82,688" not in page  # what markers look for is the answer
    assert "  Missed: Shows each step of the working\n" in feedback_text(room.marks("ben"))
    summary = room.text("summary.html")
    assert "Question 6: the working 0.33 (3 marked)" in summary
    assert f"ada + ben got 0 ({shares['ada', 'results_bits']})" in summary


def test_a_marker_corrects_their_ticks_and_an_older_file_does_not_undo_that(room):
    room.run("marks", "--markers", "ana")
    first, second = room.saved("ana"), room.saved("ana", but(("cy", "teamwork")), at=2.0)
    room.run("marks", first)
    assert "cy, teamwork: now 0, was 4" in room.run("marks", second, first)
    assert "Entered 0 marks" in room.run("marks", first)
    assert room.points("cy") == [4, 4, 4, 0, 2]


def test_a_step_that_was_undone_is_not_a_zero(room):
    room.run("marks", "--markers", "ana")
    path, step = room.saved("ana"), room.steps("ana")["cy", "teamwork"]
    path.write_text(json.dumps({"marker": "ana", "boxes": [step["mark"] | {"at": 1}]}))
    assert "Entered 0 marks" in room.run("marks", path)


def test_a_roster_with_sections_shares_the_work_by_section(room, tmp_path):
    rows = ["ada,Ada Example,L1", "ben,Ben Sample,L1", "cy,Cy Mock,L2", "dee,Dee Trial,L2"]
    (tmp_path / "roster.csv").write_text("\n".join(["Username,Name,Section", *rows]))
    room.run("grade", "--roster", tmp_path / "roster.csv", "--unconfined")
    room.run("marks", "--markers", "ana,bo")
    shares = to_do(room, "ana", "bo")
    assert len({marker for (student, _), marker in shares.items() if student < "c"}) == 1
    assert shares["ada", "results_start"] != shares["cy", "results_start"]
    assert "--markers ana,bo" in room.text("summary.html")


def test_ticks_neither_undo_nor_contradict_a_mark_given_in_another_way(room):
    room.run("marks", "--markers", "ana")
    room.in_formgrader("cy", "teamwork", 1)
    assert "'1 for the whole item' was entered since" in room.run("marks", room.saved("ana"))
    room.in_formgrader("cy", "results", 2)
    room.run("marks", room.saved("ana"))
    assert room.points("cy") == [2, 4, 4, 1, 2]
    page = room.text("feedback/cy.html")
    assert "Concrete inputs" in page and "Question 1" not in page and "roles" not in page


def test_ticks_and_a_sheet_that_disagree_do_not_both_count(room, tmp_path):
    room.run("marks", "--markers", "ana")
    (tmp_path / "table.csv").write_text("student,teamwork\ncy,1")
    assert "conflict" in room.run("marks", room.saved("ana"), tmp_path / "table.csv")
    assert room.points("cy")[3] == 1 and "roles" not in room.text("feedback/cy.html")


def test_a_second_run_keeps_the_shares_and_adds_only_new_and_changed_work(room):
    room.run("marks", "--markers", "ana,bo")
    before = to_do(room, "ana", "bo")
    stale = room.saved("bo", but(), at=5.0), room.saved("ana", but(), at=5.0)
    room.run("marks", room.saved("ana"), room.saved("bo"))
    room.upload({"cy": "Cy Mock"}, results_bits="We changed our minds.")
    room.upload({"eve": "Eve Late"})
    room.grade()
    room.run("marks", *stale)
    assert room.marks("cy").marks["results"].reopened
    room.run("marks", "--markers", "bo,ana")
    after = to_do(room, "ana", "bo")
    assert [key for key in after if key[0] != "eve"] == [("cy", "results_bits")]
    assert all(marker == before["cy", question] for (_, question), marker in after.items())
    files = [
        room.saved(m, lambda *key: False if key in after else None, 9.0) for m in ("ana", "bo")
    ]
    room.run("marks", *files)
    assert room.marks("cy").total == 29.5 and not room.marks("cy").problems


def test_ticks_out_of_other_points_are_not_entered(room):
    room.run("marks", "--markers", "ana")
    with room.course.gradebook() as book:
        book.update_or_create_task_cell("teamwork", "report", "kmeans", max_score=6)
    assert "its points changed after it was marked" in room.run("marks", room.saved("ana"))
    assert room.points("cy")[3] is None
    assert "criteria add up to 4, not 6" in room.run("marks", "--markers", "ana")
    room.run("marks", room.saved("ana", at=2.0))
    assert room.points("cy")[3] == 6


def test_the_summary_shows_copies_and_its_commands_can_be_pasted(room):
    room.run("marks")
    guide = openpyxl.load_workbook(room.course.results / "marks.xlsx")["How to mark"]
    assert any(row[1].startswith("0.5: Concrete inputs. ") for row in guide.values)
    summary = unescape(room.text("summary.html"))
    assert "Question 2: the limit: the model answer, ada + ben, cy, dee" in summary
    assert "Comments in the code: cy, dee" in summary
    assert "the working:" not in summary  # short, and alike by nature
    command = summary.partition("grade again: ")[2].partition(" Who")[0]
    assert main([*shlex.split(command)[1:], "--unconfined"]) == 0


def test_whatever_a_file_holds_only_marks_in_range_get_through(room):
    room.run("marks", "--markers", "ana")
    path, marks = room.saved("ana"), class_marks(room.course)
    boxes = json.loads(path.read_bytes())["boxes"]
    known = ["mark", "ticks", "comment", "results", "teamwork", "labelKMeans", "ben", "9", "-1", ""]
    ticks = st.lists(
        st.fixed_dictionaries(
            {"text": st.just(""), "points": st.integers(-4, 8), "met": st.booleans()}
        ),
        max_size=2,
    )
    change = st.dictionaries(
        st.sampled_from(list(boxes[0])), st.sampled_from([*known, 4, None]) | ticks, max_size=2
    )

    @settings(max_examples=200, suppress_health_check=[HealthCheck.too_slow])
    @given(st.lists(st.builds(dict.__or__, st.sampled_from(boxes), change), max_size=3))
    def fuzz(boxes):
        path.write_text(json.dumps({"marker": "ana", "boxes": boxes}), encoding="utf-8")
        try:
            typed = Reader(room.course, marks).read([path])
        except CourseError:
            return
        for key, changed in Changes(weigh(typed)[0]).submissions.items():
            for name, entry in changed.entries.items():
                assert 0 <= entry.manual <= marks.students[key].marks[name].part.out_of

    fuzz()
    path.write_text("[" * 100_000)
    with pytest.raises(CourseError, match="not as a marking page saves it"):
        Reader(room.course, marks).read([path])
