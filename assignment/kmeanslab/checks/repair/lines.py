"""Where to look when no edit mends a function."""

import ast
import re
import sys
from collections.abc import Callable, Iterator
from copy import deepcopy
from types import FrameType
from typing import Any

import numpy as np

from ..outcomes import Runner
from ..values import numbers, split
from ..wording import NO_CLUE, Clue, Finding
from .edits.source import Source, is_remark, names_in
from .program import FILENAME, Program


def locate(program: Program, finding: Finding) -> Clue:
    """The line at which the wrong value is born, or else those that deal with the rule."""
    if finding.outcome.failure:
        return NO_CLUE  # Python names the line itself
    source = Source(program, program.text)
    if finding.kind == "changed":
        number = _first_line(program, finding, None)
        return _clue("It changes here:", source, [number])
    if finding.rule.traced and (wrong := _wrong_numbers(finding)).size:
        number = _first_line(program, finding, lambda value: _holds(value, wrong))
        if number:
            return _clue("A wrong number first appears here:", source, [number])
    nodes = [node for scope in source.functions() for node in scope.nodes]
    statements = [n for n in nodes if isinstance(n, ast.stmt) and not is_remark(n)]
    statements.sort(key=lambda node: (not hasattr(node, "test"), node.lineno))
    for pattern in finding.rule.near:
        for node in statements:
            if re.search(pattern, source.lines[node.lineno - 1].split("#")[0]):
                lines = sorted({*_feeding(node, statements), node.lineno})
                return _clue("Your code deals with this here:", source, lines)
    return NO_CLUE


def _clue(heading: str, source: Source, lines: list[int]) -> Clue:
    return Clue("", heading, [source.lines[number - 1].strip() for number in lines if number])


def _feeding(node: ast.stmt, statements: list[ast.stmt]) -> Iterator[int]:
    """The lines that work out what an `if` or a `while` tests, back to the first subtraction."""
    value: ast.AST | None = getattr(node, "test", None)
    for _ in range(2):
        if not value or re.search(r" - |euclidean|distFunc", ast.unparse(value)):
            return
        names, value = set(names_in(value)), None
        for statement in reversed(statements):
            is_step = isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr)
            if is_step and re.split(r"\W", ast.unparse(statement))[0] in names:
                value = statement
                yield statement.lineno
                break


def _wrong_numbers(finding: Finding) -> np.ndarray:
    """Numbers in the first result that no right run has at any time."""
    case = finding.case
    right = np.concatenate([numbers(v).ravel() for v in (*case.answer.values(), *case.args)])
    parts = split(finding.outcome.result, finding.task.results)
    got = np.unique(numbers(parts[0] if parts else None))[:100]
    return got[~np.isclose(got[:, None], np.unique(right), rtol=1e-9, atol=0).any(axis=1)]


def _holds(value: Any, wrong: np.ndarray) -> bool:
    array = numbers(list(value.values()) if isinstance(value, dict) else value)
    return bool(np.isin(array, wrong).any() or np.isnan(array).any() and np.isnan(wrong).any())


def _first_line(program: Program, finding: Finding, is_wrong: Callable[[Any], bool] | None) -> int:
    """The line after which a variable first holds a wrong value; with no test, an argument."""
    function, found = program.function(program.text), []
    latest: dict[FrameType, int] = {}

    def watched(*args: Any) -> Any:
        before = deepcopy(args)

        def look(frame: FrameType, event: str, result: Any) -> Any:
            if frame.f_code.co_filename != FILENAME or found:
                return None
            if is_wrong:
                values = [*frame.f_locals.values(), result if event == "return" else None]
                values += result if event == "return" and isinstance(result, tuple) else ()
                has_gone_wrong = any(map(is_wrong, values))
            else:
                has_gone_wrong = not all(map(np.array_equal, before, args))
            if has_gone_wrong and frame in latest:
                found.append(latest[frame])
            if event == "line":
                latest[frame] = frame.f_lineno
            return look

        counting = sys.gettrace()
        sys.settrace(look)
        try:
            return function(*args)
        finally:
            sys.settrace(counting)

    Runner(watched)(finding.case.args)
    return found[0] if found else 0
