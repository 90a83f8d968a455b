"""From the gradebook to what people read: scores, feedback, the summary and the LMS's files."""

from ..course import Course
from ..files import write_whole
from ..marking.marks import ClassMarks, class_marks
from .exchange import write_for_exchange
from .history import exported
from .pages import feedback_page
from .scores import csv_text, score_rows
from .summary import headline, next_steps, summary_page


def write_results(course: Course, marks: ClassMarks | None = None) -> list[str]:
    """Write scores.csv, summary.html and a feedback page for each student; say what is next."""
    marks = marks or class_marks(course)
    folder = course.results / "feedback"
    for path in folder.glob("*.html"):
        if path.stem not in marks.students:
            path.unlink()
    pages = {key: feedback_page(marks, student) for key, student in marks.students.items()}
    for key, page in pages.items():
        write_whole(folder / f"{key}.html", page)
    write_for_exchange(course, {key: pages[key] for key, s in marks.students.items() if s.graded})
    write_whole(course.results / "scores.csv", csv_text(score_rows(marks.students.values())))
    steps = next_steps(course, marks, exported(course))
    write_whole(course.results / "summary.html", summary_page(course, marks, steps))
    return [*marks.notices, headline(marks), *steps, f"See {course.results / 'summary.html'}"]
