"""The interface to an LMS, with what holds for plain folders and for any list of students."""

import re

from ..names import heading_key
from ..tables import Rows
from .directory import Directory
from .records import Address, GradeItem, Person, Roster

PAGE = "feedback.html"
Columns = dict[str, int]  # where each field of Person stands
HEADINGS = {
    "username": "username sisloginid loginid login netid user",
    "number": "orgdefinedid sisuserid idnumber studentid studentnumber studentno",
    "lms_id": "id identifier userid identifiant identificador identificativo identificatie",
    "email": "email emailaddress",
    "name": "student fullname name studentname",
    "first": "firstname givenname first forename",
    "last": "lastname surname familyname last",
    "section": "section sections labsection sectionmembership lab",
}


class Lms:
    name = ""

    # The download

    def read_name(self, name: str, is_file: bool, people: Directory) -> tuple[Address, str] | None:
        """The upload that a name in the download belongs to, and the file's own name if any."""
        if is_file and not name.lower().endswith(".zip"):
            return None
        who = name[: -len(".zip")] if is_file else name
        return Address("", who, who), name if is_file else ""

    def match(self, address: Address, people: Directory) -> tuple[list[str], bool]:
        """Whom an uploader could be, and whether it is all of them together: a group."""
        parts = [address.who, *re.split(r" - |[()]", address.who)]
        group = next(filter(None, map(people.in_group, parts)), [])
        found = [self._called(part, people) for part in parts if not people.in_group(part)]
        named = {student for students in found for student in students}
        agreed = named.intersection(*filter(None, found))
        if group and (not named or named.intersection(group)):
            return group, True
        return sorted(agreed or named), False

    def _called(self, text: str, people: Directory) -> list[str]:
        return people.find(text)

    def dates_uploads(self, roster: Roster | None) -> bool:
        """Whether every upload should have a time, so that one without is in doubt."""
        return False

    # The roster

    def exported(self, header: list[str], rows: Rows) -> bool:
        """Whether this table is its export."""
        return True

    def columns(self, header: list[str], rows: Rows) -> Columns:
        headings = list(map(heading_key, header))
        return {
            field: headings.index(known[0])
            for field, usual in HEADINGS.items()
            if (known := [heading for heading in usual.split() if heading in headings])
        }

    def subheader(self, columns: Columns, rows: Rows) -> Rows:
        """The first rows, where they are not students'."""
        return []

    def items(self, header: list[str], rows: Rows) -> list[GradeItem]:
        return []

    def identifying(self, header: list[str], columns: Columns, rows: Rows) -> list[int]:
        return sorted(columns.values())

    def student(self, person: Person) -> Person | None:
        """A row as it should be kept; None if it is no student's."""
        return person

    # What goes back

    def grade_file(self, rows: Rows, roster: Roster) -> Rows:
        """The header, subheader and grades, as its importer wants them."""
        return rows

    def readers(self, address: Address, owners: list[Person], team: list[str]) -> list[str]:
        """Who sees feedback that is sent back to this upload."""
        return [person.id for person in owners]

    def may_reach_partners(self) -> bool:
        """Whether partners might see that feedback too."""
        return False

    def address_for(
        self, student: str, team: list[Address], roster: Roster | None
    ) -> list[Address]:
        """Where feedback can go for someone with no upload of their own, if anywhere."""
        return [Address("", student, student, students=[student])] if not self.name else []

    def feedback_files(self, address: Address, page: str) -> dict[str, bytes]:
        """The page as a file in the download's layout; nothing if it can have no place there."""
        flat = re.match(f"{re.escape(address.name)}( - |_)(?=.)", "".join(address.entries[:1]))
        return {f"{flat[0]}{PAGE}" if flat else f"{address.name}/{PAGE}": page.encode()}
