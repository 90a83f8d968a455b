"""What must hold before a handout goes out, and what the instructor should look at."""

import re
from pathlib import Path

from kmeanslab.notebook.cells import parse_cells
from kmeanslab.project import NOTEBOOKS

from ..course import Course, CourseError
from ..grading.examine import Examiner
from ..grading.functions import grade_folder
from .masters import Blanks, Masters, named_cells

REGIONS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
MARKER = re.compile(
    r"(?i:(BEGIN|END)[ _-]*(SOLUTION|HIDDEN[ _-]*TEST|MARK[ _-]*SCHEME))|(###|===) ?BEGIN \w+"
)
HIDDEN = re.compile(r"BEGIN (SOLUTION|MARK SCHEME).*\n((?s:.*?))\n.*END \1")
SHORTEST_SECRET = 80  # characters; a shorter answer may well be part of a hint

# Words that a handout has no use for unless the course has this.
ONLY_WITH = {
    "kingfisher": ("the kingfisher", r"kingfisher|\bbird\b"),
    "part2": ("Part II", r"Part II\b"),
    "teams": ("teams", r"\bpartner\b|\bteam\b"),
    "teamwork": ("the worksheet", "worksheet"),
}


def require_paired_markers(course: Course, masters: Masters) -> None:
    """nbgrader drops an END that has no BEGIN, and hands out what it was to hide."""
    for where, source in _sources(masters).items():
        for region in REGIONS:
            if source.count(f"BEGIN {region}") != source.count(f"END {region}"):
                raise CourseError(
                    f"In {course.source}, {where} needs BEGIN {region} and END {region} in pairs."
                )


def _sources(masters: Masters) -> dict[str, str]:
    return {where: cell.source for where, cell in named_cells(masters)}


def refuse_leaks(course: Course, masters: Masters, files: dict[str, bytes]) -> None:
    """No file may hold a marker, which nbgrader would have taken out, or a hidden passage."""
    sources = _sources(masters).values()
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
    """Lines that name the cells which speak of what this course does not have."""
    stale = {what: words for flag, (what, words) in ONLY_WITH.items() if not blanks.names[flag]}
    if not blanks.figures.seeds_used() and not blanks.figures.has_usual_datasets:
        stale["the usual data sets"] = r"\d+\.\d%|\bseed[ =]\d+"
    lines = []
    for what, words in stale.items():
        found = {at: re.search(words, text, re.IGNORECASE) for at, text in _sources(filled).items()}
        if cells := [f"{where} ('{match[0]}')" for where, match in found.items() if match]:
            lines.append(f"The course lacks {what}, so reread {'; '.join(cells)}.")
    return lines
