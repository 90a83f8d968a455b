"""Stopping code that runs too long: by counted steps, or by the clock."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import FrameType
from typing import Any

from .failures import CallFailed, is_own, own_line, place

_GLANCE = 0.05  # seconds between two looks at the clock


class Stop(BaseException):
    """Raised inside the running code, and again at each of its lines until it has given up.

    Each limit has a subclass of its own, so that limits can be nested.
    """

    entered_in: FrameType | None = None  # the frames above this one are left alone
    is_over = False

    def __init__(self) -> None:
        self.insist()

    @classmethod
    def insist(cls) -> None:
        if cls.is_over:
            return
        for frame, _ in traceback.walk_stack(sys._getframe()):
            if frame is cls.entered_in:
                break
            if is_own(frame) and not isinstance(frame.f_trace, _Insisting):
                frame.f_trace = _Insisting(_raise_again, cls)
        sys.settrace(lambda *event: None)


class _Insisting(partial[None]):
    """Python drops a trace function that raises. This one puts another in its place."""

    def __del__(self) -> None:
        self.args[0].insist()


def _raise_again(stop: type[Stop], frame: FrameType, event: str, arg: Any) -> None:
    if event == "line" and not stop.is_over:
        raise stop


class StepLimit:
    """Ends its block with CallFailed("endless") after so many of the student's lines.

    The count is the same on every machine. With `grace`, the block also gets that many seconds.
    """

    def __init__(self, steps: int, grace: float = 0) -> None:
        self.used, self._grace = 0, grace
        self._watched = steps // 2  # the last steps show which loop is endless
        self._unwatched = steps - self._watched
        self._stop: type[Stop] | None = None
        self._loops: dict[FrameType, int] = {}  # each frame's first line among its latest ones

    @property
    def has_run_out(self) -> bool:
        return self._stop is not None

    def __enter__(self) -> None:
        self._outer, self._entered_in = sys.gettrace(), sys._getframe(1)
        self._deadline = 0.0
        sys.settrace(self._on_call)

    def __exit__(self, *error: object) -> None:
        if self._stop:
            self._stop.is_over = True
        sys.settrace(self._outer)
        del self._entered_in
        if self._stop:
            raise CallFailed("endless", "It was still running, so it was stopped.", *self._place)

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        # Most calls are NumPy's, so this runs very often and settles them first.
        return None if frame.f_globals.get("__package__") or not is_own(frame) else self._on_line

    def _on_line(self, frame: FrameType, event: str, arg: Any) -> None:
        self.used += 1
        if self.used > self._unwatched and event == "line":
            self._loops[frame] = min(self._loops.get(frame, frame.f_lineno), frame.f_lineno)
            if self.used > self._unwatched + self._watched:
                self._run_out(frame)

    def _run_out(self, frame: FrameType) -> None:
        # The grace begins only now, so that a slow import earlier in the call does not use it up.
        self._deadline = self._deadline or time.process_time() + self._grace
        if self._grace and time.process_time() < self._deadline:
            self._unwatched += 10 * self._watched
            self._loops.clear()
            return
        # The endless loop is in the outermost function that still goes from line to line.
        busy = [f for f, _ in traceback.walk_stack(frame) if f in self._loops][-1]
        self._place = place(busy, self._loops[busy])
        self._stop = type("OutOfSteps", (Stop,), {"entered_in": self._entered_in})
        raise self._stop


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Stop the body after this much CPU time, with CallFailed("endless").

    A second thread watches the clock, so the body runs at full speed. It cannot cut short one
    long call into compiled code: the body stops when that call returns.
    """
    finished, tracer = threading.Event(), sys.gettrace()
    time_up: type[Stop] = type("TimeUp", (Stop,), {"entered_in": sys._getframe(2)})
    watchdog = threading.Thread(
        target=_interrupt, args=(threading.get_ident(), seconds, time_up, finished), daemon=True
    )
    try:
        watchdog.start()
        yield
    except time_up as error:
        message = f"It was still running after {seconds:g} seconds, so it was stopped."
        raise CallFailed("endless", message, *own_line(error)) from None
    finally:
        with suppress(time_up):
            finished.set()
            watchdog.join()
        finished.set()
        time_up.is_over, time_up.entered_in = True, None
        if sys.gettrace() is not tracer:
            sys.settrace(tracer)


def _interrupt(thread: int, seconds: float, error: type, finished: threading.Event) -> None:
    cpu_deadline = time.process_time() + seconds
    wall_deadline = time.monotonic() + 10 * seconds + 10  # a loop that sleeps uses no CPU
    while not finished.wait(_GLANCE):
        if time.process_time() > cpu_deadline or time.monotonic() > wall_deadline:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread), ctypes.py_object(error)
            )
            cpu_deadline = time.process_time() + _GLANCE  # time to unwind before the next one
