"""Telling which handed-out cell each cell of a student's notebook is, and what they typed in it."""

from difflib import SequenceMatcher

from .cells import Cell

SAME_TEXT = 0.6  # the share of words that a reworded passage keeps


def origins(cells: list[Cell], released: list[Cell]) -> list[int | None]:
    """For each cell, its place in `released`, or None if it is new. No place is given twice.

    A cell is known by its ids or, where an editor has stripped them, by its text or its heading.
    """
    found: list[int | None] = [None] * len(cells)
    for clue in (_both_ids, _grade_id, _jupyter_id, _whole_text, _heading):
        taken = set(found)
        places = {}
        for place, cell in reversed(list(enumerate(released))):
            if place not in taken and clue(cell):
                places[clue(cell)] = place
        for n, cell in enumerate(cells):
            if found[n] is None:
                found[n] = places.pop(clue(cell), None)
    return found


def typed_into(cell: Cell, given: Cell) -> tuple[str, bool]:
    """The cell's text without the handed-out lines, and whether it only rewords those it lacks."""
    lacking = [line.rstrip() for line in given.source.splitlines() if line.strip()]
    typed = []
    for line in cell.source.splitlines():
        if start := max(filter(line.startswith, lacking), key=len, default=""):
            lacking.remove(start)
            line = line.removeprefix(start).strip()
        typed.append(line)
    text = "\n".join(typed).strip()
    old, new = " ".join(lacking).split(), text.split()
    return text, bool(old) and SequenceMatcher(None, old, new).quick_ratio() > SAME_TEXT


def _both_ids(cell: Cell) -> str:
    return f"{cell.grade_id} {cell.id}" if cell.grade_id and cell.id else ""


def _grade_id(cell: Cell) -> str:
    return cell.grade_id


def _jupyter_id(cell: Cell) -> str:
    return cell.id


def _whole_text(cell: Cell) -> str:
    return cell.source.strip()


def _heading(cell: Cell) -> str:
    return cell.source.strip().partition("\n")[0].strip()
