"""The building blocks that the five functions may use.

data: n×d, one point a row.  means: k×d.  clusters: n numbers from 0 to k−1.
"""

from collections.abc import Callable
from functools import lru_cache
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

Distance = Callable[[np.ndarray, np.ndarray], float]


def initialMeans(data: ArrayLike, k: int, seed: int | None = None) -> np.ndarray:
    """k different rows of data, as a fresh float array. The same seed picks the same rows."""
    data = _table(data, "data")
    if not 1 <= k <= len(data):
        raise ValueError(f"k must be from 1 to the number of rows ({len(data)}), but it is {k}.")
    is_repeated = isinstance(seed, int) and len(data) <= 1000  # as in checks and explorers
    order = (_remembered_order if is_repeated else _random_order)(len(data), seed)
    firsts: dict[tuple[float, ...], int] = {}
    for row in order:
        firsts.setdefault(tuple(data[row]), row)
        if len(firsts) == k:
            return data[list(firsts.values())]
    # With fewer than k distinct points, some means have to start in the same place.
    distinct = list(firsts.values())
    return data[[*distinct, *order[~np.isin(order, distinct)][: k - len(distinct)]]]


def _random_order(count: int, seed: int | None) -> np.ndarray:
    # NumPy promises never to change RandomState's numbers; it makes no such promise for Generator.
    return np.random.RandomState(seed).permutation(count)


_remembered_order = lru_cache(500)(_random_order)


def euclidean(a: Any, b: Any) -> float:
    """The straight-line distance between two vectors: the 2-norm of a − b."""
    # Loops call this millions of times on colours, and NumPy is slow on three numbers.
    # math.dist is as quick as this, but its last bit differs from that of pairwiseDistances.
    try:
        if len(a) == 3:
            (x, y, z), (u, v, w) = a.tolist(), b.tolist()
            x, y, z = x - u, y - v, z - w
            return sqrt(x * x + y * y + z * z)
    except (AttributeError, TypeError, ValueError):
        pass  # they are not two plain arrays of three
    gap = np.subtract(a, b, dtype=float).ravel()
    return sqrt(gap.dot(gap))


def manhattan(a: ArrayLike, b: ArrayLike) -> float:
    """The distance along a street grid: the sum of the sizes of a − b."""
    return float(np.abs(np.subtract(a, b, dtype=float)).sum())


def chebyshev(a: ArrayLike, b: ArrayLike) -> float:
    """The largest difference in any one coordinate."""
    return float(np.abs(np.subtract(a, b, dtype=float)).max())


_COMPILED: dict[Distance, str] = {
    euclidean: "euclidean",
    manhattan: "cityblock",
    chebyshev: "chebyshev",
}


def pairwiseDistances(data: ArrayLike, means: ArrayLike, distFunc: Distance) -> np.ndarray:
    """The n×k table whose entry [i, j] is distFunc(data[i], means[j])."""
    data, means = _table(data, "data"), _table(means, "means")
    if data.shape[1] != means.shape[1]:
        raise ValueError(
            f"data has {data.shape[1]} columns but means has {means.shape[1]}: they must match."
        )
    if not callable(distFunc):
        raise TypeError("distFunc must be a function, such as euclidean (no quotes, no brackets).")
    return cdist(data, means, _COMPILED.get(distFunc, distFunc))


def mapLabels(means: ArrayLike, clusters: ArrayLike, labels: ArrayLike) -> np.ndarray:
    """Each cluster's most common label. An empty cluster copies the nearest one that has rows."""
    means, clusters, labels = _table(means, "means"), np.ravel(clusters), np.ravel(labels)
    if len(clusters) != len(labels):
        raise ValueError(f"There are {len(clusters)} cluster numbers for {len(labels)} labels.")
    if not np.isin(clusters, np.arange(len(means))).all():
        raise ValueError(f"clusters must hold whole numbers from 0 to {len(means) - 1}.")
    names, codes = np.unique(labels, return_inverse=True)
    votes = np.zeros((len(means), len(names)), dtype=int)
    np.add.at(votes, (clusters.astype(int), codes), 1)
    used = np.flatnonzero(votes.any(axis=1))
    voter = used[cdist(means, means[used]).argmin(axis=1)]
    voter[used] = used
    return names[votes[voter].argmax(axis=1)]


def accuracy(predicted: ArrayLike, labels: ArrayLike) -> float:
    """The percentage of points whose predicted label is the true one."""
    predicted, labels = np.ravel(predicted), np.ravel(labels)
    if len(predicted) != len(labels):
        raise ValueError(f"There are {len(predicted)} predicted labels for {len(labels)} points.")
    return 100 * float(np.mean(predicted == labels))


def _table(values: ArrayLike, name: str) -> np.ndarray:
    table = np.asarray(values, dtype=float)
    if table.ndim != 2:
        raise ValueError(f"{name} must have one point per row (2-D), not shape {table.shape}.")
    return table
