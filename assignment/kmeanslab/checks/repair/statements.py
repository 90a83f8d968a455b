"""Edits to whole lines: moving, dropping and adding them."""

import ast
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import causes as why
from .source import Edit, Scope, Source, names_in

_LOOPS = (ast.For, ast.While)


class _Slot(NamedTuple):
    """A place between two statements of a block."""

    owner: Any  # the statement that the block belongs to
    block: list[Any]
    place: int


def edits(source: Source, scope: Scope) -> Iterator[Edit]:
    blocks = [
        (owner, block)
        for owner in (scope.function, *scope.nodes)
        for block in (getattr(owner, "body", None), getattr(owner, "orelse", None))
        if isinstance(block, list) and block and _has_own_lines(block, source)
    ]
    slots = [_Slot(*pair, place) for pair in blocks for place in range(len(pair[1]) + 1)]
    for slot in slots:
        yield from _additions(slot, source, scope)
        if slot.place < len(slot.block):
            yield from _changes(slot.block[slot.place], source, scope)
            yield from _moves(slot, slots, source)


def _has_own_lines(block: list[Any], source: Source) -> bool:
    starts = [source.lines[s.lineno - 1] for s in block]
    is_elif = starts[0].lstrip().startswith("elif")
    return not is_elif and not any(
        line[: s.col_offset].strip() for line, s in zip(starts, block, strict=True)
    )


def _changes(node: Any, source: Source, scope: Scope) -> Iterator[Edit]:
    def becomes(oddness: float, cause: str, new: str) -> Edit:
        return source.replacing(oddness, cause, (node, new))

    match node:
        case ast.Expr(value=ast.Constant()) | ast.Pass():
            return
        case ast.Expr(value=ast.Call(func=ast.Name("print"), args=shown)):
            values = [source[value] for value in shown if not isinstance(value, ast.Constant)]
            yield becomes(2, why.RETURN, f"return {', '.join(values)}")
            return
        case ast.Expr(value=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])):
            yield becomes(0.5, why.DISCARDED, f"{source[left]} = {source[right]}")
        case ast.Expr(value=value):
            for name in [name for name in names_in(value) if name in scope.variables][:1]:
                yield becomes(1.5, why.DISCARDED, f"{name} = {source[value]}")
        case ast.AugAssign(target=target, op=operator, value=value):
            yield becomes(
                2, why.OVERFLOW, f"{source[target]} = {_spelt_out(target, operator, value)}"
            )
            yield becomes(3, why.OPERATOR, f"{source[target]} = {source[value]}")
        case ast.Assign(targets=[target], value=value):
            left, right = source[target], source[value]
            if left not in right:
                yield becomes(3, why.OPERATOR, f"{left} += {right}")
                yield becomes(3.5, why.FUNCTION, f"{left} = max({left}, {right})")
            yield becomes(4, why.NAME, f"{right} = {left}")
            yield from (becomes(3.5, why.FORM, f"{left}[{c}] = {right}") for c in scope.counters)
            yield becomes(4, why.DISCARDED, right)
            if node in scope.function.body and left not in scope.parameters[1:]:
                for given in source.program.task.given:
                    yield becomes(2, why.GIVEN, f"{left} = {given.partition(' = ')[2]}")
        case ast.Break() | ast.Continue() | ast.Return():
            yield from (becomes(3, why.PLACE, word) for word in ("break", "continue"))
        case ast.For(target=ast.Name(name)):
            others = names_in(scope.function, ast.Store) + scope.parameters
            if others.count(name) > 1:
                uses = [n for part in (node.target, *node.body) for n in ast.walk(part)]
                renamed = [(n, f"{name}_") for n in uses if getattr(n, "id", "") == name]
                yield source.replacing(2, why.REUSED, *renamed)
    if isinstance(node, ast.If | ast.While):
        yield source.replacing(3, why.COMPARISON, (node.test, f"not ({source[node.test]})"))
    yield becomes(1 if isinstance(node, ast.Raise) else 3, why.EXTRA, "pass")


def _spelt_out(target: ast.expr, operator: ast.operator, value: ast.expr) -> str:
    return ast.unparse(ast.BinOp(target, operator, value))


def _additions(slot: _Slot, source: Source, scope: Scope) -> Iterator[Edit]:
    owner, is_last = slot.owner, slot.place == len(slot.block)

    def added(oddness: float, cause: str, line: str) -> Edit:
        lines = () if owner is scope.function else (owner.lineno,)
        return Edit(oddness, cause, lines, (_inserted(line + "\n", slot, source),))

    if owner is scope.function:
        task = source.program.task
        if is_last and not isinstance(slot.block[-1], ast.Return):
            for result in (", ".join(task.results), *scope.variables):
                yield added(1.5, why.RETURN, f"return {result}")
        if slot.place == 0 or not is_last and isinstance(slot.block[slot.place], _LOOPS):
            yield from (added(2.5, why.GIVEN, line) for line in task.given)
            set_first = [
                n for s in slot.block if not isinstance(s, _LOOPS) for n in names_in(s, ast.Store)
            ]
            for name in dict.fromkeys(names_in(owner)):
                is_known = name in (*set_first, *scope.parameters, *scope.counters)
                if slot.place and not is_known and name not in source.program.space:
                    yield from (
                        added(4, why.MISSING, f"{name} = {v}") for v in ("0", "[]", "np.inf")
                    )
    elif is_last and isinstance(owner, ast.If):
        yield added(2.5, why.MISSING, "break")
        if isinstance(test := owner.test, ast.Compare):
            sides = source[test.left], source[test.comparators[0]]
            yield from (added(2, why.MISSING, f"{a} = {b}") for a, b in (sides, sides[::-1]))
    elif isinstance(owner, _LOOPS) and slot.place in (0, len(slot.block)):
        stored = names_in(owner, ast.Store)
        for name in scope.variables:
            if name not in stored and name not in scope.parameters:
                yield added(2.5 if isinstance(owner, ast.While) else 4, why.MISSING, f"{name} += 1")
            for unread in scope.unread if is_last else []:
                yield added(4, why.DISCARDED, f"{name} = {unread}.copy()")
        if is_last:  # as in `old = new`
            for new in dict.fromkeys(names_in(owner)):
                olds = [name for name in scope.variables if name != new and name in new.lower()]
                for old in olds if new in scope.variables else []:
                    yield added(3.5, why.DISCARDED, f"{old} = {new}.copy()")


def _moves(origin: _Slot, slots: list[_Slot], source: Source) -> Iterator[Edit]:
    """Moves of this statement, and of it with the rest of its block."""
    node, rest = origin.block[origin.place], origin.block[origin.place :]
    above = origin.block[origin.place - 1] if origin.place else None
    if (
        isinstance(node, ast.Pass)
        or isinstance(getattr(node, "value", None), ast.Constant)
        and isinstance(node, ast.Expr)
    ):
        return
    for slot in slots:
        if node.lineno <= slot.owner.lineno <= node.end_lineno:
            continue
        is_last = slot.place == len(slot.block)
        is_outwards = origin.owner in slot.block[max(slot.place - 1, 0) : slot.place]
        is_inwards = is_last and slot.owner is above
        if is_outwards or is_inwards:
            yield _moved(1.5 if len(rest) == 1 else 2.5, rest, slot, source)
            yield _moved(2.5, [node], slot, source)
        elif slot.block is origin.block and slot.place - origin.place in (0, 1):
            continue
        elif slot.place == 0 and isinstance(slot.owner, _LOOPS) and isinstance(node, ast.Assign):
            is_deeper = slot.owner.col_offset >= node.col_offset
            yield _moved(2 if is_deeper else 3.5, [node], slot, source)
        elif slot.block is origin.block:
            yield _moved(2.5 if slot.place - origin.place == 2 else 4.5, [node], slot, source)
        else:
            is_before_owner = origin.owner in slot.block[slot.place : slot.place + 1]
            is_near = is_before_owner or is_last and len(rest) == 1
            yield _moved(3 if is_near else 6, [node], slot, source)


def _moved(oddness: float, nodes: list[Any], slot: _Slot, source: Source) -> Edit:
    start, end = source.starts[nodes[0].lineno - 1], source.starts[nodes[-1].end_lineno]
    indent = source.lines[nodes[0].lineno - 1][: nodes[0].col_offset]
    lines = source.text[start:end].splitlines(keepends=True)
    arrival = _inserted("".join(line.removeprefix(indent) for line in lines), slot, source)
    return Edit(oddness, why.PLACE, (nodes[0].lineno,), ((start, end, f"{indent}pass\n"), arrival))


def _inserted(text: str, slot: _Slot, source: Source) -> tuple[int, int, str]:
    first = slot.block[0]
    line = slot.block[slot.place - 1].end_lineno if slot.place else first.lineno - 1
    indent = source.lines[first.lineno - 1][: first.col_offset]
    return source.starts[line], source.starts[line], textwrap.indent(text, indent)
