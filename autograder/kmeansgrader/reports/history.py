"""What earlier exports sent to the LMS: records/exported.json."""

from ..course import Course
from ..records import read_record, write_record
from ..wording import number


def exported(course: Course) -> dict[str, dict[str, float]]:
    """For each column of the LMS, the points last exported for each student."""
    return read_record(course.records / "exported.json").get("columns", {})


def record_export(course: Course, column: str, points: dict[str, float]) -> list[str]:
    """Remember this export, and say how it differs from what the column was sent before."""
    columns = exported(course)
    before = columns.get(column, {})
    write_record(course.records / "exported.json", {"columns": columns | {column: before | points}})
    if not before:
        return ["This is the first export to that column."]
    lines = []
    if new := [key for key in points if key not in before]:
        lines.append(f"  new: {', '.join(new)}")
    for key, old in before.items():
        if key not in points:
            lines.append(f"  {key}: now held back, but {number(old)} was exported earlier")
        elif points[key] != old:
            lines.append(f"  {key}: {number(old)} -> {number(points[key])}")
    return ["Since the last export:", *lines] if lines else ["No change since the last export."]
