"""Edits inside a line."""

import ast
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

from . import causes as why
from . import words
from .source import Edit, Option, Scope, Source, names_in
from .wrappings import around

_COMPARISONS = dict(Lt="<", LtE="<=", Gt=">", GtE=">=", Eq="==", NotEq="!=")
# No edit makes a power out of a variable: one such line could outlast any count of lines.
_ARITHMETIC = {ast.Add: "- *", ast.Sub: "+", ast.Mult: "+ /", ast.Div: "// *", ast.FloorDiv: "/"}
_TAKE_AN_AXIS = {"sum", "mean", "average", "min", "max", "argmin", "argmax", "norm", "any", "all"}


def edits(source: Source, scope: Scope) -> Iterator[Edit]:
    for node in scope.nodes:
        if isinstance(node, ast.expr) and not _is_shown_only(node, source):
            for option in (*_in_place_of(node, source, scope), *around(node, source, scope)):
                yield source.replacing(*option[:2], (node, option[2]))
            yield from _swaps(node, source)


def _is_shown_only(node: Any, source: Source) -> bool:
    while node := source.parents.get(node):
        is_print = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print"
        if is_print or isinstance(node, ast.JoinedStr | ast.Raise):
            return True
    return False


def _in_place_of(node: ast.expr, source: Source, scope: Scope) -> Iterator[Option]:
    if isinstance(node, ast.Call | ast.Subscript | ast.BinOp) and source.is_whole_value(node):
        yield from ((4.5, why.EXTRA, name) for name in scope.variables)
    match node:
        case ast.Name():
            yield from words.names(node, source, scope)
        case ast.Attribute():
            yield from words.attributes(node, source)
        case ast.Call():
            yield from _calls(node, source, scope)
        case ast.Constant(value=bool(truth)):
            yield 3, why.COMPARISON, str(not truth)
        case ast.Constant(value=int(n) | float(n)):
            yield from words.numbers(n, scope)
        case ast.Compare(left=left, ops=[operator], comparators=[right]):
            old = _COMPARISONS.get(type(operator).__name__, "in")
            for sign in (sign for sign in _COMPARISONS.values() if sign != old):
                new = f"({source[left]}) {sign} ({source[right]})"
                yield 1 if sign[0] == old[0] else 2.5, why.COMPARISON, new
        case ast.BoolOp(op=operator, values=values):
            other = " or " if isinstance(operator, ast.And) else " and "
            yield 2, why.COMPARISON, other.join(f"({source[value]})" for value in values)
            yield from ((3, why.EXTRA, source[value]) for value in values)
        case ast.BinOp():
            yield from _arithmetic(node, source)
        case ast.UnaryOp(operand=operand):
            yield 3, why.OPERATOR, source[operand]
            yield 2.5, why.FIXED, "np.inf"
        case ast.Subscript(value=value, slice=index):
            yield from ((3.5, why.EXTRA, source[part]) for part in (value, index))
            yield 5, why.BRACKETS, f"{source[value]}({source[index]})"
            yield 5, why.AXIS, f"{source[value]}[:, {source[index]}]"
        case ast.Tuple(elts=parts) | ast.List(elts=parts) if len(parts) > 1:
            if not names_in(node):  # a fixed shape
                yield 2, why.FIXED, f"(-1, {source[parts[-1]]})"
                yield from ((2, why.FIXED, f"{name}.shape[:2]") for name in scope.parameters[:1])
            texts, is_target = [source[part] for part in parts], isinstance(node.ctx, ast.Store)
            longer = ["_"] if is_target else scope.variables if source.is_returned(node) else []
            for items in [texts[:-1], *([*texts, name] for name in longer)]:
                yield 2.5, why.RESULTS, f"({', '.join(items)})"


def _calls(node: ast.Call, source: Source, scope: Scope) -> Iterator[Option]:
    function, args = source[node.func], [source[arg] for arg in node.args]
    options, name = [source[option] for option in node.keywords], function.rpartition(".")[2]

    def called(*parts: str) -> str:
        return f"{function}({', '.join(parts)})"

    if not args:
        yield 2, why.BRACKETS, function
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
        yield from ((4, why.NAME, called(size)) for size in scope.sizes)
        if len(args) == 1:
            yield 1.5, why.OFF_BY_ONE, called("1", f"{args[0]} + 1")
        yield 3, why.FORM, called(*args[:-1], f"len({''.join(args[-1:])})")
    elif name in ("size", "shape"):
        yield from ((2, why.FUNCTION, f"len({arg})") for arg in args[:1])
    parts = args + options
    for place in range(len(parts)):
        oddness = 3.5 if place < len(args) else 2.5
        yield oddness, why.ARGUMENTS, called(*parts[:place], *parts[place + 1 :])
    left_out = [*scope.unread, "euclidean"] if function in source.program.space else scope.unread
    for new in left_out if name not in ("range", "len") else []:
        for place in range(len(args), 0, -1):
            yield 2.5, why.ARGUMENTS, called(*args[:place], new, *args[place:], *options)
    yield from ((3.5, why.EXTRA, f"({arg})") for arg in args[:1])
    if isinstance(node.func, ast.Attribute) and not function.startswith("np."):
        yield 3.5, why.EXTRA, f"({source[node.func.value]})"
    if len(args) == 2 and name == "append":
        yield 3, why.AXIS, called(*args, "axis=0")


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
    # The operator may be meant for a part of its neighbour: f(a) * b for f(a * b).
    for side, other in ((node.left, node.right), (node.right, node.left)):
        for part in _operands(side):
            pair = (part, other) if side is node.left else (other, part)
            inner = ast.unparse(ast.BinOp(pair[0], node.op, pair[1]))
            yield 3, why.TOO_EARLY, source[side].replace(source[part], f"({inner})", 1)


def _operands(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.BinOp(left=left, right=right):
            return [left, right]
        case ast.Call(func=ast.Attribute(value=owner)) if getattr(owner, "id", "") != "np":
            return [owner, *_operands(owner)]
        case ast.Call(args=[first, *_]):
            return [first, *_operands(first)]
    return []


def _swaps(node: ast.expr, source: Source) -> Iterator[Edit]:
    def swapped(cause: str, one: ast.expr, other: ast.expr, form: str = "{}") -> Edit:
        changes = (one, form.format(source[other])), (other, form.format(source[one]))
        return source.replacing(2.5, cause, *changes)

    match node:
        case ast.Tuple(elts=parts) | ast.List(elts=parts):
            yield from (swapped(why.ORDER, *pair) for pair in combinations(parts[:4], 2))
        case ast.Call(args=parts):
            for pair in (*pairwise(parts), *pairwise(parts[::2])):
                yield swapped(why.ARGUMENTS, *pair)
        case ast.BinOp(op=ast.Sub() | ast.Div()):
            yield swapped(why.OPERATOR, node.left, node.right, "({})")
