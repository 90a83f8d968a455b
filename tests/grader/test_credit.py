"""Partial credit, through the real workers."""

import re
from dataclasses import replace

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from kmeansgrader.course import GraderFault
from kmeansgrader.grading import key as keys
from kmeansgrader.grading.examine import Examiner
from kmeansgrader.grading.functions import run_tests
from kmeansgrader.grading.graded import Graded
from kmeansgrader.grading.key import Key, needs_of
from kmeansgrader.materials import MASTERS
from kmeansgrader.sandbox.launch import Launcher
from kmeanslab.notebook.cells import Cell
from kmeanslab.project import PART1
from marked import grade_answer, quoted_lines
from samples import ANSWERS, answer
from slips import SLIPS, with_slips

K, L = "kMeansCompute", "labelKMeans"
TYPO = ("", "distFunc(data", "distfunc(data")
TIES = ("", "distance < best", "distance <= best")
SEED = ("", "(data, k, seed)", "(data, k, 0)")
SQUARED = ("", "< tol", "< tol ** 2")


@pytest.fixture(scope="module")
def examiner(tmp_path_factory):
    return Examiner(Key(MASTERS, 2027), Launcher(tmp_path_factory.mktemp("none"), confined=False))


def share(examiner, name, *slips):
    result, _ = grade_answer(examiner, name, with_slips(name, *slips))
    return round(result.points / result.out_of, 2)


@pytest.mark.parametrize(
    "name, slips, earned",
    [
        (L, [TIES], 0.75),
        (K, [SEED], 0.75),
        (L, [TYPO], 0.65),
        (L, [("", "< best:", "< best")], 0.65),
        (L, [("", "):\n        ", ")\n        ")], 0.65),  # one habit, twice
        (L, [("", "return dataLabels", "print(dataLabels)")], 0.65),
        ("compressionRatio", [("", "perPixel += 1", "perPixel + 1")], 0.65),  # it never ends
        (L, [("", "range(len(data))", "range(1, len(data))")], 0.55),
        (L, [TYPO, TIES], 0.52),
        (L, [TYPO, ("", "[nearest]", "(nearest)")], 0.52),
        (L, [("", "< best:", "< best"), ("", "nearest = j", "nearest = i")], 0.52),
    ],
)
def test_credit_falls_with_the_distance_from_right(examiner, name, slips, earned):
    assert share(examiner, name, *slips) == earned


@settings(max_examples=6)
@given(slips=st.lists(st.sampled_from(SLIPS[K]), min_size=2, max_size=3))
@example(slips=[SQUARED, SEED])
def test_a_further_mistake_never_raises_a_mark(examiner, slips):
    assume(len({slip[1] for slip in slips}) == len(slips) and with_slips(K, *slips))
    assert share(examiner, K, *slips) <= share(examiner, K, *slips[:-1]) < 1


def test_a_strict_course_gives_nothing_for_code_that_does_not_run(examiner):
    strict = replace(examiner, key=Key(MASTERS, 2027, credit_for_broken_code=False))
    assert [share(strict, L, slip) for slip in (TYPO, TIES)] == [0, 0.75]


def test_an_attempt_that_cannot_be_placed_goes_to_a_person_with_a_proposal(examiner):
    source = "def labelKMeans(m, l, data, distFunc):\n    gaps = distFunc(data, m)\n    return gaps"
    result, (problem,) = grade_answer(examiner, L, source)
    assert (result.points, problem.kind, problem.parts) == (1.05, "unplaced", (f"test_{L}",))


def test_feedback_has_the_line_and_a_public_example_but_no_edit_and_no_hidden_input(examiner):
    source = answer("compressionRatio", "right_loops").replace(
        "    return", "    raise ValueError(f'<script>{height}x{width}')\n    return"
    )
    result, _ = grade_answer(examiner, "compressionRatio", source)
    secret = "{}x{}".format(*examiner.key.cases("compressionRatio")[0].args)
    assert secret in result.evidence and secret not in result.card + result.explanation
    assert "&lt;script&gt;" in result.card and not re.search("<script", result.card)
    assert quoted_lines(result.explanation, source) == {8} and "Called with" in result.explanation
    assert result.reason in result.explanation and "65%" in result.reason


def added_test(examiner, source, students_cell):
    """The points of a test cell that an instructor added below a solution cell of their own."""
    above = [Cell("code", "LIMIT = 9\ndef sixth(x):\n    return 2 * x", role="solution")]
    key = Key(MASTERS, 2027)
    key.shape.cells = {PART1: []}
    key.tests = [
        keys.TestCell("added", PART1, 3, source, "", *needs_of(Cell("code", source), above))
    ]
    notebooks = {PART1: [Cell("code", students_cell)]}
    run_tests(replace(examiner, key=key), notebooks, ANSWERS, graded := Graded())
    return graded.tests["added"].points


@pytest.mark.parametrize(
    "cell, points",
    [
        ("LIMIT = 9\ndouble = lambda x: x + x\ndef sixth(x):\n    return double(x)", 3),
        ("LIMIT = 8\ndef sixth(x):\n    return 2 * x", 0),
        ("LIMIT = 9\ndef sixth(x):\n    raise NotImplementedError()", 0),
        ("", 0),
    ],
)
def test_an_added_solution_cell_is_tested_as_the_student_wrote_it(examiner, cell, points):
    assert added_test(examiner, "assert sixth(2) == 4 and LIMIT == 9", cell) == points


def test_a_test_cell_that_meets_a_full_disk_gives_no_mark(examiner):
    with pytest.raises(GraderFault, match="No space"):
        added_test(examiner, "raise OSError(28, 'No space left on device')", "")
