"""What the student reads: the self-check's card and the feedback's."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

from kmeanslab import check, checks
from kmeanslab.notebook.definitions import PROVIDED
from kmeanslab.project import FUNCTIONS
from marked import load
from samples import answer

LOOPS = answer("labelKMeans", "right_loops")


def complaint(function):
    with pytest.raises(AssertionError) as raised:
        check(function)
    return str(raised.value)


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
        ("[nearest]", "[nearest + 1]", "In labelKMeans:  dataLabels[i] = meansLabels[nearest + 1]"),
        ("    return", "    means[0] = 0\n    return", "changes its argument means"),
        ("distance < best", "distance <= best", "expected = ["),
    ],
)
def test_the_kinds_of_failure_are_told_apart(old, new, words):
    assert words in complaint(load("labelKMeans", LOOPS.replace(old, new)))


def test_an_endless_loop_is_stopped_and_named(monkeypatch):
    monkeypatch.setattr(checks.selfcheck, "SECONDS_PER_CALL", 0.2)
    source = "def compressionRatio(height, width, k):\n    while k > 0: height = width"
    told = complaint(load("compressionRatio", source))
    assert "does not finish" in told and "while k > 0" in told


def test_the_other_spelling_and_a_lambda_are_known(capsys):
    space = dict(PROVIDED)
    exec(LOOPS.replace("labelKMeans", "labelsKMeans"), space)
    exec(answer("recolorImage", "right_broadcast"), space)
    check(space["labelsKMeans"])
    check(space["recolorImage"])
    assert capsys.readouterr().out.count("passes all") == 2


@pytest.mark.parametrize("thing", ["labelKMeans", None, len])
def test_anything_else_is_refused_with_advice(thing):
    assert "check needs one of these functions" in complaint(thing)


def test_a_mistake_in_an_earlier_function_is_named_first():
    space = dict(PROVIDED)
    exec(answer("labelKMeans", "wrong_ties_last"), space)
    exec(answer("kMeansCompute", "right_fresh_assignment_matrix"), space)
    assert "it calls your labelKMeans" in complaint(space["kMeansCompute"])
    exec(answer("kMeansCompute", "wrong_tol_sum").replace("labelKMeans", "mine"), space)
    exec(LOOPS.replace("labelKMeans", "mine"), space)
    assert "labelKMeans" not in complaint(space["kMeansCompute"])


def test_an_earlier_mistake_that_is_not_the_cause_hides_nothing():
    space = dict(PROVIDED)
    exec(answer("kMeansCompute", "wrong_empty_reseeded"), space)
    exec(answer("imageCompress", "wrong_truncates"), space)
    told = complaint(space["imageCompress"])
    assert "cut off" in told and "Your kMeansCompute, which it calls, also fails" in told
    exec(answer("kMeansCompute", "wrong_alias_old_means"), space)
    exec(answer("imageCompress"), space)
    assert "same array" in complaint(space["imageCompress"])


def test_jupyter_shows_one_card_and_one_line():
    source = "from kmeanslab import check\ndef recolorImage(a, b):\n    display(a)\n    return a\n"
    notebook = nbformat.v4.new_notebook()
    notebook.cells = [nbformat.v4.new_code_cell(source + "check(recolorImage)")]
    NotebookClient(notebook, allow_errors=True).execute()
    card, error = notebook.cells[0].outputs
    assert "<img alt=" in card.data["text/html"] and "Called with" in card.data["text/plain"]
    assert error.traceback == ["recolorImage does not pass its self-check yet."]


def test_feedback_shows_points_per_rule_and_a_public_example(model):
    function = load("kMeansCompute", answer("kMeansCompute", "wrong_tol_sum"))
    one, other = (
        checks.judge("kMeansCompute", function, checks.draw("kMeansCompute", seed, model))
        for seed in (1, 2)
    )
    card = checks.feedback_card(one, 5, public := checks.self_check("kMeansCompute", function))
    assert "4.25 of 5" in card and "0 / 0.75" in card and "add up" in card and "Expected" in card
    assert card == checks.feedback_card(other, 5, public)
    assert one.evidence() != other.evidence()


def test_only_the_evidence_holds_a_hidden_input(model):
    def leaks(height, width, k):
        raise ValueError(f"<script>{height}x{width}")

    cases = checks.draw("compressionRatio", 1, model)
    verdict, secret = checks.judge("compressionRatio", leaks, cases), "{}x{}".format(*cases[0].args)
    assert secret in verdict.evidence() and f"height = {cases[0].args[0]}" in verdict.evidence()
    assert "ValueError" not in checks.feedback_card(verdict, 1, None)
    card = checks.feedback_card(verdict, 1, checks.self_check("compressionRatio", leaks))
    assert secret not in card and "&lt;script&gt;" in card and not re.search("<script", card)
