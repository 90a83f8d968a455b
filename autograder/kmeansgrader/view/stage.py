"""Writing a team's folders in autograded/."""

import json
import shutil
from functools import lru_cache
from pathlib import Path

from kmeanslab.calling.calls import CallFailed, time_limit
from kmeanslab.notebook.answers import Found, answer_text, is_answered
from kmeanslab.notebook.cells import Cell

from ..course import Course
from ..files import write_whole
from ..grading.classlist import Student
from ..grading.graded import Graded
from ..grading.key import Key
from ..problems import Problem
from ..release.masters import filled_masters
from .answers import answers_in
from .digests import digests
from .documents import WORKSHEET_ITEM, documents_in, worksheet_html
from .guidance import heading, with_guidance
from .rebuild import rebuild
from .safety import FIGURES, Figures, Json

REBUILD_SECONDS = 30


def write_views(
    course: Course, key: Key, team: list[Student], notebooks: dict[str, list[Cell]], graded: Graded
) -> dict[str, dict[str, str]]:
    """Write each member's folder. Returns their digests, and notes the answers in `graded`."""
    folder, shape = course.submitted(team[0].work), key.shape
    documents, figures = documents_in(folder), Figures(folder)
    worksheet = worksheet_html(folder) if WORKSHEET_ITEM in shape.items else ""
    notes = _marking_notes(course, key)
    found = answers_in(course, notebooks)
    for name, one in found.items():
        _note_answers(name, one, graded)
        template = json.loads((course.release / name).read_bytes())
        try:
            with time_limit(REBUILD_SECONDS):
                cells = rebuild(template["cells"], name, found, graded, figures)
        except CallFailed:
            text = f"{name} is too tangled to show in formgrader"
            graded.problems.append(Problem("tangled", text, "Open the upload.", notebook=name))
            cells = template["cells"]
        problems = [p.text for p in graded.problems if p.notebook == name]
        for student in team:
            guided = with_guidance(cells, student, notes, course.settings.personal_items, worksheet)
            notebook = _notebook(template, [heading(student, problems, documents), *guided])
            write_whole(course.autograded(student.id) / name, notebook)
    _write_files([course.autograded(student.id) for student in team], documents, figures.files)
    return {s.id: digests(shape, graded, found, s.reflection, worksheet, documents) for s in team}


@lru_cache(maxsize=1)
def _marking_notes(course: Course, key: Key) -> dict[str, Cell]:
    """Each item's master cell. Its figures take time to work out, so once for each key."""
    cells = (cell for master in filled_masters(course).values() for cell in master)
    return {cell.grade_id: cell for cell in cells if cell.role == "task"}


def _note_answers(name: str, found: Found, graded: Graded) -> None:
    for grade_id, answer in found.answers.items():
        if grade_id != "team":
            graded.written[grade_id] = answer_text(answer) if is_answered(answer) else ""
    if any(cell.grade_id for cell in found.cells):
        graded.notes += found.repairs
    elif found.cells:
        graded.notes.append(f"{name}: its cells had lost their nbgrader names, and were matched up")


def _notebook(template: Json, cells: list[Json]) -> str:
    numbered = [{**cell, "id": f"cell-{place}"} for place, cell in enumerate(cells)]
    return json.dumps({**template, "cells": numbered, "nbformat_minor": 5})


def _write_files(folders: list[Path], documents: list[Path], figures: dict[str, bytes]) -> None:
    """Give each folder these documents and figures, in place of those that it had."""
    for folder in folders:
        shutil.rmtree(folder / FIGURES, ignore_errors=True)
        (folder / FIGURES).mkdir()
        for stale in documents_in(folder):
            stale.unlink()
        for document in documents:
            _link(document, folder / document.name)
        for name, content in figures.items():
            if folder == folders[0]:
                (folder / name).write_bytes(content)
            else:
                _link(folders[0] / name, folder / name)


def _link(original: Path, path: Path) -> None:
    try:
        path.hardlink_to(original)
    except OSError:  # not every file system has hard links
        shutil.copyfile(original, path)
