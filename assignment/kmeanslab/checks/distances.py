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
    """The straight-line distance times 1e120."""
    return 1e120 * euclidean(a, b)


def tinyDistance(a: ArrayLike, b: ArrayLike) -> float:
    """The straight-line distance times 1e-120."""
    return 1e-120 * euclidean(a, b)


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

# The likely cause when a function is right by `euclidean`, but not by the same at another scale.
AT_OTHER_SCALES = {
    hugeDistance: "These distances are enormous. Does your search for the smallest one start from "
    "a 'big' number that they exceed? Only infinity, or a real distance, is always safe. "
    "Or do you keep them in float32, which they overflow?",
    tinyDistance: "These distances are tiny. They all look equal if you round them, keep them in "
    "an array of whole numbers, or allow a margin when you compare them.",
    withToll: "These distances differ only in their last digits. Compare them exactly as they "
    "are: with no rounding, no 'close enough' and no shorter number type.",
}
IGNORES_DISTFUNC = (
    "Your result is not the one that distFunc gives. Somewhere you measure distance in a fixed "
    "way (euclidean, a norm, squares) instead of giving the row and the mean to distFunc."
)
TIES = (
    "A row is equally far from two means, and you do not give it to the first. A later mean may "
    "take over only if it is strictly nearer: look at your comparison, and at when the search ends."
)
