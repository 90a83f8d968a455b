"""Whose each upload is. What matches nobody, or several, goes to a guest with an id of its own."""

from collections import defaultdict
from dataclasses import dataclass, field

from ..lms import SYSTEMS
from ..lms.directory import Directory
from ..lms.records import Person
from ..names import id_key, safe_name
from ..overrides import Line, students_named
from .uploads import Upload

Account = tuple[str, ...]


@dataclass
class Owners:
    of: dict[Upload, list[str]] = field(default_factory=dict)  # several for a group's upload
    unsure: dict[Upload, list[str]] = field(default_factory=dict)  # whose it might be instead
    handles: dict[Upload, str] = field(default_factory=dict)  # what an `owner` line calls it
    notices: list[str] = field(default_factory=list)


def find_owners(uploads: list[Upload], people: Directory, lines: list[Line]) -> Owners:
    """It adds the guests to `people`."""
    guests, owners = _guests(uploads, people), Owners()
    matches = {}
    for upload in {upload.account: upload for upload in uploads}.values():
        known = [] if people.roster else people.with_id(guests[upload.account].id)
        match = SYSTEMS[upload.address.lms].match
        matches[upload.account] = (known, False) if known else match(upload.address, people)
    for account, (students, _) in matches.items():
        if not (people.roster or students):
            matches[account] = [people.add(guests[account])], False
    decided = _decided(uploads, guests, people, lines, owners)
    # One person has one account in an LMS, so a second of the same name is someone else's.
    accounts = defaultdict(set)
    for upload in uploads:
        students, is_group = matches[upload.account]
        students = decided.get(upload, [] if is_group else students)
        if upload.address.user_id and len(students) == 1:
            accounts[upload.address.lms, students[0]].add(upload.address.user_id)
    for upload in uploads:
        students, is_group = matches[upload.account]
        is_sure = len(students) == 1 and len(accounts[upload.address.lms, students[0]]) < 2
        if upload in decided or is_group or is_sure or students == [guests[upload.account].id]:
            owners.of[upload] = decided.get(upload, students)
        else:
            owners.unsure[upload] = students or people.resembling(upload.address.who)
            owners.of[upload] = [people.add(guests[upload.account])]
    return owners


def _guests(uploads: list[Upload], people: Directory) -> dict[Account, Person]:
    """Who each uploader is if nobody else. Marks are kept under these ids, so they last."""
    guests: dict[Account, Person] = {}
    taken = Directory(None, people.roster.people.values() if people.roster else ())
    for upload in uploads:
        who, number = upload.address.who, upload.address.user_id
        if upload.account not in guests:
            is_numbered = number and (people.roster or taken.with_name(who))
            wish = f"{safe_name(who)[:40]} ({number})" if is_numbered else who
            guests[upload.account] = taken[taken.add_guest(wish, who)]
    return guests


def _decided(
    uploads: list[Upload],
    guests: dict[Account, Person],
    people: Directory,
    lines: list[Line],
    owners: Owners,
) -> dict[Upload, list[str]]:
    """What the `owner` lines say. One about an upload outranks one about its uploader."""
    called: dict[str, list[Upload]] = defaultdict(list)
    for upload in uploads:
        address = upload.address
        numbers = address.name.partition(" ")[0] if address.user_id else ""
        numbered = f"{address.who} ({address.user_id})"
        names = {upload.label, address.name, address.user_id, address.who, numbers, numbered}
        for key in {id_key(name) for name in (*names, guests[upload.account].id) if name}:
            called[key].append(upload)
    for upload in uploads:
        number = upload.address.user_id
        is_unique = number and len({u.account for u in called[id_key(number)]}) == 1
        owners.handles[upload] = number if is_unique else safe_name(upload.address.name)
    decided: dict[Upload, list[str]] = {}
    said: dict[str, list[str]] = {}
    lines = [line for line in lines if line.kind == "owner"]
    for line in sorted(lines, key=lambda line: -len(called[id_key(line.subject)])):
        meant = called[id_key(line.subject)]
        meant = [upload for upload in meant if upload.label == line.subject] or meant
        if len({upload.account for upload in meant}) > 1:
            handles = " or ".join(dict.fromkeys(owners.handles[upload] for upload in meant))
            raise line.mistake(f"'{line.subject}' could be {handles}. Write one of those.")
        if not meant:
            owners.notices.append(str(line.mistake(f"no upload is called {line.subject}.")))
        students = students_named(line, people)
        if said.setdefault(line.subject, students) != students:
            raise line.mistake(f"an earlier `owner` line for {line.subject} says otherwise.")
        # The versions of an upload are one uploader's, whichever of them the line names.
        names = {upload.address.name for upload in meant}
        decided |= {upload: students for upload in uploads if upload.address.name in names}
    return decided


def pins_for(student: str, labels: list[str], people: Directory, lines: list[Line]) -> list[str]:
    """The `file` lines that name this student, or whose path starts with one of these uploads."""
    starts = tuple(f"{label}/".casefold() for label in labels)
    return [
        line.value
        for line in lines
        if line.kind == "file"
        and (people.find(line.subject) == [student] or line.value.casefold().startswith(starts))
    ]
