"""Writing a team's folders in autograded/."""

import json

from kmeanslab.calling.calls import CallFailed, time_limit
from kmeanslab.notebook.answers import answer_text, is_answered
from kmeanslab.notebook.cells import Cell
from kmeanslab.project import NOTEBOOKS, REPORT

from ..course import Course
from ..files import digest, write_whole
from ..grading.classlist import Student
from ..grading.graded import Graded
from ..grading.key import Key
from . import formgrader
from .rebuild import Rebuilt

REBUILD_SECONDS = 30


def write_views(
    course: Course, key: Key, team: list[Student], notebooks: dict[str, list[Cell]], graded: Graded
) -> dict[str, dict[str, str]]:
    """Write each member's folder. Returns, for each, a digest of what every part marks."""
    folder = course.submitted(team[0].work)
    rebuilt = {name: _rebuild(course, name, notebooks.get(name), graded) for name in NOTEBOOKS}
    answers = {name: cells for one in rebuilt.values() for name, cells in one.answers.items()}
    quoted = {name: one.quoted for name, one in rebuilt.items()}
    extras = formgrader.Extras(folder, graded, key, course.settings.personal_items, quoted)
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
        for item in (cell.grade_id for cell in key.cells[REPORT] if cell.role == "task"):
            digests[item] = _item_digest(item, student, answers, extras)
        records[student.id] = digests
    return records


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
