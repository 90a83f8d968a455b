"""Edits that change or drop one statement."""

import ast
from collections.abc import Iterator
from itertools import permutations

from . import causes as why
from .source import Edit, Option, Scope, Source, is_remark, names_in


def edits(source: Source, scope: Scope) -> Iterator[Edit]:
    for node in scope.nodes:
        if isinstance(node, ast.stmt) and not is_remark(node):
            for oddness, cause, new in _in_place_of(node, source, scope):
                yield source.replacing(oddness, cause, (node, new))
        if isinstance(node, ast.If):
            yield from _turned_round(node.test, source, scope)
        match node:
            case ast.If(test=test) | ast.While(test=test):
                yield source.replacing(3, why.COMPARISON, (test, f"not ({source[test]})"))
            case ast.For(target=ast.Name(name)) if scope.bound.count(name) > 1:
                inside = [n for part in (node.target, *node.body) for n in ast.walk(part)]
                renamed = [(n, f"{name}_") for n in inside if getattr(n, "id", "") == name]
                yield source.replacing(2, why.REUSED, *renamed)


def _turned_round(test: ast.expr, source: Source, scope: Scope) -> Iterator[Edit]:
    """A search for the largest value becomes one for the smallest, with the start that it needs."""
    match test:
        case ast.Compare(left=left, ops=[ast.Gt() | ast.GtE()], comparators=[ast.Name(best)]):
            for node in scope.nodes:
                if isinstance(node, ast.Assign) and names_in(node)[:1] == [best]:
                    changes = (test, f"{source[left]} < {best}"), (node.value, "np.inf")
                    yield source.replacing(2.5, why.COMPARISON, *changes)


def _in_place_of(node: ast.stmt, source: Source, scope: Scope) -> Iterator[Option]:
    match node:
        case ast.Expr(value=ast.Call(func=ast.Name("print"), args=shown)):
            values = [source[value] for value in shown if not isinstance(value, ast.Constant)]
            yield 2, why.RETURN, f"return {', '.join(values)}"
        case ast.Expr(value=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])):
            yield 0.5, why.DISCARDED, f"{source[left]} = {source[right]}"
        case ast.Expr(value=ast.Name()):  # such as MATLAB's `end`
            yield 0, why.EXTRA, "pass"
        case ast.Expr(value=value):
            yield 2, why.RETURN, f"return {source[value]}"
            for name in [name for name in names_in(value) if name in scope.variables][:1]:
                yield 1.5, why.DISCARDED, f"{name} = {source[value]}"
        case ast.AugAssign(target=target, op=operator, value=value):
            spelt_out = ast.unparse(ast.BinOp(target, operator, value))
            yield 2, why.OVERFLOW, f"{source[target]} = {spelt_out}"
            yield 3, why.OPERATOR, f"{source[target]} = {source[value]}"
        case ast.Assign(targets=[target], value=value):
            yield from _assignments(source[target], source[value], scope)
            for given in source.program.task.given if node in scope.function.body else ():
                yield 2, why.GIVEN, f"{source[target]} = {given.partition(' = ')[2]}"
        case ast.Break() | ast.Continue() | ast.Return():
            yield from ((3, why.PLACE, word) for word in ("break", "continue"))
    if isinstance(node, ast.Return) and node.value:
        yield 2.5, why.RESULTS, f"return {', '.join(source.program.task.results)}"
        for name in scope.variables if not isinstance(node.value, ast.Tuple) else []:
            for pair in permutations([name, source[node.value]]):
                yield 4, why.RESULTS, f"return {', '.join(pair)}"
    if source.lines[node.lineno - 1][: node.col_offset].isspace():
        yield 0.5 if isinstance(node, ast.Raise) else 3, why.EXTRA, "pass"


def _assignments(target: str, value: str, scope: Scope) -> Iterator[Option]:
    if target not in value:
        yield 3, why.OPERATOR, f"{target} += {value}"
        yield 3.5, why.FUNCTION, f"{target} = max({target}, {value})"
    yield from ((3.5, why.FORM, f"{target}[{counter}] = {value}") for counter in scope.counters)
    yield 4, why.NAME, f"{value} = {target}"
    yield 3, why.NO_VALUE, value
