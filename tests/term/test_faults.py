"""A fault of the grader, its disk or its database is named in one line, and is never a mark."""

import errno
import os
import shutil
import sqlite3
import sys

import pytest

from kmeansgrader.cli import main
from kmeansgrader.course import Course
from kmeansgrader.grading import stage
from kmeansgrader.marking.marks import class_marks
from samples import answer, hand_in, run, table, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="faults reach the pool by fork")

STEPS = [
    "kmeansgrader.grading.stage.enrol",
    "kmeansgrader.grading.stage.class_list",
    "kmeansgrader.grading.pool.Launcher",
    "kmeansgrader.sandbox.launch.Launcher.start",
    "kmeansgrader.grading.submission.run_tests",
    "kmeansgrader.grading.submission.write_views",
    "kmeansgrader.grading.stage.write_changes",
]


@pytest.fixture(scope="module")
def graded_once(pristine_course, tmp_path_factory):
    course = Course(shutil.copytree(pristine_course.root, tmp_path_factory.mktemp("once") / "c"))
    ties = answer("labelKMeans", "wrong_ties_last")
    write_files(course.submitted("ada"), hand_in(course, labelKMeans=ties))
    assert main(["grade", str(course.root)]) == 0
    return course


@pytest.fixture
def course(graded_once, tmp_path):
    """Ada was graded with a mistake, and has since handed in right work."""
    course = Course(shutil.copytree(graded_once.root, tmp_path / "course"))
    write_files(course.submitted("ada"), hand_in(course))
    return course


def ada(course):
    marks = class_marks(course).students["ada"]
    return marks.status, marks.programs


def fails_with(capsys, *arguments):
    """The last line that this command prints as it fails."""
    assert main([*map(str, arguments)]) == 1
    return capsys.readouterr().err.splitlines()[-1]


def disk_full(*args, **options):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("step", STEPS)
def test_a_fault_at_any_step_gives_no_mark_and_a_rerun_mends_it(course, step, capsys):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(step, disk_full)
        assert "No space left on device" in fails_with(capsys, "grade", course.root)
    assert ada(course) == ("attention", None)
    assert main(["grade", str(course.root)]) == 0
    assert ada(course) == ("graded", 12)


def test_a_grading_process_that_dies_gives_no_mark(course, capsys, monkeypatch):
    monkeypatch.setattr("kmeansgrader.grading.pool.grade_team", lambda *_: os._exit(9))
    assert "was killed" in fails_with(capsys, "grade", course.root)
    assert ada(course) == ("attention", None)


def test_an_older_gradebook_gives_no_mark_until_it_is_graded_again(course, graded_once):
    main(["grade", str(course.root)])
    shutil.copyfile(graded_once.root / "gradebook.db", course.root / "gradebook.db")
    main(["export", str(course.root), "--programs-only"])
    assert not table(course.results / "lms-import.csv")
    main(["grade", str(course.root)])
    assert ada(course) == ("graded", 12)


def test_a_locked_or_damaged_gradebook_is_named(course, capsys):
    with open(course.root / "nbgrader_config.py", "a") as config:
        config.write('c.CourseDirectory.db_url = "sqlite:///gradebook.db?timeout=0"\n')
    other = sqlite3.connect(course.root / "gradebook.db")
    other.execute("BEGIN EXCLUSIVE")
    assert "database is locked" in fails_with(capsys, "export", course.root)
    other.close()
    (course.root / "gradebook.db").write_bytes(b"cut off" * 99)
    assert "not a database" in fails_with(capsys, "export", course.root)


def test_a_cut_off_record_is_named_or_made_again(course, capsys):
    main(["grade", str(course.root)])
    main(["export", str(course.root), "--programs-only"])
    for path in course.records.rglob("*.json"):
        path.write_bytes(path.read_bytes()[:9])
    while main(["grade", str(course.root)]):
        said = capsys.readouterr().err
        [named] = [path for path in course.records.rglob("*.json") if str(path) in said]
        named.unlink()
    assert ada(course) == ("graded", 12)


def test_every_command_waits_its_turn(course):
    with course.locked():
        for command in ("release", "grade", "marks", "export"):
            assert "Another run" in run("kmeans-course", command, course.root, check=False).stderr
        done = run("nbgrader", "generate_feedback", "kmeans", cwd=course.root, check=False)
        assert done.returncode and "Another run" in done.stderr


def test_a_slip_in_the_config_stops_generate_and_hands_out_nothing(course):
    write_files(course.source, {"answers.zip": b"solutions"})
    with open(course.root / "nbgrader_config.py", "a") as config:
        config.write("c.KMeans.due = 5 October\n")
    done = run("nbgrader", "generate_assignment", "kmeans", "-f", cwd=course.root, check=False)
    assert done.returncode and "has a mistake" in done.stderr
    assert not (course.release / "answers.zip").exists()


def test_the_gradebook_is_where_db_url_says(course, tmp_path):
    (course.root / "gradebook.db").rename(tmp_path / "elsewhere.db")
    with open(course.root / "nbgrader_config.py", "a") as config:
        config.write('c.CourseDirectory.db_url = "sqlite:///../elsewhere.db"\n')
    assert main(["release", str(course.root)]) == main(["grade", str(course.root)]) == 0
    assert ada(Course(course.root)) == ("graded", 12)
    assert not (course.root / "gradebook.db").exists()


def test_a_mark_typed_while_grading_runs_is_kept(course, monkeypatch):
    grade_students = stage.grade_students

    def with_a_marker_at_work(*arguments):
        for result in grade_students(*arguments):
            with course.gradebook() as book:
                typed = book.find_grade("results", "report", "kmeans", "ada")
                typed.manual_score, typed.needs_manual_grade = 3, False
                book.db.commit()
            yield result

    monkeypatch.setattr(stage, "grade_students", with_a_marker_at_work)
    assert main(["grade", str(course.root)]) == 0
    assert ada(course) == ("graded", 12)
    assert class_marks(course).students["ada"].marks["results"].points == 3
