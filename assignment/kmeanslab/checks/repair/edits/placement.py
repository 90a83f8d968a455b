"""Edits that move lines, or add a short one."""

import ast
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import causes as why
from .source import Edit, Option, Scope, Source, Splice, is_remark, names_in

_LOOPS = (ast.For, ast.While)


class _Slot(NamedTuple):
    """A place between two statements of a block."""

    owner: Any  # the statement that the block belongs to
    block: list[Any]
    place: int

    @property
    def above(self) -> Any:
        return self.block[self.place - 1] if self.place else None

    @property
    def below(self) -> Any:
        return self.block[self.place] if self.place < len(self.block) else None


def edits(source: Source, scope: Scope) -> Iterator[Edit]:
    slots = [
        _Slot(owner, block, place)
        for owner in (scope.function, *scope.nodes)
        for block in (getattr(owner, "body", None), getattr(owner, "orelse", None))
        if isinstance(block, list) and block and all(_begins_a_line(s, source) for s in block)
        for place in range(len(block) + 1)
    ]
    for slot in slots:
        around = (slot.owner, slot.above) if isinstance(slot.owner, ast.If) else (slot.owner,)
        lines = tuple(node.lineno for node in around if node and node is not scope.function)
        for oddness, cause, line in _additions(slot, source, scope):
            yield Edit(oddness, cause, lines, (_inserted(line + "\n", slot, source),))
        if slot.below and not is_remark(slot.below):
            yield from _moves(slot, slots, source)


def _begins_a_line(node: ast.stmt, source: Source) -> bool:
    line = source.lines[node.lineno - 1]
    return line[: node.col_offset].isspace() and not line.lstrip().startswith("elif")


def _additions(slot: _Slot, source: Source, scope: Scope) -> Iterator[Option]:
    owner, task = slot.owner, source.program.task
    if owner is scope.function:
        if not slot.below and not isinstance(slot.above, ast.Return):
            returned = [n.value for n in scope.nodes if isinstance(n, ast.Return) and n.value]
            results = (*(source[v] for v in returned), ", ".join(task.results), *scope.variables)
            yield from ((1.5, why.RETURN, f"return {result}") for result in results)
        if not slot.above or isinstance(slot.below, _LOOPS):
            yield from ((2.5, why.GIVEN, line) for line in task.given)
        if isinstance(slot.below, _LOOPS):
            is_set = [name for s in slot.block[: slot.place] for name in names_in(s, ast.Store)]
            for name in scope.variables:
                if name not in (*is_set, *scope.parameters, *scope.counters):
                    yield from ((4, why.MISSING, f"{name} = {v}") for v in ("0", "[]", "np.inf"))
    elif isinstance(owner, ast.If) and not slot.below:
        yield 2.5, why.MISSING, "break"
        if isinstance(test := owner.test, ast.Compare):
            sides = source[test.left], source[test.comparators[0]]
            yield from ((2, why.MISSING, f"{a} = {b}") for a, b in (sides, sides[::-1]))
    elif isinstance(owner, _LOOPS) and not (slot.above and slot.below):
        changed = names_in(owner, ast.Store)
        for name in (name for name in scope.variables if name not in changed + scope.parameters):
            yield 2.5 if isinstance(owner, ast.While) else 4, why.MISSING, f"{name} += 1"
            for new in dict.fromkeys(changed) if not slot.below else ():
                yield 4, why.DISCARDED, f"{name} = {new}.copy()"


def _moves(origin: _Slot, slots: list[_Slot], source: Source) -> Iterator[Edit]:
    """Moves of the statement below `origin`, alone or with the rest of its block."""
    node, rest = origin.below, origin.block[origin.place :]
    for slot in slots:
        is_inside_it = node.lineno <= slot.owner.lineno <= node.end_lineno
        if is_inside_it or node in (slot.above, slot.below):
            continue
        # The same as a change of indentation:
        if slot.above is origin.owner or (slot.owner is origin.above and not slot.below):
            yield _moved(1.5 if len(rest) == 1 else 2.5, rest, slot, source)
            oddness = 2.5
        elif isinstance(slot.owner, _LOOPS) and isinstance(node, ast.Assign) and not slot.above:
            oddness = 2 if slot.owner.col_offset >= node.col_offset else 3.5
            for length in range(2, min(len(rest), 3) + 1):  # as for a sum and its count
                if all(isinstance(other, ast.Assign) for other in rest[:length]):
                    yield _moved(oddness + 0.5, rest[:length], slot, source)
        elif slot.block is origin.block:
            is_swap = slot.place - origin.place in (-1, 2) and not hasattr(node, "body")
            oddness = 2.5 if is_swap else 4.5
        else:
            oddness = 3 if slot.below is origin.owner or (len(rest) == 1 and not slot.below) else 6
        yield _moved(oddness, [node], slot, source)


def _moved(oddness: float, nodes: list[Any], slot: _Slot, source: Source) -> Edit:
    start, end = source.starts[nodes[0].lineno - 1], source.starts[nodes[-1].end_lineno]
    indent = source.lines[nodes[0].lineno - 1][: nodes[0].col_offset]
    text = source.text[start:end].splitlines(keepends=True)
    arrival = _inserted("".join(line.removeprefix(indent) for line in text), slot, source)
    lines = tuple(node.lineno for node in nodes[:2])
    return Edit(oddness, why.PLACE, lines, ((start, end, f"{indent}pass\n"), arrival))


def _inserted(text: str, slot: _Slot, source: Source) -> Splice:
    first = slot.block[0]
    offset = source.starts[slot.above.end_lineno if slot.above else first.lineno - 1]
    return offset, offset, textwrap.indent(text, source.lines[first.lineno - 1][: first.col_offset])
