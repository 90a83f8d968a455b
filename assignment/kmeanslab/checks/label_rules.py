"""The rules of labelKMeans."""

from collections.abc import Collection, Iterator
from random import Random
from typing import Any

import numpy as np

from ..provided.basics import Distance, chebyshev, euclidean, manhattan, pairwiseDistances
from .distances import AT_OTHER_SCALES, IGNORES_DISTFUNC, TIES, relativeDistance
from .table import UNCHANGED, Case, Fault, Model, Rule, Task, Values, whole_numbers
from .values import close, same_groups, shaped, wrong_shape

RULES = (
    Rule("nearest mean", 4, "Each row gets the label of its nearest mean.", core=True),
    Rule("labels", 2, "The labels come from meansLabels. They are any integers, and may repeat."),
    Rule("distFunc", 2, "Distance is measured by distFunc, whichever function that is."),
    Rule("ties", 1, "A row that is equally near to several means goes to the first of them."),
    Rule("any scale", 1, "Numbers and distances may be negative, fractional, huge or tiny."),
    Rule("any size", 1, "Every row and every mean counts, for any number of them and of columns."),
    UNCHANGED,
)

MEANS = np.array([[10, 10], [40, 20], [20, 50]])
ROWS = np.array([[38, 24], [12, 6], [24, 48], [6, 14], [44, 18], [18, 54]])


def draw(random: Random, model: Model) -> Iterator[Case]:
    def case(
        rule: str, means: Any, data: Any, cause: str, by: Distance = euclidean, labels: Any = None
    ) -> Case:
        means, data, numbers = np.asarray(means), np.asarray(data), np.arange(len(means))
        args = (means, numbers if labels is None else np.array(labels), data, by)
        answer = {
            "dataLabels": np.ravel(model["labelKMeans"](*args)),
            "nearest": np.ravel(model["labelKMeans"](means, numbers, data, by)),
        }
        return Case(rule, args, answer, cause)

    def moved(means: Any = MEANS, rows: Any = ROWS) -> tuple[np.ndarray, np.ndarray]:
        shift = whole_numbers(random, 0, 45, 2).astype(float)
        return means + shift, rows + shift

    def scattered(by: Distance) -> tuple[Any, Any]:
        """Random means and rows, with no near tie."""
        while True:
            means, rows = whole_numbers(random, 1, 99, 3, 2), whole_numbers(random, 1, 99, 5, 2)
            two = np.sort(pairwiseDistances(rows, means, by))[:, :2]
            if (two[:, 1] > 1.01 * two[:, 0]).all():
                return means.astype(float), rows.astype(float)

    for repeats in (1, 2, 3):  # neither end has label 0, so a row that is skipped there shows
        between = random.sample([1, 2, 3, 4] * repeats, 4 * repeats)
        rows = ROWS[[0, *between, 5]] + whole_numbers(random, -2, 2, len(between) + 2, 2)
        yield case("nearest mean", *moved(rows=rows), _NOT_NEAREST)
    for labels, cause in _LABELS:
        yield case("labels", *moved(), cause, labels=labels)

    for by, rival in _RIVALS:
        cause = IGNORES_DISTFUNC + _FRACTIONS * (by is relativeDistance)
        while True:
            means, rows = scattered(by)
            ours, theirs = (case("distFunc", means, rows, cause, f) for f in (by, rival))
            if not same_groups(ours.answer["nearest"], theirs.answer["nearest"]):
                break
        yield ours

    corners, tied = np.array([[0, 0], [12, 0], [6, 6]]), [[0, 6], [12, 6], [6, 0]]
    for order in ([0, 1, 2], [2, 1, 0]):  # the labels fall, lest a tie go to the smallest label
        means, rows = moved(corners[order], [*tied, *corners])
        yield case("ties", means, rows, TIES, labels=[2, 1, 0] if order[0] else None)
    yield case("ties", *moved(corners[[0, 1, 1]], corners[[1, 0, 1]]), TIES)

    for by, cause in AT_OTHER_SCALES.items():
        yield case("any scale", *moved(), cause, by)
    means, rows = moved()
    yield case("any scale", means - 70, rows - 70, "Negative numbers go wrong.")
    yield case("any scale", means / 128, rows / 128, _CUT)
    for unit in (2.0**-50, 2.0**50):
        yield case("any scale", means * unit, rows * unit, _CUT)
    means, rows = moved([[0.25, 0], [1.875, 0], [9.5, 9]], [[1, 0], [2, 0], [9, 9], [0, 0]])
    yield case("any scale", means, rows.astype(np.int64), _CUT)

    for n, k, d in [(4, 2, 2), (8, 5, 2), (9, 3, 3), (5, 3, 1), (1, 3, 2), (3, 1, 2), (4, 4, 4)]:
        means = 40.0 * np.array([random.sample(range(k), k) for _ in range(d)]).T
        rows = means[random.sample([i % k for i in range(1, n + 1)], n)]
        yield case("any size", means, rows + whole_numbers(random, -9, 9, n, d), _SIZES)
    means, rows = (np.pad(part, ((0, 0), (5, 0))) for part in moved())
    for step in (1, -1):
        yield case("any size", means[:, ::step], rows[:, ::step], _COLUMNS)
    line = np.arange(300.0)[:, None] * [4, 4] + random.randint(0, 99)
    yield case("any size", line, line[[299, 0, 270]] + 1, _MANY)
    yield case("any size", line[[0, 100, 299]], line + 1, _MANY)


_RIVALS = [
    (manhattan, euclidean),
    (euclidean, manhattan),
    (chebyshev, euclidean),
    (relativeDistance, euclidean),
    (relativeDistance, manhattan),
]
_FRACTIONS = " Or do you keep its distances in an array of whole numbers, which drops fractions?"
_NOT_NEAREST = (
    "Some rows do not get their nearest mean. Do you pick the smallest distance, compare every "
    "row with every mean, and start the search afresh for each row?"
)
_NOT_LOOKED_UP = (
    "You find the right mean, but do not return its entry in meansLabels. Is it the mean's "
    "position that you return, or a label from another variable or another position?"
)
_SMALL_TYPE = "The labels are kept in a number type that is too small for them."
_LABELS = [
    ([7, 3, 5], _NOT_LOOKED_UP),
    ([4, 9, 4], "Two means share a label here, and one gets lost. Go by the means' positions."),
    ([20_000_001, 300, 70_000], _SMALL_TYPE),
    ([-1, 0, -6], "Labels may be 0 or negative. Does one of them mean 'none yet' in your code?"),
]
_CUT = "Digits get lost: the means or the data are rounded, or turned into a shorter number type."
_SIZES = (
    "Your code seems to expect a certain number of means, rows or columns, or mixes those up. "
    "Take each of them from the shapes of the arguments."
)
_COLUMNS = "Only two of the columns differ here. Give distFunc all the columns of a row."
_MANY = "There are 300 means or rows here. Is a position kept in too small a number type?"
_ONE_EACH = (
    "It needs one label for each row of data. Is your return inside the loop, or do you search "
    "along the wrong axis?"
)


def compare(case: Case, values: Values, failed: Collection[str]) -> Iterator[Fault]:
    want, nearest = case.answer["dataLabels"], case.answer["nearest"]
    got = shaped(values["dataLabels"], want)
    basic = case.rule == "nearest mean"
    if got is None:
        advice = _ONE_EACH if basic else case.cause
        yield wrong_shape(case.rule, "dataLabels", values["dataLabels"], want, advice)
    elif close(got, want):
        return
    elif basic and got[0] == want[0] and not got[1:].any():
        yield Fault(case.rule, "Only the first row gets a label. Is your return inside the loop?")
    elif (basic or "labels" in failed) and same_groups(got, nearest):
        yield Fault("labels", _NOT_LOOKED_UP)
    elif (basic or "any size" in failed) and (left_out := _left_out(got != want, case)):
        cause = f"The {left_out} is left out. Python counts from 0, and a range omits its end."
        yield Fault("any size", cause)
    else:
        rows = np.flatnonzero(got != want)
        yield Fault(case.rule, case.cause, f"The first wrong label is that of row {rows[0]}.")


def _left_out(wrong: np.ndarray, case: Case) -> str:
    """The end of a loop that would explain all the wrong labels, if there is one."""
    rows, nearest = np.arange(len(wrong)), case.answer["nearest"]
    ends = {
        "first row": rows == 0,
        "last row": rows == rows[-1],
        "first mean": nearest == 0,
        "last mean": nearest == len(case.args[0]) - 1,
    }
    return next((end for end, concerned in ends.items() if (wrong == concerned).all()), "")


TASK = Task(("means", "meansLabels", "data", "distFunc"), ("dataLabels",), RULES, draw, compare)
