"""Calling a student's function, and saying what went wrong when there is no result."""

import __future__

import builtins
import io
import linecache
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
    redirect_stderr,
    redirect_stdout,
)
from types import CodeType
from typing import Any, NoReturn

from .failures import CallFailed, Kind, own_line
from .limits import Stop, time_limit
from .toolbox import ToolboxUsed, no_toolboxes

__all__ = ["CallFailed", "Function", "Kind", "call", "compiled", "time_limit"]

Function = Callable[..., Any]

_ANNOTATIONS_UNREAD = __future__.annotations.compiler_flag


def call(
    function: Function,
    args: Sequence[Any],
    seconds: float | None = None,
    watch: AbstractContextManager[None] | None = None,
    toolboxes: bool = False,
) -> Any:
    """function(*args), silenced, with no input(), and inside `watch`. Failures are CallFailed.

    With `toolboxes` the function may use one, and is spared the slow watch for them.
    """
    limit = nullcontext() if seconds is None else time_limit(seconds)
    rule = nullcontext() if toolboxes else no_toolboxes()
    try:
        with _silence(), rule, limit, watch or nullcontext():
            return function(*args)
    except (CallFailed, KeyboardInterrupt, Stop):  # a Stop is the limit of a caller further out
        raise
    except ToolboxUsed as error:
        where = own_line(error.__context__ or error)
        raise CallFailed("toolbox", f"It hands its job to {error}.", *where) from None
    except BaseException as error:
        raise CallFailed.of(error) from None


def compiled(text: str, filename: str) -> CodeType:
    """A student's text, ready to run, and with its lines kept under this name for quoting."""
    linecache.cache[filename] = (0, None, text.splitlines(keepends=True), filename)
    try:
        with warnings.catch_warnings(action="ignore"):
            return compile(text, filename, "exec", _ANNOTATIONS_UNREAD, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        line = linecache.getline(filename, getattr(error, "lineno", None) or 0)
        raise CallFailed("syntax", message, line.strip()) from None


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def _no_input(prompt: str = "") -> NoReturn:
    raise EOFError("input() has nobody to ask here. Use the function's arguments.")


@contextmanager
def _silence() -> Iterator[None]:
    ask, builtins.input = builtins.input, _no_input  # type: ignore[assignment]
    nowhere: Any = _Nowhere()
    try:
        with (
            redirect_stdout(nowhere),
            redirect_stderr(nowhere),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        builtins.input = ask
