"""The LMS's export of the class: who is in it, and the table that grades go back into."""

import re
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import median

from ..course import Course, CourseError
from ..names import id_key, name_key, says_team, unused_name, words
from ..records import read_record, write_record
from ..tables import MAX_COLUMNS, Rows, number, readings

MAX_TITLE_ROWS = 30
LARGEST_GROUP = 4  # groups that are typically larger are lab sections, not teams

# What a column holds, and its usual headings in lower case without spaces or punctuation.
HEADINGS = {
    "username": "username sisloginid loginid login netid user",
    "number": "orgdefinedid sisuserid idnumber studentid studentnumber studentno",
    "lms_id": "id identifier userid identifiant identificador identificativo identificatie",
    "email": "email emailaddress",
    "name": "student fullname name studentname",
    "first": "firstname givenname first forename",
    "last": "lastname surname familyname last",
}
BRIGHTSPACE_ITEM = re.compile(r"(.*?)\s+Points\s+Grade\s*(<.*>)?", re.IGNORECASE)
CANVAS_ITEM = re.compile(r"(.*?)\s*\(\d+\)")
TEST_STUDENT = ("canvas", "Test Student")
MOODLE_PARTICIPANT = re.compile(r"\s*[^\W\d]\D{7,}\d+\s*")  # "Participant 6104", in any language


@dataclass
class GradeItem:
    column: int
    name: str  # as the instructor knows it: "Project" for "Project Points Grade <Numeric ...>"
    maximum: float | None


@dataclass
class Person:
    id: str  # the key of Roster.people, and Student.id
    row: list[str]  # as exported, and as long as the header
    name: str = ""
    username: str = ""
    number: str = ""  # the institution's student number
    lms_id: str = ""  # Canvas's user id, or Moodle's participant id
    email: str = ""
    group: str = ""


@dataclass
class Roster:
    lms: str  # "brightspace", "canvas", "moodle", or empty for any other list
    header: list[str]
    subheader: Rows = field(default_factory=list)  # Canvas's posting and Points Possible rows
    identifying: list[int] = field(default_factory=list)  # columns that name a student on import
    items: list[GradeItem] = field(default_factory=list)
    people: dict[str, Person] = field(default_factory=dict)

    def save(self, course: Course) -> None:
        write_record(course.records / "roster.json", asdict(self))


def saved_roster(course: Course) -> Roster | None:
    """The roster that `grade` was last given."""
    if not (record := read_record(course.records / "roster.json")):
        return None
    record["items"] = [GradeItem(**item) for item in record["items"]]
    record["people"] = {key: Person(**person) for key, person in record["people"].items()}
    return Roster(**record)


def read_roster(path: Path) -> Roster:
    header, rows = _find_table(path)
    columns = _columns(header, rows)
    lms = _lms(header, columns, rows)
    roster = Roster(lms, header)
    rows = _participants(rows, columns) if lms == "moodle" else rows
    while lms == "canvas" and rows and not rows[0][columns["lms_id"]].strip():
        roster.subheader.append(rows.pop(0))
    roster.items = _items(roster, rows)
    roster.identifying = _identifying(roster, columns)
    if (group := _group_column(roster, columns, rows, path)) is not None:
        columns["group"] = group
    roster.people = _people(rows, columns, lms, path)
    if not roster.people:
        raise CourseError(f"{path} lists no students under its header row.")
    return roster


def _find_table(path: Path) -> tuple[list[str], Rows]:
    """The header and rows of the reading whose header names the most columns."""
    found = [
        (len(_columns(row, rows[index + 1 : index + 4])), -index, rows)
        for rows in readings(path)
        for index, row in enumerate(rows[:MAX_TITLE_ROWS])
    ]
    score, index, rows = max(found, key=lambda f: f[:2], default=(0, 0, []))
    if not score:
        raise CourseError(
            f"{path} has no header row with a column such as Username, Student or Full name. "
            "Use the LMS's export of the grades (in Moodle, the grading worksheet)."
        )
    header, body = rows[-index], []
    while not header[-1].strip():
        header = header[:-1]
    for place, row in enumerate(rows[1 - index :], 2 - index):
        if "".join(row[len(header) :]).strip():
            raise CourseError(f"{path}, row {place} has more cells than the header row.")
        if (row := (row + [""] * len(header))[: len(header)]) != header and "".join(row).strip():
            body.append(row)
    return header, body


def _headings(header: list[str]) -> list[str]:
    return ["".join(words(cell[:100])) for cell in header]


def _columns(header: list[str], rows: Rows) -> dict[str, int]:
    """Where each thing that is known of a person stands."""
    headings = _headings(header)
    columns = {}
    for meaning, usual in HEADINGS.items():
        if known := [heading for heading in usual.split() if heading in headings]:
            columns[meaning] = headings.index(known[0])
    if participants := _participants(rows, columns):  # Moodle's headings are translated
        addresses = [column for column, cell in enumerate(participants[0]) if "@" in cell]
        columns = {"name": 1} | ({"email": addresses[0]} if addresses else {}) | columns
    return {meaning: column for meaning, column in columns.items() if column < len(header)}


def _participants(rows: Rows, columns: dict[str, int]) -> Rows:
    """The students' rows if this is a Moodle grading worksheet, else none."""
    column = columns.get("lms_id", MAX_COLUMNS)
    return [row for row in rows if MOODLE_PARTICIPANT.fullmatch("".join(row[column : column + 1]))]


def _lms(header: list[str], columns: dict[str, int], rows: Rows) -> str:
    headings = set(_headings(header))
    if headings & {"orgdefinedid", "endoflineindicator"}:
        return "brightspace"
    if _participants(rows, columns):
        return "moodle"
    return "canvas" if {"student", "id"} <= headings else ""


def _moodle_item(header: list[str], rows: Rows) -> list[GradeItem]:
    """In any language, the grade stands before the last column that has one number throughout."""
    headings = _headings(header)
    if {"grade", "maximumgrade"} <= set(headings):
        grade, maximum = headings.index("grade"), headings.index("maximumgrade")
        return [GradeItem(grade, header[grade].strip(), number(rows[0][maximum]))]
    for column in reversed(range(3, len(header))):
        if number(rows[0][column]) and len({row[column] for row in rows}) == 1:
            return [GradeItem(column - 1, header[column - 1].strip(), number(rows[0][column]))]
    return []


def _items(roster: Roster, rows: Rows) -> list[GradeItem]:
    if roster.lms == "moodle":
        return _moodle_item(roster.header, rows)
    items = []
    for column, heading in enumerate(cell.strip() for cell in roster.header):
        if roster.lms == "canvas" and (item := CANVAS_ITEM.fullmatch(heading)):
            possible = roster.subheader[-1][column] if roster.subheader else ""
            items.append(GradeItem(column, item[1], number(possible)))
        elif item := BRIGHTSPACE_ITEM.fullmatch(heading):
            maximum = re.search(r"Max ?Points:\s*([\d.,]+)", heading, re.IGNORECASE)
            items.append(GradeItem(column, item[1], number(maximum[1]) if maximum else None))
    return items


def _identifying(roster: Roster, columns: dict[str, int]) -> list[int]:
    if roster.lms == "canvas":  # its importer wants every column up to Section
        headings = _headings(roster.header)
        last = headings.index("section") if "section" in headings else max(columns.values())
        return list(range(last + 1))
    wanted = {"brightspace": ["number", "username"], "moodle": ["lms_id"]}.get(roster.lms, columns)
    return sorted(columns[meaning] for meaning in wanted if meaning in columns)


def _group_column(roster: Roster, columns: dict[str, int], rows: Rows, path: Path) -> int | None:
    """The column of teams. An LMS calls it whatever the instructor called the groups."""
    used = {*columns.values(), *(item.column for item in roster.items)}
    found = {}
    for column, heading in enumerate(roster.header):
        sizes = Counter(name_key(row[column]) for row in rows if _group(row[column]))
        called_so = all(map(says_team, sizes)) or says_team(heading)
        graded = re.search(
            r"\b(grade|score|points|numerator|denominator)\b|<|\(\d+\)", heading.lower()
        )
        are_small = sizes and median(sizes.values()) <= LARGEST_GROUP
        if are_small and called_so and not graded and column not in used:
            found[column] = heading
    if len(found) > 1:
        raise CourseError(
            f"{path} has several columns that could be the teams: {', '.join(found.values())}. "
            "Delete those that are not."
        )
    return next(iter(found), None)


def _group(cell: str) -> str:
    nothing = ("", "default group", "group no", "none", "a n", "unassigned", "tbd", "0")
    return "" if name_key(cell) in nothing else cell.strip()


def _people(rows: Rows, columns: dict[str, int], lms: str, path: Path) -> dict[str, Person]:
    people: dict[str, Person] = {}  # by id in lower case
    seen: dict[str, Person] = {}
    for row in rows:
        person = _person(row, columns, lms)
        account = person.username or person.email or person.number or person.lms_id
        filled = [column for column in columns.values() if row[column].strip()]
        is_footer = filled == [0] and len(columns) > 2  # such as a row of totals
        if is_footer or not (account or person.name) or (lms, person.name) == TEST_STUDENT:
            continue
        twin = seen.setdefault(id_key(account), person) if account else person
        if twin is person:
            wish = person.username or person.email.partition("@")[0] or person.number
            person.id = unused_name(wish or person.name or account, people)
            people[person.id.casefold()] = person
        elif (twin.name, twin.number, twin.group) != (person.name, person.number, person.group):
            raise CourseError(f"{path} has two different rows for {account}. Delete the wrong one.")
    return {person.id: person for person in people.values()}


def _person(row: list[str], columns: dict[str, int], lms: str) -> Person:
    cells = {meaning: " ".join(row[i].split()).lstrip("#") for meaning, i in columns.items()}
    last, _, first = cells.pop("name", "").partition(",")
    parts = f"{cells.pop('first', '')} {cells.pop('last', '')}".strip()
    if lms == "moodle":
        cells["lms_id"] = re.sub(r"\D", "", cells["lms_id"])
    cells["group"] = _group(cells.get("group", ""))
    return Person("", row, name=f"{first} {last}".strip() or parts, **cells)
