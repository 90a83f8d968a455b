"""Grading one team's files: the tests, the repairs made, and the notebooks for formgrader."""

import json
import re
from pathlib import Path

from kmeanslab.answers import answer_text, is_answered
from kmeanslab.calls import CallFailed, time_limit
from kmeanslab.notebooks import Cell, UnreadableNotebook, read_cells
from kmeanslab.project import NOTEBOOKS, REPORT

from . import formgrader, remarks
from .classlist import Student
from .course import Course
from .examine import Examiner
from .files import digest, write_whole
from .graded import Graded, TestResult
from .rebuild import Rebuilt
from .sandbox.proxy import Code
from .wordings import Wordings

REBUILD_SECONDS = 30
MOST_MODULE_BYTES = 2**20
READS_DATA = re.compile(r"loadDataset|readImage|data/")


def grade_team(examiner: Examiner, course: Course, team: list[Student]) -> dict[str, Graded]:
    """Grade files that these students share, and write each one's autograded folder."""
    folder, graded = course.submitted(team[0].id), Graded("")
    notebooks, wordings = {}, Wordings(course)
    for name in NOTEBOOKS:
        try:
            notebooks[name] = wordings.brought_up_to_date(read_cells(folder / name))
        except UnreadableNotebook as error:
            graded.problems.append(str(error))
    _run_tests(examiner, notebooks, folder, graded)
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


def _run_tests(
    examiner: Examiner, notebooks: dict[str, list[Cell]], folder: Path, graded: Graded
) -> None:
    code = _code(notebooks, folder)
    try:
        versions = examiner.survey(code)
    except CallFailed as failure:
        graded.problems += [f"{name} is too tangled to read: {failure}" for name in notebooks]
        notebooks, versions = {}, {}
    if READS_DATA.search(str(versions)):
        code.files |= examiner.key.data_files
    for test in examiner.key.tests:
        if test.notebook not in notebooks:
            graded.tests[test.name] = TestResult(test.function, None, test.points)
            continue
        own = versions.get(test.function, [])
        attempt = examiner.best_attempt(test, code, own, graded.tests.values())
        graded.tests[test.name] = examiner.result(test, code, attempt)
        if test.function and test.function not in graded.code:
            graded.code[test.function] = own[attempt.version]["code"] if own else ""
            found = test.function, own, attempt, notebooks[test.notebook]
            graded.problems += remarks.problems(*found)
            graded.notes += remarks.repairs(*found)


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
