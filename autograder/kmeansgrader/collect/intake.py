"""What collecting and the class list both start from, and whose each upload is.

An upload that matches nobody, or several, goes to a guest with an id of its own.
"""

from collections import defaultdict

from ..course import Course
from ..lms import SYSTEMS
from ..lms.directory import Directory
from ..lms.records import Person
from ..names import id_key, safe_name
from ..overrides import read_lines, students_named
from .contents import Handout
from .store import Store
from .uploads import Upload

Guests = dict[tuple[str, ...], Person]  # by Upload.account


class Intake:
    def __init__(self, course: Course, people: Directory) -> None:
        self.course, self.people, self.lines = course, people, read_lines(course)
        self.store, self.handout = Store(course), Handout(course.release, course)
        self.owners: dict[Upload, list[str]] = {}  # several for a group's upload
        self.unsure: dict[Upload, list[str]] = {}  # whose a guest's upload might be
        self.notices: list[str] = []
        self._called: dict[str, list[Upload]] = defaultdict(list)  # by what `owner` lines may say

    def find_owners(self, uploads: list[Upload]) -> None:
        people, guests = self.people, self._guests(uploads)
        matches = {}
        for account, upload in {upload.account: upload for upload in uploads}.items():
            known = [] if people.roster else people.with_id(guests[account].id)
            match = SYSTEMS[upload.address.lms].match
            matches[account] = (known, False) if known else match(upload.address, people)
        for account, (students, _) in matches.items():
            if not (people.roster or students):
                matches[account] = [people.add(guests[account])], False
        decided = self._decided(uploads, guests)
        # One person has one account in an LMS, so a second of the same name is someone else's.
        accounts = defaultdict(set)
        for upload in uploads:
            students, is_group = matches[upload.account]
            students = decided.get(upload, [] if is_group else students)
            if upload.address.user_id and len(students) == 1:
                accounts[upload.address.lms, students[0]].add(upload.address.user_id)
        for upload in uploads:
            (students, is_group), guest = matches[upload.account], guests[upload.account]
            is_sure = len(students) == 1 and len(accounts[upload.address.lms, students[0]]) < 2
            if upload in decided or is_group or is_sure or students == [guest.id]:
                self.owners[upload] = decided.get(upload, students)
            else:
                self.unsure[upload] = students or people.resembling(upload.address.who)
                self.owners[upload] = [people.add(guest)]

    def handle(self, upload: Upload) -> str:
        """What an `owner` line should call it."""
        number = upload.address.user_id
        is_unique = number and len({u.account for u in self._called[id_key(number)]}) == 1
        return number if is_unique else safe_name(upload.address.name)

    def pins(self, student: str, labels: list[str]) -> list[str]:
        """The `file` lines that name this student, or whose path starts with one of these."""
        starts = tuple(f"{label}/".casefold() for label in labels)
        return [
            line.value
            for line in self.lines
            if line.kind == "file"
            if self.people.find(line.subject) == [student]
            or line.value.casefold().startswith(starts)
        ]

    def _guests(self, uploads: list[Upload]) -> Guests:
        """Who each uploader is if nobody else. Marks are kept under these ids, so they last."""
        guests, roster = Guests(), self.people.roster
        taken = Directory(None, roster.people.values() if roster else ())
        for upload in uploads:
            who, number = upload.address.who, upload.address.user_id
            if upload.account not in guests:
                is_numbered = number and (roster or taken.with_name(who))
                wish = f"{safe_name(who)[:40]} ({number})" if is_numbered else who
                guests[upload.account] = taken[taken.add_guest(wish, who)]
        return guests

    def _decided(self, uploads: list[Upload], guests: Guests) -> dict[Upload, list[str]]:
        """What the `owner` lines say. One about an upload outranks one about its uploader."""
        for upload in uploads:
            who, number, name = upload.address.who, upload.address.user_id, upload.address.name
            names = [upload.label, name, who, guests[upload.account].id]
            names += [number, name.partition(" ")[0], f"{who} ({number})"] if number else []
            for key in set(map(id_key, names)):
                self._called[key].append(upload)
        decided: dict[Upload, list[str]] = {}
        said: dict[str, list[str]] = {}
        lines = [line for line in self.lines if line.kind == "owner"]
        for line in sorted(lines, key=lambda line: -len(self._called[id_key(line.subject)])):
            meant = self._called[id_key(line.subject)]
            meant = [upload for upload in meant if upload.label == line.subject] or meant
            if len({upload.account for upload in meant}) > 1:
                handles = " or ".join(dict.fromkeys(map(self.handle, meant)))
                raise line.mistake(f"'{line.subject}' could be {handles}. Write one of those.")
            if not meant:
                self.notices.append(str(line.mistake(f"no upload is called {line.subject}.")))
            students = students_named(line, self.people)
            if said.setdefault(line.subject, students) != students:
                raise line.mistake(f"an earlier `owner` line for {line.subject} says otherwise.")
            versions = {upload.address.name for upload in meant}
            decided |= {upload: students for upload in uploads if upload.address.name in versions}
        return decided
