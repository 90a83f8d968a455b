"""Colours sorted into nested boxes, so that a whole box can go to its nearest mean at once."""

from typing import NamedTuple

import numpy as np
from numba import njit

from .colours import Colours

# Numba builds these into the code it caches for lloyd.py: after a change, delete __pycache__.
LEAF = 512  # the most colours in a box that is not split; with few colours, smaller is quicker
BATCH = 64  # a leaf is read in whole batches of this many, which divides LEAF
LEVELS = 25  # the root, and a split on each of a code's 24 bits


class Tree(NamedTuple):
    """m boxes, the root first. Each holds the colours numbered from `first` up to `end`."""

    colours: Colours
    points: np.ndarray  # colours.rgb as float32, padded so that a whole BATCH can always be read
    links: np.ndarray  # m×3: first, end, and the first of its two children (0 for none)
    corners: np.ndarray  # m×2×3: the lowest and the highest red, green and blue in it


def build_tree(colours: Colours) -> Tree:
    links = _split(colours.codes, min(LEAF, 2 * BATCH + len(colours.codes) // 100))
    corners = np.empty((len(links), 2, 3))
    _measure(colours.rgb, links, corners)
    points = np.zeros((3, len(colours.codes) + BATCH), np.float32)
    points[:, :-BATCH] = colours.rgb
    return Tree(colours, points, links, corners)


def cut(tree: Tree, size: int) -> np.ndarray:
    """The largest boxes of at most `size` colours, or leaves, in the order of their colours."""
    first, end, child = tree.links.T
    is_opened = (end - first > size) & (child > 0)
    boxes = np.concatenate([[0], child[is_opened], child[is_opened] + 1])
    boxes = boxes[~is_opened[boxes]]
    return boxes[np.argsort(first[boxes])]


@njit(cache=True)
def _split(codes: np.ndarray, leaf: int) -> np.ndarray:
    """Halve each box at the highest bit in which its codes differ: a cut across one channel."""
    links = [(0, len(codes), 0)]
    box = 0
    while box < len(links):
        first, end, _ = links[box]
        if end - first > leaf:
            bit, middle = 1 << 23, first
            while not (codes[first] ^ codes[end - 1]) & bit:
                bit >>= 1
            while not codes[middle] & bit:
                middle += 1
            links[box] = (first, end, len(links))
            links.append((first, middle, 0))
            links.append((middle, end, 0))
        box += 1
    return np.array(links)


@njit(cache=True)
def _measure(rgb: np.ndarray, links: np.ndarray, corners: np.ndarray) -> None:
    """Shrink each box to its colours, children before their parents."""
    for box in range(len(links) - 1, -1, -1):
        first, end, child = links[box, 0], links[box, 1], links[box, 2]
        for channel in range(3):
            if child:
                low = min(corners[child, 0, channel], corners[child + 1, 0, channel])
                high = max(corners[child, 1, channel], corners[child + 1, 1, channel])
            else:
                low, high = 255, 0
                for i in range(first, end):
                    low, high = min(low, rgb[channel, i]), max(high, rgb[channel, i])
            corners[box, 0, channel], corners[box, 1, channel] = low, high
