"""Running the test cells on one team's code. The cells run here; the code runs in workers."""

import ast
import io
import math
import numbers
import traceback
from collections.abc import Collection
from contextlib import ExitStack, chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from kmeanslab import checks
from kmeanslab.calling.calls import CallFailed
from kmeanslab.checks.table import RESULT
from kmeanslab.notebook.definitions import PROVIDED
from kmeanslab.project import FUNCTIONS, may_call

from ..hidden import SITTING, Sitting
from ..sandbox.launch import Launcher
from ..sandbox.proxy import Proxy
from ..sandbox.session import Code, Sandbox
from .key import Key, TestCell
from .result import TestResult

OWN_TEST = "a test added by your instructor"


@dataclass
class Attempt:
    """One run of a test cell, on one definition of its function."""

    version: int
    helped: str  # the form of the model's results, if it stood in for the earlier functions
    points: float
    verdicts: dict[str, checks.Verdict]
    failure: str  # why the cell's own code failed, if it did; for the instructor alone
    toolbox: bool


class Examiner:
    def __init__(self, key: Key, launcher: Launcher) -> None:
        self.key, self._launcher = key, launcher
        self.model_code = Code(key.cells)

    def survey(self, code: Code) -> dict[str, list[dict[str, Any]]]:
        """Each function's definitions, likeliest first. Raises CallFailed."""
        with Sandbox(self._launcher, code) as sandbox:
            return sandbox.request("survey")

    def best_attempt(
        self,
        test: TestCell,
        code: Code,
        versions: list[dict[str, Any]],
        so_far: Collection[TestResult] = (),
    ) -> Attempt:
        """Try the student's own chain of functions; if that fails, charge no mistake twice."""
        attempts, tried = [], set()
        for number, version in enumerate(versions or [{"calls": [], "code": ""}]):
            if number and (not version["is_written"] or version["code"] in tried):
                continue
            tried.add(version["code"])
            leans_on = [name for name in may_call(test.function) if name in version["calls"]]
            for helped in ["", *_forms(leans_on, so_far)]:
                attempts.append(attempt := self._attempt(test, code, number, helped))
                if attempt.points == test.points and not attempt.failure:
                    return attempt
        best = max(attempts, key=lambda attempt: attempt.points)  # the first of equals
        if best.points == 0:  # then tell of its own mistake, and not of one that it inherited
            return [attempt for attempt in attempts if attempt.version == best.version][:2][-1]
        return best

    def result(self, test: TestCell, code: Code, attempt: Attempt) -> TestResult:
        """The attempt as it is told: to the student by public examples, to the instructor whole."""
        result = TestResult(test.function, attempt.points, test.points)
        for name, verdict in attempt.verdicts.items():
            public = None
            if verdict.failed:
                with ExitStack() as stack:
                    proxy = self._proxies(stack, test, code, attempt.version, attempt.helped)[name]
                    public = checks.judge(name, proxy, checks.public_cases(name))
                result.evidence += verdict.evidence()
            result.failed += verdict.failed
            result.card += checks.feedback_card(verdict, test.points, public)
        if attempt.failure:
            result.failed.append(OWN_TEST)
            result.card += f"<p>Failed {OWN_TEST} ({escape(test.name)}).</p>"
            result.evidence += attempt.failure
        return result

    def _attempt(self, test: TestCell, code: Code, version: int, helped: str) -> Attempt:
        sitting = Sitting(self.key, test.points)
        with ExitStack() as stack:
            proxies = self._proxies(stack, test, code, version, helped)
            stack.callback(SITTING.reset, SITTING.set(sitting))
            stack.enter_context(chdir(self.key.folder))
            stack.enter_context(redirect_stdout(io.StringIO()))
            stack.enter_context(redirect_stderr(io.StringIO()))
            toolbox = False
            try:
                value = _run(test, {**PROVIDED, **proxies})
                points, failure = _points(value, sitting), ""
            except Exception as error:
                points, failure = 0.0, _explain(error, test, proxies)
                toolbox = isinstance(error, CallFailed) and error.kind == "toolbox"
        toolbox |= any(verdict.toolbox for verdict in sitting.verdicts.values())
        return Attempt(version, helped, points, sitting.verdicts, failure, toolbox)

    def _proxies(
        self, stack: ExitStack, test: TestCell, code: Code, version: int, helped: str
    ) -> dict[str, Proxy]:
        """Each function has a worker to itself, so none can reach a stand-in meant for another."""

        def sandbox(content: Code) -> Sandbox:
            return stack.enter_context(Sandbox(self._launcher, content))

        model = {name: Proxy(sandbox(self.model_code), name) for name in FUNCTIONS}
        return {
            name: Proxy(
                sandbox(code),
                name,
                version if name == test.function else 0,
                {other: model[other] for other in may_call(name) if helped},
                helped,
            )
            for name in FUNCTIONS
        }


def _forms(leans_on: list[str], so_far: Collection[TestResult]) -> list[str]:
    """How stand-ins may give their results: a caller may rely on how a faulty function does."""
    failed = {(t.function, rule) for t in so_far if t.function in leans_on for rule in t.failed}
    forms = ["arrays"] if leans_on else []
    if failed:
        forms += ["lists", "columns"]
    if ("kMeansCompute", RESULT) in failed:
        forms += ["first two", "swapped", "from one"]
    return forms


def _run(test: TestCell, space: dict[str, Any]) -> Any:
    """Run the cell as Jupyter would, and give the value of its last line."""
    for statement in test.setup:
        exec(statement, space)
    cell = ast.parse(test.source)
    last = cell.body.pop() if cell.body and isinstance(cell.body[-1], ast.Expr) else None
    exec(compile(cell, test.name, "exec"), space)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), test.name, "eval"), space)
    return None


def _points(value: Any, sitting: Sitting) -> float:
    """A number on the last line is partial credit, as in nbgrader. False and nan are failures."""
    if isinstance(value, bool | np.bool_ | np.ndarray):
        if not np.all(value):
            raise AssertionError("the last line is false")
    elif isinstance(value, numbers.Real):
        if math.isnan(value):
            raise AssertionError("the last line is nan")
        return min(max(round(float(value), 2), 0.0), sitting.points)
    fraction = min((verdict.fraction for verdict in sitting.verdicts.values()), default=1)
    return min(round(fraction * sitting.points, 2), sitting.points)


def _explain(error: Exception, test: TestCell, proxies: dict[str, Proxy]) -> str:
    lines = test.source.splitlines()
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == test.name]
    told = [f"{test.name}: {lines[f.lineno - 1].strip()}" for f in frames[:1] if f.lineno]
    told.append(f"{type(error).__name__}: {error}")
    told += [f"Last call: {name}{p.last_args!r}" for name, p in proxies.items() if p.last_args]
    return "\n" + "\n".join(told)
