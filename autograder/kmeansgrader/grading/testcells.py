"""Running a master's test cell. It runs here, and every name that students write is theirs."""

import ast
import io
import math
import numbers
import traceback
from collections.abc import Mapping
from contextlib import chdir, redirect_stderr, redirect_stdout
from html import escape
from typing import Any

import numpy as np

from kmeanslab.notebook.definitions import PROVIDED

from ..course import GraderFault
from ..hidden import RUNNING, Running
from ..sandbox.proxy import Proxy
from .assessment import Assessment
from .examine import HandIn
from .feedback import tell
from .key import TestCell
from .result import TestResult

OWN_TEST = "a test added by your instructor"


def run_cell(test: TestCell, hand_in: HandIn, assessed: Mapping[str, Assessment]) -> TestResult:
    functions = {name: assessment.function for name, assessment in assessed.items()}
    running = Running(hand_in.key, test.points, {n: a.credit.share for n, a in assessed.items()})
    points, failure = _try(test, hand_in, functions, running)
    if failure and test.function in functions:  # an inherited mistake costs nothing here either
        helped = hand_in.function(test.function, functions[test.function].version, "model")
        if helped.stand_ins:
            again = _try(test, hand_in, functions | {test.function: helped}, running)
            points, failure = (points, failure) if again[1] else again
    result = TestResult(test.function, points, test.points)
    for name in running.scored.keys() & assessed.keys():
        tell(assessed[name], result)
    if failure:
        result.failed.append(OWN_TEST)
        result.reason = f"It fails {OWN_TEST} ({test.name}). {result.reason}".strip()
        result.card += f"<p>Failed {OWN_TEST} ({escape(test.name)}).</p>"
        result.explanation += f"Failed {OWN_TEST} ({test.name}).\n"
        result.evidence += failure
    return result


def _try(
    test: TestCell, hand_in: HandIn, functions: dict[str, Proxy], running: Running
) -> tuple[float, str]:
    """The cell's points, and why it failed if it did."""
    token = RUNNING.set(running)
    try:
        with (
            chdir(hand_in.key.folder),
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()),
        ):
            asked = (("value", name, test.notebook, test.name) for name in test.students_names)
            theirs = {request[1]: hand_in.shared.request(*request) for request in asked}
            return _points(_run(test, {**PROVIDED, **functions, **theirs}), running), ""
    except GraderFault:
        raise
    except (OSError, MemoryError) as error:  # a student's own is a CallFailed
        raise GraderFault(f"The test cell {test.name} could not be run: {error!r}") from None
    except Exception as error:
        return 0.0, _explain(error, test, functions)
    finally:
        RUNNING.reset(token)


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


def _points(value: Any, running: Running) -> float:
    """A number on the last line is partial credit, as in nbgrader. False and nan are failures."""
    if isinstance(value, bool | np.bool_ | np.ndarray):
        if not np.all(value):
            raise AssertionError("the last line is false")
    elif isinstance(value, numbers.Real):
        if math.isnan(value):
            raise AssertionError("the last line is nan")
        return min(max(round(float(value), 2), 0.0), running.points)
    return min(running.scored.values(), default=running.points)


def _explain(error: Exception, test: TestCell, functions: dict[str, Proxy]) -> str:
    lines = test.source.splitlines()
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == test.name]
    told = [f"{test.name}: {lines[f.lineno - 1].strip()}" for f in frames[:1] if f.lineno]
    told.append(f"{type(error).__name__}: {error}")
    told += [f"Last call: {name}{f.last_args!r}" for name, f in functions.items() if f.last_args]
    return "\n" + "\n".join(told)
