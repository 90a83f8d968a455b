"""When work was due and how late it came, on the course's clock and never the machine's."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ..course import CONFIG, Course, CourseError
from ..dates import parse_time

STAMP = re.compile(r"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d[\d:.]*) ?([+-][\d:]+|[A-Z]{1,5})?")


def deadline(course: Course) -> datetime | None:
    if not course.settings.due.strip():
        return None
    if not (due := parse_time(course.settings.due)):
        raise CourseError(
            f"{CONFIG}: c.KMeans.due = '{course.settings.due}' is not a clear date. Write it like "
            "'2026-10-05 23:59', and give the zone in c.KMeans.timezone."
        )
    return due


def days_late(course: Course, due: datetime | None, uploaded: datetime | None) -> int:
    """The days begun since the grace period ended."""
    if not (due and uploaded):
        return 0
    over = uploaded - due - timedelta(minutes=course.settings.grace_minutes)
    return max(0, math.ceil(over / timedelta(days=1)))


def course_time(course: Course, stamp: str) -> datetime | None:
    """A timestamp on the course's clock; None if unclear. One with no zone is on that already."""
    if not (found := STAMP.fullmatch(stamp)):
        return parse_time(stamp)
    with suppress(ValueError, OverflowError):
        time, zone = datetime.fromisoformat(found[1]).replace(microsecond=0), found[2]
        if not zone:
            return time
        own = _zone(course)
        if zone in ("UTC", "GMT", "Z") or zone[0] in "+-":
            offset = zone if zone[0] in "+-" else "Z"
            return datetime.fromisoformat(f"{time}{offset}").astimezone(own).replace(tzinfo=None)
        # A name like EDT can be trusted only where it is the course's own.
        if zone in (time.replace(tzinfo=own, fold=fold).tzname() for fold in (0, 1)):
            return time
    return None


def _zone(course: Course) -> ZoneInfo:
    name = course.settings.timezone.strip()
    if not name and not course.settings.due.strip():
        return ZoneInfo(str(UTC))  # with no deadline, any zone puts the uploads in order
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        cause = f"'{name}' is no time zone" if name else "the deadline needs its time zone"
        raise CourseError(
            f"{CONFIG}: {cause}. Set c.KMeans.timezone to a name such as 'America/New_York'."
        ) from None
