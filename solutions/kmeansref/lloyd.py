"""The assignment's k-means (Lloyd's algorithm): the same means, from far fewer distances.

rivals: the means that may be nearest to some colour in a box. Going down the tree rules out more
and more of them (the filtering algorithm). Row `depth` holds the n that are left at that depth.
totals: for each mean, the sums of its pixels' red, green and blue, and their number. They are whole
numbers, so they stay exact as colours change mean, whichever thread moves them.
key: 8(|mean|² - 2 colour·mean), which orders the means as their distances do, with the mean's
number in its low bits. The smallest names the nearest mean, and one instruction makes several.

Indices are unsigned, and rows are never sliced out: otherwise Numba would test for negative indices
and count references in the inner loops. All compiled parts are in this one file, because Numba
renews its cache file by file.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from .colours import trailing_zeros
from .threads import atomic_add, atomic_max, side_by_side, threads_for
from .tree import BATCH, LEAF, LEVELS, Tree, cut

MEAN_BITS = 10
MEAN_MASK = 2**MEAN_BITS - 1
# float32 misjudges a key by less than a half, and cutting off its fraction by one.
CLEAR_LEAD = 3 << MEAN_BITS
COLOURS_PER_THREAD = 12_000
BOXES_PER_THREAD = 8
CURRENT, FINISHED = 0, 1  # in Shared.progress

Index = np.uint64
Point = tuple[float, float, float]
inlined = njit(forceinline=True, error_model="numpy")


class Clustering(NamedTuple):
    means: np.ndarray  # k×3
    labels: np.ndarray  # each point's mean, in the last assignment made
    iterations: int


class State(NamedTuple):
    """The arrays of one run. From `totals` on, each thread has its own."""

    means: np.ndarray  # k×3, in the caller's unit: levels / scale
    scale: float
    levels: np.ndarray  # the same means, from 0 to 255
    terms: np.ndarray  # k×4: a key is the first three times red, green and blue, plus the fourth
    labels: np.ndarray
    totals: np.ndarray
    rivals: np.ndarray
    keys: np.ndarray  # 2×LEAF: the smallest and the next key of each colour in the current leaf
    waiting: np.ndarray  # the boxes yet to visit: box, depth, n


class Shared(NamedTuple):
    """How the threads divide each iteration."""

    boxes: np.ndarray  # together they hold every colour
    claimed: np.ndarray  # for each, the last iteration in which a thread took it
    progress: np.ndarray  # the CURRENT iteration, negative after the last; the boxes FINISHED
    totals: np.ndarray  # those of every thread


def lloyd(tree: Tree, start: np.ndarray, tol: float, max_iter: int, scale: float = 1) -> Clustering:
    """k-means on the colours divided by `scale`, which is also the unit of `start` and `tol`."""
    means, k, n = np.array(start, float, order="C"), len(start), len(tree.colours.codes)
    levels, terms = means * scale, np.empty((k, 4), np.float32)
    _set_terms(levels, terms)
    # Every colour begins with a spare mean, numbered k, and leaves it in the first iteration.
    labels = np.full(n + BATCH, k, np.uint16)
    threads = threads_for(n, COLOURS_PER_THREAD)
    boxes = cut(tree, n // (BOXES_PER_THREAD * threads)) if threads > 1 else np.zeros(1, np.int64)
    totals = np.zeros((threads, k + 4, 4), np.int64)  # spare rows keep threads' cache lines apart
    shared = Shared(boxes, np.zeros_like(boxes), np.array([1, 0], np.int64), totals)

    def work(thread: int) -> int:
        rivals = np.empty((LEVELS + 1, k), np.uint16)
        rivals[0] = np.arange(k)
        keys, waiting = np.empty((2, LEAF), np.int32), np.empty((LEVELS + 1, 3), np.uint64)
        own = totals[thread], rivals, keys, waiting
        state = State(means, float(scale), levels, terms, labels, *own)
        first_box = thread * len(boxes) // threads
        return _iterate(tree, state, shared, first_box, float(tol), int(max_iter))

    return Clustering(means, labels[:n], side_by_side(work, threads)[0])


@njit(cache=True, nogil=True, error_model="numpy")
def _iterate(
    tree: Tree, state: State, shared: Shared, first_box: int, tol: float, max_iter: int
) -> int:
    """One thread's part of the run. Returns the number of iterations.

    It takes any box that is free, so nobody waits for a thread that has no core. Whichever
    finishes an iteration's last box moves the means.
    """
    seen, boxes = 0, len(shared.boxes)
    while True:
        iteration = atomic_add(shared.progress, CURRENT, 0)
        if iteration < 0:
            return -iteration
        if iteration == seen:
            continue  # falling asleep and waking would take as long as an iteration
        seen, done = iteration, 0
        for turn in range(first_box, first_box + boxes):
            if atomic_max(shared.claimed, turn % boxes, iteration) < iteration:
                _assign(tree, shared.boxes[turn % boxes], state)
                done += 1
        if done and atomic_add(shared.progress, FINISHED, done) + done == iteration * boxes:
            is_last = _move_means(state, shared.totals) < tol or iteration == max_iter
            atomic_add(shared.progress, CURRENT, -2 * iteration if is_last else 1)


@inlined
def _move_means(state: State, totals: np.ndarray) -> float:
    """Move each mean that has pixels to their average, and return the largest movement."""
    largest = 0.0
    for j in range(len(state.means)):
        pixels = _total(totals, j, 3)
        if pixels:
            old = state.means[j, 0], state.means[j, 1], state.means[j, 2]
            for channel in range(3):
                state.levels[j, channel] = _total(totals, j, channel) / pixels
                state.means[j, channel] = state.levels[j, channel] / state.scale
            largest = max(largest, _squared_distance(old, state.means, j))
    _set_terms(state.levels, state.terms)
    return np.sqrt(largest)


@inlined
def _total(totals: np.ndarray, j: int, column: int) -> int:
    total = 0
    for thread in range(len(totals)):
        total += totals[thread, j, column]
    return total


@njit(cache=True)
def _set_terms(levels: np.ndarray, terms: np.ndarray) -> None:
    for j in range(len(levels)):
        for channel in range(3):
            terms[j, channel] = -16 * levels[j, channel]
        terms[j, 3] = 8 * _squared_distance((0.0, 0.0, 0.0), levels, j)


@inlined
def _assign(tree: Tree, root: int, state: State) -> None:
    """Give each colour in `root` its nearest mean, going into a box only if it has rivals."""
    waiting, top = state.waiting, 1
    waiting[0, 0], waiting[0, 1], waiting[0, 2] = root, 0, len(state.means)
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
            _find_keys(tree.points, first, end, state, depth, n)
            _follow_keys(tree, first, end, state, depth, n)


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
            if state.labels[i] != j:
                _join(tree, i, state, j)


@njit(forceinline=True, fastmath={"contract"})
def _find_keys(
    points: np.ndarray, first: Index, end: Index, state: State, depth: Index, n: Index
) -> None:
    """The two smallest keys of each colour in a leaf."""
    keys, terms = state.keys, state.terms
    size = np.uint64((np.int64(end - first) + BATCH - 1) // BATCH * BATCH)
    for i in range(size):
        keys[0, i] = keys[1, i] = 2**31 - 1
    for rival in range(n):
        j = state.rivals[depth, rival]
        r, g, b, constant = terms[j, 0], terms[j, 1], terms[j, 2], terms[j, 3]
        for i in range(size):
            at = first + np.uint64(i)
            value = np.int32(constant + r * points[0, at] + g * points[1, at] + b * points[2, at])
            key, least = np.int32(value << MEAN_BITS | j), keys[0, i]
            keys[0, i] = min(least, key)
            keys[1, i] = min(keys[1, i], max(least, key))


@inlined
def _follow_keys(
    tree: Tree, first: Index, end: Index, state: State, depth: Index, n: Index
) -> None:
    """Give each colour of a leaf the mean that its keys name, unless they are too close to call."""
    keys, size = state.keys, end - first
    for batch in range(np.uint64(0), size, np.uint64(BATCH)):
        unsettled = np.uint64(0)  # a bit for each colour: most need nothing done
        for bit in range(np.uint64(BATCH)):
            i = batch + bit
            moves = np.int32(keys[0, i] & MEAN_MASK) != state.labels[first + i]
            unsettled |= np.uint64(moves | (np.int32(keys[1, i] - keys[0, i]) < CLEAR_LEAD)) << bit
        if size - batch < BATCH:
            unsettled &= (np.uint64(1) << (size - batch)) - np.uint64(1)
        while unsettled:
            i = batch + trailing_zeros(unsettled)
            unsettled &= unsettled - np.uint64(1)
            j = np.uint16(keys[0, i] & MEAN_MASK)
            if keys[1, i] - keys[0, i] < CLEAR_LEAD:
                j = _exactly_nearest(tree.colours.rgb, first + i, state, depth, n)
            _join(tree, first + i, state, j)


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
