"""The options of `init`, which only delete or move cells: the shape is read from what is left."""

import re
from collections.abc import Collection
from pathlib import Path

from nbformat import NotebookNode

from kmeanslab.notebook.cells import read_cells
from kmeanslab.project import PART1, PART2, REPORT

from .. import materials
from ..course import CourseError
from .masters import Masters, read_masters

# The ids of each optional item's cells. A question's id is "question_" and its answer's.
ITEMS = {
    "applications": r"applications(_\d+)?",
    "reflection": r"reflection(_\d+)?",
    "teamwork": "teamwork",
    "discussion": "discussion",
}
FOR_TEAMS = r"team|teamwork|reflection_[2-9]"
CLOSING = r"team|results|tools|teamwork|discussion|hand_in|submit"  # they outlive the report


def cut(masters: Masters, parts: int | None, individual: bool, without: Collection[str]) -> None:
    """Take out of the masters what these options leave out."""
    if unknown := set(without) - {"report", *ITEMS}:
        raise CourseError(f"--without takes report, {', '.join(ITEMS)}; not {min(unknown)}.")
    if parts == 1:
        masters.pop(PART2, None)
    elif parts and PART2 not in masters:
        raise CourseError("--from cannot bring Part II back. Leave out --from, or --parts.")
    unwanted = [ITEMS[item] for item in without if item in ITEMS]
    if individual:
        unwanted.append(FOR_TEAMS)
    for master in masters.values():
        master.cells = [c for c in master.cells if not any(_is(c, ids) for ids in unwanted)]
    if "report" in without and REPORT in masters:
        _close_with(masters, masters.pop(REPORT))


def replace_deleted_report(masters: Masters, released: Path) -> str:
    """Do as `--without report` does if the report was deleted by hand.

    Returns the notebook that changed; empty if none did.
    """
    cells = [cell for master in masters.values() for cell in master.cells]
    if REPORT in masters or any(_is(cell, CLOSING) for cell in cells):
        return ""
    report = read_masters(materials.MASTERS)[REPORT]
    if (released / REPORT).exists():  # what the course had left out stays out
        had = {cell.grade_id or cell.id for cell in read_cells(released / REPORT)}
        report.cells = [cell for cell in report.cells if _name(cell) in had]
    return _close_with(masters, report)


def refuse_half_deleted(masters: Masters) -> None:
    """Nobody would mark the answers to an item whose own cell is gone."""
    cells = [cell for master in masters.values() for cell in master.cells]
    for item, ids in ITEMS.items():
        left = [_name(cell) for cell in cells if _is(cell, ids)]
        if left and item not in left:
            raise CourseError(f"The cell {item} is gone, so delete these too: {', '.join(left)}.")


def _close_with(masters: Masters, report: NotebookNode) -> str:
    last = PART2 if PART2 in masters else PART1
    for cell in report.cells:
        if _is(cell, CLOSING):
            masters[last].cells.append(cell)
        if _name(cell) == "submit":  # the report's own imports stay behind
            cell.source = f"from kmeanslab import submit\n\n{cell.source}"
    return last


def _is(cell: NotebookNode, ids: str) -> bool:
    return bool(re.fullmatch(f"(question_)?({ids})", _name(cell)))


def _name(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id") or cell.get("id", "")
