"""The edits, fuzzed: any text gives edits that stay inside it, and a lost character is put back."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeanslab.checks import self_check
from kmeanslab.checks.repair import Program
from kmeanslab.checks.repair.edits import likeliest_first, syntax
from kmeanslab.checks.repair.edits.source import Source
from kmeanslab.checks.repair.search import FEEDS_ITSELF
from marked import load
from samples import ANSWERS, answer

TEXTS = [path.read_text(encoding="utf-8") for path in sorted(ANSWERS.rglob("*.py"))]
ODD = ["", "é", "f'{k:é>3}'", "*", "lambda: ", "; pass", "\n", "()", "range()", "[", ":", "\t", "%"]
NAME = "labelKMeans"
PROGRAM = Program(NAME, load(NAME, answer(NAME)))
FINDING = self_check(NAME, lambda *args: 0).findings[0]


@settings(max_examples=80)
@given(st.sampled_from(TEXTS), st.floats(0, 1), st.integers(0, 2), st.sampled_from(ODD))
def test_any_text_gives_edits_that_stay_inside_it(text, where, cut, new):
    place = int(where * len(text))
    text = text[:place] + new + text[place + cut :].rstrip() + "\n"
    if line := syntax.error_line(text):
        edits = list(syntax.edits(text, line))
    else:
        edits = likeliest_first(Source(PROGRAM, text), FINDING)
    for edit in edits:
        assert all(0 <= start <= end <= len(text) for start, end, _ in edit.splices)
        assert all(1 <= number <= text.count("\n") + 1 for number in edit.lines)


def test_any_lost_bracket_or_colon_is_one_edit_away():
    text = answer(NAME, "right_loops").partition("\n")[2]
    for sign in re.finditer(r"[:()\[\]]", text):
        broken = text[: sign.start()] + text[sign.end() :]
        edits = syntax.edits(broken, syntax.error_line(broken))
        joined = (text[sign.start() - 1] + text[sign.end()]).isalnum()
        assert joined or text in (edit.applied_to(broken) for edit in edits)


@pytest.mark.parametrize(
    ("line", "is_unsafe"),
    [
        ("group.append(group)", True),
        ("clusters[i] = clusters  # why", True),
        ("rows += rows", True),
        ("rows = rows + [rows]", True),
        ("group.append(g)", False),
        ("old = means", False),
        ("total = total + row", False),
        ("means[j] = means[j] / count", False),
    ],
)
def test_no_edit_may_put_a_value_into_itself(line, is_unsafe):
    assert bool(FEEDS_ITSELF.search(f"    {line}\n")) == is_unsafe
