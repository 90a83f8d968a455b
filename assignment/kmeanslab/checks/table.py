"""The words that the rules are written in.

rule:  one sentence of the task.
case:  one call, built so that no mistake but one against its own rule can spoil it.
fault: a way in which a result is wrong, charged to one rule.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Values = dict[str, np.ndarray]


@dataclass(frozen=True)
class Rule:
    name: str
    sentence: str
    core: bool = False  # breaking it spoils results on ordinary data


RESULT = "result"  # the rule that a right value in a wrong form is charged to
UNCHANGED = Rule("arguments unchanged", "The function leaves its arguments as they were.")


@dataclass(frozen=True)
class Case:
    rule: str
    args: tuple[Any, ...]
    answer: Values  # the model's results by name, and whatever else helps to judge them
    about: str = ""  # what is special about this input
    mixed: bool = False  # other mistakes spoil it too, so it counts only where there are none
    known: Values = field(default_factory=dict)  # for some known mistakes, their first result


@dataclass(frozen=True)
class Fault:
    rule: str
    seen: str  # never holds a number from the case, so feedback on a hidden case may show it
    detail: str = ""  # may hold numbers from the case
    kind: str = "wrong"  # or "shape", "changed", "nothing", or the kind of a CallFailed
    mixed: bool = False  # as for a case


@dataclass(frozen=True)
class Task:
    """One function that students write."""

    parameters: tuple[str, ...]
    results: tuple[str, ...]
    rules: tuple[Rule, ...]
    compare: Callable[[Case, Values], Iterable[Fault]]
    work: str = (
        r"dist|euclid|norm\b|sqrt|min\b|\*\*|\^|KMeans|imageCompress"  # found in any real attempt
    )
    given: tuple[str, ...] = ()  # lines that the handout gives
