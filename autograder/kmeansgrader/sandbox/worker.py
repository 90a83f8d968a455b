"""The process that holds a student's code. It never sees a test, a seed or a solution."""

import inspect
import io
import os
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

from kmeanslab.calling.calls import CallFailed, Function, call
from kmeanslab.checks.tasks import TASKS
from kmeanslab.notebook.cells import Cell
from kmeanslab.notebook.definitions import PROVIDED, StudentCode
from kmeanslab.project import FUNCTIONS, OTHER_SPELLINGS

from . import wire

MOST_VERSIONS = 12


class Worker:
    """Answers the grader's requests: each is the name of a method here, and its arguments."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._functions: list[Function] = [*wire.SHARED_FUNCTIONS]  # known by their places here

    def open(self, notebooks: dict[str, list[Cell]], files: dict[str, bytes]) -> None:
        for name, content in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_bytes(content)
        self._code = StudentCode(notebooks)

    def survey(self) -> dict[str, list[dict[str, Any]]]:
        """Each function's definitions, read without running any of them."""
        found: dict[str, list[dict[str, Any]]] = {}
        for name in FUNCTIONS:
            found[name] = []
            for version in self._code.versions(name)[:MOST_VERSIONS]:
                needs = version.needs()
                shown = [s for s in needs if not (s.is_import and s.sets <= PROVIDED.keys())]
                reads = {OTHER_SPELLINGS.get(read, read) for s in needs for read in s.reads}
                found[name].append(
                    {
                        "spelling": version.name,
                        "notebook": version.notebook,
                        "definition": version.statement.text,
                        "repair": version.repair,
                        "is_written": version.is_written,
                        "code": "\n".join(
                            s.text.rstrip() + "\n" * (not s.is_import) for s in shown
                        ),
                        "calls": [other for other in FUNCTIONS if other in reads - {name}],
                    }
                )
        return found

    def load(self, name: str, version: int, stand_ins: dict[str, Function], form: str) -> Function:
        versions = self._code.versions(name)
        if not versions:
            return self._code.function(name)
        given = {other: self._adapted(other, stand_ins[other], form) for other in stand_ins}
        return self._code.load(versions[version], given)

    def apply(self, number: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """The result, and the arguments as they are afterwards."""
        function = self._functions[number]
        if kwargs:
            return call(lambda *args: function(*args, **kwargs), args), args
        return call(function, args), args

    def serve(self) -> Any:
        """Answer requests, until the grader answers one of ours."""
        while True:
            unpickler = _Unpickler(io.BytesIO(wire.receive(self._incoming, float("inf"))))
            unpickler.ask = self._ask
            kind, *parts = unpickler.load()
            if kind == "result":
                return parts[0]
            if kind == "failed":
                raise CallFailed(*parts)
            try:
                self._send("result", getattr(self, kind)(*parts))
            except CallFailed as failure:
                self._send("failed", *failure.args)

    def _ask(self, number: int, *args: Any, **kwargs: Any) -> Any:
        self._send("apply", number, args, kwargs)
        return self.serve()

    def _send(self, *message: Any) -> None:
        try:
            content = wire.encode(list(message), self._number)
        except (RecursionError, MemoryError, ValueError):
            content = b""
        if not 0 < len(content) <= wire.MAX_MEGABYTES * 2**20:
            raise CallFailed("crash", "The result is far too large, or contains itself.")
        wire.send(self._outgoing, content)

    def _number(self, function: Function) -> int:
        if function not in self._functions:
            self._functions.append(function)
        return self._functions.index(function)

    def _adapted(self, name: str, stand_in: Function, form: str) -> Function:
        """A stand-in that takes the student's own parameters, and gives its results in `form`."""
        signature = inspect.Signature()
        with suppress(CallFailed, ValueError):
            signature = inspect.signature(self._code.function(name))

        def adapted(*args: Any, **kwargs: Any) -> Any:
            with suppress(TypeError):
                bound = signature.bind(*args, **kwargs)
                bound.apply_defaults()
                args, kwargs = bound.args[: len(TASKS[name].parameters)], {}
            return _in_form(stand_in(*args, **kwargs), form)

        return adapted


def _in_form(result: Any, form: str) -> Any:
    match form, result:
        case "first two", (means, clusters, _):
            return means, clusters
        case "swapped", (means, clusters, count):
            return clusters, means, count
        case "from one", (means, clusters, count):
            return means, clusters + 1, count
    if isinstance(result, tuple):
        return tuple(_in_form(part, form) for part in result)
    if isinstance(result, np.ndarray) and result.ndim == 1:
        return {"lists": result.tolist(), "columns": result[:, None]}.get(form, result)
    return result


class _Unpickler(pickle.Unpickler):
    ask: Callable[..., Any]

    def persistent_load(self, number: int) -> Function:
        """A function that stays with the grader."""
        return lambda *args, **kwargs: self.ask(number, *args, **kwargs)


def work(incoming: int, outgoing: int, scratch: str) -> None:
    """Serve on these two file descriptors until the grader closes them."""
    os.chdir(scratch)
    sleep = time.sleep  # nobody watches here, so a pause for an animation must not use up the limit
    time.sleep = lambda seconds: sleep(seconds) if float(seconds) > 1 else None  # type: ignore[assignment]
    sys.path.append(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch, MPLCONFIGDIR=scratch, MPLBACKEND="agg")
    with open(incoming, "rb") as requests, open(outgoing, "wb") as replies, suppress(EOFError):
        Worker(requests, replies).serve()


def silence() -> None:
    """Whatever student code prints, by any route, goes nowhere."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)


if __name__ == "__main__":  # started afresh, where there is no fork
    pipes = os.dup(0), os.dup(1)
    silence()
    work(*pipes, sys.argv[1])
