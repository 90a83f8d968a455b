"""The model-written sample answers (one answer cell per file), and hand-ins made from them."""

import csv
import json
import subprocess
import sys
import textwrap
from pathlib import Path

from kmeansgrader.demo.work import student_files
from kmeanslab.project import FUNCTIONS

ANSWERS = Path(__file__).parent / "answers"
FULL = [3, 5, 2, 1, 1]


def answer(function, name="right_plain"):
    return (ANSWERS / function / f"{name}.py").read_text(encoding="utf-8")


def hand_in(course, **answers):
    """One student's notebooks by file name: right answers, but for those given."""
    return student_files(
        course.release, {name: answer(name) for name in course.shape.functions} | answers
    )


def edited(content, change):
    """A notebook's bytes after `change` has been applied to its list of cells."""
    notebook = json.loads(content)
    change(notebook["cells"])
    return json.dumps(notebook).encode()


def place_of(cells, grade_id):
    names = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in cells]
    return names.index(grade_id)


def new_cell(source, kind="code", **more):
    code = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source, **code, **more}


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def points(graded):
    """The five functions' points, in order."""
    return [graded.tests[f"test_{name}"].points for name in FUNCTIONS]


def with_first(function, lines):
    """The right answer, with these lines at the top of its body."""
    head, _, body = answer(function).partition("):\n")
    return f"{head}):\n{textwrap.indent(textwrap.dedent(lines), '    ')}\n{body}"


def run(*command, cwd=None, check=True):
    """Run `kmeans-course` or `nbgrader` as an instructor would."""
    program, *arguments = map(str, command)
    module = {"kmeans-course": "kmeansgrader"}.get(program, program)
    done = subprocess.run(
        [sys.executable, "-m", module, *arguments], cwd=cwd, capture_output=True, encoding="utf-8"
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def table(path, key="student"):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}
