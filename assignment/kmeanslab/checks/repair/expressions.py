"""Edits inside a line."""

import ast
import builtins
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from . import causes as why
from .source import Edit, Scope, Source, names_in

Option = tuple[float, str, str]  # oddness, cause, and the text to put in a node's place

_COMPARISONS = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
# No edit makes a power out of a variable: one such line could outlast any count of lines.
_ARITHMETIC = {ast.Add: "- *", ast.Sub: "+", ast.Mult: "+ /", ast.Div: "// *", ast.FloorDiv: "/"}
_LOOKALIKES = [
    (why.FUNCTION, "max min sum mean median"),
    (why.FUNCTION, "argmin argmax min"),
    (why.FUNCTION, "any all"),
    (why.FUNCTION, "log2 log log10 sqrt"),
    (why.FUNCTION, "zeros ones"),
    (why.FUNCTION, "append extend"),
    (why.FUNCTION, "reshape resize"),
    (why.ROUNDING, "ceil round floor int"),
    (why.OVERFLOW, "int64 float64 uint8 int8 int16 float16 float32"),
    (why.OVERFLOW, "int float"),
]
_TAKE_AN_AXIS = {"sum", "mean", "average", "min", "max", "argmin", "argmax", "norm", "any", "all"}
# What may be missing around a value.
_WRAPPINGS: list[Option] = [
    (3, why.LIST, "np.array({})"),
    (3.5, why.OVERFLOW, "np.array({}, float)"),
    (3.5, why.ROUNDING, "np.array({}, int)"),
    (3.5, why.ROUNDING, "np.round({})"),
    (4, why.ROUNDING, "np.ceil({})"),
    (4, why.OFF_BY_ONE, "({} + 1)"),
    (4, why.OFF_BY_ONE, "({} - 1)"),
    *((4.5, why.FORM, f) for f in ("np.ravel({})", "({})[0]", "({}).T")),
    *((4.5, why.FUNCTION, f"np.{f}({{}})") for f in ("max", "sqrt", "abs")),
]
_FOR_IMAGES = ("({} * 255)", "({} / 255)", "np.reshape({}, (-1, 3))")


def edits(source: Source, scope: Scope) -> Iterator[Edit]:
    for node in scope.nodes:
        if isinstance(node, ast.expr) and not _is_shown_only(node, source):
            for option in (*_in_place_of(node, source, scope), *_around(node, source, scope)):
                yield source.replacing(*option[:2], (node, option[2]))
            yield from _swaps(node, source)


def _is_shown_only(node: Any, source: Source) -> bool:
    while node := source.parents.get(node):
        if isinstance(node, ast.Call) and source[node.func] == "print":
            return True
    return False


def _in_place_of(node: ast.expr, source: Source, scope: Scope) -> Iterator[Option]:
    match node:
        case ast.Name():
            yield from _names(node, source, scope)
        case ast.Attribute():
            yield from _attributes(node, source)
        case ast.Call():
            yield from _calls(node, source, scope)
        case ast.Constant(value=bool(truth)):
            yield 3, why.COMPARISON, str(not truth)
        case ast.Constant(value=int(n) | float(n)):
            yield from _numbers(n, source, scope)
        case ast.Compare(left=left, ops=[operator], comparators=[right]):
            for kind, sign in _COMPARISONS.items():
                is_near = sign[0] == _COMPARISONS.get(type(operator), " ")[0]
                if kind is not type(operator):
                    new = f"({source[left]}) {sign} ({source[right]})"
                    yield 1 if is_near else 2.5, why.COMPARISON, new
        case ast.BoolOp(op=operator, values=values):
            other = " or " if isinstance(operator, ast.And) else " and "
            yield 2, why.COMPARISON, other.join(f"({source[value]})" for value in values)
            yield from ((3, why.EXTRA, source[value]) for value in values)
        case ast.BinOp():
            yield from _arithmetic(node, source)
        case ast.UnaryOp(operand=operand):
            yield 3, why.OPERATOR, source[operand]
        case ast.Subscript(value=value, slice=index):
            yield 4, why.EXTRA, source[value]
            yield 5, why.BRACKETS, f"{source[value]}({source[index]})"
            yield 5, why.AXIS, f"{source[value]}[:, {source[index]}]"
        case ast.Tuple(elts=parts) | ast.List(elts=parts) if len(parts) > 1:
            texts, is_target = [source[part] for part in parts], isinstance(node.ctx, ast.Store)
            is_returned = isinstance(source.parents[node], ast.Return)
            longer = ["_"] if is_target else scope.variables if is_returned else []
            for new in [texts[:-1], *([*texts, name] for name in longer)]:
                yield 2.5, why.RESULTS, f"({', '.join(new)})"


def _names(node: ast.Name, source: Source, scope: Scope) -> Iterator[Option]:
    name, space = node.id, source.program.space
    is_unknown = name not in scope.variables and name not in space and not hasattr(builtins, name)
    if is_unknown:
        known = [*scope.variables, *space, *vars(builtins)]
        yield from ((0, why.SPELLING, other) for other in _spelt_like(name, known))
        yield from ((0.5, why.SPELLING, new) for new in (f"np.{name}", f"np.linalg.{name}", "np"))
        yield from ((1, why.SPELLING, other) for other in scope.variables)
        yield from ((1, why.SPELLING, f"len({other})") for other in scope.parameters)
    elif name not in scope.variables:
        for cause, other in _lookalikes(name):
            yield 2.5, cause, other if hasattr(builtins, other) else f"np.{other}"
        if name not in ("np", "range", "len"):
            yield from ((2, why.NAME, other) for other in scope.parameters if other in scope.unread)
    else:
        statement: Any = node
        while not isinstance(statement, ast.stmt):
            statement = source.parents[statement]
        # `x = x + x` in a loop would soon fill the memory.
        grows = isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr)
        there = names_in(statement) if grows else []
        is_read = isinstance(node.ctx, ast.Load)
        for other in scope.variables:
            if other != name and (not is_read or there[:1] != [other] or there.count(other) < 2):
                is_likely = (other if is_read else name) in scope.unread
                is_likely |= name in scope.counters and other in scope.counters
                is_likely |= name.lower() in other.lower() or other.lower() in name.lower()
                yield 3 if is_likely else 5 if is_read else 6, why.NAME, other
        if isinstance(source.parents[node], ast.Assign | ast.Tuple) and is_read:
            yield from ((4.5, why.NAME, size) for size in _sizes(scope))


def _attributes(node: ast.Attribute, source: Source) -> Iterator[Option]:
    owner, name = source[node.value], node.attr
    parts = dir(source.program.space.get(owner, np.ndarray)) + dir(list) + dir(np.linalg)
    if name not in parts:
        yield 0.5, why.SPELLING, name
        yield from ((1, why.SPELLING, f"{owner}.{other}") for other in _spelt_like(name, parts))
    yield from ((2.5, cause, f"({owner}).{other}") for cause, other in _lookalikes(name))
    parent = source.parents[node]
    if name == "size":
        yield 2, why.FUNCTION, f"len({owner})"
    elif name == "shape" and not isinstance(parent, ast.Subscript):
        yield from ((2.5, why.FORM, f"{owner}.shape[{part}]") for part in ("0", "1", ":2"))
    elif not isinstance(parent, ast.Attribute) and getattr(parent, "func", None) is not node:
        yield 3, why.BRACKETS, f"{source[node]}()"
        yield 4, why.EXTRA, owner


def _calls(node: ast.Call, source: Source, scope: Scope) -> Iterator[Option]:
    function, args = source[node.func], [source[arg] for arg in node.args]
    options, name = [source[option] for option in node.keywords], function.rpartition(".")[2]

    def called(*parts: str) -> str:
        return f"{function}({', '.join(parts)})"

    if args and (function in scope.variables or name == "shape"):
        yield 1, why.BRACKETS, f"{function}[{', '.join(args)}]"
    if name in _TAKE_AN_AXIS and not any(option.startswith("axis") for option in options):
        for axis in (0, 1, -1):
            new = called(*args, *options, f"axis={axis}")
            yield 1.5, why.AXIS, f"np.{new}" if function == name else new
    if name in ("zeros", "ones", "empty", "full", "zeros_like", "array"):
        yield from ((2, why.OVERFLOW, called(*args, f"dtype={t}")) for t in ("int", "float"))
    if len(args) > 1:
        yield 3, why.BRACKETS, called(f"({', '.join(args)})", *options)
        yield 3, why.BRACKETS, called(args[0], f"({', '.join(args[1:])})", *options)
    if name == "range":
        yield from ((4, why.NAME, called(size)) for size in _sizes(scope))
        yield from [(1.5, why.OFF_BY_ONE, called("1", f"{args[0]} + 1"))] if len(args) == 1 else []
        yield 3, why.FORM, called(*args[:-1], f"len({''.join(args[-1:])})")
    parts = args + options
    for place in range(len(parts)):
        yield 3.5, why.ARGUMENTS, called(*parts[:place], *parts[place + 1 :])
    for unread in scope.unread if name not in ("range", "len") else []:
        for place in range(len(args), 0, -1):
            yield 2.5, why.ARGUMENTS, called(*args[:place], unread, *args[place:], *options)
    yield from ((3.5, why.EXTRA, f"({arg})") for arg in args[:1])
    if isinstance(node.func, ast.Attribute) and not function.startswith("np."):
        yield 3.5, why.EXTRA, f"({source[node.func.value]})"
    if len(args) == 2 and name == "append":
        yield 3, why.AXIS, called(*args, "axis=0")


def _numbers(number: float, source: Source, scope: Scope) -> Iterator[Option]:
    if isinstance(number, int) and number < 1000:
        yield from ((2, why.OFF_BY_ONE, str(n)) for n in (number - 1, number + 1))
    if number not in (1, 2):
        yield from ((2.5, why.FIXED, new) for new in ("np.inf", "0", "1"))
    if number > 2:
        yield from ((3, why.FIXED, new) for new in (f"({number} * 3)", f"({number} * 8)", "3"))
    for name in scope.variables:
        is_likely = name in scope.unread or name in scope.counters or number > 1
        yield 3 if is_likely else 5, why.FIXED, name
    yield from ((3.5, why.FIXED, size) for size in _sizes(scope) if number > 1)


def _sizes(scope: Scope) -> list[str]:
    return [f"np.shape({name})[{axis}]" for name in scope.parameters[:3] for axis in (0, 1)]


def _arithmetic(node: ast.BinOp, source: Source) -> Iterator[Option]:
    left, right = f"({source[node.left]})", f"({source[node.right]})"
    if isinstance(node.op, ast.BitXor):
        yield 0.5, why.POWER, f"{left} ** {right}"
    if isinstance(node.op, ast.Mult) and right == "(2)":
        yield 2, why.OPERATOR, f"{left} ** 2"
    for sign in _ARITHMETIC.get(type(node.op), "").split():
        yield 3, why.OPERATOR, f"({left} {sign} {right})"
    yield from (
        (2.5, why.OFF_BY_ONE if right == "(1)" else why.EXTRA, side) for side in (left, right)
    )
    if isinstance(node.op, ast.Sub):
        yield 2.5, why.OVERFLOW, f"(np.array({left}, float) - {right})"
    if isinstance(node.left, ast.BinOp):  # brackets were left out
        first, rest = source.span(node.left.right)[0], source.span(node)
        yield 3, why.BRACKETS, f"{source.text[rest[0] : first]}({source.text[first : rest[1]]})"
    if isinstance(node.right, ast.BinOp):
        last, rest = source.span(node.right.left)[1], source.span(node)
        yield 3, why.BRACKETS, f"({source.text[rest[0] : last]}){source.text[last : rest[1]]}"


def _around(node: ast.expr, source: Source, scope: Scope) -> Iterator[Option]:
    """Something small that was left out around this value."""
    parent, text = source.parents[node], source[node]
    is_variable = isinstance(node, ast.Name) and node.id in scope.variables
    is_value = is_variable or isinstance(node, ast.Call | ast.BinOp | ast.Subscript | ast.ListComp)
    if not is_value or isinstance(getattr(node, "ctx", None), ast.Store):
        return
    is_returned = isinstance(parent, ast.Return) or isinstance(source.parents[parent], ast.Return)
    if isinstance(parent, ast.Assign) and not isinstance(node, ast.BinOp | ast.ListComp):
        yield 1 if is_variable else 3, why.COPY, f"{text}.copy()"
    if isinstance(parent, ast.For):
        yield from ((2.5, why.FORM, f"{f}({text}{')' * f.count('(')})") for f in _LOOPS)
    if isinstance(parent, ast.Compare | ast.BinOp | ast.Attribute | ast.Subscript) and is_variable:
        yield 2.5 if isinstance(parent, ast.Compare) else 3.5, why.LIST, f"np.array({text})"
    is_bound = isinstance(parent, ast.Call) and source[parent.func] == "range"
    if is_bound or getattr(parent, "slice", None) is node or is_returned:
        yield from ((2.5, why.OFF_BY_ONE, f"({text} {sign} 1)") for sign in "+-")
        yield 3, why.ROUNDING, f"np.array({text}, int)"
    if is_variable and not is_returned and not isinstance(parent, ast.Compare):
        counters = dict.fromkeys(scope.counters)
        yield from ((5, why.FORM, f"{text}[{counter}]") for counter in counters if counter != text)
        wrappings = [] if "image" not in source.program.task.parameters else _for_images(scope)
        yield from ((odd + 0.5, cause, form.format(text)) for odd, cause, form in wrappings)
        return
    wrappings = _WRAPPINGS + [(2.5, why.MISSING, f"{name}[{{}}]") for name in scope.unread]
    wrappings += _for_images(scope) if "image" in source.program.task.parameters else []
    inner = 0 if is_returned or isinstance(parent, ast.Assign | ast.Compare) else 0.7
    yield from ((odd + inner, cause, form.format(text)) for odd, cause, form in wrappings)


_LOOPS = ("range", "range(len", "enumerate")


def _for_images(scope: Scope) -> list[Option]:
    shapes = [f"{name}.shape{part}" for name in scope.parameters[:1] for part in ("", "[:2]")]
    forms = [*_FOR_IMAGES, *(f"np.reshape({{}}, {shape})" for shape in shapes)]
    return [(3, why.FORM, form) for form in forms]


def _swaps(node: ast.expr, source: Source) -> Iterator[Edit]:
    pairs: Any = []
    match node:
        case ast.Tuple(elts=parts) | ast.List(elts=parts):
            pairs, cause = combinations(parts[:4], 2), why.RESULTS
        case ast.Call(args=parts):
            pairs, cause = [*pairwise(parts), *zip(parts, parts[2:], strict=False)], why.ARGUMENTS
        case ast.BinOp(op=ast.Sub() | ast.Div()):
            pairs, cause = [(node.left, node.right)], why.OPERATOR
    for one, other in pairs:
        first, second = (
            f"({source[n]})" if cause == why.OPERATOR else source[n] for n in (one, other)
        )
        yield source.replacing(2.5, cause, (one, second), (other, first))


def _lookalikes(name: str) -> Iterator[tuple[str, str]]:
    for cause, family in _LOOKALIKES:
        if name in family.split():
            yield from ((cause, other) for other in family.split() if other != name)


def _spelt_like(name: str, known: list[str]) -> list[str]:
    spellings = sorted(set(known))
    near = get_close_matches(name.lower(), {word.lower() for word in spellings}, 3, 0.7)
    return [word for lower in near for word in spellings if word.lower() == lower]
