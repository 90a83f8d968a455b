"""Where a notebook's written answers belong, for when the released notebook is not to hand."""

import re

from .cells import Cell

PLACEHOLDER = "YOUR ANSWER HERE"

_STUB = re.compile(rf"{PLACEHOLDER}[ \t*_|]*$", re.MULTILINE)
_ANSWER_ID = re.compile(r"team|(results|applications|reflection)_\w+")
_EDITORS_ID = re.compile(r"([0-9a-f]{8}(-[0-9a-f-]+)?)?")  # the handout's cell ids are words
_SIGNED = re.compile(r"\W*written by\b", re.IGNORECASE)


def is_answer_cell(cell: Cell) -> bool:
    """Whether this cell of a released notebook is one for a written answer."""
    return cell.kind == "markdown" and bool(cell.grade_id and _STUB.search(cell.source))


def guess_released(cells: list[Cell]) -> list[Cell]:
    """What the handout probably held: the provided cells, and a stub for each answer."""
    names = set(map(_name, cells))
    is_stripped = not any(_ANSWER_ID.fullmatch(name) or "question_" in name for name in names)
    released: dict[str, Cell] = {}  # by name, so that a copied cell counts once
    answer_due = in_answer = False
    for n, cell in enumerate(cells):
        name, asked = ("" if is_stripped else _name(cell)), _asked_by(cell, is_stripped)
        # Without names, provided cells look like added ones: trust only the first after a question.
        could_be_answer = answer_due and not cell.source.startswith("#")
        is_added = not name and not asked and (could_be_answer if is_stripped else in_answer)
        if _ANSWER_ID.fullmatch(name) or is_answer_cell(cell):
            released.setdefault(name, Cell("markdown", PLACEHOLDER, name, cell.id))
        elif is_added:
            answer_due = False
            continue
        elif not name and (label := _kind_of_answer(cell)):
            released[f"{n}"] = Cell("markdown", PLACEHOLDER, f"{label}_{n + 1}", cell.id)
        else:
            released.setdefault(name or f"{n}", cell)
        answer_due = bool(asked) and asked not in names
        if answer_due:
            released.setdefault(asked, Cell("markdown", PLACEHOLDER, asked))
        in_answer = bool(asked) or is_answer_cell(next(reversed(released.values())))
    return list(released.values())


def _name(cell: Cell) -> str:
    return cell.grade_id or ("" if _EDITORS_ID.fullmatch(cell.id) else cell.id)


def _asked_by(cell: Cell, by_heading: bool) -> str:
    """The name of the answer that this cell asks for, going by its id or else its heading."""
    if cell.id.startswith("question_"):
        topic = cell.id.removeprefix("question_")
        return topic if _ANSWER_ID.fullmatch(topic) else f"results_{topic}"
    heading = re.match(r"#+ (?:Team members|Question (\d+))", cell.source)
    if not heading or not by_heading:
        return ""
    return f"results_{heading[1]}" if heading[1] else "team"


def _kind_of_answer(cell: Cell) -> str:
    """For a cell with no name: whether its own text gives it away as an answer."""
    if cell.kind == "markdown" and _SIGNED.match(cell.source):
        return "reflection"
    return "cell" if cell.kind == "markdown" and _STUB.search(cell.source) else ""
