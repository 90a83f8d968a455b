"""What to say about one function: how it was found, and why its mark needs a second look."""

import re
from collections.abc import Iterator

from kmeanslab.checks.selfcheck import PASSED
from kmeanslab.notebook.cells import Cell
from kmeanslab.project import FUNCTIONS

from ..problems import Problem
from ..sandbox.worker import Definition
from .assessment import Assessment
from .key import TestCell


def problems(
    test: TestCell, definitions: list[Definition], assessment: Assessment, cells: list[Cell]
) -> Iterator[Problem]:
    """The reason, if there is one, for a person to look at the points that were lost."""
    name, verdict = test.function, assessment.verdict

    def problem(kind: str, text: str) -> Problem:

        return Problem(kind, f"{name} {text}", parts=(test.name,), notebook=test.notebook)

    if verdict.passed:
        return
    if verdict.toolbox:
        yield problem("toolbox", "hands its job to a toolbox, so it scores 0")
    elif any(f.kind == "unavailable" for f in verdict.findings + assessment.left.findings):
        yield problem("unavailable", "may fail only on the grader, which lacks something it uses")
    elif any(f.kind == "endless" and f.rule.name == "any size" for f in verdict.findings):
        yield problem("slow", "was stopped on a large input, and may be right but slow")
    elif _has_passed_its_check(name, cells):
        yield problem("self-check", "loses points, though its saved self-check says that it passed")
    elif assessment.credit.is_proposal or (assessment.was_cut_short and assessment.credit.share):
        proposed = f"{round(assessment.credit.share * test.points, 2):g} of {test.points:g}"
        yield problem("unplaced", f"cannot be placed by the tests: {proposed} is proposed")
    elif all(definition.is_blank for definition in definitions):
        sources = "\n".join(cell.source for cell in cells if cell.kind == "code")
        misspelt = re.search(rf"^def (?!{name}\b)(?i:{name})", sources, re.MULTILINE)
        renamed = not definitions and any(
            c.grade_id == name and "return" in c.source for c in cells
        )
        if misspelt or renamed:
            yield problem("renamed", "may have been written under another name")


def _has_passed_its_check(name: str, cells: list[Cell]) -> bool:
    for output in (output for cell in cells for output in cell.outputs):
        match output:
            case {"metadata": dict(metadata)} if metadata.get(PASSED) == name:
                return True
    return False


def repairs(
    name: str, definitions: list[Definition], assessment: Assessment, cells: list[Cell]
) -> list[str]:
    if not definitions:
        return [f"{name}: no cell defines it"]
    if not (written := {definition.text for definition in definitions if definition.is_written}):
        return []
    definition = definitions[assessment.function.version]
    home = [cell for cell in cells if cell.grade_id == name]
    in_place = any(definition.spelling in cell.source for cell in home)
    was_helped = assessment.function.stand_ins and assessment.credit.share > 0
    made = [
        definition.repair,
        definition.spelling != name and f"accepted as {definition.spelling}",
        definition.notebook != FUNCTIONS[name] and f"found in {definition.notebook}",
        len(written) > 1 and "defined more than once, and the best definition counts",
        len(written) == 1 and len(home) > 1 and "its cell was duplicated",
        not in_place and "found without the help of its cell's nbgrader name",
        was_helped and "tested with right versions of earlier functions",
    ]
    return [f"{name}: {repair}" for repair in made if repair]
