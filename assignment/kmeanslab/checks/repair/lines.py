"""Where to look when no edit mends a function."""

import ast
import re
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

import numpy as np

from ..outcomes import Runner
from ..values import numbers, shaped, unpack
from ..wording import NO_CLUE, Clue, Finding
from .edits.source import Source, is_remark, names_in
from .places import FOLLOWED, NEAR, RETURN
from .program import FILENAME, Program

LARGEST_FOLLOWED = 200  # numbers in the first argument


def locate(program: Program, finding: Finding) -> Clue:
    """The line at which a wrong value is born, or else those that deal with the rule."""
    if finding.outcome.failure:
        return NO_CLUE  # Python names the line itself
    source = Source(program, program.text)
    is_small = np.size(finding.case.args[0]) <= LARGEST_FOLLOWED
    if finding.rule.name in FOLLOWED and is_small and (line := _birthplace(program, finding)):
        heading, lines = "A wrong value first appears here:", [line]
    else:
        heading, lines = "Your code deals with this here:", _dealing_with(finding, source)
    quoted = [source.lines[number - 1].strip() for number in lines]
    return Clue("", heading, [line for line in quoted if not line.startswith(program.task.given)])


def _birthplace(program: Program, finding: Finding) -> int | None:
    """The line after which a variable first holds what is wrong with the result or an argument."""
    case, history = finding.case, list[tuple[int, np.ndarray]]()
    outcome = Runner(_recording(program, history))(case.args)
    if finding.kind == "changed" and outcome.changed:
        want, got = numbers(case.args[outcome.changed[0]]), numbers(outcome.changed[1])
    else:
        answers = {name: case.answer[name] for name in finding.task.results}
        want, got = (
            next(iter(part.values())) for part in (answers, unpack(outcome.result, answers)[0])
        )
    right = np.unique(
        np.concatenate([numbers(v).ravel() for v in (*case.answer.values(), *case.args)])
    )
    found = np.unique(got)[:LARGEST_FOLLOWED]
    strange = found[~np.isclose(found[:, None], right, rtol=1e-9, atol=0).any(axis=1)]
    if strange.size and finding.kind != "changed":  # numbers that no right run has at any time
        has_nan = np.isnan(strange).any()
        holding = (
            n for n, v in history if np.isin(v, strange).any() or has_nan and np.isnan(v).any()
        )
        return next(holding, None)
    if (fitted := shaped(got, want)) is None or not (wrong := fitted != want).any():
        return None
    alike = ((line, value) for line, value in history if value.shape == want.shape)
    return next((line for line, value in alike if (value == fitted)[wrong].all()), None)


def _recording(program: Program, history: list[tuple[int, np.ndarray]]) -> Any:
    """The function, made to add each new value of a variable, and its line, to `history`."""
    function = program.function(program.text)
    latest: dict[FrameType, int] = {}
    known: set[tuple[Any, bytes]] = set()

    def look(frame: FrameType, event: str, result: Any) -> Any:
        if frame.f_code.co_filename != FILENAME:
            return None
        returned = () if event != "return" else result if isinstance(result, tuple) else [result]
        for value in map(numbers, [*frame.f_locals.values(), *returned]):
            if (key := (value.shape, value.tobytes())) not in known:
                known.add(key)
                history.extend([(latest[frame], value)] if frame in latest else [])
        if event == "line":
            latest[frame] = frame.f_lineno
        return look

    def recorded(*args: Any) -> Any:
        counting = sys.gettrace()
        sys.settrace(look)
        try:
            return function(*args)
        finally:
            sys.settrace(counting)

    return recorded


def _dealing_with(finding: Finding, source: Source) -> list[int]:
    """The first line that has one of the rule's patterns, with those that feed its test."""
    nodes = [node for scope in source.functions() for node in scope.nodes]
    statements = [node for node in nodes if isinstance(node, ast.stmt) and not is_remark(node)]
    statements.sort(key=lambda node: node.lineno)
    is_misshapen = finding.kind == "shape" and finding.rule.core
    for pattern in RETURN if is_misshapen else NEAR.get(finding.rule.name, ()):
        for node in statements:
            line = source.lines[node.lineno - 1].split("#")[0].strip()
            if isinstance(node, ast.If) and isinstance(node.body[-1], ast.Break | ast.Return):
                line += " break"
            if re.search(pattern, line):
                return sorted({*_feeding(node, statements), node.lineno})
    return []


def _feeding(node: ast.stmt, statements: list[ast.stmt]) -> Iterator[int]:
    """The lines that work out the movement which this one compares with tol."""
    tests = [
        part for part in ast.walk(getattr(node, "test", node)) if isinstance(part, ast.Compare)
    ]
    value: ast.AST | None = next((test for test in tests if "tol" in names_in(test)), None)
    steps = [s for s in statements if isinstance(s, ast.Assign | ast.AugAssign | ast.Expr)]
    for _ in range(2):
        if not value or re.search(r" - |euclidean|distFunc", ast.unparse(value)):
            return
        names = names_in(value)
        setters = [
            s for s in steps if s is not value and re.split(r"\W", ast.unparse(s))[0] in names
        ]
        if value := setters[-1] if setters else None:
            yield setters[-1].lineno
