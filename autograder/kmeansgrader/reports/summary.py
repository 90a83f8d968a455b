"""summary.html: how the class did, and what the instructor has to do next."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import mean, median

from ..course import Course
from ..marking.marks import ClassMarks, StudentMarks
from ..marking.problems import NOTHING_HANDED_IN
from ..marking.shares import Shares
from ..overrides import FILE as OVERRIDES
from ..overrides import override_line
from ..problems import Problem
from ..wording import number, plural, some
from .fairness import marker_means, near_copies, unlike_marks
from .pages import TEMPLATES

MOST_BARS = 16


@dataclass
class Spread:
    count: int
    mean: float
    median: float
    bars: dict[int, int]  # how many have at least these points, and less than the next bar's


def headline(marks: ClassMarks) -> str:
    counts = Counter(student.status for student in marks.students.values())
    return (
        f"{plural(len(marks.students), 'student')}: {counts['graded']} graded, "
        f"{counts['attention']} for your attention, {counts['missing']} missing."
    )


def next_steps(
    course: Course, marks: ClassMarks, exported: dict[str, dict[str, float]]
) -> list[str]:
    students, steps = marks.students, []
    if attention := [key for key, student in students.items() if student.problems]:
        steps.append(f"Settle {plural(len(attention), 'student')}: {some(attention)}.")
    if left := left_to_mark(marks):
        count = plural(sum(map(len, left.values())), "mark")
        markers = ",".join(Shares.of(course).markers) or "me"
        steps.append(
            f"Give {count}: on a page from `{course.command('marks', '--markers', markers)}`, "
            f"on the sheet from `{course.command('marks')}`, or in formgrader."
        )
    if missing := [student.student.id for student in undecided_missing(marks)]:
        steps.append(f"Decide about {plural(len(missing), 'missing student')}: {some(missing)}.")
    finished = {(k, s.total) for k, s in students.items() if not s.problems and s.total is not None}
    if new := finished.difference(*(column.items() for column in exported.values())):
        steps.append(f"Export {plural(len(new), 'new total')} with `{course.command('export')}`.")
    return steps or ["Nothing is left to settle, mark or export."]


def undecided_missing(marks: ClassMarks) -> list[StudentMarks]:
    return [s for s in marks.students.values() if s.status == "missing" and s.total is None]


def left_to_mark(marks: ClassMarks) -> dict[str, list[list[str]]]:
    """For each item, the teams or people whose work has no mark yet."""
    left = defaultdict(list)
    for key, student in marks.students.items():
        for mark in student.items:
            if (
                student.student.has_work
                and mark.points is None
                and not mark.given
                and key == min(mark.entries)
            ):
                left[mark.part.name].append(list(mark.entries))
    return {part.name: left[part.name] for part in marks.parts if part.name in left}


def shared_problems(marks: ClassMarks) -> dict[Problem, list[list[str]]]:
    """Each problem once, with the members of each team that have it."""
    teams: dict[Problem, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for key, student in marks.students.items():
        for problem in student.problems:
            teams[problem][min([key, *student.student.partners])].append(key)
    return {problem: list(who.values()) for problem, who in teams.items()}


def failed_rules(marks: ClassMarks) -> list[tuple[tuple[str, str], list[str]]]:
    """((function, rule), who failed it), the most often failed first."""
    failed = defaultdict(list)
    for key, student in marks.students.items():
        for mark in student.tests:
            for rule in mark.result.failed if mark.result else []:
                failed[mark.function or mark.part.name, rule].append(key)
    return sorted(failed.items(), key=lambda rule: -len(rule[1]))


def spread(points: list[float | None], out_of: float) -> Spread | None:
    known = [value for value in points if value is not None]
    if not known:
        return None
    top = max(out_of, *known)
    width = math.ceil((top + 1) / MOST_BARS)
    counts = Counter(int(value // width) * width for value in known)
    bars = {low: counts[low] for low in range(0, int(top) + 1, width)}
    return Spread(len(known), mean(known), median(known), bars)


def summary_page(course: Course, marks: ClassMarks, steps: list[str]) -> str:
    worked = [student for student in marks.students.values() if student.student.has_work]
    programs, total = marks.programs_out_of, marks.out_of
    return TEMPLATES.get_template("summary.html").render(
        marks=marks,
        headline=headline(marks),
        steps=steps,
        problems=shared_problems(marks),
        missing=[student.student.id for student in undecided_missing(marks)],
        left=left_to_mark(marks),
        spreads={
            f"Programs, out of {number(programs)}": spread([s.programs for s in worked], programs),
            f"Total, out of {number(total)}": spread([s.total for s in worked], total),
        },
        rules=failed_rules(marks),
        means=marker_means(marks),
        unlike=unlike_marks(marks),
        copies=near_copies(course, marks),
        grade=course.command("grade"),
        overrides=course.root / OVERRIDES,
        in_teams=any(student.student.partners for student in worked),
        line_for=override_line,
        nothing=NOTHING_HANDED_IN,
    )
