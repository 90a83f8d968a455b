"""The assignment's k-means (Lloyd's algorithm): the same means, from far fewer distances.

rivals: the means that may be nearest to some colour in a box. Going down the tree rules out more
and more of them (the filtering algorithm). Row `depth` holds the n that are left at that depth.
totals: for each mean, the sums of its pixels' red, green and blue, and their number. They are whole
numbers, so they stay exact as colours leave one mean and join another.
key: a squared distance in eighths, with a mean's number in its low bits. The smallest key names the
nearest mean, and a processor works out eight keys at once.

Indices are unsigned, and rows are never sliced out: otherwise Numba would test for negative indices
and count references in the inner loops. All compiled parts are in this one file, because Numba
renews its cache file by file.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from .tree import LEAF, LEVELS, Tree

MEAN_BITS = 10
MEAN_MASK = 2**MEAN_BITS - 1
# float32 misjudges a squared distance by less than one eighth, so three eighths settle it.
CLEAR_LEAD = 3 << MEAN_BITS

Index = np.uint64
Point = tuple[float, float, float]
inlined = njit(forceinline=True, error_model="numpy")


class Clustering(NamedTuple):
    means: np.ndarray  # k×3
    labels: np.ndarray  # each point's mean, in the last assignment made
    iterations: int


class State(NamedTuple):
    """The arrays of one run."""

    means: np.ndarray  # k×3, in the caller's unit: levels / scale
    scale: float
    levels: np.ndarray  # the same means, from 0 to 255
    labels: np.ndarray
    totals: np.ndarray
    rivals: np.ndarray
    keys: np.ndarray  # 2×LEAF: the smallest and the next key of each colour in the current box
    waiting: np.ndarray  # the boxes yet to visit: box, depth, n


def lloyd(tree: Tree, start: np.ndarray, tol: float, max_iter: int, scale: float = 1) -> Clustering:
    """k-means on the colours divided by `scale`, which is also the unit of `start` and `tol`."""
    means, k = np.array(start, float, order="C"), len(start)
    state = State(
        means,
        float(scale),
        levels=means * scale,
        # Every colour begins with a spare mean, numbered k, and leaves it in the first iteration.
        labels=np.full(len(tree.colours.codes), k, np.uint16),
        totals=np.zeros((k + 1, 4), np.int64),
        rivals=np.empty((LEVELS + 1, k), np.uint16),
        keys=np.empty((2, LEAF), np.int32),
        waiting=np.empty((LEVELS + 1, 3), np.uint64),
    )
    state.rivals[0] = np.arange(k)
    return Clustering(means, state.labels, _iterate(tree, state, float(tol), int(max_iter)))


@njit(cache=True, error_model="numpy")
def _iterate(tree: Tree, state: State, tol: float, max_iter: int) -> int:
    for iteration in range(1, max_iter + 1):
        _assign(tree, state)
        if _move_means(state) < tol:
            return iteration
    return max_iter


@inlined
def _move_means(state: State) -> float:
    """Move each mean that has pixels to their average, and return the largest movement."""
    largest = 0.0
    for j in range(len(state.means)):
        if state.totals[j, 3]:
            old = state.means[j, 0], state.means[j, 1], state.means[j, 2]
            for channel in range(3):
                state.levels[j, channel] = state.totals[j, channel] / state.totals[j, 3]
                state.means[j, channel] = state.levels[j, channel] / state.scale
            largest = max(largest, _squared_distance(old, state.means, j))
    return np.sqrt(largest)


@inlined
def _assign(tree: Tree, state: State) -> None:
    """Give each colour its nearest mean, going into a box only while it has several rivals."""
    waiting, top = state.waiting, 1
    waiting[0, 0], waiting[0, 1], waiting[0, 2] = 0, 0, len(state.means)
    while top:
        top -= 1
        box, depth = waiting[top, 0], waiting[top, 1] + np.uint64(1)
        n = _rule_out(tree.corners, box, state, depth, waiting[top, 2])
        first, end = np.uint64(tree.links[box, 0]), np.uint64(tree.links[box, 1])
        child = tree.links[box, 2]
        if n == 1:
            _assign_all(tree, first, end, state, state.rivals[depth, 0])
        elif child:
            for half in (child + 1, child):
                waiting[top, 0], waiting[top, 1], waiting[top, 2] = half, depth, n
                top += 1
        else:
            _find_keys(tree.points, first, state, depth, n)
            _assign_each(tree, first, end, state, depth, n)


@inlined
def _rule_out(corners: np.ndarray, box: Index, state: State, depth: Index, n: Index) -> Index:
    """Of the n rivals one level up, keep those that could win in this box. Returns their number."""
    levels, rivals, above = state.levels, state.rivals, np.uint64(depth - np.uint64(1))
    centre = (
        (corners[box, 0, 0] + corners[box, 1, 0]) / 2,
        (corners[box, 0, 1] + corners[box, 1, 1]) / 2,
        (corners[box, 0, 2] + corners[box, 1, 2]) / 2,
    )
    best, least = np.uint16(0), np.inf
    for rival in range(n):
        distance = _squared_distance(centre, levels, rivals[above, rival])
        best = rivals[above, rival] if distance < least else best
        least = min(least, distance)
    kept = np.uint64(0)
    for rival in range(n):
        j = rivals[above, rival]
        # What j can gain on the best between the centre and a corner, and a little for rounding.
        gain = 1e-6
        for channel in range(3):
            width = corners[box, 1, channel] - corners[box, 0, channel]
            gain += width * abs(levels[j, channel] - levels[best, channel])
        rivals[depth, kept] = j
        kept += np.uint64(_squared_distance(centre, levels, j) - least <= gain)
    return kept


@inlined
def _assign_all(tree: Tree, first: Index, end: Index, state: State, j: np.uint16) -> None:
    """Give a whole box to mean j. Mostly it is j's already."""
    strays = np.uint16(0)
    for i in range(first, end):
        strays = np.uint16(strays | state.labels[i] ^ j)
    if strays:
        for i in range(first, end):
            _join(tree, i, state, j)


@inlined
def _find_keys(points: np.ndarray, first: Index, state: State, depth: Index, n: Index) -> None:
    """The two smallest keys of LEAF colours: a fixed number makes the quickest loop."""
    keys, levels = state.keys, state.levels
    for i in range(LEAF):
        keys[0, i] = keys[1, i] = 2**31 - 1
    for rival in range(n):
        j = state.rivals[depth, rival]
        r, g, b = np.float32(levels[j, 0]), np.float32(levels[j, 1]), np.float32(levels[j, 2])
        for i in range(LEAF):
            at = first + np.uint64(i)
            dr, dg, db = points[0, at] - r, points[1, at] - g, points[2, at] - b
            eighths = np.int32((dr * dr + dg * dg + db * db) * np.float32(8))
            key, least = np.int32(eighths << MEAN_BITS | j), keys[0, i]
            keys[0, i] = min(least, key)
            keys[1, i] = min(keys[1, i], max(least, key))


@inlined
def _assign_each(
    tree: Tree, first: Index, end: Index, state: State, depth: Index, n: Index
) -> None:
    """Give each colour of a box the mean that its keys name, unless they are too close to call."""
    keys, labels = state.keys, state.labels
    settled = True
    for i in range(first, end):
        key, lead = keys[0, i - first], np.int32(keys[1, i - first] - keys[0, i - first])
        settled &= (np.int32(key & MEAN_MASK) == labels[i]) & (lead >= CLEAR_LEAD)
    if not settled:
        for i in range(first, end):
            j = np.uint16(keys[0, i - first] & MEAN_MASK)
            if keys[1, i - first] - keys[0, i - first] < CLEAR_LEAD:
                j = _exactly_nearest(tree.colours.rgb, i, state, depth, n)
            if j != labels[i]:
                _join(tree, i, state, j)


@inlined
def _exactly_nearest(rgb: np.ndarray, i: int, state: State, depth: Index, n: Index) -> np.uint16:
    """The nearest rival by the model answer's own arithmetic, so that ties fall the same way."""
    colour = rgb[0, i] / state.scale, rgb[1, i] / state.scale, rgb[2, i] / state.scale
    best, least = np.uint16(0), np.inf
    for rival in range(n):
        distance = np.sqrt(_squared_distance(colour, state.means, state.rivals[depth, rival]))
        if distance < least:
            best, least = state.rivals[depth, rival], distance
    return best


@inlined
def _join(tree: Tree, i: int, state: State, j: np.uint16) -> None:
    """Move colour i from its mean to mean j."""
    count, old = np.int64(tree.colours.counts[i]), state.labels[i]
    for channel in range(3):
        state.totals[old, channel] -= count * tree.colours.rgb[channel, i]
        state.totals[j, channel] += count * tree.colours.rgb[channel, i]
    state.totals[old, 3] -= count
    state.totals[j, 3] += count
    state.labels[i] = j


@inlined
def _squared_distance(point: Point, means: np.ndarray, j: int) -> float:
    r, g, b = point
    return (r - means[j, 0]) ** 2 + (g - means[j, 1]) ** 2 + (b - means[j, 2]) ** 2
