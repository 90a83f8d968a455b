"""The process that holds a student's code. It never sees a test, a seed or a solution."""

import io
import os
import pickle
import random
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import IO, Any, NamedTuple

import numpy as np

from kmeanslab.calling.calls import CallFailed, Function, call
from kmeanslab.checks.outcomes import Runner
from kmeanslab.checks.repair import Diagnosis, Program, diagnose
from kmeanslab.checks.repair.diagnosis import own_work
from kmeanslab.checks.tasks import TASKS
from kmeanslab.checks.verdict import judge
from kmeanslab.notebook.cells import Cell
from kmeanslab.notebook.definitions import PROVIDED, StudentCode
from kmeanslab.notebook.versions import SPELLINGS, Version
from kmeanslab.project import FUNCTIONS

from . import standins, wire

MOST_VERSIONS = 12


class Definition(NamedTuple):
    """One definition of one of the five, as it is read without being run."""

    spelling: str
    notebook: str
    text: str
    code: str  # with the helpers that it uses
    repair: str  # how it had to be recovered, if it did
    is_written: bool  # Python can read it, and it is no stub
    is_blank: bool  # it is as it was handed out
    calls: list[str]  # the others of the five that it names

    @classmethod
    def of(cls, version: Version) -> "Definition":
        name, text = SPELLINGS[version.name], version.statement.text
        shown = [s for s in version.needs() if not (s.is_import and s.sets <= PROVIDED.keys())]
        code = "\n".join(s.text.rstrip() + ("" if s.is_import else "\n") for s in shown)
        named = {SPELLINGS.get(word) for word in re.findall(r"\w+", own_work(TASKS[name], code))}
        is_blank = version.statement.is_stub and "\n" not in own_work(TASKS[name], text)
        calls = [other for other in FUNCTIONS if other in named - {name}]
        found = version.repair, version.is_written, is_blank, calls
        return cls(version.name, version.notebook, text, code, *found)


class Worker:
    """Answers the grader's requests: each is the name of a method here, and its arguments."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._functions: list[Function] = [*wire.SHARED_FUNCTIONS]  # known by their places here
        self._runners: dict[int, Runner] = {}

    def open(self, notebooks: dict[str, list[Cell]]) -> None:
        self._notebooks = notebooks

    @cached_property
    def _code(self) -> StudentCode:
        return StudentCode(self._notebooks)

    def survey(self) -> dict[str, list[Definition]]:
        versions = {name: self._code.versions(name)[:MOST_VERSIONS] for name in FUNCTIONS}
        return {name: list(map(Definition.of, versions[name])) for name in FUNCTIONS}

    def load(
        self, name: str, version: int, models: dict[str, Function], in_own_form: bool, edited: str
    ) -> Function:
        """The function that a Proxy with these fields stands for."""
        random.seed(0)  # so that a function that draws lots gets the same mark at a regrade
        np.random.seed(0)
        if not (versions := self._code.versions(name)):
            return self._code.function(name)
        given = standins.put_in(self._code, models, in_own_form)
        function = self._code.defined(versions[version], given)
        return Program(name, function).function(edited) if edited else function

    def value(self, name: str, notebook: str, above: str) -> Any:
        return call(self._code.value, (name, notebook, above))

    def outcomes(self, number: int, calls: bytes) -> list[Any]:
        """What comes of these calls, up to the first that fails."""
        outcomes = []
        for result, changed, failure in map(self._runner(number), pickle.loads(calls)):
            outcomes.append((result, changed, failure.args if failure else None))
            if failure:
                break
        return outcomes

    def diagnose(self, number: int, name: str, public_cases: bytes) -> Diagnosis:
        cases = pickle.loads(public_cases)
        verdict = judge(name, self._runner(number), cases)
        return diagnose(Program(name, self._functions[number]), verdict, cases)

    def _runner(self, number: int) -> Runner:
        return self._runners.setdefault(number, Runner(self._functions[number]))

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
