"""Moodle: `Ada Example_6104_assignsubmission_file`, and the offline grading worksheet.

The worksheet's headings are translated, so its columns are known by their order and their values.
"""

import re
from dataclasses import replace

from ..names import heading_key, name_key, words
from ..tables import Rows, number
from .base import Columns, Lms
from .directory import Directory
from .records import Address, GradeItem, Person, Roster

UPLOAD = re.compile(r"((.+?)(?:_(\d+))?_assignsubmission_)[a-z]+(?:_(.*))?")
PARTICIPANT = re.compile(r"\s*[^\W\d]\D+(\d+)\s*")  # "Participant 6104", "參與者6104"
TIME = re.compile(r"\s*-\s*|(?=.{0,60}\d{4}).{0,80}\d[:.h]\d\d.{0,20}")  # "-" stands for never


class Moodle(Lms):
    name = "moodle"

    def read_name(self, name: str, is_file: bool, people: Directory) -> tuple[Address, str] | None:
        if not (upload := UPLOAD.fullmatch(name)):
            return None
        address = Address(self.name, f"{upload[1]}file", upload[2], upload[3] or "")
        return address, (upload[4] or name) if is_file else ""

    def match(self, address: Address, people: Directory) -> tuple[list[str], bool]:
        if not address.user_id:
            return [], False  # the default group: everyone who is in no other
        if people.lms != self.name:
            return super().match(address, people)
        # It numbers its groups too, so the name has to bear the number out.
        who = set(words(address.who))
        for student in people.with_lms_id(address.user_id):
            if people[student].name and who >= set(words(people[student].name)):
                return [student], False
        students, is_group = super().match(address, people)
        if students:
            return students, is_group
        group = people.in_any_column(address.who)
        return group, bool(group)

    def dates_uploads(self, roster: Roster | None) -> bool:
        return bool(roster and any(p.uploaded.strip("-") for p in roster.people.values()))

    def exported(self, header: list[str], rows: Rows) -> bool:
        known = super().columns(header, rows)
        column = known.get("lms_id", 0)
        if not rows or not PARTICIPANT.fullmatch(rows[0][column]):
            return False
        if heading_key(header[column]) == "identifier":
            return len(rows[0][column].strip().rstrip("0123456789")) > 5  # no mere "AB1234"
        is_account = column in (known.get("username"), known.get("number"))
        return not is_account and bool(_times(rows[:1]) and self.items(header, rows[:1]))

    def columns(self, header: list[str], rows: Rows) -> Columns:
        columns = {"lms_id": 0, "name": 1}
        if addresses := [column for column, cell in enumerate(rows[0]) if "@" in cell]:
            columns["email"] = addresses[0]
        headings = list(map(heading_key, header))
        if "lastmodifiedsubmission" in headings:
            columns["uploaded"] = headings.index("lastmodifiedsubmission")
        elif len(times := _times(rows)) > 1 and "lastmodifiedgrade" not in headings:
            columns["uploaded"] = times[-2]
        return {k: n for k, n in columns.items() if n < len(header)} | super().columns(header, rows)

    def items(self, header: list[str], rows: Rows) -> list[GradeItem]:
        headings, rows = list(map(heading_key, header)), _participants(rows)
        if {"grade", "maximumgrade"} <= set(headings):
            grade, maximum = headings.index("grade"), headings.index("maximumgrade")
            return [GradeItem(grade, header[grade].strip(), number(rows[0][maximum]))]
        # The grade stands before the last column that has one number throughout.
        for column in reversed(range(3, max(_times(rows), default=len(header)))):
            if number(rows[0][column]) and len({row[column] for row in rows}) == 1:
                return [GradeItem(column - 1, header[column - 1].strip(), number(rows[0][column]))]
        return []

    def identifying(self, header: list[str], columns: Columns, rows: Rows) -> list[int]:
        """Feedback follows the time of the grade. A cell of it, even empty, replaces Moodle's."""
        headings = list(map(heading_key, header))
        if "lastmodifiedgrade" in headings:
            last = headings.index("lastmodifiedgrade")
        else:
            last = max(_times(rows), default=len(header) - 1)
        wanted = sorted({columns["lms_id"], *range(last + 1)})
        return [column for column in wanted if headings[column] != "feedbackcomments"]

    def student(self, person: Person) -> Person | None:
        participant = PARTICIPANT.fullmatch(person.lms_id)
        is_default = re.search("default|defaut|defecto|standaa?rd|padrao", name_key(person.group))
        group = "" if is_default else person.group
        return replace(person, lms_id=participant[1], group=group) if participant else None

    def address_for(
        self, student: str, team: list[Address], roster: Roster | None
    ) -> list[Address]:
        """It goes by the number alone, unless the assignment is one for groups."""
        people = roster.people if roster and roster.lms == self.name else {}
        numbers = {person.lms_id for person in people.values()}
        if student in people and any(len(a.students) == 1 and a.user_id in numbers for a in team):
            name = f"{student.replace('_', ' ')}_{people[student].lms_id}_assignsubmission_file_"
            return [Address(self.name, name, "", students=[student])]
        return []

    def feedback_files(self, address: Address, page: str) -> dict[str, bytes]:
        if (older := f"{address.name}_") in address.entries:  # before Moodle 4.1
            address = replace(address, name=older)
        return super().feedback_files(address, page)


def _participants(rows: Rows) -> Rows:
    return [row for row in rows if PARTICIPANT.fullmatch(row[0])] or rows


def _times(rows: Rows) -> list[int]:
    """The columns of times. The last is the grade's, and the one before it the upload's."""
    columns = enumerate(zip(*_participants(rows), strict=True))
    return [column for column, cells in columns if all(map(TIME.fullmatch, cells))]
