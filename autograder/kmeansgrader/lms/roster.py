"""Reading the LMS's export of the class: who is in it, and the table that grades go back into."""

import re
from collections import Counter
from pathlib import Path
from statistics import median

from ..course import Course, CourseError
from ..names import id_key, name_key, says_team, unused_name
from ..records import read_record
from ..tables import Rows, readings
from . import SYSTEMS
from .base import Columns, Lms
from .records import ROSTER, Person, Roster

MAX_TITLE_ROWS = 30
LARGEST_GROUP = 4  # groups that are typically larger are lab sections, not teams
NO_GROUP = ("", "default group", "group no", "none", "a n", "unassigned", "tbd", "0")
GRADED = re.compile(r"\b(grade|score|points|numerator|denominator)\b|[<|]|\(\d+\)", re.IGNORECASE)


def saved_roster(course: Course) -> Roster | None:
    """The roster that `grade` was last given."""
    return read_record(course.records / ROSTER, Roster)


def read_roster(path: Path) -> Roster:
    return roster_of(*_find_table(path), path)


def roster_of(header: list[str], rows: Rows, path: Path) -> Roster:
    """The roster in a table whose rows are as long as its header. `path` is for messages."""
    lms, columns = _recognise(header, rows)
    roster = Roster(lms.name, header, lms.subheader(columns, rows))
    roster.items = lms.items(header, rows)
    roster.identifying = lms.identifying(header, columns, rows)
    rows = rows[len(roster.subheader) :]
    columns = _group_columns(roster, columns, rows, path) | columns
    roster.people = _people(rows, columns, lms, path)
    if not roster.people:
        raise CourseError(f"{path} lists no students under its header row.")
    return roster


def _recognise(header: list[str], rows: Rows) -> tuple[Lms, Columns]:
    lms = next(lms for lms in SYSTEMS.values() if lms.exported(header, rows))
    return lms, lms.columns(header, rows)


def _find_table(path: Path) -> tuple[list[str], Rows]:
    """The header and rows of the reading whose header names the most columns."""
    found = [
        (len(_recognise(row, _fitted(rows[n + 1 : n + 4], row))[1].keys() - {"section"}), -n, rows)
        for rows in readings(path)
        for n, row in enumerate(rows[:MAX_TITLE_ROWS])
        if "".join(row).strip()
    ]
    score, index, rows = max(found, key=lambda f: f[:2], default=(0, 0, []))
    if not score:
        raise CourseError(
            f"{path} has no header row with a column such as Username, Student or Full name. "
            "Use the LMS's export of the grades (in Moodle, the grading worksheet)."
        )
    header, body = rows[-index], rows[1 - index :]
    while not header[-1].strip():
        header = header[:-1]
    for place, row in enumerate(body, 2 - index):
        if "".join(row[len(header) :]).strip():
            raise CourseError(f"{path}, row {place} has more cells than the header row.")
    return header, _fitted(body, header)


def _fitted(rows: Rows, header: list[str]) -> Rows:
    """Each as long as the header, but for empty rows and the header again."""
    fitted = ((row + [""] * len(header))[: len(header)] for row in rows)
    return [row for row in fitted if row != header and "".join(row).strip()]


def _group_columns(roster: Roster, columns: Columns, rows: Rows, path: Path) -> Columns:
    """The columns of teams and of sections. An LMS calls them whatever the instructor did."""
    used = {*columns.values(), *(item.column for item in roster.items)}
    teams, found = {}, {}
    for column, heading in enumerate(roster.header):
        if column in used or GRADED.search(heading):
            continue
        sizes = Counter(key for row in rows if (key := name_key(row[column])) not in NO_GROUP)
        if sizes and (says_team(heading) or all(map(says_team, sizes))):
            if median(sizes.values()) <= LARGEST_GROUP:
                found["group"], teams[column] = column, heading
            else:
                found.setdefault("section", column)
    if len(teams) > 1:
        raise CourseError(
            f"{path} has several columns that could be the teams: {', '.join(teams.values())}. "
            "Delete those that are not."
        )
    return found


def _people(rows: Rows, columns: Columns, lms: Lms, path: Path) -> dict[str, Person]:
    people: dict[str, Person] = {}  # by id in lower case
    seen: dict[str, Person] = {}
    for row in rows:
        filled = [column for column in columns.values() if row[column].strip()]
        is_footer = filled == [0] and len(columns) > 2  # such as a row of totals
        if is_footer or not (person := lms.student(_person(row, columns))):
            continue
        account = person.username or person.email or person.number or person.lms_id
        twin = seen.setdefault(id_key(account), person) if account else person
        if twin is person and (account or person.name):
            wish = person.username or person.email.partition("@")[0] or person.number
            person.id = unused_name(wish or person.name or account, people)
            people[person.id.casefold()] = person
        elif (twin.name, twin.number, twin.group) != (person.name, person.number, person.group):
            raise CourseError(f"{path} has two different rows for {account}. Delete the wrong one.")
    return {person.id: person for person in people.values()}


def _person(row: list[str], columns: Columns) -> Person:
    cells = {field: " ".join(row[n].split()).lstrip("#") for field, n in columns.items()}
    last, _, first = cells.pop("name", "").partition(",")
    parts = f"{cells.pop('first', '')} {cells.pop('last', '')}".strip()
    if name_key(cells.get("group", "")) in NO_GROUP:
        cells["group"] = ""
    return Person("", row, name=f"{first} {last}".strip() or parts, **cells)
