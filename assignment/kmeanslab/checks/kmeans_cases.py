"""The inputs that kMeansCompute is tried on, from the simplest up.

Each layout lists its rows in the order in which initialMeans will pick them, so it starts from the
first k. A draw shifts, mirrors and shuffles a layout, which changes its numbers but not its story.
All averages are whole and no distances tie, unless that is the point.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from ..provided.basics import Distance, euclidean, initialMeans, manhattan, pairwiseDistances
from . import kmeans_causes as why
from .distances import AT_OTHER_SCALES, IGNORES_DISTFUNC, TIES, inMillimetres, relativeDistance
from .table import Case, Model, whole_numbers

# Three groups far apart, which settle after one move.
EASY = np.array([(2, 0), (30, 34), (62, 58), (0, 4), (10, 2), (34, 28), (58, 66)])
# The means move by 6, 13.4 and 12.4, then by 8.5, 0 and 5. See why.TOLERANCES.
TWO_MOVES = np.array([(18, 24), (42, 6), (12, 48), (54, 30), (18, 12), (36, 36), (36, 42)])
# The largest moves are 19, 17.9, 14.4 and 8.1, by different means. One rests, then moves again.
SLOW = np.array(
    [(42, 0), (54, 36), (48, 18), (6, 12), (36, 36), (6, 36), (18, 42), (60, 6), (60, 42)]
)
MOVES_BY_5 = np.array([(10, 0), (30, 30), (60, 60), (0, 0), (30, 34)])
# The third mean moves once, and then loses all its rows.
EMPTIES = np.array([(6, 42), (0, 36), (18, 48), (36, 12), (30, 0), (24, 0)])
REFILLS = np.array([(24, 60), (12, 24), (12, 36), (120, 24), (60, 24), (24, 36)])
# The third mean is left with the row (0, 0) alone.
LONELY = np.array([(-48, -36), (-48, -18), (-48, 0), (0, 0), (-24, -42), (-18, -36), (-54, -30)])
TIED = np.array([(0, 0), (12, 0), (6, 30), (6, -4)])
ALL_TIED = np.array([(12, 0), (6, 6), (0, 0), (6, 0)])
TIED_LATER = np.array([(0, 0), (120, 0), (300, 40), (48, 0), (72, 0), (132, 0), (156, 0)])
# (20, 0) is nearest to the first mean by manhattan, but to the second by euclidean.
BY_STREETS = np.array([(10, 0), (26, 6), (50, 40), (20, 0), (0, 0), (54, 42)])
# (10, 0) is nearest to the second mean by euclidean, but to the first by manhattan.
BY_AIR = np.array([(0, 0), (16, 6), (50, 40), (10, 0), (22, 12), (54, 42)])
BY_RATIO = np.array([(10, 10), (200, 10), (100, 400), (90, 10)])

STOPPING = ("tolerance", "maxIter")
LONG_RUN = ("every iteration",)


def in_drawing_order(rows: np.ndarray, seed: int) -> np.ndarray:
    """The rows, shuffled so that initialMeans meets them in their present order."""
    places = initialMeans(np.arange(len(rows))[:, None], len(rows), seed).ravel()
    return rows[np.argsort(places)]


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
        cause: str = "",
        *,
        k: int = 3,
        by: Distance = euclidean,
        tol: float = 0.01,
        limit: int = 20,
        seed: int | None = None,
        needs: tuple[str, ...] = (),
    ) -> Case:
        seed = self.random.randint(1, 9999) if seed is None else seed
        return self.answered(
            rule, (in_drawing_order(rows, seed), k, by, tol, limit, seed), cause, needs
        )

    def answered(self, rule: str, args: Any, cause: str, needs: tuple[str, ...] = ()) -> Case:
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
        return Case(rule, args, answer, cause, needs)


def draw(random: Random, model: Model) -> Iterator[Case]:
    make = _Maker(random, model)
    for group in (_start, _basics, _stopping, _count, _special, _scales, _sizes, _given_lines):
        yield from group(make)


def _start(make: _Maker) -> Iterator[Case]:
    """When every row is a mean nothing moves, so the result shows the start and nothing else."""
    line = np.array([(20.0, 20), (0, 0), (10, 10)])
    # Seeds 1 and 5 give different orders. With so many more, a random start cannot pass by luck.
    for seed in (1, 5, *[None] * 6):
        rows = line + make.random.randint(0, 60)
        yield make.case("start", rows, why.START, seed=seed)
    yield make.case("start", rows[[0, 0, 1, 0, 2]], why.START)


def _basics(make: _Maker) -> Iterator[Case]:
    for order in [(1, 0, 2), (2, 1, 0), (0, 2, 1)]:
        rows = make.moved(EASY, order)
        yield make.case("assign", rows, why.ASSIGN)
        yield make.case("average", rows, why.AVERAGE)
    for layout in (TWO_MOVES, SLOW):  # these two also show a single iteration by itself
        yield make.case("tolerance", make.moved(layout), why.NEVER_STOPS, tol=1e6)
    yield make.case("every iteration", make.moved(TWO_MOVES), why.LATER_STEP)
    yield make.case("every iteration", make.moved(SLOW), why.LATER_STEP)


def _stopping(make: _Maker) -> Iterator[Case]:
    rows, seed = make.moved(TWO_MOVES), make.random.randint(1, 9999)
    for tol, cause in why.TOLERANCES:
        yield make.case("tolerance", rows, cause, tol=tol, seed=seed)
    for order in [(1, 0, 2), (0, 2, 1)]:
        yield make.case("tolerance", make.moved(TWO_MOVES, order), why.ONE_MEAN, tol=13.3)
    for tol in (18, 17.8, 14.5, 8):
        yield make.case("tolerance", make.moved(SLOW), why.LATER_STOP, tol=tol)
    yield make.case("tolerance", rows, why.BY_DISTFUNC, by=inMillimetres, tol=13.5)
    for limit in (2, 1, 3):
        needs = ("tolerance",) if limit > 1 else ()
        yield make.case("maxIter", make.moved(SLOW), why.AT_LIMIT, limit=limit, needs=needs)


def _count(make: _Maker) -> Iterator[Case]:
    """From here on numIter is judged too."""
    slow, still = make.moved(SLOW), make.moved(EASY[:3])
    yield make.case("numIter", make.moved(TWO_MOVES), tol=13.5)
    yield make.case("numIter", make.moved(EASY))
    yield make.case("numIter", slow, tol=1e6)
    yield make.case("numIter", slow, tol=15)
    for limit in (2, 1, 5):  # 5 is also where the tolerance stops it
        yield make.case("numIter", slow, limit=limit, needs=("maxIter",))
    yield make.case("numIter", still, needs=("tolerance",))
    counted = ("numIter", "maxIter")
    yield make.case("tolerance", make.moved(MOVES_BY_5), why.EQUAL, tol=5, needs=counted)
    yield make.case("tolerance", make.moved(EASY), why.ZERO, tol=0, limit=4, needs=counted)
    yield make.case("maxIter", still, why.OWN_LIMIT, tol=0, limit=105, needs=(*counted, *STOPPING))


def _special(make: _Maker) -> Iterator[Case]:
    for layout, order in [(TIED, (0, 1, 2)), (TIED, (2, 1, 0)), (ALL_TIED, (0, 1, 2))]:
        yield make.case("ties", make.moved(layout, order), TIES)
    for layout, by in [(BY_STREETS, manhattan), (BY_AIR, euclidean)]:
        yield make.case("distFunc", make.moved(layout), IGNORES_DISTFUNC, by=by, needs=LONG_RUN)
    yield make.case("distFunc", make.moved(BY_RATIO), IGNORES_DISTFUNC, by=relativeDistance)

    rule = "empty clusters"
    for order in [(0, 1, 2), (2, 0, 1), (0, 2, 1)]:
        yield make.case(rule, make.moved(EMPTIES, order), why.EMPTY, needs=LONG_RUN)
    yield make.case(rule, make.moved(EASY)[[0, 1, 0, 1]], why.EMPTY, needs=("ties",))
    while True:  # row number 0 and the point (0, 0) are both false to Python
        case = make.case(
            rule, LONELY * float(make.random.randint(1, 3)), why.LONELY, needs=LONG_RUN
        )
        if not case.args[0][0].any():
            break
    yield case
    yield make.case(rule, make.moved(REFILLS), why.REFILLS, needs=LONG_RUN)


def _scales(make: _Maker) -> Iterator[Case]:
    rule = "any scale"
    uneven = EASY + np.eye(len(EASY), 2, dtype=int) + np.eye(len(EASY), 2, -1, dtype=int)
    yield make.case(rule, make.moved(uneven), why.ROUNDED)
    yield make.case(rule, make.moved(EASY) - 50, why.NEGATIVE)
    for by, cause in AT_OTHER_SCALES.items():
        yield make.case(rule, make.moved(EASY), cause, by=by)
    yield make.case(rule, make.moved(uneven) + 2e7, why.ROUNDED, needs=("tolerance",))
    for unit in (2.0**-50, 2.0**50):
        rows = make.moved(TWO_MOVES) * unit
        yield make.case(rule, rows, why.UNITS, tol=unit, needs=(*LONG_RUN, "tolerance"))
    across = (TWO_MOVES - [45.0, 12]) * make.random.choice([1, -1])  # a mean jumps over (0, 0)
    yield make.case("tolerance", across, why.ACROSS, tol=13.3, needs=(rule, *LONG_RUN))
    yield make.case("ties", make.moved(TIED_LATER), why.TIED_LATER, needs=(rule, *LONG_RUN))


def _sizes(make: _Maker) -> Iterator[Case]:
    rule, easy = "any size", make.moved(EASY)
    yield make.case(rule, easy[[0, 1, 3, 4, 5]], why.OTHER_K, k=2)
    yield make.case(rule, np.vstack([easy[:2] + 100, easy]), why.OTHER_K, k=5)
    for columns in ([0, 1, 1], [1], [0, 1] * 4):
        yield make.case(rule, easy[:, columns], why.OTHER_D)
    yield make.case(rule, easy[:1], why.OTHER_K, k=1)
    yield make.case(rule, np.arange(12.0)[:, None] * [3, 5] + easy[0], why.OTHER_K, k=12)
    yield make.case(rule, np.tile(easy[[0, 3, 3, 3]], (75, 1)) * 4, why.MANY_ROWS, k=1)
    wide = np.pad(make.moved(TWO_MOVES), ((0, 0), (2, 0)))
    yield make.case(rule, wide, why.OTHER_D, tol=13.3, needs=(*LONG_RUN, "tolerance"))

    others = (*LONG_RUN, *STOPPING, "empty clusters", "any scale")
    while True:  # and one with no story at all, but with no near tie either
        rows = whole_numbers(make.random, -400, 400, 24, 3) / 8
        case = make.case(rule, rows, why.OTHER_K, k=4, needs=others)
        steps = case.answer["steps"]
        two = np.sort([pairwiseDistances(rows, means, euclidean) for means in steps])[..., :2]
        if (two[..., 1] > 1.001 * two[..., 0]).all() and len(steps) in range(4, 8):
            break
    yield case


def _given_lines(make: _Maker) -> Iterator[Case]:
    easy, needs = make.moved(EASY), ("average", "any size")
    yield make.case("start", easy, why.SEED_0, k=len(easy), seed=0, needs=needs)
    yield make.answered("start", (easy[[0, 3, 4]], 1, euclidean, 0.01, 20), why.NO_SEED, needs)
    data, *rest = make.case("start", easy + 170).args
    for given in (data.tolist(), data.astype(np.uint8)):
        yield make.answered("start", (given, *rest), why.FLOATS, needs)
