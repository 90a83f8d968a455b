"""What must hold before a handout goes out, and what the instructor should look at."""

import re
from pathlib import Path

from kmeanslab.notebook.cells import parse_cells
from kmeanslab.project import NOTEBOOKS

from ..course import Course, CourseError
from ..grading.examine import Examiner
from ..grading.functions import grade_folder
from .masters import Blanks, Masters

MARKER = re.compile(r"(BEGIN|END)[ _-]*(SOLUTION|HIDDEN[ _-]*TEST|MARK[ _-]*SCHEME)", re.IGNORECASE)
HIDDEN = re.compile(r"BEGIN (SOLUTION|MARK SCHEME).*\n((?s:.*?))\n.*END \1")
SHORTEST_SECRET = 80  # characters; a shorter answer may well be part of a hint

# Words that a handout has no use for unless the course has this.
ONLY_WITH = {
    "kingfisher": r"kingfisher|\bbird\b",
    "part2": r"Part II\b",
    "teams": r"\bpartner\b|\bteam\b",
    "teamwork": "worksheet",
}


def refuse_leaks(course: Course, masters: Masters, files: dict[str, bytes]) -> None:
    """No file may hold a marker, which nbgrader would have taken out, or a hidden passage."""
    sources = (cell.source for master in masters.values() for cell in master.cells)
    passages = {_squeezed(passage) for source in sources for _, passage in HIDDEN.findall(source)}
    secrets = [passage for passage in passages if len(passage) >= SHORTEST_SECRET]
    for name, content in files.items():
        texts = {name: content.decode(errors="ignore").replace("\0", "")}
        if name in NOTEBOOKS:
            cells = parse_cells(content, name)
            texts = {f"{name}, cell {cell.grade_id or cell.id}": cell.source for cell in cells}
        for where, text in texts.items():
            if marker := MARKER.search(text):
                raise CourseError(
                    f"In {course.source}, {where} would show students '{marker[0]}' and what it "
                    "hides. Markers belong in the masters alone, in capitals and in pairs."
                )
            squeezed = _squeezed(text)
            if any(secret in squeezed for secret in secrets):
                raise CourseError(
                    f"In {course.source}, {where} would show students a copy of a solution."
                )


def _squeezed(text: str) -> str:
    return "".join(text.split())


def require_full_marks(examiner: Examiner) -> None:
    """The masters must pass their own tests."""
    for name, test in grade_folder(examiner, examiner.key.folder).tests.items():
        if test.points != test.out_of or test.failed:
            raise CourseError(
                f"The model answer earns {test.points or 0:g} of {test.out_of:g} in cell {name} "
                f"of {examiner.key.folder}. Mend the test or the answer.\n{test.evidence.strip()}"
            )


def require_no_marks(examiner: Examiner, blank: Path) -> None:
    """The handout, handed in as it is, must earn nothing."""
    for name, test in grade_folder(examiner, blank).tests.items():
        if test.points:
            raise CourseError(
                f"A blank handout earns {test.points:g} in cell {name} of {examiner.key.folder}. "
                "Make the test call the student's function, and put that function's body "
                "between the solution markers."
            )


def leftovers(blanks: Blanks, filled: Masters) -> list[str]:
    """A line for each absent thing that some cells still speak of."""
    lines = []
    for flag, words in ONLY_WITH.items():
        cells = [
            f"{name}, cell {cell.get('id', place)} ('{found[0]}')"
            for name, master in filled.items()
            for place, cell in enumerate(master.cells, 1)
            if not blanks.names[flag] and (found := re.search(words, cell.source, re.IGNORECASE))
        ]
        lines += [f"This course has no {flag}, but see {'; '.join(cells)}."] if cells else []
    return lines
