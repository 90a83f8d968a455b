"""Reading an experiment's arguments, so that a slip in one is never blamed on the code."""

from numbers import Real
from typing import Any

from ..notebook.advice import NotReady

DATASETS = (1, 2)
LARGEST_SEED = 2**32 - 1


def whole_number(name: str, value: Any, least: int) -> int:
    """The value as an int: 1e3 and 5.0 will do."""
    if isinstance(value, Real) and least <= float(value) <= LARGEST_SEED and value % 1 == 0:
        return int(float(value))
    raise NotReady(f"{name} must be a whole number from {least} up, not {value!r}.")


def tolerance(value: Any) -> float:
    if isinstance(value, Real) and float(value) >= 0:
        return float(value)
    raise NotReady(f"tol must be a number from 0 up, not {value!r}.")


def dataset_number(value: Any) -> int:
    """1 or 2, however it is written: 2, "2", "dataset2" or "dataset2.mat"."""
    for number in DATASETS:
        if str(value).removeprefix("dataset").removesuffix(".mat") in (f"{number}", f"{number}.0"):
            return number
    raise NotReady(f"dataset must be 1 or 2, not {value!r}.")
