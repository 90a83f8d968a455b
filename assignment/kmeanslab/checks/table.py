"""The words that the rules are written in.

rule:  one sentence of the task, with its share of the points.
case:  one call, built so that a single rule decides its result.
fault: a way in which a result is wrong, charged to one rule.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

Model = Mapping[str, Callable[..., Any]]
Values = dict[str, np.ndarray]


@dataclass(frozen=True)
class Rule:
    name: str
    weight: int
    sentence: str
    core: bool = False  # cannot be kept by guessing; with no core rule kept, nothing is earned
    any_case: bool = False  # kept if any one of its cases passes


RESULT = "result"  # the rule that a right value in a wrong form is charged to
UNCHANGED = Rule("arguments unchanged", 1, "The function leaves its arguments as they were.")


@dataclass(frozen=True)
class Case:
    rule: str
    args: tuple[Any, ...]
    answer: Values  # the model's results by name, and whatever else helps to judge them
    cause: str = ""  # the likely cause if this is the rule's first case to fail
    needs: tuple[str, ...] = ()  # left out if one of these rules has failed: that is paid for


@dataclass(frozen=True)
class Fault:
    rule: str
    cause: str  # never holds a number from the case, so feedback on a hidden case may show it
    detail: str = ""  # may hold numbers from the case


@dataclass(frozen=True)
class Task:
    """One of the five functions. `compare` also gets the rules that have failed so far."""

    parameters: tuple[str, ...]
    results: tuple[str, ...]
    rules: tuple[Rule, ...]
    draw: Callable[[Random, Model], Iterable[Case]]
    compare: Callable[[Case, Values, Collection[str]], Iterable[Fault]]


def whole_numbers(random: Random, low: int, high: int, *shape: int) -> np.ndarray:
    """An array of numbers from low to high. Python's generator is the same on every NumPy."""
    numbers = [random.randint(low, high) for _ in range(int(np.prod(shape)))]
    return np.array(numbers, dtype=np.int64).reshape(shape)
