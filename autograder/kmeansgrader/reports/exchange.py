"""feedback/, in the shape that `nbgrader release_feedback` sends through the exchange."""

import secrets
import shutil
from pathlib import Path

from ..course import ASSIGNMENT, TIMESTAMP, Course
from ..files import write_whole
from ..marking.marks import ClassMarks

SECRET = "submission_secret.txt"


def write_for_exchange(course: Course, pages: dict[str, str]) -> None:
    """Put each student's page where nbgrader looks for it, and take away anyone else's."""
    submitted = _submitted(course)
    for folder in course.root.glob(f"feedback/*/{ASSIGNMENT}"):
        if folder.parent.name not in pages:
            shutil.rmtree(folder)
    for student, page in pages.items():
        folder, own = (
            course.root / "feedback" / student / ASSIGNMENT,
            submitted.get(student.lower()),
        )
        # A student fetches a page for each notebook that they sent, by that submission's secret.
        for notebook in own.glob("*.ipynb") if own else [Path(course.shape.notebooks[-1])]:
            write_whole(folder / f"{notebook.stem}.html", page)
        write_whole(folder / TIMESTAMP, (own / TIMESTAMP).read_bytes() if own else "")
        write_whole(folder / SECRET, (own / SECRET).read_bytes() if own else secrets.token_hex(32))


def without_submission(course: Course, marks: ClassMarks) -> list[str]:
    """Those with work whom the exchange cannot reach."""
    submitted = _submitted(course)
    with_work = [key for key, student in marks.students.items() if student.student.has_work]
    return [key for key in with_work if key.lower() not in submitted]


def _submitted(course: Course) -> dict[str, Path]:
    """The folders that came through the exchange, by the student's id in lower case."""
    folders = [path.parent for path in course.root.glob(f"submitted/*/{ASSIGNMENT}/{SECRET}")]
    return {
        folder.parent.name.lower(): folder for folder in folders if (folder / TIMESTAMP).exists()
    }
