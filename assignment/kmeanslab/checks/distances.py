"""Unusual distances, which a function that really uses its distFunc takes in its stride."""

import numpy as np
from numpy.typing import ArrayLike

from ..provided.basics import chebyshev, euclidean, manhattan


def relativeDistance(a: ArrayLike, b: ArrayLike) -> float:
    """Each gap, compared with the size of its two numbers: 90 is nearer to 200 than to 10."""
    a, b = np.ravel(a).astype(float), np.ravel(b).astype(float)
    return float((abs(a - b) / (1 + abs(a) + abs(b))).sum())


def inMillimetres(a: ArrayLike, b: ArrayLike) -> float:
    """The straight-line distance times 1000."""
    return 1000 * euclidean(a, b)


# These two stop short of the ends of the float range, so that squaring a distance is harmless.
def hugeDistance(a: ArrayLike, b: ArrayLike) -> float:
    """The straight-line distance times 1e150."""
    return 1e150 * euclidean(a, b)


def tinyDistance(a: ArrayLike, b: ArrayLike) -> float:
    """The straight-line distance times 1e-150."""
    return 1e-150 * euclidean(a, b)


def withToll(a: ArrayLike, b: ArrayLike) -> float:
    """The straight-line distance plus 1e11."""
    return 1e11 + euclidean(a, b)


DISTANCES = {
    distance.__name__: distance
    for distance in (
        euclidean,
        manhattan,
        chebyshev,
        relativeDistance,
        inMillimetres,
        hugeDistance,
        tinyDistance,
        withToll,
    )
}
