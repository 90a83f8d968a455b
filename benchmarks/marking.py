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
    """Works a browser, and counts. One scroll moves a whole screen, and is made only to read."""

    def __init__(self, page):
        self.page, self.counts = page, Counter()
        page.on("load", lambda _: self.counts.update(["page loads"]))

    def press(self, key):
        self.page.keyboard.press(key)
        self.counts["keys"] += 1

    def type(self, text, kind="keys"):
        self.page.keyboard.type(text)
        self.counts[kind] += len(text)

    def click(self, element):
        self.see(element)
        element.click()
        self.counts["clicks"] += 1

    def see(self, element):
        self.counts["scrolls"] += element.evaluate(
            """element => {
                const pane = element.closest("main > *") ?? document.scrollingElement;
                const frame = pane === document.scrollingElement
                    ? {top: 0, bottom: innerHeight} : pane.getBoundingClientRect();
                const {top, bottom} = element.getBoundingClientRect();
                const screen = frame.bottom - frame.top;
                const off = Math.max(bottom - frame.bottom, 0) + Math.min(bottom - frame.top, 0);
                const screens = Math.ceil(Math.abs(off) / screen);
                pane.scrollBy(0, Math.sign(off) * screens * screen);
                return screens;
            }"""
        )


def on_the_page(course, asked):
    run("marks", course.root, "--markers", "ana")
    with browser_page() as page:
        marker, used = Marker(page), {name: [] for name in asked}
        page.goto((course.results / "marking/ana.html").as_uri())
        while at := page.evaluate("step.mark && [step.mark.student, step.question]"):
            met, comment = judgement(at[0], asked[at[1]])
            marker.see(page.locator("#answer"))
            if all(met):
                marker.press("a")
                continue
            for place in (place for place, is_met in enumerate(met, 1) if is_met):
                marker.press(str(place))
            if comment in used[at[1]]:
                marker.press("qwerty"[used[at[1]].index(comment)])
            elif comment:
                used[at[1]].append(comment)
                marker.press("c")
                marker.type(comment, "keys in comments")
                if not any(met):
                    marker.press("Enter")
            marker.press("Enter")
        with page.expect_download() as download:
            marker.press("Enter")
        download.value.save_as(course.root / "ana.json")
    run("marks", course.root, course.root / "ana.json")
    return marker.counts


def in_formgrader(course, asked):
    """One pass down each student's report, reading each answer, by the next-submission key."""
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
            for mark in (mark for mark in student.items if key == min(mark.entries)):
                own = [q for q in asked.values() if q.part == mark.part]
                judged = [(q, *judgement(key, q)) for q in own]
                points = sum(
                    c.points
                    for q, met, _ in judged
                    for c, m in zip(q.criteria, met, strict=True)
                    if m
                )
                cells = [student.student.reflection] if mark.part.personal else own[-1].cells
                if own[-1].cells:
                    marker.see(page.locator(f"#{cells[0]}-comment"))
                if comments := " ".join(dict.fromkeys(filter(None, (c for *_, c in judged)))):
                    marker.click(page.locator(f"#{mark.part.name}-comment"))
                    marker.type(comments, "keys in comments")
                marker.click(page.locator(f"input#{mark.part.name}"))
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
