"""Wrong ways to stop k-means. One is named only if it gives all a student's results."""

from collections.abc import Callable

import numpy as np
from numpy.linalg import norm

from kmeanslab.checks.table import Values

_MOVE = "Your results are those of a run that compares tol with "
# Whether a run stops, given the k×d changes of its means and tol.
_WRONG_TESTS: dict[str, Callable[[np.ndarray, float], object]] = {
    "Your runs always stop after the first iteration, whatever tol is.": lambda step, tol: True,
    "Your runs never stop while a mean still moves, whatever tol is.": lambda step, tol: False,
    _MOVE + "the sum of the movements.": lambda step, tol: norm(step, axis=1).sum() < tol,
    _MOVE + "the average movement.": lambda step, tol: norm(step, axis=1).mean() < tol,
    _MOVE + "the smallest movement.": lambda step, tol: norm(step, axis=1).min() < tol,
    _MOVE + "the first mean's movement alone.": lambda step, tol: norm(step[0]) < tol,
    _MOVE + "the last mean's movement alone.": lambda step, tol: norm(step[-1]) < tol,
    _MOVE + "a squared movement.": lambda step, tol: (step**2).sum(axis=1).max() < tol,
    _MOVE + "the sum of all squared changes.": lambda step, tol: (step**2).sum() < tol,
    _MOVE + "one norm of the whole table of changes.": lambda step, tol: norm(step) < tol,
    _MOVE + "the table's matrix 2-norm.": lambda step, tol: norm(step, 2) < tol,
    _MOVE + "norms down the columns.": lambda step, tol: norm(step, axis=0).max() < tol,
    _MOVE + "each coordinate by itself.": lambda step, tol: abs(step).max() < tol,
    _MOVE + "a sum over the coordinates.": lambda step, tol: abs(step).sum(axis=1).max() < tol,
    _MOVE + "the sum of all changes.": lambda step, tol: abs(step).sum() < tol,
}
_STALE = "Your runs stop at the right time, but return the means from before the last move."


def wrongly_stopped(steps: np.ndarray, tol: float, right: int) -> Values:
    """The means that each wrong way gives, on a run with these means after 0, 1, 2, … moves."""
    changes = list(enumerate(np.diff(steps, axis=0), 1))
    return {
        cause: steps[next((n for n, change in changes if stops(change, tol)), -1)]
        for cause, stops in _WRONG_TESTS.items()
    } | {_STALE: steps[right - 1]}
