import shutil
import subprocess
import sys

from kmeansgrader.reports import write_results
from samples import table


def nbgrader(desk, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=desk.course.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_nbgrader_exports_the_same_marks(desk):
    desk.mark_all("ada", "ben")
    desk.change("ben", uploaded="2027-04-17T09:00")
    nbgrader(desk, "export", "--to", "all.csv")
    assert desk.scores()["ben"]["total"] == "27"
    row = table(desk.course.root / "all.csv")["ben"]
    assert row.items() >= desk.scores()["ben"].items()
    stock = [row[name] for name in ("student_id", "raw_score", "late_submission_penalty", "score")]
    assert stock == ["ben", "30", "3", "27"]


def test_nbgrader_generates_our_page_and_nothing_from_the_notebook(desk):
    shutil.copytree(desk.course.source, desk.course.autograded("cy"))
    nbgrader(desk, "generate_feedback", "kmeans")
    write_results(desk.course)
    [page] = (desk.course.root / "feedback" / "cy" / "kmeans").glob("*.html")
    assert page.read_text(encoding="utf-8") == desk.read("feedback/cy.html")
