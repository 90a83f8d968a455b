"""The demo's class, really graded, and then marked in a real formgrader."""

import csv
import re
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from browser import browser_page, jupyter_lab, needs_browser
from kmeansgrader.collect import collect
from kmeansgrader.course import Course
from kmeansgrader.demo import answers
from kmeansgrader.demo.tour import tour
from kmeansgrader.demo.work import student_files
from kmeansgrader.files import zipped
from kmeansgrader.grading.stage import grade
from kmeansgrader.reports import write_results

SCRIPTS = "MY WORDS <script>window.ran = 1</script> <img src=x onerror='window.ran = 2'>"


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    root = tmp_path_factory.mktemp("demo") / "my course é"
    lines = tour(root)
    return Course(root), "\n".join(lines)


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return {row[next(iter(row))]: row for row in csv.DictReader(file)}


def test_each_accident_of_the_demo_comes_out_as_its_story_says(shown):
    course, printed = shown
    scores = table(course.results / "scores.csv")
    unsettled = {key: row["status"] for key, row in scores.items() if row["status"] != "graded"}
    assert unsettled == {"gdraft": "attention", "jtemplate": "attention", "kabsent": "missing"}
    assert (scores["aexample"]["total"], scores["bsample"]["total"]) == ("30", "28")
    assert (
        1.5 <= float(scores["cmock"]["labelKMeans"]) < 3 and scores["cmock"]["kMeansCompute"] == "5"
    )
    assert (scores["gdraft"]["kMeansCompute"], scores["gdraft"]["imageCompress"]) == ("5", "")
    assert (scores["istandin"]["programs"], scores["istandin"]["total"]) == ("12", "")
    assert (scores["hproxy"]["manual"], scores["jtemplate"]["recolorImage"]) == ("13.5", "0")
    assert "compressionRatio failed" in scores["fpattern"]["notes"]
    late = scores["dtrial"]
    assert float(late["total"]) == pytest.approx(0.9 * (float(late["programs"]) + 15.5), abs=0.01)
    assert len(table(course.results / "lms-import.csv")) == 8
    assert all(key in printed for key in scores) and str(course.results / "summary.html") in printed


def test_returned_pages_hold_no_marking_note_or_hidden_test(shown):
    with zipfile.ZipFile(shown[0].results / "feedback.zip") as archive:
        pages = [archive.read(name).decode() for name in archive.namelist()]
    assert len(pages) == 5
    for words in ("Marking notes", "kmeansgrader", "HIDDEN TESTS", "Ivo"):
        assert not any(words in page for page in pages)


@needs_browser
def test_a_mark_typed_in_formgrader_reaches_both_partners(shown, tmp_path):
    course = Course(shutil.copytree(shown[0].root, tmp_path / "course"))
    team = answers.report_answers({"aexample": "Ada Example", "bsample": "Ben Sample"})
    work = answers.model_answers(course) | team | {"applications_1": SCRIPTS}
    folder = "41001-88210 - Ada Example - Oct 5, 2026 1105 PM"
    files = {f"{folder}/{name}": data for name, data in student_files(course.release, work).items()}
    (tmp_path / "later.zip").write_bytes(zipped(files))
    collect(course, tmp_path / "later.zip", None)
    assert "applications is reopened" in "".join(grade(course, unconfined=True))
    with course.gradebook() as book:
        report = book.find_submission_notebook("report", "kmeans", "bsample").id

    with jupyter_lab(course.root) as lab, browser_page() as page:
        page.route(lambda url: not url.startswith(lab.root), lambda route: route.abort())
        page.goto(lab.url(), wait_until="commit")  # logs in
        page.goto(lab.url(f"formgrader/submissions/{report}/"))
        expect(page.locator("#applications-comment")).to_have_attribute(
            "placeholder", re.compile(".")
        )
        expect(page.locator("body")).to_contain_text("MY WORDS")
        expect(page.locator("body")).to_contain_text("Marking notes")
        own = page.locator(".cell", has_text="Mark this one: it is by Ben Sample")
        expect(own.locator("xpath=following-sibling::*[1]")).to_contain_text("Written by: Ben")
        assert page.request.get(f"{lab.root}/formgrader/submissions/{report}/report.pdf").ok
        for box, text in (("#applications", "1.5"), ("#applications-comment", "Cite the paper.")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(box, text)
                page.locator(box).blur()
        assert page.evaluate("window.ran") is None

    write_results(course)
    scores = table(course.results / "scores.csv")
    for key, total in (("aexample", "27.5"), ("bsample", "25.5")):
        assert (scores[key]["status"], scores[key]["total"]) == ("graded", total)
        page = course.results / "feedback" / f"{key}.html"
        assert "Cite the paper." in page.read_text(encoding="utf-8")
