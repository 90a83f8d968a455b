"""Calling a student's function, and saying what went wrong when there is no result."""

import builtins
import ctypes
import io
import linecache
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout, suppress
from types import FrameType
from typing import Any, Literal, NoReturn

from .toolbox import ToolboxUsed, no_toolboxes

Function = Callable[..., Any]
Kind = Literal["unwritten", "crash", "endless", "toolbox"]

_GLANCE = 0.05  # seconds between two looks at the clock
_LONGEST_MESSAGE = 500


class CallFailed(Exception):
    """A call gave no result. `line` is the student's own line, `inside` the function it is in."""

    def __init__(self, kind: Kind, message: str, line: str = "", inside: str = "") -> None:
        super().__init__(kind, message, line, inside)
        self.kind, self.message, self.line, self.inside = kind, message, line, inside

    def __str__(self) -> str:
        return self.message


def call(function: Function, args: Sequence[Any], seconds: float | None = None) -> Any:
    """function(*args), silenced and with no input(); any failure becomes CallFailed."""
    limit = nullcontext() if seconds is None else time_limit(seconds)
    try:
        with _silence(), no_toolboxes(), limit:
            return function(*args)
    except (CallFailed, KeyboardInterrupt):
        raise
    except ToolboxUsed as error:
        where = _own_line(error.__context__ or error)
        raise CallFailed("toolbox", f"It hands its job to {error}.", *where) from None
    except NotImplementedError as error:
        raise CallFailed("unwritten", "It is not written yet.", *_own_line(error)) from None
    except _TimeUp:
        raise  # the limit of a caller further out
    except BaseException as error:
        message = f"{type(error).__name__}: {error}"[:_LONGEST_MESSAGE]
        raise CallFailed("crash", message, *_own_line(error)) from None


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Stop the body after this much CPU time, with CallFailed("endless").

    A second thread watches the clock, so the body runs at full speed. It cannot cut short one
    long call into compiled code: the body stops when that call returns.
    """
    finished, tracer = threading.Event(), sys.gettrace()
    time_up = type("TimeUp", (_TimeUp,), {"finished": finished})
    watchdog = threading.Thread(
        target=_interrupt, args=(threading.get_ident(), seconds, time_up, finished), daemon=True
    )
    try:
        watchdog.start()
        yield
    except _TimeUp as error:
        if not isinstance(error, time_up):
            raise
        message = f"It was still running after {seconds:g} seconds, so it was stopped."
        raise CallFailed("endless", message, *_own_line(error)) from None
    finally:
        with suppress(time_up):
            finished.set()
            watchdog.join()
        finished.set()
        if sys.gettrace() is not tracer:
            sys.settrace(tracer)


class _TimeUp(BaseException):
    """Raised inside the running code. Each time limit has a subclass of its own."""

    finished: threading.Event
    was_raised = False

    # If one is freed while the body still runs, or a second is needed, a bare except has eaten it.
    def __del__(self) -> None:
        self.insist()

    def __init__(self) -> None:
        if self.was_raised:
            self.insist()
        type(self).was_raised = True

    def insist(self) -> None:
        """Raise at the student's very next line, which is outside the try that caught it."""
        if self.finished.is_set():
            return
        time_up, finished = type(self), self.finished

        def raise_again(frame: FrameType, event: str, arg: Any) -> None:
            if event == "line" and not finished.is_set():
                raise time_up

        for frame, _ in traceback.walk_stack(sys._getframe()):
            if _is_own(frame):
                frame.f_trace = raise_again
        sys.settrace(lambda *event: None)


def _interrupt(thread: int, seconds: float, error: type, finished: threading.Event) -> None:
    cpu_deadline = time.process_time() + seconds
    wall_deadline = time.monotonic() + 10 * seconds + 10  # a loop that sleeps uses no CPU
    while not finished.wait(_GLANCE):
        if time.process_time() > cpu_deadline or time.monotonic() > wall_deadline:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread), ctypes.py_object(error)
            )
            cpu_deadline = time.process_time() + _GLANCE  # time to unwind before the next one


def _is_own(frame: FrameType) -> bool:
    """Is this the student's code? Theirs is in no package and not in the standard library."""
    module = str(frame.f_globals.get("__name__"))
    return not frame.f_globals.get("__package__") and module not in sys.stdlib_module_names


def _own_line(error: BaseException) -> tuple[str, str]:
    """The last of the student's lines on the way to this error, and the function it is in."""
    frames = list(traceback.walk_tb(error.__traceback__))
    if isinstance(error, RecursionError):
        frames = frames[: len(frames) // 2]  # the deepest call may not have got past its def line
    for frame, number in reversed(frames):
        if _is_own(frame):
            line = linecache.getline(frame.f_code.co_filename, number or 0)
            return line.strip(), frame.f_code.co_qualname.partition(".")[0]
    return "", ""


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
