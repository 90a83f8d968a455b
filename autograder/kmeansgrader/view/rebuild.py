"""The notebook that formgrader shows: the released one, with the student's work put into it."""

import json
from pathlib import Path
from typing import Any

from kmeanslab.notebook.alignment import origins
from kmeanslab.notebook.answers import answer_text, find_answers, is_answer_cell
from kmeanslab.notebook.cells import Cell, read_cells
from kmeanslab.project import FUNCTIONS

from . import clean

Json = dict[str, Any]


class Rebuilt:
    """`cells` are safe to show, and have exactly the nbgrader metadata of the release."""

    def __init__(self, own: list[Cell], release: Path, code: dict[str, str]) -> None:
        released = read_cells(release)
        template = self._template = json.loads(release.read_bytes())
        places = {place for place, cell in enumerate(released) if is_answer_cell(cell)}
        found = find_answers(own, released)
        self.answers, self.repairs = found.answers, found.repairs
        self.quoted = ""  # each question with its answer, for the report's marker
        shown = {cell.source for cells in [released, *found.answers.values()] for cell in cells}
        twins, added = _sort_out(own, origins(own, released, places), shown)
        self.cells = [_theirs(cell) for cell in added.get(-1, [])]
        for place, (given, saved) in enumerate(zip(released, template["cells"], strict=True)):
            cell, twin = dict(saved), twins.get(place)
            extras = added.get(place, [])
            if place in places:
                parts = found.answers[given.grade_id]
                cell["source"] = "".join(
                    clean.prose(answer_text([part]), part.attachments) for part in parts
                )
                extras = [part for part in parts if part.outputs] + extras
                self.quoted += clean.prose(found.questions[given.grade_id].source)
                self.quoted += f"<blockquote>{cell['source']}</blockquote>"
            elif given.grade_id in FUNCTIONS:
                cell.update(_code_answer(twin, code.get(given.grade_id, "")))
            elif twin and twin.kind == given.kind == "code" and given.role != "test":
                cell.update(_content(twin))
            elif twin and twin.source.strip() != given.source.strip() and given.role != "test":
                extras = [twin, *extras] if place + 1 not in places else extras
            self.cells += [cell, *map(_theirs, extras)]

    def notebook(self, cells: list[Json]) -> Json:
        numbered = [{**cell, "id": f"cell-{place}"} for place, cell in enumerate(cells)]
        return {**self._template, "cells": numbered, "nbformat_minor": 5}


def _sort_out(
    own: list[Cell], origin: list[int | None], shown: set[str]
) -> tuple[dict[int, Cell], dict[int, list[Cell]]]:
    """Their copy of each released cell, and the cells they added after it, by its place."""
    twins: dict[int, Cell] = {}
    added: dict[int, list[Cell]] = {}
    above = -1
    for cell, place in zip(own, origin, strict=True):
        if place is not None and place not in twins:
            twins[place], above = cell, place
        elif cell.source.strip() and cell.source not in shown:
            added.setdefault(above, []).append(cell)
    return twins, added


def _code_answer(twin: Cell | None, graded: str) -> Json:
    """Their own cell if it holds all that was graded; else what was graded, wherever it was."""
    lines = [line for line in graded.splitlines() if not line.startswith(("import ", "from "))]
    if twin and twin.kind == "code" and all(line in twin.source for line in lines):
        return _content(twin)
    return {"source": graded}


def _content(cell: Cell) -> Json:
    safe = clean.code_cell(cell)
    return {"source": safe["source"], "outputs": safe["outputs"]}


def _theirs(cell: Cell) -> Json:
    return clean.code_cell(cell) if cell.kind == "code" else clean.text_cell(cell)
