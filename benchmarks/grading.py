"""Grading against stock nbgrader, on the same notebooks and tests, in one run.

python benchmarks/grading.py [--students 40] [--large 400]
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from kmeansgrader.course import Course
from kmeansgrader.demo.work import student_files
from kmeansgrader.files import zipped
from kmeansgrader.release.stage import init
from kmeanslab.project import FUNCTIONS

ANSWERS = Path(__file__).parents[1] / "tests" / "answers"
# Slips that hurt no other function, since stock nbgrader would charge for them twice.
SLIPS = {"imageCompress": "wrong_truncates", "compressionRatio": "wrong_floor_log2"}
STOCK_CONFIG = """c = get_config()
c.KMeans.seed = {seed}
c.CourseDirectory.ignore = [".ipynb_checkpoints", "__pycache__", "feedback", "data"]
"""


def make_class(course: Course, size: int) -> dict[str, dict[str, bytes]]:
    """Students who work alone, each with a draw of the loop and vectorised sample answers."""
    draw = random.Random(size)
    uploads = {}
    for number in range(size):
        answers = {"results_summary": f"A model-written report, number {number}."}
        for function in FUNCTIONS:
            # Scratch code that rebinds a builtin breaks later cells under stock nbgrader.
            paths = sorted((ANSWERS / function).glob("right_*.py"))
            path = draw.choice([path for path in paths if "scratch" not in path.name])
            if function in SLIPS and draw.random() < 0.25:
                path = path.with_stem(SLIPS[function])
            answers[function] = path.read_text(encoding="utf-8")
        if "means.tolist()" in answers["kMeansCompute"]:
            # Some samples need an array from it. We would lend them one; stock nbgrader cannot.
            answers["imageCompress"] = (ANSWERS / "imageCompress" / "right_plain.py").read_text()
        uploads[f"student{number:03}"] = student_files(course.release, answers)
    return uploads


def only_graded_cells(content: bytes) -> bytes:
    """Tag demo, widget and self-check cells so that stock nbgrader skips them too."""
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        tags = cell["metadata"].setdefault("tags", [])
        if {"demo", "explore", "check", "submit"} & set(tags):
            tags.append("skip-execution")
    return json.dumps(notebook).encode()


def submit_all(course: Course, uploads: dict[str, dict[str, bytes]]) -> None:
    for student, files in uploads.items():
        course.submitted(student).mkdir(parents=True)
        for name, content in files.items():
            (course.submitted(student) / name).write_bytes(only_graded_cells(content))


def measure(course: Course, *command: str) -> tuple[float, float]:
    """Seconds, and the peak megabytes of all its processes together."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        run = psutil.Popen(
            [sys.executable, "-m", *command], cwd=course.root, stdout=log, stderr=log
        )
        while True:
            with suppress(psutil.Error):
                family = [run, *run.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
            with suppress(psutil.TimeoutExpired):
                if run.wait(0.25):
                    log.seek(0)
                    raise subprocess.SubprocessError(log.read().decode()[-3000:])
                return time.perf_counter() - start, peak / 2**20


def grade(course: Course, uploads: dict[str, dict[str, bytes]]) -> tuple[float, float]:
    download = course.root.with_suffix(".zip")
    download.write_bytes(
        zipped({f"{s}/hand-in.zip": zipped(files) for s, files in uploads.items()})
    )
    return measure(course, "kmeansgrader", "grade", ".", str(download))


def marks(course: Course) -> dict[str, float]:
    with course.gradebook() as book:
        return {s.student_id: round(s.score, 2) for s in book.assignment_submissions("kmeans")}


def main(students: int, large: int, folder: Path) -> None:
    blank = init(folder / "blank")
    ours, plain, stock, big = (
        Course(shutil.copytree(blank.root, folder / name))
        for name in ("ours", "plain", "stock", "big")
    )
    (stock.root / "nbgrader_config.py").write_text(STOCK_CONFIG.format(seed=blank.settings.seed))
    uploads = make_class(blank, students)
    submit_all(plain, uploads)
    submit_all(stock, uploads)
    grade_time, grade_memory = grade(ours, uploads)
    plain_time, plain_memory = measure(plain, "nbgrader", "autograde", "kmeans")
    stock_time, stock_memory = measure(stock, "nbgrader", "autograde", "kmeans")
    both = stock_time + measure(stock, "nbgrader", "generate_feedback", "kmeans")[0]
    assert marks(ours) == marks(plain) == marks(stock), (marks(ours), marks(plain), marks(stock))
    print("| Command | Students | Seconds | Peak MB | Against stock |\n|---|---|---|---|---|")
    for command, seconds, memory, rival in [
        ("stock `autograde`", stock_time, stock_memory, stock_time),
        ("`nbgrader autograde` with our config", plain_time, plain_memory, stock_time),
        ("stock `autograde` and `generate_feedback`", both, stock_memory, both),
        ("`kmeans-course grade`", grade_time, grade_memory, both),
    ]:
        print(f"| {command} | {students} | {seconds:.1f} | {memory:.0f} | {rival / seconds:.1f}× |")
    if large:
        uploads = make_class(blank, large)
        for command in ("`kmeans-course grade`", "the same again, nothing changed"):
            seconds, memory = grade(big, uploads)
            print(f"| {command} | {large} | {seconds:.1f} | {memory:.0f} | |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=40)
    parser.add_argument("--large", type=int, default=400)
    with tempfile.TemporaryDirectory() as temporary:
        main(**vars(parser.parse_args()), folder=Path(temporary))
