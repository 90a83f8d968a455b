"""From the gradebook to what people read: scores, feedback, the summary and the LMS's files."""

from ..course import Course
from ..files import write_whole
from ..marking.marks import ClassMarks, class_marks
from .history import exported
from .pages import feedback_page
from .scores import csv_text, score_rows
from .summary import headline, next_steps, summary_page


def write_results(course: Course, marks: ClassMarks | None = None) -> list[str]:
    """Write scores.csv, summary.html and a feedback page for each student; say what is next."""
    marks = marks or class_marks(course)
    folder = course.results / "feedback"
    for page in folder.glob("*.html"):
        if page.stem not in marks.students:
            page.unlink()
    for key, student in marks.students.items():
        write_whole(folder / f"{key}.html", feedback_page(marks, student))
    write_whole(course.results / "scores.csv", csv_text(score_rows(marks.students.values())))
    steps = next_steps(marks, exported(course))
    write_whole(course.results / "summary.html", summary_page(marks, steps))
    return [headline(marks), *steps, f"See {course.results / 'summary.html'}"]
