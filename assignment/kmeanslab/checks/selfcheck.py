"""check(function): the self-check that follows each answer cell."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import CodeType, FunctionType
from typing import Any

from ..project import FUNCTIONS, OTHER_SPELLINGS
from .cards import check_card, progress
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
    with _nothing_displayed():
        return judge(name, function, public_cases(name), SECONDS_PER_CALL)


def check(function: Callable[..., Any]) -> None:
    """Try one of your five functions on every rule, and explain the first mistake."""
    name = _name_of(function, sys._getframe(1).f_globals)
    verdict, first = self_check(name, function), ""
    if not verdict.passed and not verdict.toolbox and (earlier := _broken_earlier(name, function)):
        verdict = earlier
        first = (
            f"{name} fails, but it calls your {earlier.name}, which has the mistake below. "
            f"Mend that first, run its cell (in Part II: save Part I and load it again), "
            f"and check {name} once more."
        )
    lines = [verdict.headline, first, *map(as_text, verdict.shown[:1]), progress(verdict)]
    text = "\n".join(line for line in lines if line)
    if _in_ipython():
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


def _broken_earlier(name: str, function: Any) -> Verdict | None:
    """The verdict on the first of the earlier functions that this one uses, and that fails."""
    used = {OTHER_SPELLINGS.get(n, n): f for n, f in _functions_used(function, {}).items()}
    for earlier in list(FUNCTIONS)[: list(FUNCTIONS).index(name)]:
        if earlier in used and not (verdict := self_check(earlier, used[earlier])).passed:
            return verdict
    return None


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


def _in_ipython() -> bool:
    return "IPython" in sys.modules and sys.modules["IPython"].get_ipython() is not None


@contextmanager
def _nothing_displayed() -> Iterator[None]:
    """A function that displays something would otherwise do so once for every case."""
    if not _in_ipython():
        yield
        return
    from IPython.utils.capture import capture_output

    with capture_output():
        yield
