"""Finding each definition of the five functions in a notebook, and what it depends on."""

import ast
import builtins
import re
from dataclasses import dataclass, replace

from ..project import FUNCTIONS, OTHER_SPELLINGS
from .cells import Cell
from .statements import Statement, rejoin, split

SPELLINGS = {name: name for name in FUNCTIONS} | OTHER_SPELLINGS
ALWAYS_THERE = {"np", "initialMeans", "euclidean", "pairwiseDistances", *vars(builtins)}


@dataclass(eq=False)
class Version:
    """One definition of one of the five functions."""

    name: str  # as the student spelt it
    notebook: str
    statement: Statement
    neighbours: list[Statement]  # every statement of that notebook
    last_cell: int  # names mean what they would after running the notebook down to this cell
    repair: str = ""  # how it had to be recovered, if it did

    @property
    def is_written(self) -> bool:
        return self.statement.error is None and not self.statement.is_stub

    def needs(self) -> list[Statement]:
        """The definition and everything it depends on, in the notebook's order."""
        needed = {self.statement}
        waiting = [self.statement]
        while waiting:
            reader = waiting.pop()
            for name in reader.reads:
                found = set(self._suppliers(name, reader)) - needed
                needed |= found
                waiting += found
        return [statement for statement in self.neighbours if statement in needed]

    def _suppliers(self, name: str, reader: Statement) -> list[Statement]:
        if name in SPELLINGS and SPELLINGS[name] != SPELLINGS.get(self.name):
            return []  # it is loaded by itself
        setters = [s for s in self.neighbours if name in s.sets]
        if name == self.name:
            return [s for s in setters if s.sets_attribute]
        if name in ALWAYS_THERE or any(s.is_definition for s in self._above(setters)):
            # Scratch code often reuses `max` or a helper's name for a number.
            is_called = re.search(rf"\b{name}\s*[(.]", reader.text)
            before = [] if is_called else self.neighbours[: self.neighbours.index(self.statement)]
            setters = [s for s in setters if s.may_be_function or s.sets_attribute or s in before]
        stars = [s for s in self.neighbours if "*" in s.sets]
        if self._above(setters) or name in ALWAYS_THERE:
            return self._above(setters + stars)
        setters = [s for s in setters if s.is_definition] or setters or self._calls_that_set(name)
        first = [s for s in setters if s.cell == setters[0].cell]
        return first + (self._above(stars) if first else stars)

    def _above(self, statements: list[Statement]) -> list[Statement]:
        return [s for s in statements if s.cell <= self.last_cell]

    def _calls_that_set(self, name: str) -> list[Statement]:
        """Calls such as `prepare()`, where that function has the line `global name`."""
        declares = re.compile(rf"\bglobal\b.*\b{name}\b")
        makers = {n for s in self.neighbours if declares.search(s.text) for n in s.sets}
        calls = [s for s in self.neighbours if isinstance(s.node, ast.Expr)]
        return [s for s in calls if s.reads & makers - SPELLINGS.keys()]


def find_versions(notebook: str, cells: list[Cell]) -> list[Version]:
    """Every definition in these cells, the likeliest last."""
    versions = _versions_in(notebook, [cell.source for cell in cells if cell.kind == "code"])
    written = {SPELLINGS[version.name] for version in versions if version.is_written}
    unwritten = [spelling for spelling, name in SPELLINGS.items() if name not in written]
    # An answer cell that was turned into a text cell by a stray key press still counts.
    retyped = re.compile(rf"^def ({'|'.join(unwritten)})\(.*\breturn\b", re.MULTILINE | re.DOTALL)
    recovered = [cell for cell in cells if cell.kind != "code" and retyped.search(cell.source)]
    if recovered:
        sources = [cell.source for cell in cells if cell.kind == "code" or cell in recovered]
        for version in _versions_in(notebook, sources):
            if version.name in unwritten and version.is_written:
                version.repair = "taken from a cell that was no longer a code cell"
                versions.append(version)
    return versions


def reader_of(source: str, notebook: str, cells: list[Cell]) -> Version:
    """This code as if it followed these cells, so that `needs` gives what it depends on."""
    above = [s for n, c in enumerate(cells) if c.kind == "code" for s in split(c.source, n)]
    reads = {name for statement in split(source, 0) for name in statement.reads}
    reader = Statement(source, len(cells), reads=reads)
    return Version("", notebook, reader, [*above, reader], len(cells))


def _versions_in(notebook: str, sources: list[str]) -> list[Version]:
    whole = rejoin(sources)
    statements = [s for cell, source in enumerate(whole) for s in split(source, cell)]
    versions = []
    for name in SPELLINGS:
        checks = [s.cell for s in statements if s.text.startswith("check(") and name in s.reads]
        for found in _definitions_of(name, statements):
            last_cell = min((cell for cell in checks if cell >= found.cell), default=found.cell)
            repair = "" if whole[found.cell] in sources else "put together from several cells"
            version = Version(name, notebook, found, statements, last_cell, repair)
            # A helper may have been mended further down, and the self-check run again after it.
            other = replace(version, last_cell=len(whole))
            versions += [version] if other.needs() == version.needs() else [other, version]
    return sorted(versions, key=lambda version: statements.index(version.statement))


def _definitions_of(name: str, statements: list[Statement]) -> list[Statement]:
    setters = [s for s in statements if name in s.sets and "loadFunctions" not in s.reads]
    fresh = [s for s in setters if s.is_definition or name not in s.reads]
    defined = [s for s in fresh if s.may_be_function]
    # With none written in the plain way, try the rest, such as a def inside an `if`.
    return fresh if all(s.is_stub for s in defined) else defined
