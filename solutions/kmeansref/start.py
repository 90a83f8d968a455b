"""A good start for k-means, which only ever finds the best palette near where it starts.

Means are added where the error is largest. Then the palette "breathes" (Fritzke's word): it takes
in some means too many, lets k-means settle, and merges the ones it misses least. That moves means
across colour space as k-means never would. All of it runs on a small sketch of the colours.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from .colours import Colours
from .lloyd import lloyd
from .tree import Tree, build_tree

# On photos, doubling any of these gains under 0.01 dB on average.
SKETCH_COLOURS, MORE_PER_MEAN = 2000, 60
BREATHS = 12
ITERATIONS_TO_SETTLE = 8


class Fit(NamedTuple):
    means: np.ndarray  # k×3
    sizes: np.ndarray  # k: the pixels in each cluster
    errors: np.ndarray  # for each colour, the squared error of all its pixels


def good_start(colours: Colours, k: int) -> np.ndarray:
    """k means from 0 to 255 for more than k colours: the same ones on every run."""
    random = np.random.RandomState(0)
    tree = build_tree(_sketch(colours, SKETCH_COLOURS + MORE_PER_MEAN * k))
    best = _settle(tree, np.zeros((1, 3)))
    while (have := len(best.means)) < k:
        best = _add_means(tree, best, min(have, k - have), random)
    for _ in range(BREATHS):
        crowded = _add_means(tree, best, 1 + random.randint(max(3, k // 2)), random)
        fit = _settle(tree, _merge(crowded.means, crowded.sizes, k))
        if fit.errors.sum() < best.errors.sum():
            best = fit
    return best.means


def _sketch(colours: Colours, size: int) -> Colours:
    """About `size` colours or somewhat more, each the average of one cell of colour space."""
    codes, rgb, counts = colours
    if len(codes) <= size:
        return colours
    # Two neighbouring codes lie in different cells if they differ in a high enough bit.
    steps = codes[1:] ^ codes[:-1]
    cell = 1 << (int(np.partition(steps, -size)[-size]).bit_length() - 1)
    firsts = np.append(0, np.flatnonzero(steps >= cell) + 1)
    sizes = np.add.reduceat(counts, firsts, dtype=np.uint32)
    sums = np.array([np.add.reduceat(channel * counts.astype(float), firsts) for channel in rgb])
    return Colours(codes[firsts], np.round(sums / sizes).astype(np.uint8), sizes)


def _add_means(tree: Tree, fit: Fit, extra: int, random: np.random.RandomState) -> Fit:
    """Draw colours as new means, with chances in proportion to their errors, as k-means++ does."""
    luck = fit.errors / random.standard_exponential(len(fit.errors))
    extra = min(extra, len(luck))
    drawn = np.sort(np.argpartition(luck, -extra)[-extra:])
    return _settle(tree, np.vstack([fit.means, tree.colours.rgb.T[drawn]]))


def _settle(tree: Tree, means: np.ndarray) -> Fit:
    means, labels, _ = lloyd(tree, means, tol=0.1, max_iter=ITERATIONS_TO_SETTLE)
    _, rgb, counts = tree.colours
    gaps = means.T.take(labels, axis=1) - rgb
    return Fit(means, np.bincount(labels, counts, len(means)), (gaps**2).sum(axis=0) * counts)


def _merge(means: np.ndarray, sizes: np.ndarray, k: int) -> np.ndarray:
    """Down to k means: the pair whose union adds the least error becomes one, and so on (Ward)."""
    means, sizes = means.copy(), sizes + 1e-9  # two empty clusters must not divide by zero
    for last in range(len(means) - 1, k - 1, -1):
        a, b = _cheapest_pair(means[: last + 1], sizes)
        sizes[a] += sizes[b]
        means[a] += (means[b] - means[a]) * (sizes[b] / sizes[a])
        means[b], sizes[b] = means[last], sizes[last]
    return means[:k]


@njit(cache=True)
def _cheapest_pair(means: np.ndarray, sizes: np.ndarray) -> tuple[int, int]:
    pair, least = (0, 1), np.inf
    for b in range(len(means)):
        for a in range(b):
            gap = 0.0
            for channel in range(3):
                gap += (means[a, channel] - means[b, channel]) ** 2
            cost = gap * sizes[a] * sizes[b] / (sizes[a] + sizes[b])
            if cost < least:
                pair, least = (a, b), cost
    return pair
