"""Something small that was left out around a value."""

import ast
from collections.abc import Iterator

from . import causes as why
from .source import Option, Scope, Source

_ANYWHERE: list[Option] = [
    (3, why.LIST, "np.array({})"),
    (3.5, why.OVERFLOW, "np.array({}, float)"),
    (3.5, why.ROUNDING, "np.array({}, int)"),
    (3.5, why.ROUNDING, "np.round({})"),
    (4, why.ROUNDING, "np.ceil({})"),
    *((4, why.OFF_BY_ONE, form) for form in ("({} + 1)", "({} - 1)")),
    *((4.5, why.FORM, form) for form in ("np.ravel({})", "({})[0]", "({}).T")),
    *((4.5, why.FUNCTION, form) for form in ("np.max({})", "np.sqrt({})", "abs({})")),
]
_OF_A_POSITION: list[Option] = [
    *((2.5, why.OFF_BY_ONE, form) for form in ("({} + 1)", "({} - 1)")),
    (3, why.ROUNDING, "np.array({}, int)"),
]
_IN_A_FOR = ("range({})", "range(len({}))", "enumerate({})")
_FOR_IMAGES = ("({} * 255)", "({} / 255)", "np.reshape({}, (-1, 3))")


def around(node: ast.expr, source: Source, scope: Scope) -> Iterator[Option]:
    is_variable = isinstance(node, ast.Name) and node.id in scope.variables
    is_value = is_variable or isinstance(node, ast.Call | ast.BinOp | ast.Subscript | ast.ListComp)
    if is_value and not isinstance(getattr(node, "ctx", None), ast.Store):
        for oddness, cause, form in _forms(node, source, scope):
            yield oddness, cause, form.format(source[node])


def _forms(node: ast.expr, source: Source, scope: Scope) -> Iterator[Option]:
    parent, is_variable = source.parents[node], isinstance(node, ast.Name)
    is_bound = isinstance(parent, ast.Call) and source[parent.func] == "range"
    if is_bound or source.is_returned(node) or getattr(parent, "slice", None) is node:
        yield from _OF_A_POSITION
    if isinstance(parent, ast.Assign):
        yield 1 if is_variable else 3, why.COPY, "({}).copy()"
    elif isinstance(parent, ast.For):
        yield from ((2.5, why.FORM, form) for form in _IN_A_FOR)
    elif is_variable:
        yield 2.5 if isinstance(parent, ast.Compare) else 3.5, why.LIST, "np.array({})"
        yield from ((5, why.FORM, f"{{}}[{counter}]") for counter in scope.counters)

    is_whole = source.is_whole_value(node) or isinstance(parent, ast.Compare)
    forms: list[Option] = []
    if is_whole or not is_variable:
        forms += _ANYWHERE + [(2.5, why.UNUSED, f"{name}[{{}}]") for name in scope.unread]
    if "image" in source.program.task.parameters:
        shapes = [f"{name}.shape{part}" for name in scope.parameters[:1] for part in ("", "[:2]")]
        reshapes = [f"np.reshape({{}}, {shape})" for shape in shapes]
        forms += [(3, why.FORM, form) for form in (*_FOR_IMAGES, *reshapes)]
    yield from ((odd + (0 if is_whole else 0.7), cause, form) for odd, cause, form in forms)
