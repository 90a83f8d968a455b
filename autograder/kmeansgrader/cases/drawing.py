"""What every draw of cases uses."""

from collections.abc import Mapping
from random import Random

import numpy as np

from kmeanslab.calling.calls import Function
from kmeanslab.checks.distances import hugeDistance, tinyDistance, withToll
from kmeanslab.provided.basics import initialMeans

Model = Mapping[str, Function]

AT_OTHER_SCALES = {
    hugeDistance: "These distances are enormous: larger than any 'big' number but infinity.",
    tinyDistance: "These distances are tiny: rounded, or as whole numbers, they are all 0.",
    withToll: "These distances differ only in their last digits.",
}
TIE = "A row is equally far from two means here."
OTHER_DISTANCE = "Another distance would give another result here."
FIXED_DISTANCE = "Your results are those of a fixed distance, whichever distFunc is given."


def whole_numbers(random: Random, low: int, high: int, *shape: int) -> np.ndarray:
    """An array of numbers from low to high. Python's generator is the same on every NumPy."""
    numbers = [random.randint(low, high) for _ in range(int(np.prod(shape)))]
    return np.array(numbers, dtype=np.int64).reshape(shape)


def in_drawing_order(rows: np.ndarray, seed: int) -> np.ndarray:
    """The rows, shuffled so that initialMeans meets them in their present order."""
    places = initialMeans(np.arange(len(rows))[:, None], len(rows), seed).ravel()
    return rows[np.argsort(places)]
