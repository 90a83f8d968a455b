"""Finding the written answers in a student's notebook, whatever happened to its cells."""

import ast
import re
import warnings
from dataclasses import dataclass, field, replace

from .alignment import added_text, origins
from .cells import Cell
from .outline import PLACEHOLDER, guess_released, is_answer_cell

# A line that is only a signature or a label, such as "**Inputs:**".
_NO_ANSWER = re.compile(r"^([#*_ ]*written by\b[^.\n]{0,60}|.{0,40}:[*_ ]*)$", re.I | re.M)


@dataclass
class Found:
    answers: dict[str, list[Cell]]  # by grade_id, in the handout's order; [] if nothing is left
    questions: dict[str, Cell] = field(default_factory=dict)  # the released cell above each
    repairs: list[str] = field(default_factory=list)  # a phrase for each; students may read them
    stray: list[Cell] = field(default_factory=list)  # what they wrote under no question


def written_answers(cells: list[Cell], released: list[Cell] | None = None) -> dict[str, list[Cell]]:
    """The cells that make up each written answer, by grade_id. See `find_answers`."""
    return find_answers(cells, released).answers


def find_answers(cells: list[Cell], released: list[Cell] | None = None) -> Found:
    """Each written answer: its own cell and whatever the student added under its question.

    Prose comes back as markdown cells even if it was typed as code; real code stays code.
    """
    released = released or guess_released(cells)
    names = {n: cell.grade_id for n, cell in enumerate(released) if is_answer_cell(cell)}
    origin = origins(cells, released, set(names))
    owner = _owners(cells, origin, released, set(names))
    found = Found({}, {name: released[n - 1] for n, name in names.items()})
    parts: dict[int | None, list[tuple[Cell, int | None]]] = {}
    for cell, was, answer in zip(cells, origin, owner, strict=True):
        if was is not None and was not in names:
            if released[was].kind != "markdown" or cell.source == released[was].source:
                continue
            typed = added_text(cell.source, released[was].source)
            if answer is not None and not typed and owner.count(answer) == 1:
                typed = cell.source  # it may be an answer in the question's own words
            cell = replace(cell, kind="markdown", source=typed)
        if cell.source.strip() or was in names:
            parts.setdefault(answer, []).append((cell, was))
    for answer, name in names.items():
        mine = parts.get(answer, [])
        found.answers[name] = _tidy([_as_prose(cell) for cell, _ in mine], released[answer])
        moved = answer in origin and _is_moved(origin, answer)
        if repair := _repair(mine, answer, name, moved):
            found.repairs.append(f"answer {name}: {repair}")
    return found


def answer_text(cells: list[Cell]) -> str:
    """An answer's cells as one piece of Markdown."""
    return "\n\n".join(
        f"````python\n{cell.source}\n````" if cell.kind == "code" else cell.source for cell in cells
    )


def is_answered(cells: list[Cell]) -> bool:
    """Whether there is more than the placeholder, labels and a signature."""
    text = "\n".join(cell.source for cell in cells).replace(PLACEHOLDER, "")
    return bool(re.search(r"[^\W_]", _NO_ANSWER.sub("", text)))


def _owners(
    cells: list[Cell], origin: list[int | None], released: list[Cell], answers: set[int]
) -> list[int | None]:
    """For each cell, the place in `released` of the answer that it is part of."""
    chiefs = {_chief(cells, origin, released, answer) for answer in answers if answer in origin}
    owner: list[int | None] = []
    runs: list[tuple[int, list[int]]] = [(-1, [])]  # a known cell's origin, and the cells below
    for n, was in enumerate(origin):
        if was is None or (was in answers and n not in chiefs):
            # A copy of an answer cell may have been pasted in to answer another question.
            runs[-1][1].append(n)
            owner.append(was)
        else:
            runs.append((was, []))
            owner.append(was if was in answers else was + 1 if was + 1 in answers else None)
    present = set(origin)
    for above, run in runs:
        here = [answer for answer in (above, above + 1) if answer in answers][:1]
        lost = _lost_answers(here[0] if here else above, len(released), present, answers)
        prose = [n for n in run if cells[n].kind != "code" and cells[n].source.strip()]
        empty = [answer for answer in here if answer not in present] + lost
        # Where questions were deleted too, only the count can tell whose answer is whose.
        turns = dict(zip(prose, empty, strict=True)) if len(prose) == len(empty) else {}
        if lost and len(prose) == len(empty) + len(lost):  # or they were rewritten
            turns = dict(zip(prose[len(empty) - len(lost) :: 2], lost, strict=True))
        current = next(iter(here + lost), None)
        for n in run:
            current = turns.get(n, current)
            owner[n] = origin[n] if current is None else current
    return owner


def _chief(cells: list[Cell], origin: list[int | None], released: list[Cell], answer: int) -> int:
    """Of the cells that claim to be this answer: the one under its question, else the original."""
    claims = [n for n, was in enumerate(origin) if was == answer]
    return min(
        claims, key=lambda n: (_above(origin, n) != answer - 1, cells[n].id != released[answer].id)
    )


def _above(origin: list[int | None], n: int) -> int | None:
    """The origin of the nearest known cell above cell n, other than its own twins."""
    return next((was for was in reversed(origin[:n]) if was not in (None, origin[n])), -1)


def _is_moved(origin: list[int | None], answer: int) -> bool:
    claims = [n for n, was in enumerate(origin) if was == answer]
    return answer - 1 in origin and all(_above(origin, n) != answer - 1 for n in claims)


def _lost_answers(after: int, end: int, present: set[int | None], answers: set[int]) -> list[int]:
    """The answers in the stretch of released cells after this one of which there is no trace."""
    stop = next((n for n in range(after + 1, end) if n in present), end)
    lost = [n for n in range(after + 1, stop) if n in answers]
    # An answer cell that is still there takes the text typed where its question was.
    return lost or ([stop] if stop in answers and after not in answers else [])


def _as_prose(cell: Cell) -> Cell:
    """The cell as markdown, unless it holds code that does something."""
    if cell.kind != "code":
        return replace(cell, kind="markdown") if cell.kind == "raw" else cell
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(re.sub(r"(?m)^[%!](?=\w)", "pass #", cell.source)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return replace(cell, kind="markdown", outputs=[])
    values = [getattr(line, "value", None) for line in body if isinstance(line, ast.Expr)]
    if len(values) < len(body) or not all(isinstance(value, ast.Constant) for value in values):
        return cell
    text = re.sub(r"(?m)^ *#+ ?|\"{3}|'{3}", "", cell.source).strip()
    return replace(cell, kind="markdown", source=text, outputs=[])


def _tidy(cells: list[Cell], stub: Cell) -> list[Cell]:
    """Without exact copies, and without the untouched stub if there is anything else."""
    distinct: dict[tuple[str, str], Cell] = {}
    for cell in cells:
        distinct.setdefault((cell.source.strip(), repr(cell.attachments)), cell)
    blank = ("", PLACEHOLDER, stub.source.strip())
    return [cell for (text, _), cell in distinct.items() if text not in blank] or cells[:1]


def _repair(parts: list[tuple[Cell, int | None]], answer: int, name: str, moved: bool) -> str:
    """What had to be done to find this answer, if anything."""
    own = [cell for cell, was in parts if was == answer]
    if not parts:
        return "its cell was deleted"
    if any(was == answer - 1 for _, was in parts):
        return "text typed into the question's cell was taken as part of it"
    if not own:
        return "found by its place under the question" + f", in {len(parts)} cells" * (
            len(parts) > 1
        )
    if len(parts) > 1:
        return f"joined from {len(parts)} cells"
    if moved:
        return "its cell had been moved away from its question"
    if own[0].kind != "markdown":
        return f"typed in a {own[0].kind} cell"
    return "" if own[0].grade_id == name else "its cell had lost its nbgrader name"
