"""One hand-in's code in workers. Verdicts are made here, where that code cannot reach."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from kmeanslab.checks.verdict import Verdict, judge
from kmeanslab.project import may_call

from ..sandbox.launch import Launcher
from ..sandbox.proxy import Proxy
from ..sandbox.session import Code, Sandbox
from ..sandbox.worker import Definition
from .key import Key

# What a function calls for the earlier ones: the student's own, the model's, or the model's values
# in the form (order, shape, numbering) that the student's own gives.
Earlier = Literal["own", "model", "model in own form"]


@dataclass
class Examiner:
    key: Key
    launcher: Launcher

    @contextmanager
    def opened(self, code: Code) -> Iterator["HandIn"]:
        with ExitStack() as workers:
            yield HandIn(self, code, workers)


class HandIn:
    """Right answers share one worker. Others start only for a function that fails."""

    def __init__(self, examiner: Examiner, code: Code, workers: ExitStack) -> None:
        self.key, self.code = examiner.key, code
        self._launcher, self._workers = examiner.launcher, workers
        self.shared = self._sandbox(code)
        self._model = self._sandbox(Code(self.key.cells))

    @cached_property
    def definitions(self) -> dict[str, list[Definition]]:
        """Each function's definitions, likeliest first. Raises CallFailed."""
        found = self.shared.request("survey")  # no student's code has run yet
        return {name: [Definition(*fields) for fields in found[name]] for name in found}

    @property
    def modules(self) -> str:
        """The text of the helper .py files."""
        files = (content for name, content in self.code.files.items() if name.endswith(".py"))
        return b"\n".join(files).decode(errors="replace")

    def function(self, name: str, version: int = 0, earlier: Earlier = "own") -> Proxy:
        """Stand-ins get a worker apart, so that no function can reach one meant for another."""
        if earlier == "own":
            return Proxy(self.shared, name, version)
        asked = [other for other in may_call(name) if other in self.key.shape.functions]
        models = {other: Proxy(self._model, other) for other in asked}
        return Proxy(self._sandbox(self.code), name, version, models, earlier != "model")

    def afresh(self, function: Proxy) -> Proxy:
        """The same function in a worker that has seen no hidden input."""
        return replace(function, sandbox=self._sandbox(self.code))

    def verdict(self, function: Proxy) -> Verdict:
        cases = self.key.cases(function.name)
        return judge(function.name, function.runner(cases), cases)

    def _sandbox(self, code: Code) -> Sandbox:
        return self._workers.enter_context(Sandbox(self._launcher, code))
