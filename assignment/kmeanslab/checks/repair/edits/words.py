"""Another name, attribute or number in the place of one."""

import ast
import builtins
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

import numpy as np

from . import causes as why
from .source import Option, Scope, Source, names_in

_LOOKALIKES = [
    (why.FUNCTION, "max min sum mean median"),
    (why.FUNCTION, "argmin argmax min"),
    (why.FUNCTION, "any all"),
    (why.FUNCTION, "log2 log log10 sqrt"),
    (why.FUNCTION, "zeros ones"),
    (why.FUNCTION, "append extend"),
    (why.ROUNDING, "ceil round floor int"),
    (why.OVERFLOW, "int64 float64 uint8 int8 int16 float16 float32"),
    (why.OVERFLOW, "int float"),
]


def names(node: ast.Name, source: Source, scope: Scope) -> Iterator[Option]:
    name, elsewhere = node.id, [*source.program.space, *vars(builtins)]
    if name in scope.variables:
        yield from _variables(node, source, scope)
    elif name not in elsewhere:
        yield from (
            (0, why.SPELLING, new) for new in _spelt_like(name, scope.variables + elsewhere)
        )
        yield from ((0.5, why.SPELLING, new) for new in (f"np.{name}", f"np.linalg.{name}", "np"))
        yield from ((1, why.SPELLING, new) for new in (*scope.variables, *scope.sizes))
    elif name not in ("np", "range", "len"):
        for cause, other in _lookalikes(name):
            yield 2.5, cause, other if hasattr(builtins, other) else f"np.{other}"
        yield from ((2, why.NAME, other) for other in scope.parameters if other in scope.unread)


def _variables(node: ast.Name, source: Source, scope: Scope) -> Iterator[Option]:
    name, is_read = node.id, isinstance(node.ctx, ast.Load)
    statement: Any = node
    while not isinstance(statement, ast.stmt):
        statement = source.parents[statement]
    beside = names_in(statement) if is_read and not hasattr(statement, "body") else []
    for other in scope.variables:
        doubles = beside[:1] == [other] and beside.count(other) > 1  # x = x + x fills the memory
        if other != name and not doubles:
            is_likely = (other if is_read else name) in scope.unread
            is_likely |= name in scope.counters and other in scope.counters
            is_likely |= name.lower() in other.lower() or other.lower() in name.lower()
            yield 3 if is_likely else 5 if is_read else 6, why.NAME, other
    if name in scope.unread:  # it may be meant for a place in an array
        places = (f"{array}[{i}]" for array in scope.variables for i in scope.counters)
        yield from ((3.5, why.DISCARDED, place) for place in places)
    if isinstance(parent := source.parents[node], ast.BinOp) and isinstance(parent.op, ast.Div):
        yield from ((3.5, why.NAME, f"len({other})") for other in scope.variables)
    if is_read and isinstance(parent, ast.Assign | ast.Tuple):
        yield from ((4.5, why.NAME, size) for size in scope.sizes)


def attributes(node: ast.Attribute, source: Source) -> Iterator[Option]:
    owner, name, parent = source[node.value], node.attr, source.parents[node]
    known = dir(source.program.space.get(owner, np.ndarray)) + dir(list) + dir(np.linalg)
    if name not in known:
        yield 0.5, why.SPELLING, name
        yield from ((0.8, why.SPELLING, f"{owner}.{other}") for other in _spelt_like(name, known))
    yield from ((2.5, cause, f"({owner}).{other}") for cause, other in _lookalikes(name))
    if name == "size":
        yield 2, why.FUNCTION, f"len({owner})"
    elif name == "shape" and not isinstance(parent, ast.Subscript):
        yield from ((2.5, why.FORM, f"{owner}.shape[{part}]") for part in ("0", "1", ":2"))
    elif not isinstance(parent, ast.Attribute) and getattr(parent, "func", None) is not node:
        yield 3, why.BRACKETS, f"{source[node]}()"
        yield 4, why.EXTRA, owner


def numbers(number: float, scope: Scope) -> Iterator[Option]:
    if isinstance(number, int) and number < 1000:
        yield from ((2, why.OFF_BY_ONE, str(n)) for n in (number - 1, number + 1))
    if number not in (1, 2):
        yield from ((2.5, why.FIXED, new) for new in ("np.inf", "0", "1"))
    if number > 2:
        yield from ((3, why.FIXED, new) for new in (f"({number} * 3)", f"({number} * 8)", "3"))
    for name in scope.variables:
        is_likely = name in scope.unread or name in scope.counters or number > 1
        yield 3 if is_likely else 5, why.FIXED, name
    yield from ((3.5, why.FIXED, size) for size in scope.sizes if number > 1)


def _lookalikes(name: str) -> Iterator[tuple[str, str]]:
    for cause, family in _LOOKALIKES:
        if name in family.split():
            yield from ((cause, other) for other in family.split() if other != name)


def _spelt_like(name: str, known: list[str]) -> list[str]:
    near = get_close_matches(name.lower(), {word.lower() for word in known}, 3, 0.7)
    return [word for lower in near for word in sorted(set(known)) if word.lower() == lower]
