import shutil
import subprocess
import sys

from kmeansgrader.reports import write_results


def nbgrader(desk, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=desk.course.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_nbgrader_exports_the_same_marks(desk):
    desk.mark_all("ada", "ben")
    desk.change("ben", uploaded="2027-04-17T09:00")
    nbgrader(desk, "export", "--to", "all.csv")
    assert desk.scores()["ben"]["total"] == "27"
    assert (desk.course.root / "all.csv").read_text(encoding="utf-8") == desk.read("scores.csv")


def test_nbgrader_generates_our_page_and_nothing_from_the_notebook(desk):
    shutil.copytree(desk.course.source, desk.course.autograded("cy"))
    nbgrader(desk, "generate_feedback", "kmeans")
    write_results(desk.course)
    pages = (desk.course.root / "feedback" / "cy" / "kmeans").iterdir()
    assert [path.read_text(encoding="utf-8") for path in pages] == [
        desk.read("feedback/cy.html")
    ] * 3
