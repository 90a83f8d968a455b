"""`kmeans-course marks`: write the sheet for the manual marks, and read filled ones back."""

import re
from collections import defaultdict
from pathlib import Path

from kmeanslab.notebook.cells import read_cells

from ..course import Course, CourseError
from ..files import write_whole
from ..gradebook import Submission, write_gradebook
from ..reports import write_results
from ..wording import plural
from .boxes import Box, Issue, all_columns
from .marks import ClassMarks, class_marks
from .readback import Reading, Typed
from .workbook import is_open, workbook

SHEET = "marks.xlsx"
MARKUP = re.compile(r"^.*END MARK SCHEME.*|^[ =|:-]+$|^\| | \|$|\*\*|`", re.MULTILINE)


def write_sheet(course: Course) -> list[str]:
    marks, path = class_marks(course), course.results / SHEET
    students = [student for student in marks.students.values() if student.graded]
    if not students:
        raise CourseError("There is nothing to mark yet. Run `kmeans-course grade` first.")
    if path.exists():
        _protect(course, marks, path)
    students.sort(key=lambda marks: min([marks.student.id, *marks.student.partners]))
    columns = [c for c in all_columns(marks) if any(is_open(Box(s, c)) for s in students)]
    issue = Issue.of([Box(student, column) for student in students for column in columns])
    issue.save(course)
    write_whole(path, workbook(students, columns, issue.stamp, _marking_notes(course, marks)))
    return [
        f"Wrote {path}",
        "Fill it in, or a copy for each marker, then run `kmeans-course marks DIR SHEET...`.",
        *write_results(course, marks),
    ]


def read_sheets(course: Course, paths: list[Path]) -> list[str]:
    """Enter every mark that is in range and in no conflict, and list the rest."""
    reading = Reading(course, class_marks(course)).read(paths)
    new = [typed[0] for typed in reading.changes if typed[0].text != typed[0].box.held]
    _enter(course, new)
    for typed in (one for agreeing in reading.changes for one in agreeing):
        typed.entered[typed.box.key] = typed.text
    for issue in reading.issues.values():
        issue.save(course)
    points = [typed for typed in new if not typed.box.column.is_comment]
    lines = [f"Entered {plural(len(points), 'mark')}, {plural(len(new) - len(points), 'comment')}."]
    for typed in points:
        if typed.outdated:
            lines.append(f"  {typed.box.label}: reopened, as the answer is newer than the sheet.")
        elif typed.box.held:
            lines.append(f"  {typed.box.label}: now {typed.text}, was {typed.box.held}.")
    if reading.refused:
        lines += ["Not entered:", *(f"  {line}" for line in reading.refused)]
    return lines + write_results(course)


def _protect(course: Course, marks: ClassMarks, path: Path) -> None:
    """Refuse to replace a sheet that holds anything which the gradebook does not."""
    try:
        reading = Reading(course, marks).read([path])
    except CourseError as error:
        raise CourseError(f"{error} It was left alone: move it away to get a new one.") from None
    if reading.refused or any(typed[0].text != typed[0].box.held for typed in reading.changes):
        raise CourseError(
            f"{path} holds marks that are not in the gradebook, so it was left alone. Read it "
            "back with `kmeans-course marks DIR SHEET`, or move it away to get a new one."
        )


def _enter(course: Course, new: list[Typed]) -> None:
    """Keep a team's mark on one member's submission, so that one edit in formgrader changes it."""
    changes: dict[str, Submission] = defaultdict(Submission)
    for typed in new:
        entries, cell = typed.box.mark.entries, typed.box.column.part.name
        holder = max(entries, key=lambda member: entries[member].manual is not None)
        for member, entry in entries.items():
            if typed.box.column.is_comment:
                changes[member].comments[cell] = typed.text * (member == holder)
            elif member == holder:
                changes[member].entries[cell] = entry.marked(float(typed.text), typed.outdated)
            elif entry.manual is not None:
                changes[member].entries[cell] = entry.marked(None, entry.auto is None)
    write_gradebook(course, changes)


def _marking_notes(course: Course, marks: ClassMarks) -> dict[str, str]:
    """Each item's marking notes in the masters, or its whole task if it has none."""
    items = [part for part in marks.parts if not part.is_test]
    masters = sorted({course.source / part.notebook for part in items})
    tasks = {cell.grade_id: cell.source for path in masters for cell in read_cells(path)}
    notes = {part.name: tasks.get(part.name, "").split("BEGIN MARK SCHEME")[-1] for part in items}
    return {item: MARKUP.sub("", text) for item, text in notes.items()}
