"""`kmeans-course marks`: write the sheet for the manual marks, and read markers' files back."""

import time
from pathlib import Path

from ..course import Course, CourseError
from ..files import write_whole
from ..gradebook import Submission, write_gradebook
from ..reports import write_results
from ..wording import plural
from .criteria import questions
from .entering import Changes, is_new, weigh
from .marks import ClassMarks, StudentMarks, class_marks
from .readback import Reader
from .workbook import sheet_note, workbook

SHEET = "marks.xlsx"


def write_sheet(course: Course) -> list[str]:
    with course.locked():
        marks, path, now = class_marks(course), course.results / SHEET, time.time()
        students, asked = to_mark(marks), questions(course, marks.parts)
        if path.exists():
            _protect(Reader(course, marks), path)
        write_gradebook(course, {s.student.id: Submission(notes=sheet_note(now)) for s in students})
        write_whole(path, workbook(marks, students, asked, now))
        return [
            f"Wrote {path}",
            "Fill it in, or give each marker a copy.",
            f"Read it back with `{course.command('marks', str(path))}`.",
            *write_results(course, marks),
        ]


def read_sheets(course: Course, paths: list[Path]) -> list[str]:
    """Enter every mark that is in range and in no conflict, and list the rest."""
    with course.locked():
        reader = Reader(course, class_marks(course))
        sound, conflicts = weigh(reader.read(paths))
        changes = Changes(sound)
        for student, written in reader.sheets.items():
            changes.submissions[student].notes |= sheet_note(written)
        write_gradebook(course, changes.submissions)
        lines = [f"Entered {plural(changes.marks, 'mark')}, {plural(changes.comments, 'comment')}."]
        if changes.questions:
            lines.append(
                f"Entered the ticks on {plural(changes.questions, 'answer')}. "
                "An item gets its mark once all of its answers have theirs."
            )
        lines += [f"  {line}" for line in changes.lines]
        if refused := dict.fromkeys(reader.refused + conflicts):
            lines += ["Not entered:", *(f"  {line}" for line in refused)]
        return lines + write_results(course)


def to_mark(marks: ClassMarks) -> list[StudentMarks]:
    """Those who have graded work, with partners together."""
    if students := [student for student in marks.students.values() if student.graded]:
        return sorted(students, key=lambda one: min([one.student.id, *one.student.partners]))
    raise CourseError("There is nothing to mark yet. Run `kmeans-course grade` first.")


def _protect(reader: Reader, path: Path) -> None:
    """Refuse to replace a sheet that holds anything which the gradebook does not."""
    try:
        typed = reader.read([path])
    except CourseError as error:
        raise CourseError(f"{error} It was left alone: move it away to get a new one.") from None
    if reader.refused or any(map(is_new, typed)):
        raise CourseError(
            f"{path} holds marks that are not in the gradebook, so it was left alone. Move it "
            f"away, or read it back with `{reader.course.command('marks', str(path))}`."
        )
