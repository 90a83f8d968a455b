"""A whole term in two real JupyterLabs, by nbgrader's buttons alone."""

import re
import shutil
import sys
import zipfile
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from browser import browser_page, jupyter_lab, lab_command, needs_browser
from kmeansgrader.course import Course
from kmeanslab.project import PART1
from samples import answer, hand_in, run, table, write_files

pytestmark = [needs_browser, pytest.mark.skipif(sys.platform == "win32", reason="has no exchange")]

ZONE = "Pacific/Auckland"
WRITTEN = {
    "team": "- Ada Example (ada)\n- Ben Sample (ben)",
    "reflection_1": "Written by: Ada Example\n\nModel-written: I learnt to copy arrays.",
    "reflection_2": "Written by: Ben Sample\n\nModel-written: I learnt about ties.",
}
MARKS = {
    "ada": {"results": 4, "applications": 3, "teamwork": 4, "reflection": 4, "discussion": 2},
    "ben": {"reflection": 3, "discussion": 1},
}


class Instructor:
    def __init__(self, page, lab):
        self.page, self.lab = page, lab
        page.route(lambda url: not url.startswith(lab.root), lambda route: route.abort())
        page.goto(lab.url(), wait_until="commit")  # logs in

    def press(self, button, on="manage_assignments"):
        """Press a button of formgrader's table, and return the log that it shows."""
        self.page.goto(self.lab.url(f"formgrader/{on}"))
        self.page.click(f"td.{button} a")
        shown = self.page.wait_for_selector("#success-modal.in, #error-modal.in")
        assert shown.get_attribute("id") == "success-modal", shown.inner_text()
        return shown.inner_text()

    def enrol(self, student, first, last):
        self.page.goto(self.lab.url("formgrader/manage_students"))
        self.page.click("text=Add new student")
        for box, text in (("id", student), ("first-name", first), ("last-name", last)):
            self.page.fill(f"#add-student-modal input.{box}", text)
        self.page.click("#add-student-modal button.save")
        expect(self.page.locator("#main-table")).to_contain_text(last)

    def type_in(self, report, boxes):
        self.page.goto(self.lab.url(f"formgrader/submissions/{report}/"))
        ready = re.compile(".")
        expect(self.page.locator("#results-comment")).to_have_attribute("placeholder", ready)
        for box, text in boxes.items():
            with self.page.expect_response(lambda response: response.request.method == "PUT"):
                self.page.fill(f"#{box}", str(text))
                self.page.locator(f"#{box}").blur()


class Student:
    def __init__(self, page, lab):
        self.page = page
        page.goto(lab.url())
        page.wait_for_selector(".jp-Launcher")
        lab_command(page, "nbgrader:open-assignment-list")

    def press(self, button):
        self.page.get_by_role("button", name=button, exact=True).click()

    def validate(self, notebook):
        """What the Validate button says of this notebook."""
        row = self.page.locator("#fetched_assignments_list .list_item", has_text=notebook[:-6]).last
        if not row.is_visible():
            self.page.click("#fetched_assignments_list .assignment-notebooks-link")
        row.get_by_role("button", name="Validate").click()
        said = self.page.locator(".jp-Dialog").inner_text()
        self.page.click(".jp-Dialog .jp-mod-accept")
        return said


def test_a_term_by_buttons_gives_the_marks_of_kmeans_course(course, tmp_path):
    exchange, home = tmp_path / "exchange", tmp_path / "home"
    exchange.mkdir()
    shared = f"c.CourseDirectory.course_id = 'engr'\nc.Exchange.root = {str(exchange)!r}\n"
    own = f"c.CourseDirectory.student_id = 'ada'\nc.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    write_files(home, {"nbgrader_config.py": (shared + own).encode()})
    due = datetime.now(ZoneInfo(ZONE)) - timedelta(days=2, hours=1)  # on UTC's clock, 1.5 days
    with open(course.root / "nbgrader_config.py", "a", encoding="utf-8") as config:
        config.write(f"{shared}c.KMeans.timezone = {ZONE!r}\nc.KMeans.due = '{due:%F %H:%M}'\n")
    write_files(course.source, {"kmeans_handin.zip": (course.source / PART1).read_bytes()})
    twin = Course(shutil.copytree(course.root, tmp_path / "twin"))
    (course.root / "handout.zip").unlink()

    with jupyter_lab(course.root) as office, jupyter_lab(home) as laptop, browser_page() as page:
        instructor = Instructor(page, office)
        instructor.enrol("ada", "Ada", "Example")
        instructor.enrol("ben", "Ben", "Sample")
        assert "kmeans_handin.zip" in instructor.press("assign")
        instructor.press("release")

        ada = Student(page.context.browser.new_page(), laptop)
        ada.page.set_default_timeout(180_000)
        ada.press("Fetch")
        ada.page.wait_for_selector("#fetched_assignments_list .assignment-notebooks-link")
        with zipfile.ZipFile(course.root / "handout.zip") as archive:
            handout = {name: archive.read(name) for name in archive.namelist()}
        fetched = (path for path in (home / "kmeans").rglob("*") if path.is_file())
        assert {
            p.relative_to(home / "kmeans").as_posix(): p.read_bytes() for p in fetched
        } == handout

        ties = answer("labelKMeans", "wrong_ties_last")
        write_files(home / "kmeans", hand_in(course, labelKMeans=ties, **WRITTEN))
        said = ada.validate(PART1)
        assert "labelKMeans" in said and "Success" not in said
        write_files(home / "kmeans", hand_in(course, **WRITTEN))
        assert "Success" in ada.validate(PART1)
        ada.press("Submit")
        ada.page.wait_for_selector("#submitted_assignments_list >> text=Fetch Feedback")

        instructor.press("collect")
        instructor.press("autograde", on="manage_submissions/kmeans")
        page.goto(office.url("formgrader/manage_submissions/kmeans"))
        expect(page.locator("td.status")).to_have_text([re.compile("graded|needs manual")] * 2)
        with course.gradebook() as book:
            reports = {s: book.find_submission_notebook("report", "kmeans", s).id for s in MARKS}
        instructor.type_in(reports["ada"], MARKS["ada"] | {"reflection_2-comment": "For Ben."})
        instructor.type_in(reports["ben"], MARKS["ben"])
        assert "Send ben" in instructor.press("generate-feedback")
        instructor.press("release-feedback")
        ada.press("Fetch Feedback")
        ada.page.wait_for_selector("text=view feedback")

    returned = next(home.glob("kmeans/feedback/*/report.html")).read_text(encoding="utf-8")
    assert "20.3" in returned and "For Ben." not in returned
    assert "For Ben." in (course.results / "feedback/ben.html").read_text(encoding="utf-8")
    by_buttons = table(course.results / "scores.csv")
    assert [row["total"] for row in by_buttons.values()] == ["20.3", "18.9"]  # 29 and 27, less 30%

    sheet = [["student", *MARKS["ada"]]]
    sheet += [[who, *(str(MARKS[who].get(item, "")) for item in MARKS["ada"])] for who in MARKS]
    roster = b"Username,Name\nada,Ada Example\nben,Ben Sample"
    write_files(
        tmp_path, {"marks.csv": "\n".join(map(",".join, sheet)).encode(), "list.csv": roster}
    )
    run(
        "kmeans-course",
        "grade",
        twin.root,
        course.root / "submitted",
        "--roster",
        tmp_path / "list.csv",
    )
    run("kmeans-course", "marks", twin.root, tmp_path / "marks.csv")
    for student, row in table(twin.results / "scores.csv").items():
        assert row | {"notes": ""} == by_buttons.pop(student) | {"notes": ""}
    assert not by_buttons
