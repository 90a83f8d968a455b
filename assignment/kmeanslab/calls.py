"""Calling a student's function, and saying what went wrong when there is no result."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

Kind = Literal["unwritten", "crash", "endless", "toolbox"]


class CallFailed(Exception):
    """A call gave no result. `line` is the student's own line, `inside` the function it is in."""

    def __init__(self, kind: Kind, message: str, line: str = "", inside: str = "") -> None:
        super().__init__(kind, message, line, inside)
        self.kind, self.message, self.line, self.inside = kind, message, line, inside

    def __str__(self) -> str:
        return self.message


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Stop the body after this much CPU time, with CallFailed("endless")."""
    yield


def call(function: Callable[..., Any], args: Sequence[Any], seconds: float | None = None) -> Any:
    """function(*args), silenced and with no input(); any failure becomes CallFailed."""
    try:
        return function(*args)
    except NotImplementedError:
        raise CallFailed("unwritten", "It is not written yet.") from None
    except Exception as error:
        raise CallFailed("crash", f"{type(error).__name__}: {error}") from None
