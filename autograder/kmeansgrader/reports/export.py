"""`kmeans-course export`: the grade file and the feedback zip, for finished students only."""

from collections import defaultdict

from ..course import Course, CourseError
from ..files import write_whole
from ..lms.gradefile import choose_item, grade_rows
from ..lms.roster import Roster, saved_roster
from ..marking.marks import ClassMarks, StudentMarks, class_marks
from ..marking.problems import NOTHING_HANDED_IN
from ..wording import number, plural, some
from . import write_results
from .history import record_export
from .returns import feedback_zip
from .scores import csv_text

GRADES, FEEDBACK = "lms-import.csv", "feedback.zip"


def export(course: Course, programs_only: bool = False, item: str | None = None) -> list[str]:
    marks, roster = class_marks(course), saved_roster(course)
    if not marks.students:
        raise CourseError("There is nothing to export yet. Run `kmeans-course grade` first.")
    try:
        return _export(course, marks, roster, programs_only, item)
    finally:
        write_results(course, marks)


def _export(
    course: Course, marks: ClassMarks, roster: Roster | None, programs_only: bool, item: str | None
) -> list[str]:
    for name in (GRADES, FEEDBACK):  # so that a refused export leaves no stale file to upload
        (course.results / name).unlink(missing_ok=True)
    out_of = marks.programs_out_of if programs_only else marks.out_of
    points, held = _sort_out(marks, roster, programs_only)
    column, rows, lines = _table(marks, roster, points, out_of, item)
    write_whole(course.results / GRADES, csv_text(rows))
    archive, reached = feedback_zip(marks, roster, list(points), programs_only)
    write_whole(course.results / FEEDBACK, archive)
    count = f"{len(points)} of {plural(len(marks.students), 'student')}"
    lines.insert(0, f"Exported {count} to '{column}', out of {number(out_of)}.")
    if over := [key for key, value in points.items() if value > out_of]:
        lines.append(f"Above the maximum, which the LMS may cap or refuse: {some(over)}.")
    if programs_only and any(s.late_percent or s.adjustment for s in marks.students.values()):
        lines.append("Late penalties and adjustments are not in these: they apply to the total.")
    if held:
        lines += ["Not exported:", *(f"  {', '.join(who)}: {why}" for why, who in held.items())]
    return [
        *lines,
        *record_export(course, column, points),
        f"Grades:   {course.results / GRADES}",
        f"Feedback: {course.results / FEEDBACK}",
        *_undelivered(marks, list(points), reached, programs_only),
    ]


def _sort_out(
    marks: ClassMarks, roster: Roster | None, programs_only: bool
) -> tuple[dict[str, float], dict[str, list[str]]]:
    """The points of those who can be exported, and the others by the reason why not."""
    points, held = {}, defaultdict(list)
    for key, student in marks.students.items():
        value = student.programs if programs_only else student.total
        if student.problems or value is None:
            held[_why_not(student)].append(key)
        elif roster and key not in roster.people:
            held["not on the roster"].append(key)
        else:
            points[key] = value
    return points, held


def _why_not(student: StudentMarks) -> str:
    if student.problems:
        return "; ".join(problem.first_sentence for problem in student.problems)
    if not student.student.has_work:
        return NOTHING_HANDED_IN
    return "not marked yet: " + ", ".join(m.part.name for m in student.items if m.points is None)


def _table(
    marks: ClassMarks,
    roster: Roster | None,
    points: dict[str, float],
    out_of: float,
    name: str | None,
) -> tuple[str, list[list[str]], list[str]]:
    """The column's name, the rows, and anything to say about them."""
    if roster and roster.lms:
        item = choose_item(roster, out_of, name)
        warning = f"'{item.name}' is out of {number(item.maximum)} in the LMS. Nothing was scaled."
        lines = [] if item.maximum in (None, out_of) else [warning]
        return item.name, grade_rows(roster, item, points), lines
    if marks.classlist.lms:
        raise CourseError(
            f"{marks.classlist.lms.title()} knows students by the ids in its own export of the "
            "grades. Give that file to `kmeans-course grade --roster`, then export again."
        )
    column = name or ("programs" if out_of != marks.out_of else "total")
    rows = [["student", column], *([key, number(value)] for key, value in points.items())]
    return column, rows, ["There is no roster from an LMS, so this is a plain table."]


def _undelivered(
    marks: ClassMarks, exported: list[str], reached: dict[str, bool], programs_only: bool
) -> list[str]:
    lines = []
    if any(reached.values()) and not programs_only:
        lines.append("  Where a whole team may read it, the page leaves out personal marks.")
    if rest := [k for k in exported if k not in reached and marks.students[k].student.has_work]:
        lines.append(f"  Not in it, having no upload of their own: {some(rest)}.")
    return [*lines, "  Everyone's own full page is in results/feedback."] if lines else []
