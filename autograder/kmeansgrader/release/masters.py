"""Reading the masters, and filling in what depends on the course's shape, settings and data.

Text is a Jinja template: `{% if part2 %} … {% endif %}` and `{{ figures.lucky_seed }}`. So that
code still runs in a master, it has `# {% if part2 %}` on a line of its own, and a bare
`figures.lucky_seed`. A cell that comes out empty is dropped.
"""

import json
import re
from copy import deepcopy
from pathlib import Path
from typing import Any

import jinja2
import nbformat

from kmeanslab.notebook.cells import Cell, UnreadableNotebook, parse_cells, read_cells
from kmeanslab.project import NOTEBOOKS, PART1, PART2, REPORT
from kmeanslab.shape import Shape

from ..course import Course, CourseError
from ..grading.key import points_in
from ..wording import TITLES, number
from .figures import Figures

Masters = dict[str, nbformat.NotebookNode]  # by file name

# The spaces keep LaTeX's {{a}} and {#1}, and Python's f"{{ }}", from being taken for markup.
_TEXT = jinja2.Environment(
    block_start_string="{% ",
    variable_start_string="{{ ",
    comment_start_string="{# ",
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
)
_CODE = _TEXT.overlay(
    block_start_string="# {% ", variable_start_string="{{{ ", comment_start_string="{{# "
)
_TAG_LINE = re.compile(r"^ *((?:# )?\{% [^%\n]* %\})\n", re.MULTILINE)
_CRAMPED = re.compile(r"\{%-?(if|else|endif)\b|\{\{(name|due|lms|total|figures|points)\b")
_FIGURE_IN_CODE = re.compile(r"(?<![\w.])figures\.(\w+_seed|k[12])\b")


def read_masters(folder: Path) -> Masters:
    """Those of the three notebooks that are in this folder. No other file there is read."""
    masters = {}
    for name in NOTEBOOKS:
        if name == PART1 or (folder / name).exists():
            try:
                read_cells(folder / name)  # it names the common causes
                masters[name] = nbformat.reads((folder / name).read_text("utf-8-sig"), 4)
            except (UnreadableNotebook, ValueError, nbformat.ValidationError) as error:
                raise CourseError(f"In {folder}, {name} cannot be read: {error}.") from None
    return masters


def named_cells(masters: Masters) -> list[tuple[str, nbformat.NotebookNode]]:
    """Each cell, after the words by which a message names it."""
    return [
        (f"{name}, cell {cell.get('id', place)}", cell)
        for name, master in masters.items()
        for place, cell in enumerate(master.cells, 1)
    ]


def filled_masters(course: Course) -> dict[str, list[Cell]]:
    """The masters' cells as markers read them: with solutions and notes, and no markup."""
    filled = Blanks(course).fill_masters(read_masters(course.source))
    return {name: parse_cells(json.dumps(master).encode(), name) for name, master in filled.items()}


class Blanks:
    """What the markup may name, for one course."""

    def __init__(self, course: Course) -> None:
        shape, points = Shape.of(course.source), points_in(course.source)
        subtotals = _subtotals(shape, points)
        self.figures = Figures(course.source / "data")
        self.names: dict[str, Any] = {
            **{item: item in shape.items for item in TITLES},
            "master": False,
            "part2": PART2 in shape.notebooks,
            "report": REPORT in shape.notebooks,
            "teams": shape.in_teams,
            "kingfisher": PART2 in shape.notebooks and self.figures.photo.is_kingfisher,
            "last_notebook": shape.notebooks[-1],
            "name": _as_text(course.settings.name),
            "due": _as_text(deadline(course)),
            "lms": _as_text(course.settings.lms) or "the course's website",
            "total": number(sum(points.values())),
            "points": {name: number(value) for name, value in subtotals.items()},
            "worth": lambda name: (
                f"{number(subtotals[name])} point{'' if subtotals[name] == 1 else 's'}"
            ),
            "figures": self.figures,
            "needs": _needs,
        }

    def fill(self, text: str, where: str, is_code: bool = False) -> str:
        """The text with its markup resolved; `where` is for messages."""
        if not is_code and (cramped := _CRAMPED.search(text)):
            raise CourseError(f"{where}: write '{cramped[0]}' with spaces inside its braces.")
        marked = _FIGURE_IN_CODE.sub(r"{{{ \g<0> }}", text) if is_code else text
        try:
            template = (_CODE if is_code else _TEXT).from_string(_TAG_LINE.sub(r"\1", marked))
            filled = template.render(self.names)
        except (jinja2.TemplateError, LookupError, TypeError, ValueError, OSError) as error:
            raise CourseError(f"{where}: {error}") from None
        return filled if filled == text or is_code else re.sub(r"\n{3,}", "\n\n", filled)

    def fill_masters(self, masters: Masters) -> Masters:
        """A filled-in copy. The error names every cell that cannot be filled in."""
        filled, faults, emptied = deepcopy(masters), [], []
        for where, cell in named_cells(filled):
            try:
                source = self.fill(cell.source, where, cell.cell_type == "code")
            except CourseError as fault:
                faults.append(str(fault))
                continue
            if source != cell.source:
                cell.source = source.strip("\n")
                if not source.strip() and not cell.metadata.get("nbgrader", {}).get("grade_id"):
                    emptied.append(cell)
        if faults:
            raise CourseError("\n".join(["Change the data, or edit these cells:", *faults]))
        for master in filled.values():
            master.cells = [cell for cell in master.cells if cell not in emptied]
        return filled


def deadline(course: Course) -> str:
    """The deadline as students read it; empty if there is none."""
    due, zone = course.settings.due, course.settings.timezone
    return f"{due} ({zone.replace('_', ' ')} time)" if due and zone else due


def _subtotals(shape: Shape, points: dict[str, float]) -> dict[str, float]:
    """The points by cell, by function, for each part's functions, and for all functions."""
    tests = {
        name: sum(points[cell.grade_id] for cell in cells if cell.role == "test")
        for name, cells in shape.cells.items()
    }
    functions = {
        function: sum(value for cell, value in points.items() if function in cell)
        for function in shape.functions
    }
    parts = {"part1": tests[PART1], "part2": tests.get(PART2, 0), "programs": sum(tests.values())}
    return points | functions | parts


def _needs(holds: bool, what: str) -> str:
    if not holds:
        raise ValueError(f"it needs {what}.")
    return ""


def _as_text(setting: str) -> str:
    """The setting, such that Markdown shows it as typed."""
    return re.sub(r"[\\`*_\[\]<>$|&~]", lambda sign: f"&#{ord(sign[0])};", setting)
