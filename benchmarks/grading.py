"""Grading against stock nbgrader, on the same hand-ins and tests, in one run.

python benchmarks/grading.py [--students 40] [--large 300] [--no-stock]
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil

from kmeansgrader.course import Course
from kmeansgrader.demo.answers import model_answers, report_answers
from kmeansgrader.demo.work import student_files
from kmeansgrader.files import write_whole, zipped
from kmeansgrader.marking.marks import class_marks
from kmeansgrader.migration import WIRING_FILE
from kmeansgrader.release.stage import init
from kmeanslab.project import FUNCTIONS

ANSWERS = Path(__file__).parents[1] / "tests" / "answers"
Files = dict[str, bytes]


def real_hand_in(course: Course, folder: Path) -> Files:
    """What submit() makes of the model answers: notebooks with outputs, PDFs and the worksheet."""
    shutil.copytree(course.release, folder)
    answers = model_answers(course) | report_answers({"ada": "Ada Example"})
    for name, content in student_files(course.release, answers).items():
        write_whole(folder / name, content)
    command = [sys.executable, "-c", "import kmeanslab; kmeanslab.submit()"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    with zipfile.ZipFile(folder / "kmeans_handin.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def make_class(template: Files, size: int) -> dict[str, Files]:
    """Students who work alone, with a seeded draw of sample answers. Every fifth has a mistake."""
    draw = random.Random(size)

    def sample(function: str, kind: str) -> str:
        # Scratch code that rebinds a builtin breaks later cells under stock nbgrader.
        paths = sorted(
            p for p in ANSWERS.glob(f"{function}/{kind}_*.py") if "scratch" not in p.name
        )
        return draw.choice(paths).read_text(encoding="utf-8")

    uploads = {}
    for number in range(size):
        student = f"student{number:03}"
        answers = {function: sample(function, "right") for function in FUNCTIONS}
        if number % 5 == 0:
            function = draw.choice(list(FUNCTIONS))
            answers[function] = sample(function, "wrong")
        answers |= report_answers({student: f"Student Number{number}"})
        uploads[student] = {
            name: _with(content, answers) if name.endswith(".ipynb") else content
            for name, content in template.items()
        }
        for name in (name for name in template if name.endswith(".pdf")):
            uploads[student][name] += f"%{student}\n".encode()  # no two are alike
    return uploads


def _with(content: bytes, answers: dict[str, str]) -> bytes:
    """These answers typed in, and the cells that we do not run tagged for stock to skip too."""
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
        cell["source"] = answers.get(grade_id, cell["source"])
        tags = cell["metadata"].setdefault("tags", [])
        if {"demo", "explore", "check", "submit"} & set(tags):
            tags.append("skip-execution")
    return json.dumps(notebook, indent=1).encode()


def measure(course: Course, *command: str, **environment: str) -> tuple[float, float]:
    """Seconds, and the peak megabytes of all its processes together."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        options = {
            "cwd": course.root,
            "stdout": log,
            "stderr": log,
            "env": os.environ | environment,
        }
        run = psutil.Popen([sys.executable, "-m", *command], **options)
        while True:
            with suppress(psutil.Error):
                family = [run, *run.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
            with suppress(psutil.TimeoutExpired):
                if run.wait(0.25):
                    log.seek(0)
                    raise subprocess.SubprocessError(log.read().decode()[-3000:])
                return time.perf_counter() - start, peak / 2**20


def download_of(uploads: dict[str, Files], path: Path) -> str:
    with zipfile.ZipFile(path, "w") as archive:
        for student, files in uploads.items():
            archive.writestr(f"{student}/kmeans_handin.zip", zipped(files))
    return str(path)


def size_of(folder: Path) -> int:
    """Bytes on disk: a file with several names counts once."""
    stats = (path.stat() for path in folder.rglob("*") if path.is_file())
    return sum({stat.st_ino: stat.st_size for stat in stats}.values())


def programs(course: Course) -> dict[str, float | None]:
    return {key: marks.programs for key, marks in class_marks(course).students.items()}


def main(students: int, large: int, no_stock: bool, folder: Path) -> None:
    blank = init(folder / "blank")
    ours, unforked, plain, stock, big = (
        Course(shutil.copytree(blank.root, folder / name))
        for name in ("ours", "unforked", "plain", "stock", "big")
    )
    (stock.root / WIRING_FILE).unlink()
    template = real_hand_in(blank, folder / "student")
    uploads = make_class(template, students)
    for course in (plain, stock):
        for student, files in uploads.items():
            for name, content in files.items():
                write_whole(course.submitted(student) / name, content)
    grade = ("kmeansgrader", "grade", ".", download_of(uploads, folder / "class.zip"))
    autograde = ("nbgrader", "autograde", "kmeans")
    alone = both = (0.0, 0.0)
    if not no_stock:
        alone = measure(stock, *autograde)
        both = alone[0] + measure(stock, "nbgrader", "generate_feedback", "kmeans")[0], alone[1]
    rows = [
        ("stock `autograde`", students, alone, alone),
        ("`nbgrader autograde`, ours", students, measure(plain, *autograde), alone),
        ("the same again, nothing changed", students, measure(plain, *autograde), None),
        ("stock `autograde` and `generate_feedback`", students, both, both),
        ("`kmeans-course grade`", students, measure(ours, *grade), both),
        ("the same without fork", students, measure(unforked, *grade, KMEANS_NO_FORK="1"), both),
    ]
    assert programs(ours) == programs(plain) == programs(unforked)
    sizes = [size_of(ours.root) / Path(grade[-1]).stat().st_size]
    if large:
        grade = (*grade[:-1], download_of(make_class(template, large), folder / "large.zip"))
        for command in ("`kmeans-course grade`", "the same again, nothing changed"):
            rows.append((command, large, measure(big, *grade), None))
        sizes.append(size_of(big.root) / Path(grade[-1]).stat().st_size)
    print("| Command | Students | Seconds | Peak MB | Against stock |\n|---|--:|--:|--:|--:|")
    for command, count, (seconds, memory), rival in rows:
        ratio = f"{rival[0] / seconds:.1f}×" if rival and rival[0] else ""
        print(f"| {command} | {count} | {seconds:.1f} | {memory:.0f} | {ratio} |")
    print(f"\nA hand-in is {len(zipped(template)) / 1e6:.2f} MB.")
    print("The course folder is", " and ".join(f"{s:.2f}" for s in sizes), "times the download.")
    if not no_stock:
        with stock.gradebook() as book:
            theirs = {s.student_id: s.code_score for s in book.assignment_submissions("kmeans")}
        for key, points in programs(ours).items():
            if (points == 12) != (theirs[key] == 12):
                print(f"Only one gives {key} full marks: ours {points}, stock {theirs[key]}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=40)
    parser.add_argument("--large", type=int, default=300)
    parser.add_argument("--no-stock", action="store_true", help="time only our own commands")
    with tempfile.TemporaryDirectory() as temporary:
        main(**vars(parser.parse_args()), folder=Path(temporary))
