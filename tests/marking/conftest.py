"""A small graded class. Its answers are model-written."""

import base64
import io
import json
import re
import shutil

import pytest
from PIL import Image

from kmeansgrader.cli import main
from kmeansgrader.course import Course
from kmeansgrader.demo import answers
from kmeansgrader.gradebook import Submission, write_gradebook
from kmeansgrader.marking.marks import class_marks
from kmeansgrader.problems import Problem
from kmeanslab.project import PART1, WORKSHEET
from samples import edited, hand_in, with_first, write_files

TEAMS = [{"ada": "Ada Example", "ben": "Ben Sample"}, {"cy": "Cy Mock"}, {"dee": "Dee Trial"}]
START = (
    r"Ada got 66.7% with $\frac{a}{b^2}$, see [this](https://example.org/x). "
    "<!-- <script> </script><script>document.title='RAN'</script>"
    "<img src=x onerror=\"document.title='RAN'\"> "
    r"$\href{javascript:alert(1)}{x}\text{<img src=x onerror=alert(1)>}$"
)
COMMENTS = """
# Walk down the rows one at a time, and for each row ask every centre how far away it is.
# Whichever centre answers with the smallest distance wins, and lends the row its own label.
"""
COMMENTED = {"labelKMeans": with_first("labelKMeans", COMMENTS)}


class Room:
    """Does what an instructor and the markers would."""

    def __init__(self, root, capsys=None):
        self.course, self.capsys = Course(root), capsys

    def run(self, command, *arguments):
        assert main([command, str(self.course.root), *map(str, arguments)]) == 0
        return self.capsys.readouterr().out if self.capsys else ""

    def upload(self, team, **written):
        model = answers.model_answers(self.course)
        texts = {cell: text for cell, text in model.items() if cell.startswith("results")}
        files = hand_in(self.course, **texts | answers.report_answers(team) | written)
        files[PART1] = edited(files[PART1], _add_figure)
        files[WORKSHEET] = (self.course.release / WORKSHEET).read_bytes()
        write_files(self.course.root / "uploads" / min(team), files)

    def grade(self):
        self.run("grade", self.course.root / "uploads", "--unconfined")

    def page(self, marker):
        return self.course.results / "marking" / f"{marker}.html"

    def steps(self, marker):
        html = self.page(marker).read_text(encoding="utf-8")
        data = json.loads(re.search('type="application/json">(.*?)</script>', html)[1])
        return {(step["mark"]["student"], step["question"]): step for step in data["steps"]}

    def saved(self, marker, met=lambda student, question: True, at=1.0):
        """The file of a marker who gives full marks, none, or (for None) skips the step."""
        boxes = []
        for key, step in self.steps(marker).items():
            if (is_met := met(*key)) is not None:
                ticks = [tick | {"met": is_met} for tick in step["mark"]["ticks"]]
                text = str(step["mark"]["out_of"] if is_met else 0)
                boxes.append(step["mark"] | {"ticks": ticks, "text": text, "at": at})
        path = self.course.root / f"{marker}-{at}.json"
        path.write_text(json.dumps({"marker": marker, "boxes": boxes}), encoding="utf-8")
        return path

    def marks(self, key):
        return class_marks(self.course).students[key]

    def points(self, key):
        return [mark.points for mark in self.marks(key).items]

    def text(self, name):
        html = (self.course.results / name).read_text(encoding="utf-8")
        return " ".join(re.sub("<[^>]+>", " ", html.partition("<body>")[2]).split())

    def in_formgrader(self, key, item, points):
        with self.course.gradebook() as book:
            grade = book.find_grade(item, "report", "kmeans", key)
            grade.manual_score, grade.needs_manual_grade = points, False
            book.db.commit()


def _add_figure(cells):
    Image.new("RGB", (300, 200), "teal").save(png := io.BytesIO(), "PNG")
    data = {"image/png": base64.b64encode(png.getvalue()).decode()}
    [cell] = [cell for cell in cells if cell["id"] == "demo_stuck"]
    cell["outputs"] = [{"output_type": "display_data", "metadata": {}, "data": data}]


@pytest.fixture(scope="session")
def graded_class(pristine_course, tmp_path_factory):
    room = Room(shutil.copytree(pristine_course.root, tmp_path_factory.mktemp("class") / "course"))
    blanks = {"results_bits": "", "results_bytes": "YOUR ANSWER HERE"}
    for team, written in zip(
        TEAMS, [{"results_start": START}, COMMENTED, COMMENTED | blanks], strict=True
    ):
        room.upload(team, **written)
    room.grade()
    graded = room.marks("dee").graded
    graded.problems.append(Problem("doubt", "you must decide", parts=("test_recolorImage",)))
    write_gradebook(room.course, {"dee": Submission(notes=graded.as_notes())})
    return room.course.root


@pytest.fixture
def room(graded_class, tmp_path, capsys):
    """Ada and Ben are a team. Cy works alone. So does Dee, with two blanks and code to mark."""
    return Room(shutil.copytree(graded_class, tmp_path / "ENGR [Fall] é"), capsys)
