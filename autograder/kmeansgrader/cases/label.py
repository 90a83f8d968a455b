"""The cases of labelKMeans, from the simplest up."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from kmeanslab.checks.distances import relativeDistance
from kmeanslab.checks.table import Case
from kmeanslab.checks.values import same_groups
from kmeanslab.provided.basics import Distance, chebyshev, euclidean, manhattan, pairwiseDistances

from .drawing import AT_OTHER_SCALES, FIXED_DISTANCE, OTHER_DISTANCE, TIE, Model, whole_numbers

MEANS = np.array([[10, 10], [40, 20], [20, 50]])
ROWS = np.array([[38, 24], [12, 6], [24, 48], [6, 14], [44, 18], [18, 54]])
_RIVALS = [
    (manhattan, euclidean),
    (euclidean, manhattan),
    (chebyshev, euclidean),
    (relativeDistance, euclidean),
    (relativeDistance, manhattan),
]
_ODD_LABELS = [
    ([4, 9, 4], "Two means share a label here."),
    ([20_000_001, 300, 70_000], "These labels are too large for a short number type."),
    ([-1, 0, -6], "These labels are 0 or negative."),
]
_FRACTIONS = "The digits after the point matter here."


def draw(random: Random, model: Model) -> Iterator[Case]:
    def case(
        rule: str, means: Any, data: Any, about: str, by: Distance = euclidean, labels: Any = None
    ) -> Case:
        means, data, numbers = np.asarray(means), np.asarray(data), np.arange(len(means))
        args = (means, numbers if labels is None else np.array(labels), data, by)
        answer = {
            "dataLabels": np.ravel(model["labelKMeans"](*args)),
            "nearest": np.ravel(model["labelKMeans"](means, numbers, data, by)),
        }
        return Case(rule, args, answer, about)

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
        yield case("nearest mean", *moved(rows=rows), "")
    yield case("labels", *moved(), "", labels=[7, 3, 5])
    for labels, about in _ODD_LABELS:
        yield case("any labels", *moved(), about, labels=labels)

    for by, rival in _RIVALS:
        while True:
            means, rows = scattered(by)
            ours, theirs, fixed = (
                case("distFunc", means, rows, OTHER_DISTANCE, f) for f in (by, rival, euclidean)
            )
            if not same_groups(ours.answer["nearest"], theirs.answer["nearest"]):
                break
        yield replace(ours, known={FIXED_DISTANCE: fixed.answer["dataLabels"]})

    corners, tied = np.array([[0, 0], [12, 0], [6, 6]]), [[0, 6], [12, 6], [6, 0]]
    for order in ([0, 1, 2], [2, 1, 0]):  # the labels fall, lest a tie go to the smallest label
        means, rows = moved(corners[order], [*tied, *corners])
        yield case("ties", means, rows, TIE, labels=[2, 1, 0] if order[0] else None)
    yield case("ties", *moved(corners[[0, 1, 1]], corners[[1, 0, 1]]), TIE)

    for by, about in AT_OTHER_SCALES.items():
        yield case("any scale", *moved(), about, by)
    means, rows = moved()
    yield case("any scale", means - 70, rows - 70, "These numbers are negative.")
    yield case("any scale", means / 128, rows / 128, _FRACTIONS)
    for unit in (2.0**-50, 2.0**50):
        yield case("any scale", means * unit, rows * unit, "These numbers are tiny or huge.")
    means, rows = moved([[0.25, 0], [1.875, 0], [9.5, 9]], [[1, 0], [2, 0], [9, 9], [0, 0]])
    yield case("any scale", means, rows.astype(np.int64), "The data is whole, but not the means.")

    for n, k, d in [(4, 2, 2), (8, 5, 2), (9, 3, 3), (5, 3, 1), (1, 3, 2), (3, 1, 2), (4, 4, 4)]:
        means = 40.0 * np.array([random.sample(range(k), k) for _ in range(d)]).T
        rows = means[random.sample([i % k for i in range(1, n + 1)], n)]
        about = f"There are {n} rows, {k} means and {d} columns here."
        yield case("any size", means, rows + whole_numbers(random, -9, 9, n, d), about)
    means, rows = (np.pad(part, ((0, 0), (5, 0))) for part in moved())
    for step in (1, -1):
        yield case("any size", means[:, ::step], rows[:, ::step], "Only two of 7 columns differ.")
    line = np.arange(300.0)[:, None] * [4, 4] + random.randint(0, 99)
    yield case("any size", line, line[[299, 0]] + 1, "There are 300 means here.")
    many = np.tile(ROWS[:2], (501, 1))
    yield case("any size", *moved(MEANS[:2], many), "There are over 1,000 rows here.")
