"""Cutting notebook cells into top-level statements, and telling which names each one uses."""

import ast
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from .. import __all__ as LAB_NAMES

MAGIC = re.compile(
    r"^([ \t]*)(?:%time[ \t]+(.*)|(?:%%?|! ?)[A-Za-z{./](?!\w*[)\]]).*)$", re.MULTILINE
)
BLOCK_START = re.compile(r"^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)
INDENTED_START = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+(?!def |class |import |from )[^\s#@]")
FINAL_RETURN = re.compile(r"^(?: {1,4}|\t)return\b.*\s*\Z", re.MULTILINE)
MOST_BLOCKS_IN_A_STATEMENT = 40  # a long string or list may have lines that start at the margin
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(eq=False)
class Statement:
    text: str
    cell: int
    node: ast.stmt | None = None  # None if the text is not valid Python
    error: Exception | None = None
    sets: set[str] = field(default_factory=set)  # the global names that it binds or changes
    reads: set[str] = field(default_factory=set)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        """A def, class, import or lambda, or a def with a syntax error."""
        match self.node:
            case ast.Assign(value=ast.Lambda()) | ast.FunctionDef() | ast.ClassDef():
                return True
        return self.is_import or bool(self.error)

    @property
    def may_be_function(self) -> bool:
        """A definition, an alias such as `sum = np.sum`, or a wrapping such as `f = cache(f)`."""
        match self.node:
            case ast.Assign(targets=[ast.Name()], value=ast.Name() | ast.Attribute()):
                return True
            case ast.Assign(targets=[ast.Name(target)], value=ast.Call(args=[ast.Name(wrapped)])):
                return target == wrapped
        return self.is_definition

    @property
    def sets_attribute(self) -> bool:
        return isinstance(self.node, ast.Assign) and isinstance(self.node.targets[0], ast.Attribute)

    @property
    def is_stub(self) -> bool:
        """A function that still ends in the handout's placeholder, and returns nothing."""
        return (
            isinstance(self.node, ast.FunctionDef)
            and ast.unparse(self.node.body[-1]).startswith("raise NotImplementedError")
            and not any(isinstance(part, ast.Return) for part in ast.walk(self.node))
        )


def rejoin(sources: list[str]) -> list[str]:
    """Put together again any function that was split between cells."""
    joined: list[str] = []
    for source in sources:
        unfinished = joined and "def " in joined[-1] and not FINAL_RETURN.search(joined[-1])
        if unfinished and INDENTED_START.match(source) and _continues(joined[-1], source):
            joined[-1] += "\n" + source
        else:
            joined.append(source)
    return joined


def split(source: str, cell: int) -> list[Statement]:
    """A cell's statements. A syntax error spoils only the statement that it is in."""
    source = textwrap.dedent(source.replace("\r", "\n"))
    with warnings.catch_warnings(action="ignore"):
        try:
            return list(_parse(source, cell))
        except UNPARSABLE:
            source = re.sub(r"(?m)^%pylab\b.*", "from pylab import *", source)
            plain = MAGIC.sub(lambda magic: magic[1] + (magic[2] or "pass"), source)
            return list(_salvage(BLOCK_START.split(plain), cell))


def _continues(above: str, source: str) -> bool:
    """Jupyter also runs a whole cell that is indented by a stray space."""
    return all(statement.node for statement in split(f"{above}\n{source}", 0)[-1:])


def _salvage(blocks: list[str], cell: int) -> Iterator[Statement]:
    start = 0
    while start < len(blocks):
        errors = []
        for end in range(start, min(start + MOST_BLOCKS_IN_A_STATEMENT, len(blocks))):
            try:
                yield from list(_parse("".join(blocks[start : end + 1]), cell))
                start = end + 1
                break
            except UNPARSABLE as error:
                errors.append(error)
        else:
            names = set(re.findall(r"\Adef\s+(\w+)", blocks[start]))
            reads = _likely_globals(blocks[start]) if names else set()
            yield Statement(blocks[start], cell, error=errors[0], sets=names, reads=reads)
            start += 1


def _likely_globals(text: str) -> set[str]:
    """The helpers and libraries that a def seems to use, where Python cannot read it."""
    own = re.findall(r"\w+", " ".join(re.findall(r"\Adef.*|(?m:^[\w, \t]*=)", text)))
    return set(re.findall(r"(?<![\w.])([A-Za-z_]\w*)[(.]", text)) - set(own)


def _parse(source: str, cell: int) -> Iterator[Statement]:
    lines = source.encode().split(b"\n")  # ast counts columns in bytes
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from _single_imports(node, cell)
            continue
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        own = lines[first - 1 : node.end_lineno]
        own[-1] = own[-1][: node.end_col_offset]
        own[0] = own[0][node.col_offset :]
        text = b"\n".join(own).decode()
        scope = symtable.symtable(text, "<cell>", "exec")
        bound = {s.get_name() for s in scope.get_symbols() if s.is_assigned() or s.is_imported()}
        yield Statement(text, cell, node, None, bound | _changed(node), _globals_read(scope))


def _single_imports(node: ast.Import | ast.ImportFrom, cell: int) -> Iterator[Statement]:
    """One statement a name, so that needing `euclidean` does not load the widgets beside it."""
    module = getattr(node, "module", None)
    aliases = node.names
    if module == "kmeanslab" and aliases[0].name == "*":
        aliases = [ast.alias(name) for name in LAB_NAMES]
    for alias in aliases:
        single = ast.ImportFrom(module, [alias], 0) if module else ast.Import([alias])
        name = alias.asname or alias.name.partition(".")[0]
        yield Statement(ast.unparse(single), cell, single, sets={name})


def _globals_read(scope: symtable.SymbolTable) -> set[str]:
    top = scope.get_type() == "module"
    names = {
        symbol.get_name()
        for symbol in scope.get_symbols()
        if symbol.is_declared_global()
        or (symbol.is_referenced() and (top or not (symbol.is_local() or symbol.is_free())))
    }
    return names.union(*map(_globals_read, scope.get_children()))


def _changed(node: ast.stmt) -> set[str]:
    """Names changed in place, as by `table[0] = 1` or `table.append(1)`."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return set()
    names = set()
    for part in ast.walk(node):
        match part:
            case (
                ast.Subscript(value=owner, ctx=ast.Store())
                | ast.Attribute(value=owner, ctx=ast.Store())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=owner)))
            ):
                while isinstance(owner, ast.Subscript | ast.Attribute):
                    owner = owner.value
                if isinstance(owner, ast.Name):
                    names.add(owner.id)
    return names
