"""`kmeans-course export`: the grade file and the feedback zip, for finished students only."""

from collections import defaultdict

from ..course import Course, CourseError
from ..files import write_whole
from ..lms.gradefile import choose_item, grade_rows
from ..lms.records import GradeItem, Roster
from ..lms.roster import saved_roster
from ..marking.marks import ClassMarks, StudentMarks, class_marks
from ..marking.problems import NOTHING_HANDED_IN
from ..wording import number, plural, some
from . import write_results
from .history import record_export
from .pages import feedback_text
from .returns import feedback_zip
from .scores import csv_text

GRADES, FEEDBACK, MAIL = "lms-import.csv", "feedback.zip", "mail-merge.csv"


def export(
    course: Course, programs_only: bool = False, item: str | None = None, scale: bool = False
) -> list[str]:
    marks, roster = class_marks(course), saved_roster(course)
    if not marks.students:
        raise CourseError("There is nothing to export yet. Run `kmeans-course grade` first.")
    try:
        return _export(course, marks, roster, programs_only, item, scale)
    finally:
        write_results(course, marks)


def _export(
    course: Course,
    marks: ClassMarks,
    roster: Roster | None,
    programs_only: bool,
    name: str | None,
    scale: bool,
) -> list[str]:
    for stale in (GRADES, FEEDBACK, MAIL):  # so that a refused export leaves no file to upload
        (course.results / stale).unlink(missing_ok=True)
    out_of = marks.programs_out_of if programs_only else marks.out_of
    points, held = _sort_out(marks, roster, programs_only)
    column, sent, lines = name or ("programs" if programs_only else "total"), points, []
    if roster and roster.lms:
        item = choose_item(roster, out_of, name)
        if item.maximum and item.maximum != out_of:
            sent = _scaled(points, out_of, item, scale)
            lines.append(f"Scaled from {number(out_of)} points; the feedback shows them unscaled.")
            out_of = item.maximum
        column, rows = item.name, grade_rows(roster, item, sent)
    elif marks.classlist.lms:
        raise CourseError(
            f"{marks.classlist.lms.title()} knows students by the ids in its own export of the "
            "grades. Give that file to `kmeans-course grade --roster`, then export again."
        )
    else:
        rows = [["student", column], *([key, number(value)] for key, value in points.items())]
        lines.append("There is no roster from an LMS, so this is a plain table.")
    write_whole(course.results / GRADES, csv_text(rows))
    archive, reached = feedback_zip(marks, roster, list(points), programs_only)
    write_whole(course.results / FEEDBACK, archive)
    # A page that partners may read too has no personal marks; with programs only, none are sent.
    students = [marks.students[key] for key in points if reached.get(key, True)]
    unreached = [] if programs_only else [s for s in students if s.student.has_work]
    count = f"{len(points)} of {plural(len(marks.students), 'student')}"
    lines.insert(0, f"Exported {count} to '{column}', out of {number(out_of)}.")
    if over := [key for key, value in sent.items() if value > out_of]:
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
        *_mail_merge(course, unreached),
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
        return "; ".join(problem.text for problem in student.problems)
    if not student.student.has_work:
        return NOTHING_HANDED_IN
    return "not marked yet: " + ", ".join(m.part.name for m in student.items if m.points is None)


def _scaled(
    points: dict[str, float], out_of: float, item: GradeItem, asked: bool
) -> dict[str, float]:
    if not asked:
        raise CourseError(
            f"'{item.name}' is out of {number(item.maximum)} in the LMS, and these marks are out "
            f"of {number(out_of)}. Add --scale to scale them, or change the item's maximum."
        )
    return {key: round(value * (item.maximum or 0) / out_of, 2) for key, value in points.items()}


def _mail_merge(course: Course, students: list[StudentMarks]) -> list[str]:
    """Write a table of these students' own marks and comments, and say what to do with it."""
    if not students:
        return []
    rows = [[s.student.id, s.student.name, s.student.email, feedback_text(s)] for s in students]
    table = csv_text([["student", "name", "email", "feedback"], *rows])
    write_whole(course.results / MAIL, table.encode("utf-8-sig"))  # or Excel garbles accents
    return [
        f"To mail:  {course.results / MAIL}",
        f"  The LMS cannot give {some(row[0] for row in rows)} a page of their own: send these.",
    ]
