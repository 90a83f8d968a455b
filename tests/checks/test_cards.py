"""What the self-check tells the student: the line, a cause only where verified, never the edit."""

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from kmeanslab import check
from kmeanslab.calling.calls import compiled
from kmeanslab.checks import selfcheck
from kmeanslab.checks.repair.edits import causes
from kmeanslab.notebook.definitions import PROVIDED
from kmeanslab.project import FUNCTIONS
from marked import load, quoted_lines
from samples import answer
from slips import with_slips

LOOPS = answer("labelKMeans", "right_loops")
K = "kMeansCompute"
ASSIGN = (
    "def assignClusters(data, means, f):\n    return pairwiseDistances(data, means, f).argmin(1)\n"
)
MOVE = """def moveMeans(data, clusters, means):
    newMeans = means.copy()
    for j in set(clusters):
        newMeans[j] = data[clusters == j].mean(axis=0)
    return newMeans
"""


@pytest.fixture(autouse=True)
def no_clock(monkeypatch):
    monkeypatch.setattr(selfcheck, "SECONDS_TO_SEARCH", 600)


def complaint(function):
    with pytest.raises(AssertionError) as raised:
        check(function)
    return str(raised.value)


def notebook(*cells):
    space = dict(PROVIDED)
    for cell in cells:
        exec(compiled(cell, f"<cell {hash(cell)}>"), space)
    return space


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_right_answer_is_told_so(name, model, capsys):
    check(model[name])
    assert f"{name} passes all" in capsys.readouterr().out


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("return dataLabels", "raise NotImplementedError()", "is not written yet"),
        ("return dataLabels", "print(dataLabels)", "returns nothing"),
        ("return dataLabels", "return dataLabels[1:]", "shape (6,), but yours has shape (5,)"),
        ("    return", "    means[0] = 0\n    return", "changes its argument means"),
        ("distance < best", "distance <= best", "expected = ["),
    ],
)
def test_the_kinds_of_failure_are_told_apart(old, new, words):
    assert words in complaint(load("labelKMeans", LOOPS.replace(old, new)))


@pytest.mark.parametrize(
    "name, lines, words, changes",
    [
        (
            K,
            ["means = newMeans"],
            causes.COPY,
            (
                *(
                    "numIter = 0",
                    "numIter, newMeans = 0, means.copy()",
                    "means[j] =",
                    "newMeans[j] =",
                ),
                *("        oldMeans = means.copy()\n", "", "means - oldMeans", "newMeans - means"),
                *("        if moves", "        means = newMeans\n        if moves"),
            ),
        ),
        (
            "labelKMeans",
            ["for i in range(1, len(data)):", "for j in range(1, len(means)):"],
            causes.OFF_BY_ONE,
            ("range(len", "range(1, len"),
        ),
        ("labelKMeans", ["return dataLabels"], causes.PLACE, ("    return", "        return")),
        (
            K,
            ["rows = data[clusters == j]"],
            causes.LIST,
            ("np.zeros(n, dtype=int)", "[0] * n"),
        ),
        (K, ["clusters = np.zeros(n, 1)"], "brackets of its own", ("dtype=int", "1")),
        (K, ["clusters = np.zeros(n, dtype=np.int)"], "no longer has", ("=int", "=np.int")),
        (
            "compressionRatio",
            ["bits = 24 * k + height * width * ceil(np.log2(k))"],
            "begin with np.",
            ("width * perPixel", "width * ceil(np.log2(k))"),
        ),
        (
            "recolorImage",
            ["distance = np.sum((pixel - colours[j]) ^ 2)"],
            causes.POWER,
            ("float", "int", "** 2", "^ 2"),
        ),
        (
            K,
            ["moves = np.linalg.norm(means - oldMeans)"],
            "one norm of the whole table",
            (", axis=1", ""),
        ),
        (K, ["means[j] = rows.mean(axis=0)"], "nan", ("len(rows) > 0", "k")),
    ],
)
def test_the_faulty_line_is_shown_with_its_cause(name, lines, words, changes):
    source = with_slips(name, ("", *changes))
    told = complaint(load(name, source))
    shown = [
        source.splitlines()[number - 1].strip() for number in sorted(quoted_lines(told, source))
    ]
    assert words in told and (shown == lines or "nan" in words and len(shown) == 1)


def test_a_sum_without_an_axis_is_named():
    source = """def recolorImage(image, palette):
    out = image.copy()
    for y, x in np.ndindex(image.shape[:2]):
        gaps = np.sum((palette.astype(float) - image[y, x]) ** 2)
        out[y, x] = palette[np.argmin(gaps)]
    return out"""
    told = complaint(load("recolorImage", source))
    assert quoted_lines(told, source) == {4} and causes.AXIS in told and "axis=" not in told


def test_a_crash_is_a_crash_and_cites_no_rule():
    told = complaint(load(K, with_slips(K, ("", "distFunc(data", "distfunc(data"))))
    assert "stops with an error" in told and "rule" not in told and "distFunc(data" not in told


def test_an_endless_loop_is_found_in_the_function_that_has_it():
    source = """def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    means = initialMeans(data, k, seed)
    while True:
        clusters = labelKMeans(means, np.arange(k), data, distFunc)
"""
    told = complaint(notebook(LOOPS, source)[K])
    assert "does not finish" in told and "rule" not in told
    assert quoted_lines(told, source) == {3} and not quoted_lines(told, LOOPS)


def test_a_function_with_no_loop_is_not_told_of_two_names_for_one_array():
    source = with_slips(K, ("", "while numIter < maxIter", "if True", "break", "pass"))
    assert causes.COPY not in complaint(load(K, source))


def test_the_search_leaves_the_notebook_as_it_was():
    space = notebook(
        "table = np.zeros(99)", LOOPS.replace("    return", "    table[:3] * 2\n    return 0 *")
    )
    function = space["labelKMeans"]
    assert "return 0 * dataLabels" in complaint(function)
    assert space["labelKMeans"] is function and not np.any(space["table"])


def test_the_optional_steps_have_checks_of_their_own(capsys):
    space = notebook(ASSIGN, MOVE)
    check(space["assignClusters"])
    check(space["moveMeans"])
    assert capsys.readouterr().out.count("passes all") == 2
    assert "changes its argument" in complaint(notebook(MOVE.replace(".copy()", ""))["moveMeans"])
    assert "empty clusters" in complaint(notebook(MOVE.replace(".copy()", " * 0"))["moveMeans"])
    assert "nearest" in complaint(notebook(ASSIGN.replace("argmin", "argmax"))["assignClusters"])


def test_a_mistake_in_a_step_is_found_from_the_function_that_calls_it():
    source = """def kMeansCompute(data, k, distFunc, tol, maxIter, seed=None):
    data = np.asarray(data, dtype=float)
    means = initialMeans(data, k, seed)
    for numIter in range(1, maxIter + 1):
        clusters = assignClusters(data, means, distFunc)
        old, means = means, moveMeans(data, clusters, means)
        if max(map(euclidean, old, means)) < tol:
            break
    return means, clusters, numIter
"""
    check(notebook(ASSIGN, MOVE, source)[K])
    assert "== j].mean()" in complaint(notebook(ASSIGN, MOVE.replace("axis=0", ""), source)[K])


def test_the_other_spelling_and_a_lambda_are_known(capsys):
    other = LOOPS.replace("labelKMeans", "labelsKMeans")
    space = notebook(other, answer("recolorImage", "right_broadcast"))
    check(space["labelsKMeans"])
    check(space["recolorImage"])
    assert capsys.readouterr().out.count("passes all") == 2


@pytest.mark.parametrize("thing", ["labelKMeans", None, len])
def test_anything_else_is_refused_with_advice(thing):
    assert "check needs one of these functions" in complaint(thing)


def test_a_mistake_in_an_earlier_function_is_named_first():
    space = notebook(
        answer("labelKMeans", "wrong_ties_last"), answer(K, "right_fresh_assignment_matrix")
    )
    assert "so does your labelKMeans" in complaint(space[K])


def test_an_earlier_mistake_that_is_not_the_cause_hides_nothing():
    space = notebook(answer(K, "wrong_empty_reseeded"), answer("imageCompress", "wrong_truncates"))
    told = complaint(space["imageCompress"])
    assert "cut off" in told and "Your kMeansCompute, which it calls, also fails" in told


def test_jupyter_shows_one_card_with_the_line_and_no_traceback():
    cells = ["import numpy as np; from kmeanslab import check", LOOPS + "check(labelKMeans)"]
    cells.append(cells[1].replace("< best", "<= best"))
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    NotebookClient(book, allow_errors=True).execute()
    (passed,), (card, error) = (cell.outputs for cell in book.cells[1:])
    assert passed.metadata == {selfcheck.PASSED: "labelKMeans"} and not card.metadata
    assert "<img alt=" in card.data["text/html"] and "distance &lt;= best" in card.data["text/html"]
    assert error.traceback == ["labelKMeans does not pass its self-check yet."]
