"""check(function): the self-check that follows each answer cell."""

import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

from ..calling.calls import CallFailed, call
from ..calling.quiet import in_ipython, nothing_displayed
from ..project import OTHER_SPELLINGS
from .cards import check_card, progress
from .earlier import earlier_functions
from .outcomes import Runner
from .repair import Diagnosis, Program, diagnose
from .tasks import TASKS, public_cases
from .verdict import Verdict, judge
from .wording import as_text

SECONDS_PER_CALL = 3  # of CPU time, for work that is not in the student's own lines
SECONDS_TO_SEARCH = 2.4  # no mark hangs on this search, so a slow computer may cut it short
PASSED = "kmeanslab/passed"  # in the metadata of a card: the name of the function that passed


class CheckFailed(AssertionError):
    """Its message is the whole card as text. Jupyter, which has shown the card, adds one line."""

    def _render_traceback_(self) -> list[str]:
        return [str(self).splitlines()[0]]


def self_check(name: str, function: Callable[..., Any]) -> Verdict:
    """The verdict on the public cases, with nothing shown or raised."""
    with nothing_displayed():
        return judge(name, Runner(function, seconds=SECONDS_PER_CALL), public_cases(name))


def broken_earlier(name: str, function: Callable[..., Any]) -> Verdict | None:
    """The verdict on the first function that this one builds on and that fails, if one does."""
    for earlier, used in earlier_functions(name, function).items():
        if not (verdict := self_check(earlier, used)).passed:
            return broken_earlier(earlier, used) or verdict
    return None


def check(function: Callable[..., Any]) -> None:
    """Try one of your functions on every rule, and explain the first mistake."""
    name = _name_of(function, sys._getframe(1).f_globals)
    deadline = time.process_time() + SECONDS_TO_SEARCH
    verdict, remark = self_check(name, function), ""
    diagnosis = _diagnosis(verdict, function, deadline)
    is_own_fault = verdict.passed or verdict.toolbox
    if not is_own_fault and (earlier := broken_earlier(name, function)):
        remark = f"Your {earlier.name}, which it calls, also fails its own self-check."
        if not diagnosis.repairs:
            verdict, diagnosis = earlier, Diagnosis()
            remark = (
                f"{name} fails, but so does your {earlier.name}, which it calls. Mend that first, "
                "with its own check. If it is in another notebook, save that and load it again."
            )
    explained = [as_text(finding, diagnosis.clue) for finding in verdict.findings[:1]]
    text = "\n".join(filter(None, [verdict.headline, remark, *explained, progress(verdict)]))
    if in_ipython():
        from IPython.display import display

        card = {"text/html": check_card(verdict, diagnosis.clue, remark), "text/plain": text}
        display(card, metadata={PASSED: name} if verdict.passed else {}, raw=True)
    elif verdict.passed:
        print(text)
    if not verdict.passed:
        raise CheckFailed(f"{name} does not pass its self-check yet.\n{text}") from None


def _diagnosis(verdict: Verdict, function: Any, deadline: float) -> Diagnosis:
    if verdict.passed:
        return Diagnosis()

    def search() -> Diagnosis:
        program = Program(verdict.name, function)
        return diagnose(program, verdict, public_cases(verdict.name), deadline)

    try:
        with nothing_displayed():
            return call(search, (), SECONDS_TO_SEARCH + SECONDS_PER_CALL, toolboxes=True)
    except CallFailed:
        return Diagnosis()  # the card does without a line


def _name_of(function: Any, caller: Mapping[str, Any]) -> str:
    """Its own name or, for a lambda or a wrapped function, the name that it is bound to."""
    asked = [name for name in TASKS if public_cases(name)]
    spellings = [*asked, *OTHER_SPELLINGS]
    spaces = (caller, getattr(function, "__globals__", {}))
    bound = [name for space in spaces for name in spellings if space.get(name) is function]
    for name in (getattr(function, "__name__", ""), *bound):
        if name in spellings and callable(function):
            return OTHER_SPELLINGS.get(name, name)
    raise CheckFailed(
        f"check needs one of these functions, with no quotes or brackets: {', '.join(asked)}."
    )
