"""Whole runs, through the commands that an instructor types."""

import subprocess
import sys
import time

import psutil
import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.utils import notebook_hash

from kmeansgrader.course import Course
from kmeanslab.project import FUNCTIONS, NOTEBOOKS, PART1, PART2
from samples import answer, edited, hand_in, place_of, run, table, with_first, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can confine")
TIES = answer("labelKMeans", "wrong_ties_last")


def grade(course, uploads):
    done = run("kmeans-course", "grade", course.root, uploads)
    return table(course.results / "scores.csv"), done.stdout


def marks(rows):
    return {student: [row[name] for name in FUNCTIONS] for student, row in rows.items()}


def test_plain_nbgrader_gives_the_same_marks(course, tmp_path):
    right = hand_in(course)
    doubled = edited(right[PART1], lambda c: c.append(c[place_of(c, "labelKMeans")]))
    uploads = {
        "model": {name: (course.source / name).read_bytes() for name in NOTEBOOKS},
        "blank": {name: (course.release / name).read_bytes() for name in NOTEBOOKS},
        "ties": hand_in(course, labelKMeans=TIES),
        "messy": right | {PART1: doubled, PART2: b"\xef\xbb\xbf" + right[PART2]},
        "exits": hand_in(course, recolorImage=with_first("recolorImage", "import os; os._exit(1)")),
        "cut": right | {PART2: right[PART2][:900]},
        "half": {PART1: right[PART1]},
    }
    for student, files in uploads.items():
        write_files(course.submitted(student), files)
        write_files(tmp_path / "uploads" / student, files)
    run("nbgrader", "autograde", "kmeans", cwd=course.root)
    with course.gradebook() as book:
        stock = {name: book.find_submission("kmeans", name).score for name in uploads}
        assert book.find_grade("results", "report", "kmeans", "half").auto_score is None
    assert 10.5 <= stock.pop("ties") < 12
    assert stock == {"model": 12, "blank": 0, "messy": 12, "exits": 11.35, "cut": 8, "half": 8}

    run("nbgrader", "generate_feedback", "kmeans", cwd=course.root)
    pages = [path.read_text() for path in (course.root / "feedback/ties/kmeans").glob("*.html")]
    assert pages and not any("kmeansgrader" in page or "MARK SCHEME" in page for page in pages)

    # An undated, broken resubmission must not keep the old mark.
    for folder in (course.submitted("messy"), tmp_path / "uploads" / "messy"):
        write_files(folder, {PART1: b"{"})
    run("nbgrader", "autograde", "kmeans", cwd=course.root)
    with course.gradebook() as book:
        stock = {name: book.find_submission("kmeans", name).score for name in uploads}
    assert stock["messy"] == 4
    rows, _ = grade(course, tmp_path / "uploads")
    assert {name: sum(float(p or 0) for p in row) for name, row in marks(rows).items()} == stock
    assert (rows["cut"]["status"], rows["cut"]["programs"]) == ("attention", "")


def test_plain_nbgrader_finds_renamed_notebooks_and_skips_unchanged_work(course):
    write_files(course.submitted("ada"), {f"my {n}": c for n, c in hand_in(course).items()})
    write_files(course.submitted("ben"), hand_in(course))
    assert (
        "Graded 1; 1 left"
        in run("nbgrader", "autograde", "kmeans", "--student", "ada", cwd=course.root).stderr
    )
    assert "Graded 1; 1 left" in run("nbgrader", "autograde", "kmeans", cwd=course.root).stderr
    run("nbgrader", "export", cwd=course.root)
    rows = table(course.root / "grades.csv", "student_id")
    assert [(row["programs"], row["score"], row["max_score"]) for row in rows.values()] == [
        ("12", "", "30")
    ] * 2


def test_after_grade_nbgrader_shows_the_work_as_graded_and_releases_its_feedback(course, tmp_path):
    sent = {"timestamp.txt": b"2026-10-05 12:00:00.000000 UTC", "submission_secret.txt": b"s3cret"}
    write_files(course.submitted("ADA"), hand_in(course) | sent)
    write_files(tmp_path / "uploads/41-88 - Ben Sample - Oct 5, 2026 105 PM", hand_in(course))
    write_files(tmp_path, {"list.csv": b"Username,Name\nada,Ada Example\nben,Ben Sample"})
    with open(course.root / "nbgrader_config.py", "a", encoding="utf-8") as config:
        config.write(f"c.CourseDirectory.course_id = 'engr'\nc.Exchange.root = {str(tmp_path)!r}\n")
    run(
        "kmeans-course",
        "grade",
        course.root,
        tmp_path / "uploads",
        "--roster",
        tmp_path / "list.csv",
    )
    run("nbgrader", "release_feedback", "kmeans", cwd=course.root)
    page = tmp_path / f"engr/feedback/{notebook_hash(secret='s3cret', notebook_id='report')}.html"
    assert "Ada Example" in page.read_text(encoding="utf-8")
    listed = NbGraderAPI(config=Course(course.root).config).get_submissions("kmeans")
    assert [row["student"] for row in listed if row["autograded"]] == ["ada", "ben"]


def test_regrading_keeps_manual_marks_and_reopens_changed_answers(course, tmp_path):
    uploads = tmp_path / "uploads"
    written = {"results_summary": "It works.", "applications_1": "Bridges."}
    write_files(uploads / "ada", hand_in(course, labelKMeans=TIES, **written))
    write_files(uploads / "ben", hand_in(course))
    grade(course, uploads)
    with course.gradebook() as book:
        for item in ("results", "applications"):
            mark = book.find_grade(item, "report", "kmeans", "ada")
            mark.manual_score, mark.needs_manual_grade = 3, False
        book.find_comment("results", "report", "kmeans", "ada").manual_comment = "Clear."
        book.db.commit()
    assert "Graded 0; 2 left" in grade(course, uploads)[1]

    write_files(uploads / "ada", hand_in(course, **written | {"applications_1": "Dams."}))
    rows, said = grade(course, uploads)
    assert "Graded 1; 1 left" in said and "→ 3" in said
    assert "applications is reopened" in said and rows["ada"]["programs"] == "12"
    with course.gradebook() as book:
        kept = [book.find_grade(i, "report", "kmeans", "ada") for i in ("results", "applications")]
        assert [(g.manual_score, g.needs_manual_grade) for g in kept] == [(3, False), (3, True)]
        assert book.find_comment("results", "report", "kmeans", "ada").comment == "Clear."


def test_a_killed_run_leaves_nothing_running_and_resumes(course, tmp_path):
    uploads = tmp_path / "uploads"
    for number in range(12):
        slow = with_first("compressionRatio", f"sum(range(10**6))  # {number}")
        write_files(uploads / f"s{number}", hand_in(course, compressionRatio=slow))
    originals = {path: path.read_bytes() for path in uploads.rglob("*.ipynb")}
    command = [sys.executable, "-m", "kmeansgrader", "grade", course.root, uploads]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as first:
        while first.poll() is None and not any(course.root.glob("autograded/*")):
            time.sleep(0.01)
        family = first.children(recursive=True)
        first.kill()
    alive = psutil.wait_procs(family, timeout=20)[1]
    assert family and all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    rows, _ = grade(course, uploads)
    assert [row["programs"] for row in rows.values()] == ["12"] * 12
    assert {path: path.read_bytes() for path in uploads.rglob("*.ipynb")} == originals


def test_mistakes_get_a_message_not_a_traceback(course, tmp_path):
    done = run("kmeans-course", "grade", tmp_path, tmp_path, check=False)
    assert done.returncode == 1 and "is not a course" in done.stderr
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.KMeans.sead = 3\n")
    done = run("kmeans-course", "release", course.root, check=False)
    assert "c.KMeans.sead is not a setting" in done.stderr and "Traceback" not in done.stderr
