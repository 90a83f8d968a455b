"""A text with its syntax tree, and edits to it."""

import ast
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from ....calling.calls import call
from ..program import Program

Splice = tuple[int, int, str]  # from, to, and the text to put between them
Option = tuple[float, str, str]  # an edit's oddness and cause, and the new text


class Edit(NamedTuple):
    oddness: float  # from 1, a mistake that beginners often make, to 6; the search starts low
    cause: str  # what the student is told, if this edit turns out to mend the function
    lines: tuple[int, ...]  # the lines at fault; none where one is missing
    splices: tuple[Splice, ...]

    def applied_to(self, text: str) -> str:
        for start, end, new in sorted(self.splices, reverse=True):
            text = text[:start] + new + text[end:]
        return text


class Source:
    def __init__(self, program: Program, text: str) -> None:
        self.program, self.text, self.tree = program, text, call(ast.parse, [text])
        self.lines = text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.parents = {c: node for node in ast.walk(self.tree) for c in ast.iter_child_nodes(node)}

    def span(self, node: Any) -> tuple[int, int]:
        def offset(line: int, column: int) -> int:  # ast counts columns in bytes
            return self.starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())

        return offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)

    def __getitem__(self, node: ast.AST) -> str:
        return self.text[slice(*self.span(node))]

    def is_returned(self, node: ast.AST) -> bool:
        parent = self.parents[node]
        return isinstance(
            self.parents[parent] if isinstance(parent, ast.Tuple) else parent, ast.Return
        )

    def is_whole_value(self, node: ast.AST) -> bool:
        """Is it all that is returned or assigned, and not a part of that?"""
        parent = self.parents[node]
        return self.is_returned(node) or (isinstance(parent, ast.Assign) and parent.value is node)

    def replacing(self, oddness: float, cause: str, *changes: tuple[Any, str]) -> Edit:
        """The edit that puts each text in the place of its node."""
        splices = tuple((*self.span(node), new) for node, new in changes)
        return Edit(oddness, cause, (changes[0][0].lineno,), splices)

    def functions(self) -> Iterator["Scope"]:
        return (Scope(node) for node in self.tree.body if isinstance(node, ast.FunctionDef))


class Scope:
    """One function's variables."""

    def __init__(self, function: ast.FunctionDef) -> None:
        self.function = function
        self.nodes = [node for statement in function.body for node in ast.walk(statement)]
        self.parameters = [parameter.arg for parameter in function.args.args]
        inner = [node.arg for node in self.nodes if isinstance(node, ast.arg)]
        inner += [n.asname or n.name for n in self.nodes if isinstance(n, ast.alias)]
        inner += [n.name for n in self.nodes if isinstance(n, ast.FunctionDef)]
        self.bound = [*self.parameters, *names_in(function, ast.Store), *inner]  # with repeats
        self.variables = list(dict.fromkeys(self.bound))
        read = names_in(function, ast.Load)
        self.unread = [name for name in self.variables if name not in read and name != "_"]
        loops = [n for n in self.nodes if isinstance(n, ast.For | ast.comprehension)]
        self.counters = list(dict.fromkeys(n for loop in loops for n in names_in(loop.target)))
        self.sizes = [f"np.shape({n})[{axis}]" for n in self.parameters[:3] for axis in (0, 1)]


def is_remark(node: ast.AST) -> bool:
    """Is it a docstring or a `pass`?"""
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Pass)


def names_in(node: ast.AST, context: type = ast.expr_context) -> list[str]:
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)]
