"""Calling the student's functions. Whatever goes wrong becomes a NotReady in kind words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..calling.calls import CallFailed, Function, call
from ..checks.values import NOT_NUMBERS, numbers, shaped, split
from ..notebook.advice import NotReady, not_written
from ..project import FUNCTIONS
from ..provided.basics import Distance, euclidean

SECONDS_PER_CALL = 5
SECONDS_PER_DISTANCE = 5e-5  # some twenty times what plain loops take


def ask_means(
    kMeansCompute: Function,
    data: np.ndarray,
    k: int,
    distance: Distance,
    tol: float,
    max_iter: int,
    seed: int | None,
) -> tuple[np.ndarray, np.ndarray, int]:
    """means (k×d), clusters (n) and numIter."""
    name, args = "kMeansCompute", (data.copy(), k, distance, tol, max_iter, seed)
    result = _ask(name, kMeansCompute, args, len(data) * k * max_iter)
    means, clusters, count = _unpack(name, result, ("means", "clusters", "numIter"))
    return (
        _numbers(name, "means", means, (k, data.shape[1])),
        _whole_numbers(name, "clusters", clusters, (len(data),), 0, k - 1),
        int(_whole_numbers(name, "numIter", count, (), 1, max_iter)),
    )


def ask_labels(
    labelKMeans: Function, means: np.ndarray, names: np.ndarray, data: np.ndarray
) -> np.ndarray:
    """One label for each row of data."""
    name, args = "labelKMeans", (means.copy(), names.copy(), data.copy(), euclidean)
    result = _ask(name, labelKMeans, args, len(data) * len(means))
    return _numbers(name, "dataLabels", result, (len(data),))


def ask_palette(
    imageCompress: Function, image: np.ndarray, k: int, tol: float, max_iter: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """palette (k×3) and indices (H×W), both uint8."""
    name, args = "imageCompress", (image.copy(), k, tol, max_iter, seed)
    result = _ask(name, imageCompress, args, image[..., 0].size * k * max_iter)
    palette, indices = _unpack(name, result, ("palette", "indices"))
    return (
        _whole_numbers(name, "palette", palette, (k, 3), 0, 255).astype(np.uint8),
        _whole_numbers(name, "indices", indices, image.shape[:2], 0, k - 1).astype(np.uint8),
    )


def _ask(name: str, function: Function, args: Sequence[Any], distances: int) -> Any:
    if not callable(function):
        raise NotReady(f"Pass the function itself: {name}, without quotes or ().")
    if (given := getattr(function, "__name__", name)) != name and given in FUNCTIONS:
        raise NotReady(f"{given} was passed where {name} belongs. Look at the order of arguments.")
    seconds = SECONDS_PER_CALL + int(SECONDS_PER_DISTANCE * distances)
    try:
        # Watching for toolboxes would slow loops down, and the self-check tells of them anyway.
        result = call(function, args, seconds, toolboxes=True)
    except CallFailed as failure:
        if failure.kind == "unwritten":
            raise not_written(failure.inside or name) from None
        where = f"\nThe line was: {failure.line}" if failure.line else ""
        raise _problem(name, f"gave no result. {failure}{where}") from None
    if result is None:
        raise _problem(name, "returned nothing. Is its return line missing?")
    return result


def _unpack(name: str, result: Any, parts: tuple[str, ...]) -> list[Any]:
    if len(results := split(result, parts)) != len(parts):
        raise _problem(name, f"should return {len(parts)} things: {', '.join(parts)}.")
    return results


def _numbers(name: str, part: str, value: Any, shape: tuple[int, ...]) -> np.ndarray:
    if (got := numbers(value)) is NOT_NUMBERS:
        raise _problem(name, f"returned {part} that is not an array of numbers.")
    if (array := shaped(got, np.empty(shape))) is None:
        raise _problem(name, f"returned {part} with shape {got.shape}, not {shape}.")
    if not np.isfinite(array).all():
        raise _problem(name, f"returned {part} with NaN (not a number) or infinity in it.")
    return array


def _whole_numbers(
    name: str, part: str, value: Any, shape: tuple[int, ...], low: int, high: int
) -> np.ndarray:
    array = _numbers(name, part, value, shape)
    if (odd := array[array != array.round().clip(low, high)]).size:
        expected = f"a whole number from {low} to {high}"
        raise _problem(name, f"returned {odd[0]:g} in {part}, where {expected} belongs.")
    return array.astype(int)


def _problem(name: str, what: str) -> NotReady:
    return NotReady(f"{name} {what}\ncheck({name}) can tell you more.")
