"""The cases of kMeansCompute, from the simplest up.

A draw shifts, mirrors and shuffles a layout, which changes its numbers but not its story. Cases
that are not about stopping mostly settle after one move, so that a wrong stop cannot spoil them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np

from kmeanslab.checks.distances import inMillimetres, relativeDistance
from kmeanslab.checks.table import Case
from kmeanslab.provided.basics import (
    Distance,
    euclidean,
    initialMeans,
    manhattan,
    pairwiseDistances,
)

from . import layouts
from .drawing import (
    AT_OTHER_SCALES,
    FIXED_DISTANCE,
    OTHER_DISTANCE,
    TIE,
    Model,
    in_drawing_order,
    whole_numbers,
)
from .layouts import EASY, SLOW, TWO_MOVES
from .stopping import wrongly_stopped

_START = "No mean has to move here, so the result shows where the run started."
_EMPTY = "A cluster has no rows here."
_AT_LIMIT = "maxIter ends this run, not tol."


@dataclass
class _Maker:
    random: Random
    model: Model

    def moved(self, rows: np.ndarray, order: Any = (0, 1, 2)) -> np.ndarray:
        """The layout somewhere else, with its first three rows in this order."""
        rows = np.vstack([rows[list(order)], rows[3:]])[:, :: self.random.choice([1, -1])]
        return rows + whole_numbers(self.random, 1, 9, 2).astype(float)

    def case(
        self,
        rule: str,
        rows: np.ndarray,
        about: str = "",
        *,
        k: int = 3,
        by: Distance = euclidean,
        tol: float = 0.01,
        limit: int = 10,
        seed: int | None = None,
        mixed: bool = False,
    ) -> Case:
        seed = self.random.randint(1, 9999) if seed is None else seed
        args = (in_drawing_order(rows, seed), k, by, tol, limit, seed)
        return self.answered(rule, args, about, mixed)

    def answered(self, rule: str, args: Any, about: str, mixed: bool) -> Case:
        """A case with the model's results, and its means and clusters after every iteration."""
        compute, label = self.model["kMeansCompute"], self.model["labelKMeans"]
        data, k, by, _, _, seed = (*args, 0)[:6]
        data, steps = np.asarray(data, dtype=float), [initialMeans(data, k, seed)]
        while len(steps) < 2 or (len(steps) < 20 and (steps[-1] != steps[-2]).any()):
            steps.append(np.asarray(compute(data, k, by, 0, len(steps), seed)[0], dtype=float))
        means, clusters, count = compute(*args)
        answer = {
            "means": np.asarray(means, dtype=float),
            "clusters": np.ravel(clusters),
            "numIter": np.array(count),
            "steps": np.array(steps),
            "nearest": np.array([np.ravel(label(m, np.arange(k), data, by)) for m in steps]),
        }
        return Case(rule, args, answer, about, mixed)


def draw(random: Random, model: Model) -> Iterator[Case]:
    make = _Maker(random, model)
    for group in (_basics, _start, _stopping, _special, _scales, _sizes):
        yield from group(make)


def _basics(make: _Maker) -> Iterator[Case]:
    for order in [(1, 0, 2), (2, 1, 0), (0, 2, 1)]:
        case = make.case("assign", make.moved(EASY, order))
        yield from (case, replace(case, rule="average"))
    for layout in (TWO_MOVES, SLOW):
        yield make.case("every iteration", make.moved(layout), "This run needs several iterations.")


def _start(make: _Maker) -> Iterator[Case]:
    line = np.array([(20.0, 20), (0, 0), (10, 10)])
    # Seeds 1 and 5 give different orders. With so many more, a random start cannot pass by luck.
    for seed in (1, 5, None, None):
        rows = line + make.random.randint(0, 60)
        yield make.case("start", rows, _START, seed=seed)
    yield make.case("start", rows[[0, 0, 1, 0, 2]], _START)
    easy = make.moved(EASY)
    yield make.case("start", easy, "The seed is 0 here.", k=len(easy), seed=0, mixed=True)
    args = (easy[[0, 3, 4]], 1, euclidean, 0.01, 20)
    yield make.answered("start", args, "The seed is left out, as the def line allows.", True)
    data, *rest = make.case("start", easy + 170).args
    about = "The data comes as a list or as whole numbers, which a given line converts."
    for given in (data.tolist(), data.astype(np.uint8)):
        yield make.answered("start", (given, *rest), about, True)


def _stopping(make: _Maker) -> Iterator[Case]:
    # Each wrong way to measure the first move of TWO_MOVES gives another number (the right one is
    # 13.42), and these tolerances lie between them.
    tolerances = (1e6, 250, 100, 35, 25, 18.5, 15, 13.5, 5, 7, 11.5, 12.2)
    runs = [(TWO_MOVES, (0, 1, 2), tol) for tol in tolerances]
    runs += [(TWO_MOVES, order, 13.3) for order in [(0, 1, 2), (1, 0, 2), (0, 2, 1)]]
    runs += [(SLOW, (0, 1, 2), tol) for tol in (18, 17.8, 14.5, 8)]
    for layout, order, tol in runs:
        case = make.case("tolerance", make.moved(layout, order), tol=tol)
        known = wrongly_stopped(case.answer["steps"], tol, int(case.answer["numIter"]))
        yield replace(case, known=known)
    about = "distFunc is in other units here, but movement is always the 2-norm."
    yield make.case("tolerance", make.moved(TWO_MOVES), about, by=inMillimetres, tol=13.5)
    about = "The largest movement is exactly tol here, which is not less than tol."
    yield make.case("tolerance", make.moved(layouts.MOVES_BY_5), about, tol=5, mixed=True)
    about = "tol is 0 here. No movement is less than that, so only maxIter ends the run."
    yield make.case("tolerance", make.moved(EASY), about, tol=0, limit=4, mixed=True)
    across = (TWO_MOVES - [45.0, 12]) * make.random.choice([1, -1])
    yield make.case("tolerance", across, "A mean crosses the origin here.", tol=13.3, mixed=True)

    slow, still = make.moved(SLOW), make.moved(EASY[:3])
    for limit in (2, 1, 3, 5):  # 5 is also where the tolerance stops it
        yield make.case("maxIter", slow, _AT_LIMIT, limit=limit, mixed=limit > 2)
    yield make.case("maxIter", still, _AT_LIMIT, tol=0, limit=105, mixed=True)
    for tol in (1e6, 15):
        yield make.case("numIter", slow, tol=tol)
    yield make.case("numIter", slow, _AT_LIMIT, limit=2)


def _special(make: _Maker) -> Iterator[Case]:
    for order in [(0, 1, 2), (2, 1, 0)]:
        yield make.case("ties", make.moved(layouts.TIED, order), TIE)
    yield make.case("ties", make.moved(layouts.ALL_TIED), TIE)
    about = "A row ties in a later iteration here."
    yield make.case("ties", make.moved(layouts.TIED_LATER), about, mixed=True)

    by_name = {manhattan: layouts.BY_STREETS, euclidean: layouts.BY_AIR}
    for by, layout in (by_name | {relativeDistance: layouts.BY_RATIO}).items():
        case = make.case("distFunc", make.moved(layout), OTHER_DISTANCE, by=by)
        fixed = make.model["kMeansCompute"](*case.args[:2], euclidean, *case.args[3:])[0]
        yield replace(case, known={FIXED_DISTANCE: np.asarray(fixed)})

    rule = "empty clusters"
    for order in [(0, 1, 2), (2, 0, 1), (0, 2, 1)]:
        yield make.case(rule, make.moved(layouts.EMPTIES, order), _EMPTY)
    yield make.case(rule, make.moved(EASY)[[0, 1, 0, 1]], _EMPTY)
    about = "A cluster is down to one row here: row 0, the point (0, 0). It is not empty."
    while True:  # row number 0 and the point (0, 0) are both false to Python
        rows = layouts.LONELY * float(make.random.randint(1, 3))
        if not (case := make.case(rule, rows, about, mixed=True)).args[0][0].any():
            break
    yield case
    about = "A cluster empties here, and later wins a single row again."
    yield make.case(rule, make.moved(layouts.REFILLS), about, mixed=True)


def _scales(make: _Maker) -> Iterator[Case]:
    rule, fractions = "any scale", "These averages are not round numbers."
    uneven = EASY + np.eye(len(EASY), 2, dtype=int) + np.eye(len(EASY), 2, -1, dtype=int)
    yield make.case(rule, make.moved(uneven), fractions)
    yield make.case(rule, make.moved(EASY) - 50, "These numbers are negative.")
    for by, about in AT_OTHER_SCALES.items():
        yield make.case(rule, make.moved(EASY), about, by=by)
    yield make.case(rule, make.moved(uneven) + 2e7, "These averages need all their digits.")
    for unit in (2.0**-50, 2.0**50):
        rows = make.moved(TWO_MOVES) * unit
        yield make.case(rule, rows, "These numbers are tiny or huge.", tol=unit, mixed=True)


def _sizes(make: _Maker) -> Iterator[Case]:
    rule, easy = "any size", make.moved(EASY)
    for rows, k in [
        (easy[[0, 1, 3, 4, 5]], 2),
        (np.vstack([easy[:2] + 100, easy]), 5),
        *((easy[:, columns], 3) for columns in ([0, 1, 1], [1], [0, 1] * 4)),
        (easy[:1], 1),
        (np.arange(33.0)[:, None] * [3, 5] + easy[0], 33),
        (np.tile(easy[[0, 3, 3, 3]], (257, 1)) * 4, 1),
    ]:
        about = f"The data is {len(rows)}×{rows.shape[1]} here, and k is {k}."
        yield make.case(rule, rows, about, k=k, limit=2 if len(rows) < 1000 else 1)
    wide = np.pad(make.moved(TWO_MOVES), ((0, 0), (2, 0)))
    yield make.case(rule, wide, "Only the last two of 4 columns differ.", tol=13.3, mixed=True)

    while True:  # and one with no story at all, but with no near tie either
        rows = whole_numbers(make.random, -400, 400, 24, 3) / 8
        steps = (case := make.case(rule, rows, k=4, mixed=True)).answer["steps"]
        two = np.sort([pairwiseDistances(rows, means, euclidean) for means in steps])[..., :2]
        if (two[..., 1] > 1.001 * two[..., 0]).all() and len(steps) in range(4, 8):
            break
    yield case
