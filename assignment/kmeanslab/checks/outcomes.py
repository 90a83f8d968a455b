"""Calling a function on one case after another. This runs where the student's code is."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from ..calling.calls import CallFailed, Function, call
from ..calling.limits import StepLimit

GRACE_SECONDS = 1.0  # for a call that needs more than a few steps; plain loops need a hundredth
MOST_STEPS = 60_000  # in its place, where the clock must not decide
ENDLESS_COST = 3  # the lines of an endless loop are mostly NumPy's work, and slower


class Outcome(NamedTuple):
    result: Any = None
    changed: tuple[int, Any] | None = None  # an argument's position, and what became of it
    failure: CallFailed | None = None


def few_steps(args: Sequence[Any]) -> int:
    """Enough lines for plain loops on ordinary arguments of this size."""
    return 2500 + 30 * sum(arg.size for arg in args if isinstance(arg, np.ndarray))


class Runner:
    """Gives the outcome of each call. After one endless call, the rest get only a few steps."""

    def __init__(
        self,
        function: Function,
        grace: float = GRACE_SECONDS,
        seconds: float | None = None,
        pay: Callable[[int], None] = lambda steps: None,
    ) -> None:
        self._function, self._grace, self._seconds, self._pay = function, grace, seconds, pay
        self._timed_out: Outcome | None = None
        self._is_patient = True
        self.steps = 0  # in the latest call

    def __call__(self, args: Sequence[Any], steps: int = 0) -> Outcome:
        if self._timed_out:
            return self._timed_out
        copies = [arg.copy() if isinstance(arg, np.ndarray) else deepcopy(arg) for arg in args]
        if steps or not self._is_patient:
            limit = StepLimit(steps or few_steps(args))
        else:
            limit = (
                StepLimit(few_steps(args), self._grace) if self._grace else StepLimit(MOST_STEPS)
            )
        try:
            result = call(self._function, copies, self._seconds, limit)
        except CallFailed as failure:
            if failure.kind == "endless":
                self._is_patient = False
                self._timed_out = None if limit.has_run_out else Outcome(failure=failure)
            return Outcome(failure=failure)
        finally:
            self.steps = limit.used
            self._pay(limit.used * (ENDLESS_COST if limit.has_run_out else 1))
        changed = (
            (position, after)
            for position, (before, after) in enumerate(zip(args, copies, strict=True))
            if isinstance(before, np.ndarray) and not np.array_equal(before, after)
        )
        return Outcome(result, next(changed, None))
