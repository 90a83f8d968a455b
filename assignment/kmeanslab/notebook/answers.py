"""Finding the written answers in a student's notebook, whatever happened to its cells.

An answer is the cell with its id, and whatever else the student put under its question.
"""

import ast
import re
import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from .alignment import origins, typed_into
from .cells import Cell

PLACEHOLDER = "YOUR ANSWER HERE"

_STUB = re.compile(rf"{PLACEHOLDER}[ \t*_|]*$", re.MULTILINE)
# A line that is only a signature or a label, such as "**Inputs:**".
_NO_ANSWER = re.compile(r"^([#*_ ]*written by\b[^.\n]{0,60}|.{0,40}:[*_ ]*)$", re.I | re.M)


@dataclass
class Found:
    """All that a student wrote in one notebook. A place is an index into the handed-out cells."""

    cells: list[Cell]  # all of theirs, as read
    answers: dict[str, list[Cell]]  # by grade_id, in the handout's order; [] if nothing is left
    questions: dict[str, Cell]  # the handed-out cell above each answer
    code: dict[int, Cell]  # their version of each handed-out code cell, by its place
    added: dict[int, list[Cell]]  # the rest, by the place that it follows; -1 is the top

    @property
    def stray(self) -> list[Cell]:
        """The prose that is under no question."""
        cells = (_as_prose(cell) for added in self.added.values() for cell in added)
        return [cell for cell in cells if cell.kind != "code"]

    @property
    def repairs(self) -> list[str]:
        """A phrase for each answer that was not simply in its own cell."""
        return [
            f"answer {name}: {'gathered from under its question' if cells else 'it is missing'}"
            for name, cells in self.answers.items()
            if [cell.grade_id for cell in cells] != [name]
        ]


def is_answer_cell(cell: Cell) -> bool:
    """Whether this handed-out cell is one for a written answer."""
    return cell.kind == "markdown" and bool(cell.grade_id and _STUB.search(cell.source))


def find_answers(cells: list[Cell], released: list[Cell]) -> Found:
    """A student's cells, sorted out against the handed-out ones."""
    names = {place: cell.grade_id for place, cell in enumerate(released) if is_answer_cell(cell)}
    places = {name: place for place, name in names.items()}
    asked = {place - 1: name for place, name in names.items()} | names
    # An answer's text says nothing about which it is, and a copy may answer another question.
    provided = [Cell("", "") if place in names else cell for place, cell in enumerate(released)]
    by_id = {released[place].id: name for place, name in names.items() if released[place].id}
    claims = Counter(cell.grade_id for cell in cells)
    given = {""} | {line.strip() for cell in provided for line in cell.source.splitlines()}

    answers: dict[str, list[Cell]] = {name: [] for name in places}
    added: dict[int, list[Cell]] = defaultdict(list)
    code, above = {}, -1
    for cell, place in zip(cells, origins(cells, provided), strict=True):
        is_reworded = False
        if place is not None:
            above = place
            if released[place].kind == "code" and released[place].role != "test":
                code[place] = cell
                continue
            text, is_reworded = typed_into(cell, released[place])
            cell = replace(cell, kind=released[place].kind, source=text, grade_id="")
        elif cell.id in by_id:
            above = places[by_id[cell.id]]
        elif cell.grade_id in places and (claims[cell.grade_id] == 1 or above not in asked):
            above = places[cell.grade_id]
        is_answer = above in asked and not is_reworded
        is_own = not given.issuperset(map(str.strip, cell.source.splitlines()))
        if is_own or (is_answer and cell.grade_id == asked[above]):
            (answers[asked[above]] if is_answer else added[above]).append(cell)
    return Found(
        cells,
        {name: _tidy(answers[name], released[place]) for name, place in places.items()},
        {name: released[place - 1] for name, place in places.items()},
        code,
        dict(added),
    )


def answer_text(cells: list[Cell]) -> str:
    """An answer's cells as one piece of Markdown."""
    return "\n\n".join(
        f"````python\n{cell.source}\n````" if cell.kind == "code" else cell.source for cell in cells
    )


def is_answered(cells: list[Cell]) -> bool:
    """Whether there is more than the placeholder, labels and a signature."""
    text = "\n".join(cell.source for cell in cells).replace(PLACEHOLDER, "")
    return bool(re.search(r"[^\W_]", _NO_ANSWER.sub("", text)))


def _tidy(cells: list[Cell], stub: Cell) -> list[Cell]:
    """As prose, without exact copies, and without the untouched stub if there is anything else."""
    distinct: dict[tuple[str, str], Cell] = {}
    for cell in map(_as_prose, cells):
        distinct.setdefault((cell.source.strip(), repr(cell.attachments)), cell)
    blank = ("", PLACEHOLDER, stub.source.strip())
    written = [cell for (text, _), cell in distinct.items() if text not in blank]
    return written or list(distinct.values())[:1]


def _as_prose(cell: Cell) -> Cell:
    """The cell as markdown, unless it holds code that does something."""
    if cell.kind != "code":
        return replace(cell, kind="markdown")
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(re.sub(r"(?m)^[%!](?=\w)", "pass #", cell.source)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return replace(cell, kind="markdown", outputs=[])
    if not all(isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant) for s in body):
        return cell
    text = re.sub(r"(?m)^ *#+ ?|\"{3}|'{3}", "", cell.source).strip()  # comments and strings
    return replace(cell, kind="markdown", source=text, outputs=[])
