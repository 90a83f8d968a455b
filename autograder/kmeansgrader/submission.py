"""Grading one team's files: the tests, the repairs made, and the notebooks for formgrader."""

import json
import re
from pathlib import Path
from typing import Any

from kmeanslab.answers import answer_text, is_answered
from kmeanslab.calls import CallFailed, time_limit
from kmeanslab.notebooks import Cell, UnreadableNotebook, read_cells
from kmeanslab.project import FUNCTIONS, NOTEBOOKS, REPORT

from . import formgrader
from .classlist import Student
from .course import Course, write_whole
from .examine import Attempt, Examiner
from .graded import Graded, TestResult
from .key import digest
from .rebuild import Rebuilt
from .sandbox.proxy import Code
from .wordings import Wordings

REBUILD_SECONDS = 30
MOST_MODULE_BYTES = 2**20
# A library that only the student has, or something that confinement forbids.
NOT_HERE = re.compile("ModuleNotFoundError|PermissionError")


def grade_team(examiner: Examiner, course: Course, team: list[Student]) -> dict[str, Graded]:
    """Grade files that these students share, and write each one's autograded folder."""
    folder, graded = course.submitted(team[0].id), Graded("")
    notebooks, wordings = {}, Wordings(course)
    for name in NOTEBOOKS:
        try:
            notebooks[name] = wordings.brought_up_to_date(read_cells(folder / name))
        except UnreadableNotebook as error:
            graded.problems.append(str(error))
    _run_tests(examiner, _code(notebooks, folder), graded)
    rebuilt = {name: _rebuild(course, name, notebooks.get(name), graded) for name in NOTEBOOKS}
    answers = {name: cells for one in rebuilt.values() for name, cells in one.answers.items()}
    quoted = {name: one.quoted for name, one in rebuilt.items()}
    extras = formgrader.Extras(folder, graded, examiner.key, course.settings.personal_items, quoted)
    records = {}
    for student in team:
        target = course.autograded(student.id)
        extras.copy_documents(target)
        for name, one in rebuilt.items():
            notebook = one.notebook(extras.decorate(name, one.cells, student))
            write_whole(target / name, json.dumps(notebook, indent=1))
        digests = {
            cell: digest([graded.code.get(t.function, "")]) for cell, t in graded.tests.items()
        }
        for item in (cell.grade_id for cell in examiner.key.cells[REPORT] if cell.role == "task"):
            digests[item] = _item_digest(item, student, answers, extras)
        records[student.id] = Graded(**{**vars(graded), "answers": digests})
    return records


def _code(notebooks: dict[str, list[Cell]], folder: Path) -> Code:
    """What a worker needs: the text of the cells, and any helper modules."""
    sources = {
        name: [Cell(cell.kind, cell.source, cell.grade_id) for cell in cells]
        for name, cells in notebooks.items()
    }
    modules = [path for path in folder.glob("*.py") if path.stat().st_size <= MOST_MODULE_BYTES]
    return Code(sources, {path.name: path.read_bytes() for path in modules})


def _run_tests(examiner: Examiner, code: Code, graded: Graded) -> None:
    try:
        versions = examiner.survey(code)
    except CallFailed as failure:
        graded.problems += [f"{name} is too tangled to read: {failure}" for name in code.notebooks]
        code, versions = Code({}), {}
    for test in examiner.key.tests:
        if test.notebook not in code.notebooks:
            graded.tests[test.name] = TestResult(test.function, None, test.points)
            continue
        own = versions.get(test.function, [])
        attempt = examiner.best_attempt(test, code, own)
        graded.tests[test.name] = examiner.result(test, code, attempt)
        if test.function and test.function not in graded.code:
            graded.code[test.function] = own[attempt.version]["code"] if own else ""
            _remark(test.function, own, attempt, code.notebooks[test.notebook], graded)


def _remark(
    name: str, versions: list[dict[str, Any]], attempt: Attempt, cells: list[Cell], graded: Graded
) -> None:
    """Note how the function was found, and whatever the instructor should look at."""
    if attempt.toolbox:
        graded.problems.append(f"{name} hands its job to a toolbox, so it scores 0")
    evidence = attempt.failure + "".join(
        verdict.evidence() for verdict in attempt.verdicts.values()
    )
    if not attempt.toolbox and (refused := NOT_HERE.search(evidence)):
        graded.problems.append(f"{name} may fail only on the grader: it met a {refused[0]}")
    home = [cell for cell in cells if cell.grade_id == name]
    if not any(version["is_written"] for version in versions):
        sources = "\n".join(cell.source for cell in cells if cell.kind == "code")
        misnamed = re.search(rf"^def (?!{name}\b)((?i:{name})\w*)", sources, re.MULTILINE)
        if misnamed or (not versions and any("return" in cell.source for cell in home)):
            graded.problems.append(f"{name} may have been written under another name")
        elif not versions:
            graded.notes.append(f"{name}: no cell defines it")
        return
    version = versions[attempt.version]
    written = len({v["code"] for v in versions if v["is_written"]})
    in_place = any(version["spelling"] in cell.source for cell in home)
    repairs = [
        version["repair"],
        version["spelling"] != name and f"accepted as {version['spelling']}",
        version["notebook"] != FUNCTIONS[name] and f"found in {version['notebook']}",
        written > 1 and "defined more than once, and the best definition counts",
        written == 1 and len(home) > 1 and "its cell was duplicated",
        not in_place and "found without the help of its cell's nbgrader name",
        attempt.helped and attempt.points > 0 and "tested with right versions of earlier functions",
    ]
    graded.notes += [f"{name}: {repair}" for repair in repairs if repair]


def _rebuild(course: Course, name: str, own: list[Cell] | None, graded: Graded) -> Rebuilt:
    try:
        with time_limit(REBUILD_SECONDS):
            rebuilt = Rebuilt(own or [], course.release / name, graded.code)
    except (CallFailed, RecursionError):
        graded.problems.append(f"{name} is too tangled to show in formgrader: open the upload")
        return Rebuilt([], course.release / name, graded.code)
    if own and not any(cell.grade_id for cell in own):
        graded.notes.append(f"{name}: its cells had lost their nbgrader names, and were matched up")
    elif own:
        graded.notes += rebuilt.repairs
    return rebuilt


def _item_digest(
    item: str, student: Student, answers: dict[str, list[Cell]], extras: formgrader.Extras
) -> str:
    """Changes when what a person marked under this item changes, and not otherwise."""
    names = [name for name in answers if name.startswith(f"{item}_")]
    names = [student.reflection] if student.reflection in names else names
    cells = [cell for name in names for cell in answers[name]]
    parts: list[str | bytes] = [answer_text(cells), *(repr(cell.attachments) for cell in cells)]
    if item == formgrader.WORKSHEET_ITEM:
        parts.append(extras.worksheet)
    in_report = [cell for name in names for cell in answers[name] if name in extras.report_cells]
    if names and not is_answered(in_report):  # then it was marked from a Word file or a PDF
        parts += [path.read_bytes() for path in extras.documents if path.suffix != ".xlsx"]
    return digest(parts)
