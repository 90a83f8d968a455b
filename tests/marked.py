"""Grading single answers through the real workers, and the answers that have markers' marks."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean

from kmeansgrader.grading.functions import run_tests
from kmeansgrader.grading.graded import Graded
from kmeansgrader.materials import model_functions
from kmeanslab.notebook.cells import Cell
from kmeanslab.notebook.definitions import StudentCode
from kmeanslab.project import FUNCTIONS, may_call
from samples import ANSWERS, answer

MARKED = ANSWERS / "marked"
cached_model = cache(model_functions)


def load(function, source):
    """The function in this answer cell, on top of right versions of the others."""
    code = StudentCode({FUNCTIONS.get(function, "part1"): [Cell("code", source)]})
    return code.function(function, given=cached_model())


def grade_answer(examiner, function, source):
    """One function's TestResult and problems, with right versions of those that it may call."""
    notebooks = {name: [] for name in examiner.key.shape.notebooks}
    for name in may_call(function):
        notebooks[FUNCTIONS[name]].append(Cell("code", answer(name)))
    notebooks[FUNCTIONS[function]].append(Cell("code", source))
    run_tests(examiner, notebooks, ANSWERS, graded := Graded())
    return graded.tests[f"test_{function}"], graded.problems


def quoted_lines(explanation, source):
    """The numbers of the source's lines that the explanation shows."""
    quoted = {line.strip().rpartition(":  ")[2] for line in explanation.splitlines()}
    quoted |= {line.strip() for line in explanation.splitlines()}
    lines = enumerate(source.splitlines(), 1)
    return {number for number, line in lines if line.strip() and line.strip() in quoted}


@dataclass
class Marked:
    function: str
    name: str
    source: str
    share: float  # the markers' mean
    lines: set[int]  # where the markers see a mistake


def marked_answers(folder: Path):
    """The wrong answers in a folder that has a marks.csv."""
    with open(folder / "marks.csv", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            source = (folder / row["function"] / f"{row['name']}.py").read_text(encoding="utf-8")
            share = mean(float(row[key]) for key in row if key.startswith("marker"))
            lines = set(map(int, row["lines"].replace(";", " ").split()))
            yield Marked(row["function"], row["name"], source, share, lines)
