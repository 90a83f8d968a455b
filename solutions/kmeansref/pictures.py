"""k-means and compression on arrays.

image: H×W×3 uint8.  palette: k×3 uint8.  indices: H×W rows of the palette.
"""

from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .colours import count_colours, paint
from .lloyd import Clustering, lloyd
from .start import good_start
from .tree import Tree, build_tree

MAX_COLOURS = 256
TOL = 0.05  # in levels from 0 to 255, a fifth of the notebook's: the last iterations are cheap here
MAX_ITER = 300


class Compressed(NamedTuple):
    palette: np.ndarray
    indices: np.ndarray
    iterations: int


def compress(image: np.ndarray, k: int, train: np.ndarray | None = None) -> Compressed:
    """The image in k colours, learnt from itself or from the image `train`.

    If that has no more than k colours, they are the palette, after 0 iterations.
    """
    if not isinstance(k, Integral) or not 2 <= k <= MAX_COLOURS:
        raise ValueError(f"k must be a whole number from 2 to {MAX_COLOURS}, but it is {k}.")
    pixels = _pixels(image, "image")
    tree = _tree_of(pixels)
    palette, iterations = _learn(tree if train is None else _tree_of(_pixels(train, "train")), k)
    # Assigned afresh: rounding the means, or another picture's palette, changes what is nearest.
    labels = lloyd(tree, palette, tol=0, max_iter=1).labels
    indices = paint(pixels, tree.colours, labels).reshape(np.shape(image)[:-1])
    return Compressed(palette, indices, iterations)


def kmeans(
    image: np.ndarray, start: ArrayLike, tol: float = 1e-3, max_iter: int = 100, scale: float = 255
) -> Clustering:
    """What kMeansCompute returns for the pixels divided by `scale`, from the k×3 means `start`."""
    pixels, start = _pixels(image, "image"), np.asarray(start, float)
    if start.ndim != 2 or start.shape[1] != 3 or not 1 <= len(start) <= MAX_COLOURS:
        raise ValueError(f"start must be k × 3 with k up to {MAX_COLOURS}, not {start.shape}.")
    if not (scale > 0 and tol >= 0 and max_iter >= 1):
        raise ValueError("scale must be above 0, tol at least 0, and max_iter at least 1.")
    if not np.all((start >= 0) & (start <= 255 / scale)):
        raise ValueError(f"With scale={scale:g}, start must lie from 0 to {255 / scale:g}.")
    tree = _tree_of(pixels)
    means, labels, iterations = lloyd(tree, start, tol, max_iter, scale)
    return Clustering(means, paint(pixels, tree.colours, labels), iterations)


def _learn(tree: Tree, k: int) -> tuple[np.ndarray, int]:
    """A palette of at most k colours, and the iterations that it took."""
    if len(tree.colours.codes) <= k:
        return tree.colours.rgb.T.copy(), 0
    means, _, iterations = lloyd(tree, good_start(tree.colours, k), TOL, MAX_ITER)
    return np.round(means).astype(np.uint8), iterations


def _tree_of(pixels: np.ndarray) -> Tree:
    return build_tree(count_colours(pixels))


def _pixels(image: np.ndarray, name: str) -> np.ndarray:
    """The n×3 pixels, row by row."""
    image = np.asarray(image)
    if image.dtype != np.uint8 or image.shape[2:] != (3,) or not image.size:
        raise ValueError(
            f"{name} must be an H×W×3 uint8 array, as readImage returns, "
            f"not {image.dtype} of shape {image.shape}."
        )
    pixels = np.ascontiguousarray(image).reshape(-1, 3)
    pixels.flags.writeable = False  # or Numba would compile once for each of the two kinds
    return pixels
