"""When a student's work was due, and how late it came."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta

from ..course import CONFIG, Course, CourseError
from ..dates import parse_time
from ..overrides import Overrides
from .classlist import Student


def lateness(course: Course, overrides: Overrides, student: Student) -> tuple[datetime | None, int]:
    """This student's due date, if there is one, and the days begun since its grace period ended."""
    due = due_date(course, overrides, [student.id, *student.partners])
    return due, days_late(course, due, student.uploaded)


def due_date(course: Course, overrides: Overrides, team: Iterable[str]) -> datetime | None:
    """A team hands in once, so one member's extension serves them all."""
    if not course.settings.due.strip():
        return None
    if not (due := parse_time(course.settings.due)):
        raise CourseError(
            f"{CONFIG}: c.KMeans.due = '{course.settings.due}' is not a clear date. Write it like "
            "'2026-10-05 23:59', with no time zone, as your LMS shows times to you."
        )
    return max([due, *(overrides.extensions.get(member, due) for member in team)])


def days_late(course: Course, due: datetime | None, uploaded: str) -> int:
    if not (due and uploaded):
        return 0
    over = datetime.fromisoformat(uploaded) - due - timedelta(minutes=course.settings.grace_minutes)
    return max(0, math.ceil(over / timedelta(days=1)))
