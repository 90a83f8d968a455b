"""check(function): the self-check that follows each answer cell."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

from ..calling.quiet import in_ipython, nothing_displayed
from ..project import FUNCTIONS, OTHER_SPELLINGS
from .cards import check_card, progress
from .earlier import earlier_functions, is_innocent
from .tasks import public_cases
from .verdict import Verdict, judge
from .wording import as_text

SECONDS_PER_CALL = 3  # of CPU time; loop answers take a few hundredths


class CheckFailed(AssertionError):
    """Its message is the whole card as text. Jupyter, which has shown the card, adds one line."""

    def _render_traceback_(self) -> list[str]:
        return [str(self).splitlines()[0]]


def self_check(name: str, function: Callable[..., Any]) -> Verdict:
    """The verdict on the public cases, with nothing shown or raised."""
    name = OTHER_SPELLINGS.get(name, name)
    with nothing_displayed():
        return judge(name, function, public_cases(name), SECONDS_PER_CALL)


def check(function: Callable[..., Any]) -> None:
    """Try one of your five functions on every rule, and explain the first mistake."""
    name = _name_of(function, sys._getframe(1).f_globals)
    verdict, first = _where_to_begin(self_check(name, function), function)
    lines = [verdict.headline, first, *map(as_text, verdict.shown[:1]), progress(verdict)]
    text = "\n".join(line for line in lines if line)
    if in_ipython():
        from IPython.display import display

        display({"text/html": check_card(verdict, first), "text/plain": text}, raw=True)
    elif verdict.passed:
        print(text)
    if not verdict.passed:
        raise CheckFailed(f"{name} does not pass its self-check yet.\n{text}") from None


def _name_of(function: Any, caller: Mapping[str, Any]) -> str:
    """Its own name or, for a lambda or a wrapped function, the name that it is bound to."""
    spellings = [*FUNCTIONS, *OTHER_SPELLINGS]
    spaces = (caller, getattr(function, "__globals__", {}))
    bound = [name for space in spaces for name in spellings if space.get(name) is function]
    for name in (getattr(function, "__name__", ""), *bound):
        if name in spellings and callable(function):
            return OTHER_SPELLINGS.get(name, name)
    raise CheckFailed(
        f"check needs one of these functions, with no quotes or brackets: {', '.join(FUNCTIONS)}."
    )


def _where_to_begin(verdict: Verdict, function: Any) -> tuple[Verdict, str]:
    """The verdict to show, which is an earlier function's if the fault is there, and a remark."""
    if verdict.passed or verdict.toolbox:
        return verdict, ""
    used = earlier_functions(verdict.name, function)
    broken = [found for name in used if not (found := self_check(name, used[name])).passed]
    if not broken:
        return verdict, ""
    nearest, first = broken[-1].name, broken[0].name
    with nothing_displayed():
        if is_innocent(nearest, used[nearest], verdict.shown[0].case, SECONDS_PER_CALL):
            return verdict, f"Your {nearest}, which it calls, also fails its own self-check."
    return broken[0], (
        f"{verdict.name} fails, but it calls your {first}, which has the mistake below. Mend "
        "that first and run its cell. If it is in another notebook, save that and load it again."
    )
