"""Taking a student's functions out of their notebooks, for Part II, the report and the grader.

Only the statements that a function depends on are run. Experiments and scratch code, which may
fail, wait for input or take minutes, are never touched.
"""

import __future__

import ast
import builtins
import linecache
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NoReturn

import numpy as np

from . import basics, toolbox
from .calls import CallFailed, call
from .notebooks import Cell
from .project import FUNCTIONS, OTHER_SPELLINGS
from .statements import Statement, rejoin, split

Function = Callable[..., Any]

PROVIDED = {
    "np": np,
    "initialMeans": basics.initialMeans,
    "euclidean": basics.euclidean,
    "pairwiseDistances": basics.pairwiseDistances,
}
KNOWN = {*PROVIDED, *vars(builtins)}
ALIAS = re.compile(r"\w+\s*=\s*[^\W\d][\w.]*")
SECONDS_PER_STATEMENT = 2


@dataclass(eq=False)
class Version:
    """One definition of one of the five functions."""

    name: str  # as the student spelt it
    notebook: str
    statement: Statement
    neighbours: list[Statement]  # every statement of that notebook
    repair: str = ""  # how it had to be recovered, if it did
    sees_below: bool = False  # whether helpers that lower cells redefine replace those above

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
        if _proper(name) in FUNCTIONS and _proper(name) != _proper(self.name):
            return []
        setters = [s for s in self.neighbours if name in s.sets]
        attributes = [s for s in setters if re.match(rf"{name}\.\w+\s*=", s.text)]
        if name == self.name:
            return attributes
        if definitions := [s for s in setters if s.is_definition]:
            return (self._so_far(definitions) or definitions * (name not in KNOWN)) + attributes
        stars = [s for s in self.neighbours if "*" in s.sets]
        if name in KNOWN:
            # Scratch code often reuses `max` or `sum` for a number; the function still calls it.
            if name in PROVIDED or re.search(rf"\b{name}\s*\(", reader.text):
                setters = [s for s in setters if ALIAS.fullmatch(s.text)]
            above = self.neighbours[: self.neighbours.index(self.statement)]
            return [s for s in setters + stars if s in above]
        return self._so_far(setters) or setters or self._calls_that_set(name) or stars

    def _so_far(self, statements: list[Statement]) -> list[Statement]:
        return [s for s in statements if self.sees_below or s.cell <= self.statement.cell]

    def _calls_that_set(self, name: str) -> list[Statement]:
        """Calls such as `prepare()`, where that function has the line `global name`."""
        declares = re.compile(rf"\bglobal\b.*\b{name}\b")
        makers = {n for s in self.neighbours if declares.search(s.text) for n in s.sets}
        calls = [s for s in self.neighbours if isinstance(s.node, ast.Expr)]
        return [s for s in calls if s.reads & makers - FUNCTIONS.keys()]


class StudentCode:
    """The definitions in one student's notebooks, given as {file name: cells}."""

    def __init__(self, notebooks: Mapping[str, list[Cell]]) -> None:
        self._found = [v for name, cells in notebooks.items() for v in _versions(name, cells)]

    def versions(self, name: str, notebook: str = "") -> list[Version]:
        """Its definitions, likeliest first: written, in this notebook or its own, and latest."""
        home = notebook or FUNCTIONS[name]
        found = [version for version in reversed(self._found) if _proper(version.name) == name]
        return sorted(
            found, key=lambda v: (v.statement.is_stub, not v.is_written, v.notebook != home)
        )

    def load(self, version: Version, given: Mapping[str, Function] | None = None) -> Function:
        """Run a definition. It calls the student's other functions, or those `given` instead."""
        given = given or {}
        space: dict[str, Any] = {"__name__": "__main__", "display": print, **PROVIDED}
        for spelling in [*FUNCTIONS, *OTHER_SPELLINGS]:
            name = _proper(spelling)
            if name != _proper(version.name):
                space[spelling] = given.get(name) or self._later(name, version.notebook, given)
        failures = _run_all(version.needs(), space, version.notebook)
        if version.statement in failures:
            raise failures[version.statement]
        for statement, failure in failures.items():
            if statement.is_definition or failure.kind == "toolbox":
                for missing in statement.sets - space.keys():
                    space[missing] = _in_place_of(statement, failure)
        if not callable(space.get(version.name)):
            raise CallFailed("crash", f"{version.name} is not a function.")
        return space[version.name]

    def function(
        self, name: str, notebook: str = "", given: Mapping[str, Function] | None = None
    ) -> Function:
        """Load the likeliest definition."""
        if not (versions := self.versions(name, notebook)):
            raise CallFailed("unwritten", f"No cell defines {name}.", inside=name)
        return self.load(versions[0], given)

    def _later(self, name: str, notebook: str, given: Mapping[str, Function]) -> Function:
        """Loads at the first call, so a broken function troubles only those that really use it."""
        loaded = cache(lambda: self.function(name, notebook, given))
        return lambda *args, **kwargs: loaded()(*args, **kwargs)


def prerequisites(source: str, cells: list[Cell]) -> list[str]:
    """The statements of these cells that `source` depends on, the five functions aside."""
    above = [s for n, c in enumerate(cells) if c.kind == "code" for s in split(c.source, n)]
    reads = {name for statement in split(source, 0) for name in statement.reads}
    reader = Statement(source, len(cells), reads=reads)
    return [s.text for s in Version("", "", reader, [*above, reader]).needs()[:-1]]


def _proper(name: str) -> str:
    return OTHER_SPELLINGS.get(name, name)


def _versions(notebook: str, cells: list[Cell]) -> list[Version]:
    code = [cell.source for cell in cells if cell.kind == "code"]
    versions = _versions_in(notebook, code)
    written = {_proper(version.name) for version in versions if version.is_written}
    unwritten = [s for s in [*FUNCTIONS, *OTHER_SPELLINGS] if _proper(s) not in written]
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


def _versions_in(notebook: str, sources: list[str]) -> list[Version]:
    whole = rejoin(sources)
    statements = [s for cell, source in enumerate(whole) for s in split(source, cell)]
    versions = []
    for name in [*FUNCTIONS, *OTHER_SPELLINGS]:
        setters = [s for s in statements if name in s.sets and "loadFunctions" not in s.reads]
        defined = [s for s in setters if s.error or (s.is_definition and not _wraps(s, name))]
        if all(s.is_stub for s in defined):  # perhaps `name = otherFunction`, or a def in an `if`
            defined += [s for s in setters if s not in defined and name not in s.reads]
        for s in defined:
            rejoined = whole[s.cell] not in sources
            repair = "put together from several cells" if rejoined else ""
            version = Version(name, notebook, s, statements, repair)
            # The notebook does not say whether the cells were last run from the top or not.
            other = replace(version, sees_below=True)
            versions += [version] if other.needs() == version.needs() else [other, version]
    return sorted(versions, key=lambda version: statements.index(version.statement))


def _wraps(statement: Statement, name: str) -> bool:
    return isinstance(statement.node, ast.Assign) and name in statement.reads


def _run_all(
    statements: list[Statement], space: dict[str, Any], notebook: str
) -> dict[Statement, CallFailed]:
    """Run each one, and then the failed ones again, since cells may have been reordered."""
    failures: dict[Statement, CallFailed] = {}
    for attempt in (statements, failures):
        for statement in list(attempt):
            if statement in failures and "NameError" not in failures[statement].message:
                continue
            try:
                _run(statement, space, notebook)
                failures.pop(statement, None)
            except CallFailed as failure:
                failures[statement] = failure
    return failures


def _run(statement: Statement, space: dict[str, Any], notebook: str) -> None:
    filename = f"<{notebook} {hash(statement.text):x}>"
    linecache.cache[filename] = (0, None, statement.text.splitlines(keepends=True), filename)
    try:
        code = compile(statement.text, filename, "exec", __future__.annotations.compiler_flag)
    except (SyntaxError, ValueError, RecursionError) as error:
        line = getattr(error, "text", None) or ""
        message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        raise CallFailed("crash", message, line.strip(), min(statement.sets, default="")) from None
    before = {name: space.get(name, getattr(builtins, name, None)) for name in statement.sets}
    call(exec, (code, space), None if statement.is_import else SECONDS_PER_STATEMENT)
    if ALIAS.fullmatch(statement.text):
        # `sum = np.sum` stands; `min = np.inf` must not take the function `min` away.
        space.update({n: old for n, old in before.items() if callable(old) > callable(space[n])})


def _in_place_of(statement: Statement, failure: CallFailed) -> Any:
    """What a name holds when its statement failed: using it reports that failure."""

    class Failed:
        def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
            raise failure

        __getattr__ = __call__

    match statement.node:
        case ast.ImportFrom(module=module, names=[alias]):
            return toolbox.stand_in(f"{module}.{alias.name}") or Failed()
        case ast.Import(names=[alias]):
            return toolbox.stand_in(alias.name) or Failed()
    return Failed()
