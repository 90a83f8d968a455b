"""Whether a failure is the fault of one of the student's earlier functions."""

from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from ..calling.calls import CallFailed, call
from ..project import OTHER_SPELLINGS, may_call
from ..provided.basics import euclidean
from .kmeans_rules import TASK
from .table import Case
from .values import close, numbers, shaped, split


def earlier_functions(name: str, function: Any) -> dict[str, Any]:
    """Those of the five that this one uses, itself or through helpers, in their order."""
    used = {OTHER_SPELLINGS.get(n, n): f for n, f in _functions_used(function, {}).items()}
    return {earlier: used[earlier] for earlier in may_call(name) if earlier in used}


def is_innocent(earlier: str, function: Any, case: Case, seconds: float) -> bool:
    """Does this function, faulty as it may be, do its own part of a later one's case rightly?"""
    try:
        if earlier == "kMeansCompute" and "exact" in case.answer:
            (image, k, *given), exact = case.args, case.answer["exact"]
            args = (image.reshape(-1, 3) / 255, k, euclidean, *(given or (0.001, 20)))
            means, *rest = map(numbers, split(call(function, args, seconds), TASK.results))
            assignments = case.answer["assignments"].reshape(3, -1)
            is_right = _fits(means * 255, exact) and len(rest) == 2
            return is_right and any(_fits(rest[0], clusters) for clusters in assignments)
        if earlier == "labelKMeans" and "steps" in case.answer:
            data, k, distance = np.array(case.args[0], dtype=float), *case.args[1:3]
            return all(
                _fits(call(function, (means + 0, np.arange(k), data, distance), seconds), nearest)
                for means, nearest in zip(case.answer["steps"], case.answer["nearest"], strict=True)
            )
    except CallFailed:
        pass
    return False


def _fits(got: Any, want: np.ndarray) -> bool:
    return close(shaped(numbers(got), want), want, 1e-3)


def _functions_used(function: Any, found: dict[str, Any]) -> dict[str, Any]:
    """The functions that it names, itself or through the student's helpers."""
    if not isinstance(function, FunctionType) or function.__globals__.get("__package__"):
        return found
    for name in _names_in(function.__code__):
        if name not in found and callable(used := function.__globals__.get(name)):
            found[name] = used
            _functions_used(used, found)
    return found


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
