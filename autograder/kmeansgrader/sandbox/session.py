"""The grader's side of a worker: functions that look local, and limits on what a call may use."""

import io
import os
import shutil
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, get_args

import cloudpickle
import numpy as np
import psutil

from kmeanslab.calling.calls import CallFailed, Function, Kind
from kmeanslab.notebook.cells import Cell

from ..course import GraderFault
from . import wire
from .confine import FILE_BYTES
from .processes import Started, Starter, our_fault

CPU_SECONDS = 4.0  # for one call
LOADING_CPU_SECONDS = 20.0  # imports can be slow
IDLE_SECONDS = 10.0  # asleep or blocked; waiting for a busy machine's CPU does not count
MEMORY_BYTES = 2**30
MOST_NESTED_CALLS = 8
WATCH_INTERVAL = 0.05
# Exit codes that a worker cannot give itself: SIGHUP, SIGINT, SIGKILL and SIGTERM, or on Windows
# those of Ctrl+C and the usual killers. Any other death is the student's.
KILLED = (1, 15, 0xC000013A, 0xFFFFFFFF) if os.name == "nt" else (None, -1, -2, -9, -15)


@dataclass
class Code:
    notebooks: dict[str, list[Cell]]
    files: dict[str, bytes] = field(default_factory=dict)  # what lies beside them, by path


class Sandbox:
    """One worker holding this code. It starts when needed, and again after it dies.

    A GraderFault is raised again on leaving the `with`, since a test cell may have caught it.
    """

    def __init__(self, launcher: Starter, code: Code) -> None:
        self._launcher, self._code = launcher, code
        self.worker: Started | None = None
        self._offered: list[Function] = []  # what the worker may call back, by number
        self._budget: Budget | None = None
        self._depth = 0
        self._fault: GraderFault | None = None

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
        if self._fault:
            raise self._fault

    def close(self) -> None:
        """End the worker. The next request gets a new one."""
        if self.worker:
            self.worker.close()
        self.worker = None

    def request(self, *message: Any, seconds: float = LOADING_CPU_SECONDS) -> Any:
        """Have the worker run one of its methods.

        The student's failure is a CallFailed; ours, or the machine's, is a GraderFault.
        """
        try:
            return self._request(message, seconds)
        except GraderFault as fault:
            self._fault = fault
            raise

    def _request(self, message: tuple[Any, ...], seconds: float) -> Any:
        worker = self.worker or self._start()
        budget = self._budget = self._budget if self._depth else Budget(seconds)
        assert budget
        self._depth += 1
        try:
            return self._converse(worker, budget, message)
        except CallFailed:
            raise
        except (EOFError, OSError, ValueError) as error:
            # A ValueError is nonsense from a live worker. Otherwise it has gone, or hung up.
            killed = not isinstance(error, ValueError) and worker.wait() in KILLED
            self.close()
            if killed and not worker.stopped_for:
                raise GraderFault(
                    "A worker was killed from outside, perhaps because memory ran out."
                ) from None
            raise worker.stopped_for or CallFailed(
                "crash", "Python itself stopped while the function ran."
            ) from None
        except BaseException:
            self.close()  # it is in the middle of a conversation
            raise
        finally:
            self._depth -= 1
            if not self._depth:
                self._budget = None

    def _start(self) -> Started:
        worker = self.worker = self._launcher.start(self._code.files)
        with our_fault():
            threading.Thread(target=self._watch, args=[worker], daemon=True).start()
        try:
            self.request("open", self._code.notebooks)
        except CallFailed as failure:  # it has yet to read any of the code
            raise GraderFault(f"A worker failed before it ran anything: {failure}") from None
        return worker

    def _converse(self, worker: Started, budget: "Budget", message: tuple[Any, ...]) -> Any:
        while True:
            wire.send(worker.requests, self._pickle(message))
            reply = wire.receive(worker.replies)
            _require_room(worker)
            match wire.decode(reply, self._function):
                case ["result", result]:
                    return result
                case ["failed", kind, str(text), str(line), str(inside)] if kind in get_args(Kind):
                    raise CallFailed(kind, text[:1000], line[:300], inside[:100])
                case ["apply", int(number), tuple(args), dict(kwargs)] if (
                    0 <= number < len(self._offered) and self._depth < MOST_NESTED_CALLS
                ):
                    budget.callbacks += 1
                    try:
                        message = "result", self._offered[number](*args, **kwargs)
                    except CallFailed as failure:
                        message = "failed", failure.kind, failure.message  # not the model's line
                    except TypeError as error:
                        raise ValueError("not a call") from error
                    finally:
                        budget.callbacks -= 1
                case _:
                    raise ValueError("not a reply")

    def _function(self, number: int) -> Function:
        is_shared = 0 <= number < len(wire.SHARED_FUNCTIONS)
        return wire.SHARED_FUNCTIONS[number] if is_shared else Held(self, number)

    def _pickle(self, message: tuple[Any, ...]) -> bytes:
        buffer = io.BytesIO()
        pickler = _Pickler(buffer)
        pickler.offered = self._offered
        pickler.dump(message)
        return buffer.getvalue()

    def _watch(self, worker: Started) -> None:
        with suppress(psutil.Error):
            while self.worker is worker:
                if (budget := self._budget) and (limit := budget.passed(worker.process)):
                    worker.stopped_for = limit
                    worker.kill()
                    return
                time.sleep(WATCH_INTERVAL)


def _require_room(worker: Started) -> None:
    """On a full disk, a right answer that saves a file would fail."""
    root = worker.scratch.parent
    with suppress(OSError):
        if shutil.disk_usage(root).free >= FILE_BYTES:
            return
    raise GraderFault(f"The temporary folder {root.parent} is full, or was emptied meanwhile.")


class Budget:
    """What one request may use."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._started: float | None = None
        self._cpu = self._idle = 0.0
        self.callbacks = 0

    def passed(self, process: psutil.Process) -> CallFailed | None:
        """The failure to report, if the process is now past a limit."""
        before, self._cpu = self._cpu, sum(process.cpu_times()[:2])
        self._started = self._cpu if self._started is None else self._started
        if not self.callbacks and (not psutil.LINUX or process.status() == psutil.STATUS_SLEEPING):
            self._idle += WATCH_INTERVAL
        if not psutil.LINUX:  # every process is "running" there, so idle is under 1% of a core
            self._idle = max(0, self._idle - 100 * (self._cpu - before))
        if self._cpu - self._started > self._seconds or self._idle > IDLE_SECONDS:
            return CallFailed("endless", "It did not finish, and was stopped.")
        if process.memory_info().rss > MEMORY_BYTES:
            return CallFailed("crash", "It used over 1 GB of memory, and was stopped.")
        return None


class Remote:
    """A function that is run by a worker. Another worker is given a number to call it by."""


@dataclass
class Held(Remote):
    """A function that lives in a worker."""

    sandbox: Sandbox
    number: int

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        reply = self.sandbox.request("apply", self.number, args, kwargs, seconds=CPU_SECONDS)
        match reply:
            case (result, tuple(after)) if len(after) == len(args):
                for original, changed in zip(args, after, strict=True):
                    _mirror(original, changed)
                return result
        raise CallFailed("crash", "The function interfered with the grader.")


class _Pickler(cloudpickle.Pickler):
    offered: list[Any]

    def persistent_id(self, item: Any) -> int | None:
        """A function that lives in another worker is sent as a number to call back."""
        if not isinstance(item, Remote):
            return None
        if item not in self.offered:
            self.offered.append(item)
        return self.offered.index(item)


def _mirror(original: Any, changed: Any) -> None:
    """Do to the test's own argument what the function did to its copy."""
    if isinstance(original, list) and isinstance(changed, list):
        original[:] = changed
    elif isinstance(original, np.ndarray) and isinstance(changed, np.ndarray):
        if (original.shape, original.dtype) != (changed.shape, changed.dtype):
            raise CallFailed("crash", "The function changed the shape of an argument.")
        if original.flags.writeable:
            original[...] = changed
