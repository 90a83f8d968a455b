"""Reading a result. Values count, not containers: a list or an n×1 column will do."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from .table import RESULT, Fault, Values

NOT_NUMBERS = np.empty((0, 0, 0, 0))  # stands for a missing result; no expected shape fits it


def numbers(value: Any) -> np.ndarray:
    """The value as a float array, or NOT_NUMBERS."""
    try:
        array = np.asarray(value)
        if array.dtype.kind in "USc" or any(item is None for item in array.flat[:1]):
            return NOT_NUMBERS
        return array.astype(float)
    except (TypeError, ValueError, OverflowError):
        return NOT_NUMBERS


def shaped(got: np.ndarray, want: np.ndarray) -> np.ndarray | None:
    """`got` in the shape of `want`, if they differ only by axes of length 1."""
    return got.reshape(want.shape) if got.squeeze().shape == want.squeeze().shape else None


def close(got: np.ndarray | None, want: Any, within: float = 0) -> bool:
    return got is not None and bool((abs(got - want) <= within).all())


def same_groups(got: np.ndarray, want: np.ndarray) -> bool:
    """Do both put the same items together, whatever they call the groups?"""
    pairs = set(zip(got.flat, want.flat, strict=True))
    return bool(np.isfinite(got).all()) and len(pairs) == len(set(got.flat)) == len(set(want.flat))


def wrong_shape(rule: str, name: str, got: Values, want: Values, advice: str) -> Fault:
    if got[name] is NOT_NUMBERS:
        return Fault(rule, f"{name} is missing, or is not a regular array of numbers. {advice}")
    detail = f"{name} should have shape {want[name].shape}, but yours has shape {got[name].shape}."
    return Fault(rule, f"{name} has the wrong shape. {advice}", detail, "shape")


def split(result: Any, names: Sequence[str]) -> list[Any]:
    """The separate results of a function that should return those named."""
    if isinstance(result, np.ndarray) and result.shape == (len(names),) != (1,):
        return list(result)
    several = isinstance(result, Sequence) and not isinstance(result, str)
    return list(result) if several and len(names) > 1 else [result]


def unpack(result: Any, want: Mapping[str, np.ndarray]) -> tuple[Values, list[Fault]]:
    """The results by name. Too few, too many or a wrong order is a fault, but the rest counts."""
    names = list(want)
    parts = [numbers(part) for part in split(result, names)[: len(names) + 1]]
    wanted, faults = ", ".join(names), []
    if len(parts) != len(names):
        seen = f"It returns the wrong number of results. It should return {wanted}, in this order."
        faults = [Fault(RESULT, seen)]
    parts += [NOT_NUMBERS] * (len(names) - len(parts))

    def fitting(order: Sequence[np.ndarray]) -> int:
        return sum(shaped(p, want[n]) is not None for n, p in zip(names, order, strict=True))

    given = tuple(parts[: len(names)])
    if fitting(given) == len(names):
        return dict(zip(names, given, strict=True)), faults
    best = max(permutations(parts, len(names)), key=fitting)
    if fitting(best) > fitting(given) and (faults or fitting(best) == len(names)):
        given = best
        faults = faults or [Fault(RESULT, f"The results are in the wrong order. Return {wanted}.")]
    return dict(zip(names, given, strict=True)), faults
