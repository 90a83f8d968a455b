"""Brightspace: `41007-88210 - Ada Example - Oct 5, 2026 105 PM`, as a folder or before a file."""

import re

from ..dates import lms_time
from ..names import heading_key
from ..tables import Rows, number
from .base import Columns, Lms
from .directory import Directory
from .records import Address, GradeItem, Roster

END_OF_LINE = "End-of-Line Indicator"
UPLOAD = re.compile(r"(\d+)-\d+ ?- (.+)")
# A name may have dashes in it, so the date is looked for: a field with a year and a clock.
DATED = re.compile(r"(.+?) ?- ((?:(?!- ).){0,30}\b20\d\d(?:(?! - ).){0,25}\d\d(?:(?! - ).){0,8})")
ITEM = re.compile(r"(.*?)\s+Points\s+Grade\s*(?:<.*?Max ?Points:\s*([\d.,]+).*>|<.*>)?", re.I)


class Brightspace(Lms):
    name = "brightspace"

    def read_name(self, name: str, is_file: bool, people: Directory) -> tuple[Address, str] | None:
        if not (upload := UPLOAD.fullmatch(name)):
            return None
        if dated := re.fullmatch(f"{DATED.pattern}(?: - (.*))?", upload[2]):
            who, date, file = dated.groups("")
        else:
            who, _, file = upload[2].partition(" - ") if is_file else (upload[2], "", "")
            date = ""
        folder = name.removesuffix(f" - {file}") if is_file else name
        address = Address(self.name, folder, who, upload[1], time=lms_time(date))
        return address, (file or name) if is_file else ""

    def _called(self, text: str, people: Directory) -> list[str]:
        if found := people.with_name(text) or people.with_account(text):
            return found
        account, _, name = text.partition(" ")  # some sites put the username first
        by_name, by_account = people.with_name(name), people.with_account(account)
        both = [student for student in by_account if student in by_name]
        if both or not (account.islower() or account.isdigit()):  # else it may be a first name
            return both
        # One of the two will do if the roster was exported without the other.
        nameless = [student for student in by_account if not people[student].name]
        return nameless or [student for student in by_name if not people[student].username]

    def dates_uploads(self, roster: Roster | None) -> bool:
        return True

    def exported(self, header: list[str], rows: Rows) -> bool:
        return not {"orgdefinedid", "endoflineindicator"}.isdisjoint(map(heading_key, header))

    def items(self, header: list[str], rows: Rows) -> list[GradeItem]:
        found = enumerate(ITEM.fullmatch(heading.strip()) for heading in header)
        return [GradeItem(n, item[1], number(item[2] or "")) for n, item in found if item]

    def identifying(self, header: list[str], columns: Columns, rows: Rows) -> list[int]:
        return sorted(columns[field] for field in ("number", "username") if field in columns)

    def grade_file(self, rows: Rows, roster: Roster) -> Rows:
        return [[*rows[0], END_OF_LINE], *([*row, "#"] for row in rows[1:])]

    def may_reach_partners(self) -> bool:
        return True  # it may name a group's folder as it does one person's
