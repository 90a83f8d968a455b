"""The table of grades that an LMS imports, made from the roster that it exported."""

from ..course import CourseError
from ..tables import Rows
from ..wording import number
from . import SYSTEMS
from .records import GradeItem, Roster


def choose_item(roster: Roster, out_of: float, name: str | None) -> GradeItem:
    """The item of this name, else the only one with this maximum. It never guesses."""
    if name:
        wanted = name.strip().casefold()
        names = [(item, (item.name, roster.header[item.column].strip())) for item in roster.items]
        found = [item for item, spellings in names if wanted in map(str.casefold, spellings)]
    else:
        found = [item for item in roster.items if item.maximum == out_of]
    if len(found) != 1:
        what = f"called '{name}'" if name else f"out of {number(out_of)}"
        raise CourseError(
            f"The roster has {len(found) or 'no'} grade items {what}. {_listing(roster)}"
        )
    return found[0]


def grade_rows(roster: Roster, item: GradeItem, points: dict[str, float]) -> Rows:
    """Only these students, and only this item, so that an import changes nothing else."""
    columns = list(dict.fromkeys([*roster.identifying, item.column]))
    rows = [roster.header, *roster.subheader]
    for student, value in points.items():
        rows.append(roster.people[student].row.copy())
        rows[-1][item.column] = number(value)
    return SYSTEMS[roster.lms].grade_file([[row[n] for n in columns] for row in rows], roster)


def _listing(roster: Roster) -> str:
    again = "export the roster again and give it to `kmeans-course grade --roster`."
    if not roster.items:
        return f"Make the item in the LMS, then {again}"
    items = ", ".join(
        f"'{roster.header[item.column] if _twin(roster, item) else item.name}'"
        f" (out of {number(item.maximum) or 'unknown'})"
        for item in roster.items
    )
    return f"It has {items}. Name one with --item, or make one in the LMS, then {again}"


def _twin(roster: Roster, item: GradeItem) -> bool:
    return sum(other.name == item.name for other in roster.items) > 1
