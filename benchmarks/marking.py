"""The work of giving the same marks on a marking page and in formgrader, and a page's speed.

    python benchmarks/marking.py [--teams 20] [--large 150] [--keep DIR]

The class is made up: its answers and comments are model-written, and its marks are drawn at random.
"""

import argparse
import base64
import io
import json
import random
import shutil
import statistics
import sys
import tempfile
import time
from collections import Counter
from itertools import compress
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

from kmeansgrader.cli import main as kmeans_course
from kmeansgrader.course import Course
from kmeansgrader.demo import answers, uploads
from kmeansgrader.demo.work import student_files
from kmeansgrader.files import write_whole
from kmeansgrader.marking.criteria import questions
from kmeansgrader.marking.marks import class_marks
from kmeansgrader.reports.fairness import near_copies, unlike_marks
from kmeanslab.project import WORKSHEET

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browser import browser_page, jupyter_lab  # noqa: E402

MET = 0.8  # the chance that a criterion is met
COMMENTED = 0.5  # the chance of a comment on an answer that misses one
COMMENTS = ["Give the numbers that support this.", "Say why, as well as what happened."]


def run(*arguments):
    assert kmeans_course([str(argument) for argument in arguments]) == 0


def made_class(root, teams):
    """A graded course of teams of two. All ran their notebooks, and no two have the same figure."""
    if (root / "results").exists():
        return Course(root)
    run("init", root)
    course, rng = Course(root), random.Random(0)
    model = answers.model_answers(course)
    ran = _run_notebooks(course, model)
    for team in range(teams):
        surname = "".join("abcdefghij"[int(digit)] for digit in str(team))
        members = {
            f"s{team:03}{x}": f"{name} Team{surname}"
            for x, name in zip("ab", ["Ada", "Ben"], strict=True)
        }
        written = model | answers.report_answers(members)
        for cell in (cell for cell in written if cell.startswith(("results", "applications"))):
            if team % 10:  # every tenth team has the model's words
                written[cell] = " ".join(
                    w + rng.choice(["", " so", " then"]) for w in written[cell].split(" ")
                )
        folder = root / "uploads" / min(members)
        for name, content in student_files(course.release, written).items():
            notebook = json.loads(content)
            for cell, done in zip(notebook["cells"], ran[name]["cells"], strict=True):
                if cell["cell_type"] == "code":
                    cell["outputs"] = [_marked(output, team) for output in done["outputs"]]
            write_whole(folder / name, json.dumps(notebook))
        write_whole(folder / WORKSHEET, uploads._worksheet(course.release / WORKSHEET, members))
    run("grade", root, root / "uploads", "--unconfined")
    shutil.rmtree(root / "uploads")
    return course


def _run_notebooks(course, model):
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(course.release, scratch, dirs_exist_ok=True)
        ran = {}
        for name, content in student_files(course.release, model).items():
            ran[name] = nbformat.reads(content.decode().replace("submit()", ""), 4)
            NotebookClient(
                ran[name], timeout=None, resources={"metadata": {"path": scratch}}
            ).execute()
            nbformat.write(ran[name], Path(scratch) / name)
        return ran


def _marked(output, team):
    """The output, with its picture changed in a way that no eye would see."""
    if "image/png" not in output.get("data", {}):
        return output
    picture = Image.open(io.BytesIO(base64.b64decode(output["data"]["image/png"]))).convert("RGB")
    picture.putpixel((0, 0), (255, team % 256, team // 256))
    picture.save(saved := io.BytesIO(), "PNG", compress_level=1)
    return output | {"data": {"image/png": base64.b64encode(saved.getvalue()).decode()}}


def judgement(student, question):
    """Which criteria are met, and the comment."""
    rng = random.Random(f"{student} {question.name}")
    met = [rng.random() < MET for _ in question.criteria]
    return met, rng.choice(COMMENTS) if not all(met) and rng.random() < COMMENTED else ""


class Marker:
    """Works a browser, and counts. One scroll moves a whole screen; a chord is one key."""

    def __init__(self, page):
        self.page, self.counts = page, Counter()
        page.on("load", lambda _: self.counts.update(["page loads"]))

    def press(self, key):
        self.page.keyboard.press(key)
        self.counts["keys"] += 1

    def type(self, text, kind="keys"):
        self.page.keyboard.type(text)
        self.counts[kind] += len(text)

    def click(self, selector):
        self.page.click(selector)
        self.counts["clicks"] += 1

    def read(self, first, last, screen):
        """Scroll once from one element to another. Getting there and going back are free."""
        top, end = (self.page.locator(selector).bounding_box() for selector in (first, last))
        self.counts["scrolls"] += int((end["y"] + end["height"] - top["y"]) // screen)


def on_the_page(course, asked):
    run("marks", course.root, "--markers", "ana")
    with browser_page() as page:
        marker = Marker(page)
        page.goto((course.results / "marking/ana.html").as_uri())
        while at := page.evaluate("step.mark && [step.mark.student, step.question]"):
            met, comment = judgement(at[0], asked[at[1]])
            marker.read("#who", "#answer", page.locator("#work").bounding_box()["height"])
            offered = page.locator("#reused button", has_text=comment).locator("kbd")
            if comment and offered.count():
                marker.press(offered.inner_text().lower())
            elif comment:
                marker.press("c")
                marker.type(comment, "keys in comments")
                marker.press("Enter")
            if all(met):
                marker.press("a")
            elif met.count(False) == 1:
                marker.press(f"Shift+Digit{met.index(False) + 1}")
            else:
                for key in [*compress("123456789", met), "Enter"]:
                    marker.press(key)
        with page.expect_download() as download:
            marker.press("Enter")
        download.value.save_as(course.root / "ana.json")
    run("marks", course.root, course.root / "ana.json")
    return marker.counts


def in_formgrader(course, asked):
    """One pass down each student's report, from the first item that it needs to the last."""
    marks = class_marks(course)
    with course.gradebook() as book:
        pages = {n.student.id: n.id for n in book.notebook_submissions("report", "kmeans")}
    with jupyter_lab(course.root) as lab, browser_page() as page:
        page.route(lambda url: not url.startswith(lab.root), lambda route: route.abort())
        page.goto(lab.url())  # to log in
        marker = Marker(page)
        for key, student in marks.students.items():
            page.goto(lab.url(f"formgrader/submissions/{pages[key]}/"))
            page.wait_for_selector("#results-comment[placeholder]")
            marker.counts["keys"] += 1  # formgrader has a key for the next submission
            items = [mark.part.name for mark in student.items if key == min(mark.entries)]
            marker.read(f"input#{items[0]}", f"input#{items[-1]}", page.viewport_size["height"])
            for item in items:
                points, comments = 0, []
                for question in (q for q in asked.values() if q.part.name == item):
                    met, comment = judgement(key, question)
                    points += sum(c.points for c in compress(question.criteria, met))
                    comments += [comment] if comment else []
                if comments:
                    marker.click(f"#{item}-comment")
                    marker.type(" ".join(comments), "keys in comments")
                marker.click(f"input#{item}")
                marker.type(f"{points:g}")
                with page.expect_response(lambda response: "/api/grade/" in response.url):
                    page.evaluate("document.activeElement.blur()")  # the next click would do so
    return marker.counts


def compare(folder, teams):
    made = made_class(folder / f"class-of-{teams}", teams)
    asked = {q.name: q for q in questions(made, class_marks(made).parts) if not q.part.is_test}
    counts, totals = {}, []
    for name, way in {"marking page": on_the_page, "formgrader": in_formgrader}.items():
        with tempfile.TemporaryDirectory() as scratch:
            course = Course(shutil.copytree(made.root, Path(scratch) / "course"))
            counts[name] = way(course, asked)
            totals.append([student.total for student in class_marks(course).students.values()])
    assert totals[0] == totals[1] and None not in totals[0], "the two ways gave different marks"
    rows = {
        kind: [way[kind] for way in counts.values()]
        for kind in ("keys", "clicks", "scrolls", "page loads")
    }
    rows["all but comments"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    rows["keys in comments"] = [way["keys in comments"] for way in counts.values()]
    rows["all"] = [way.total() for way in counts.values()]
    print(f"\n| {teams} teams | Marking page | Formgrader | Ratio |\n|---|--:|--:|--:|")
    for kind, (ours, theirs) in rows.items():
        print(f"| {kind} | {ours} | {theirs} | {ours / theirs:.2f} |")


def large(folder, teams):
    """The worst case: one marker has the whole class."""
    course = made_class(folder / f"class-of-{teams}", teams)
    start = time.process_time()
    run("marks", course.root, "--markers", "ana")
    writing, marks, path = (
        time.process_time() - start,
        class_marks(course),
        course.results / "marking/ana.html",
    )
    start = time.process_time()
    near_copies(course, marks), unlike_marks(marks)
    search = time.process_time() - start
    painted = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
    with browser_page() as page:
        page.goto(path.as_uri())
        page.evaluate(painted)
        opening, steps = page.evaluate("performance.now()") / 1000, []
        while page.evaluate("!!step.mark"):
            start = time.perf_counter()
            page.keyboard.press("a")
            page.evaluate(painted)
            steps.append(time.perf_counter() - start)
    print(f"\n{2 * teams} students on one page of {path.stat().st_size / 1e6:.1f} MB")
    print(f"written in {writing:.0f} CPU s; opens in {opening:.2f} s")
    slow = statistics.quantiles(steps, n=100)[-1]
    print(f"{len(steps)} steps: median {statistics.median(steps):.3f} s, 99% under {slow:.3f} s")
    print(f"the summary's search for like answers: {search:.2f} CPU s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teams", type=int, default=20, help="for the comparison; 0 skips it")
    parser.add_argument("--large", type=int, default=150, help="teams for the speeds; 0 skips them")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep and reuse the classes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for measure, teams in ((compare, options.teams), (large, options.large)):
            if teams:
                measure(options.keep or Path(scratch), teams)
