"""Taking a student's functions out of their notebooks, for Part II, the report and the grader.

Only the statements that a function depends on are run. Experiments and scratch code, which may
fail, wait for input or take minutes, are never touched.
"""

import ast
import builtins
import re
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import takewhile
from typing import Any, NoReturn

import numpy as np

from ..calling import toolbox
from ..calling.calls import CallFailed, Function, call, compiled
from ..calling.failures import Unreadable
from ..project import FUNCTIONS, PART1
from ..provided import basics
from .cells import Cell
from .statements import Statement
from .versions import SPELLINGS, Version, find_versions, reader_of

PROVIDED = {
    "np": np,
    "initialMeans": basics.initialMeans,
    "euclidean": basics.euclidean,
    "pairwiseDistances": basics.pairwiseDistances,
}
SECONDS_PER_STATEMENT = 2
RUNS_PART1 = re.compile(r"^%run\b.*part1", re.MULTILINE)


class StudentCode:
    """The definitions in one student's notebooks, given as {file name: cells}."""

    def __init__(self, notebooks: Mapping[str, list[Cell]]) -> None:
        self._notebooks = notebooks
        self._found: list[Version] = []
        for name, cells in notebooks.items():
            if name != PART1 and any(RUNS_PART1.search(cell.source) for cell in cells):
                cells = notebooks.get(PART1, []) + cells
            self._found += find_versions(name, cells)

    def versions(self, name: str, notebook: str = "") -> list[Version]:
        """Its definitions, likeliest first: written, in this notebook or its own, and latest."""
        home = notebook or FUNCTIONS[name]
        found = [version for version in reversed(self._found) if SPELLINGS[version.name] == name]
        return sorted(
            found, key=lambda v: (v.statement.is_stub, not v.is_written, v.notebook != home)
        )

    def load(self, version: Version, given: Mapping[str, Function] | None = None) -> Function:
        """Run a definition. It calls the student's other functions, or those `given` instead."""
        if isinstance(function := self.defined(version, given), Unreadable):
            function()  # raises its syntax error
        return function

    def defined(self, version: Version, given: Mapping[str, Function] | None = None) -> Function:
        """As `load`, but a def that Python cannot read gives an Unreadable, to be repaired."""
        if not callable(function := self._names(version, given or {}).get(version.name)):
            raise CallFailed("crash", f"{version.name} is not a function.")
        return function

    def value(self, name: str, notebook: str, above: str) -> Any:
        """What any other name stands for in this notebook, above the cell with that grade_id."""
        cells = list(takewhile(lambda cell: cell.grade_id != above, self._notebooks[notebook]))
        return self._names(reader_of(name, notebook, cells), {})[name]

    def _names(self, version: Version, given: Mapping[str, Function]) -> dict[str, Any]:
        space: dict[str, Any] = {"__name__": "__main__", "display": print, **PROVIDED}
        for spelling, name in SPELLINGS.items():
            if name != SPELLINGS.get(version.name):
                space[spelling] = given.get(name) or self._later(name, version.notebook, given)
        _run_all(version, space)
        return space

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


def _run_all(version: Version, space: dict[str, Any]) -> None:
    """Run what this version needs. Only a failure of its own definition is raised."""
    failures: dict[Statement, CallFailed] = {}

    def attempt(statements: Iterable[Statement]) -> None:
        for statement in statements:
            try:
                _run(statement, space, version.notebook)
                failures.pop(statement, None)
            except CallFailed as failure:
                failures[statement] = failure
                if failure.kind != "unknown name":
                    give_up(statement)

    def give_up(statement: Statement) -> None:
        for missing in statement.sets - space.keys() - vars(builtins).keys():
            space[missing] = _in_place_of(statement, failures[statement])
        if failures[statement].kind == "syntax":
            for name in statement.sets:
                space[name] = Unreadable(name, statement.text, space, failures[statement])

    def lacked_a_name() -> list[Statement]:
        return [s for s, failure in failures.items() if failure.kind == "unknown name"]

    needs = version.needs()
    attempt(s for s in needs if s.cell <= version.last_cell)
    # Cells further down only supply what is still missing, as a star import may have done.
    below = [s for s in needs if s.cell > version.last_cell]
    attempt([s for s in below if not s.sets or s.sets - space.keys()])
    attempt(lacked_a_name())  # the cells may have been reordered
    for statement in lacked_a_name():
        give_up(statement)
    attempt(s for s in lacked_a_name() if s.is_definition)  # a default value may never be used
    if version.statement in failures and failures[version.statement].kind != "syntax":
        raise failures[version.statement]


def _run(statement: Statement, space: dict[str, Any], notebook: str) -> None:
    code = compiled(statement.text, f"<{notebook} {hash(statement.text):x}>")
    before = {name: space.get(name, getattr(builtins, name, None)) for name in statement.sets}
    call(exec, (code, space), None if statement.is_import else SECONDS_PER_STATEMENT)
    if statement.may_be_function and not statement.is_definition:
        # `sum = np.sum` stands; `min = np.inf` must not take the function `min` away.
        space.update({n: old for n, old in before.items() if callable(old) > callable(space[n])})


def _in_place_of(statement: Statement, failure: CallFailed) -> Any:
    """What a name holds when its statement failed: using it reports that failure."""

    if not statement.is_definition and failure.kind != "toolbox":
        first_line = statement.text.partition("\n")[0]
        failure = CallFailed("unavailable", f"It uses a name from the line `{first_line}`.")

    class NotLoaded:
        def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
            raise failure

        __getattr__ = __call__

    match statement.node:
        case ast.ImportFrom(module=module, names=[alias]):
            return toolbox.stand_in(f"{module}.{alias.name}") or NotLoaded()
        case ast.Import(names=[alias]):
            return toolbox.stand_in(alias.name) or NotLoaded()
    return NotLoaded()
