"""Every student's marks. Each table, page and export takes its numbers from `class_marks`.

Points of None mean "nobody knows yet", and any sum that includes them is None too.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kmeanslab.project import FUNCTIONS

from ..course import ASSIGNMENT, Course, CourseError
from ..gradebook import Entry, Part, Submission, read_gradebook
from ..grading.classlist import ClassList, Student, class_list
from ..grading.graded import Graded, tests_digest
from ..grading.key import function_named_in
from ..grading.result import TestResult
from ..overrides import Adjustment
from ..problems import Problem
from ..wording import number, plural
from .problems import NOTHING_HANDED_IN, find_problems, settle
from .teams import Team


@dataclass
class Mark:
    """One part for one student, from the submissions of all who share it."""

    part: Part
    entries: dict[str, Entry]  # by student: the team's, or one person's for a personal item
    auto: float | None = None
    result: TestResult | None = None

    @property
    def given(self) -> list[float]:
        """The different marks that people gave. A fresh one replaces any that was reopened."""
        marked = [entry for entry in self.entries.values() if entry.manual is not None]
        fresh = [entry for entry in marked if not entry.needs_marking]
        return sorted({entry.manual for entry in fresh or marked if entry.manual is not None})

    @property
    def extras(self) -> list[float]:
        return sorted({entry.extra for entry in self.entries.values() if entry.extra})

    @property
    def reopened(self) -> bool:
        """Whether the answer changed after it was marked."""
        marked = [entry for entry in self.entries.values() if entry.manual is not None]
        return bool(marked) and all(entry.needs_marking for entry in marked)

    @property
    def decided(self) -> bool:
        """Whether a person gave one mark, to the answer as it now stands."""
        return len(self.given) == 1 and not self.reopened

    @property
    def points(self) -> float | None:
        if len(self.given) > 1 or len(self.extras) > 1:
            return None
        return add([self.given[0] if self.given else self.auto, *self.extras])

    @property
    def function(self) -> str:
        """Which of the five functions this tests; empty for anything else."""
        if not self.part.is_test:
            return ""
        return self.result.function if self.result else function_named_in(self.part.name)


@dataclass
class StudentMarks:
    student: Student
    graded: Graded | None
    marks: dict[str, Mark]  # by part
    comments: dict[str, str] = field(default_factory=dict)  # by cell, for the whole team
    personal_comments: dict[str, str] = field(default_factory=dict)
    late_percent: float = 0
    adjustment: Adjustment | None = None
    problems: list[Problem] = field(default_factory=list)  # those not yet settled
    submissions: dict[str, Submission] = field(default_factory=dict)  # the team's, by student

    @property
    def days_late(self) -> int:
        return self.student.days_late

    @property
    def status(self) -> str:
        if self.problems:
            return "attention"
        return "graded" if self.student.has_work else "missing"

    @property
    def tests(self) -> list[Mark]:
        return [mark for mark in self.marks.values() if mark.part.is_test]

    @property
    def items(self) -> list[Mark]:
        return [mark for mark in self.marks.values() if not mark.part.is_test]

    @property
    def functions(self) -> dict[str, float | None]:
        tests = {name: [m for m in self.tests if m.function == name] for name in FUNCTIONS}
        return {name: add(m.points for m in ms) if ms else None for name, ms in tests.items()}

    @property
    def programs(self) -> float | None:
        return add(mark.points for mark in self.tests)

    @property
    def manual(self) -> float | None:
        return add(mark.points for mark in self.items)

    @property
    def late_penalty(self) -> float | None:
        earned = add([self.programs, self.manual])
        return None if earned is None else round(earned * self.late_percent / 100, 2)

    @property
    def total(self) -> float | None:
        """What was earned, less the late penalty, plus any adjustment; never below 0."""
        penalty = self.late_penalty
        if penalty is None:
            return None
        adjustment = self.adjustment.points if self.adjustment else 0
        return max(add([self.programs, self.manual, -penalty, adjustment]) or 0.0, 0.0)

    @property
    def repairs(self) -> list[str]:
        return self.student.notes + (self.graded.notes if self.graded else [])

    @property
    def notes(self) -> list[str]:
        """For the instructor: problems, rules failed, repairs, and what moved the total."""
        notes = [problem.text for problem in self.problems]
        if not self.student.has_work:
            notes.append(NOTHING_HANDED_IN)
        for mark in self.tests:
            name = mark.function or mark.part.name
            if mark.result and mark.result.failed:
                notes.append(f"{name} failed: {', '.join(mark.result.failed)}")
            if mark.decided:
                notes.append(f"{name} set to {number(mark.given[0])} by the marker")
        notes += self.repairs
        if self.late_percent:
            notes.append(f"{plural(self.days_late, 'day')} late: {number(self.late_percent)}% off")
        if change := self.adjustment:
            notes.append(f"adjusted by {change.points:+g} {change.reason}".strip())
        return notes


@dataclass
class ClassMarks:
    classlist: ClassList
    parts: list[Part]
    students: dict[str, StudentMarks]
    notices: list[str]  # for the instructor, about no one student

    @property
    def programs_out_of(self) -> float:
        return round(sum(part.out_of for part in self.parts if part.is_test), 2)

    @property
    def out_of(self) -> float:
        return round(sum(part.out_of for part in self.parts), 2)


def add(points: Iterable[float | None]) -> float | None:
    """The sum to two decimals, as it is shown; None if any of the points are unknown."""
    total = 0.0
    for value in points:
        if value is None:
            return None
        total += value
    return round(total, 2)


def class_marks(course: Course) -> ClassMarks:
    """The marks as they stand now in the gradebook, the class list and the overrides."""
    classlist = class_list(course)
    overrides = classlist.overrides
    parts, submissions = read_gradebook(course)
    if not parts:
        raise CourseError(f"The gradebook has no {ASSIGNMENT}. Run `kmeans-course release` first.")
    test_cells = tests_digest(course.shape)
    students = {}
    for key, student in sorted(classlist.students.items()):
        members = [classlist.students[member] for member in sorted([key, *student.partners])]
        team = Team(members, submissions, course.settings.personal_items)
        if student.has_work:
            graded = Graded.of(submissions[key])
            now = student.files, test_cells, student.partners
            if graded and (graded.files, graded.test_cells, graded.partners) != now:
                graded = None  # it is about an earlier upload, test or team
            marks = _with_work(student, team, parts, graded)
            marks.late_percent = min(marks.days_late * course.settings.late_percent_per_day, 100)
        else:  # whatever the gradebook holds for them is about an upload that is no longer theirs
            marks = StudentMarks(student, None, {p.name: Mark(p, {}) for p in parts if p.counts})
        marks.submissions = {member.id: submissions[member.id] for member in members}
        marks.adjustment = overrides.adjustments.get(key)
        marks.problems = find_problems(marks, team.flagged())
        students[key] = marks
    unused = settle(students, overrides.settled)
    notices = list(dict.fromkeys([*classlist.notices, *unused]))
    return ClassMarks(classlist, [part for part in parts if part.counts], students, notices)


def _with_work(
    student: Student, team: Team, parts: list[Part], graded: Graded | None
) -> StudentMarks:
    marks = {}
    for part in parts:
        mark = Mark(part, team.entries(student, part))
        result = graded.tests.get(part.name) if graded else None
        if result and result.out_of == part.out_of:
            mark.auto, mark.result = mark.entries[student.id].auto, result
        elif not part.counts:
            mark.auto = 0.0
        if part.counts or mark.extras:
            marks[part.name] = mark
    comments = [team.comments(student, personal) for personal in (False, True)]
    return StudentMarks(student, graded, marks, comments[0], comments[1])
