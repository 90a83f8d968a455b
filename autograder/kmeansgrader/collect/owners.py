"""Whose each upload is. What matches nobody, or several, gets an id of its own and a problem."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from ..course import CourseError
from ..grading.classlist import Address
from ..grading.directory import Directory
from ..lms.roster import Roster
from ..names import id_key, name_key, safe_name, words
from ..overrides import Line, students_named
from .uploads import Upload

Account = tuple[str, ...]
MAX_SUGGESTIONS = 4


@dataclass
class Owners:
    of: dict[Upload, list[str]] = field(default_factory=dict)  # several for a group's upload
    unsure: dict[Upload, list[str]] = field(default_factory=dict)  # whose it might be instead
    handles: dict[Upload, str] = field(default_factory=dict)  # what an `owner` line calls it
    notices: list[str] = field(default_factory=list)


def find_owners(uploads: list[Upload], directory: Directory, lines: list[Line]) -> Owners:
    accounts = {upload.account: upload.address for upload in uploads}
    guests = {} if directory.roster else _guests(accounts, directory)
    owners = Owners()
    decided = _decided(uploads, guests, directory, lines, owners)
    matches = {account: _matches(address, directory) for account, address in accounts.items()}
    # One person has one account in an LMS, so a second of the same name is someone else's.
    holders: dict[tuple[str, str], set[str]] = defaultdict(set)
    for upload in uploads:
        students, is_group = (
            (decided[upload], False) if upload in decided else matches[upload.account]
        )
        if upload.address.user_id and len(students) == 1 and not is_group:
            holders[upload.address.lms, students[0]].add(upload.address.user_id)
    for upload in uploads:
        students, is_group = matches[upload.account]
        if upload in decided:
            owners.of[upload] = decided[upload]
        elif not directory.roster:
            owners.of[upload] = [guests[upload.account]]
        elif is_group or (len(students) == 1 and len(holders[upload.address.lms, students[0]]) < 2):
            owners.of[upload] = students
        else:
            if upload.account not in guests:
                guests |= _guests({upload.account: upload.address}, directory)
            owners.of[upload] = [guests[upload.account]]
            owners.unsure[upload] = students or directory.resembling(upload.address.who)
    if not directory.roster:
        _flag_namesakes([upload for upload in uploads if upload not in decided], owners)
    elif uploads and len(owners.unsure) == len(uploads):
        _require_names(directory.roster)
    return owners


def doubt(upload: Upload, candidates: list[str], handle: str, has_roster: bool) -> str:
    """The problem of an upload whose owner is not known, with the lines that would settle it."""
    if not has_roster:
        return (
            f"More than one uploader is called {upload.address.who}. Say who this one is: "
            + " or ".join(f"`owner {handle} = {student}`" for student in candidates)
        )
    lines = [f"`owner {handle} = {s}`" for s in candidates[:MAX_SUGGESTIONS] or ["USERNAME"]]
    return (
        f"The upload {upload.label} matches no one student on the roster for certain. Say whose "
        f"it is: {' or '.join(lines)}; or leave it out: `owner {handle} = nobody`"
    )


def _require_names(roster: Roster) -> None:
    """Brightspace exports names only if asked. One error serves better than a class of problems."""
    if roster.lms and not any(person.name for person in roster.people.values()):
        raise CourseError(
            "The roster has no names, and no upload can be matched without them. Export it again "
            "with Last Name and First Name, and give it with --roster."
        )


def _guests(accounts: dict[Account, Address], directory: Directory) -> dict[Account, str]:
    """Ids that stay the same from run to run, since marks are kept under them."""
    guests = {}
    for account, address in accounts.items():
        numbered = address.user_id and (directory.roster or directory.with_name(address.who))
        wish = f"{safe_name(address.who)[:40]} ({address.user_id})" if numbered else address.who
        guests[account] = directory.new_id(wish)
        directory.add_guest(guests[account], address.who)
    return guests


def _flag_namesakes(uploads: list[Upload], owners: Owners) -> None:
    named: dict[str, set[str]] = defaultdict(set)
    for upload in uploads:
        if upload.address.lms:  # folders that the instructor named differently are different
            named[name_key(upload.address.who)].update(owners.of[upload])
    for upload in uploads:
        if upload.address.lms and len(namesakes := named[name_key(upload.address.who)]) > 1:
            owners.unsure[upload] = [*owners.of[upload], *sorted(namesakes - {*owners.of[upload]})]


def _decided(
    uploads: list[Upload],
    guests: dict[Account, str],
    directory: Directory,
    lines: list[Line],
    owners: Owners,
) -> dict[Upload, list[str]]:
    """What the `owner` lines say. One about an upload outranks one about its uploader."""
    called: dict[str, list[Upload]] = defaultdict(list)
    for upload in uploads:
        for key in _keys(upload, guests.get(upload.account, "")):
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
        students = students_named(line, directory)
        if said.setdefault(line.subject, students) != students:
            raise line.mistake(f"an earlier `owner` line for {line.subject} says otherwise.")
        # The versions of an upload are one uploader's, whichever of them the line names.
        names = {upload.address.name for upload in meant}
        decided |= {upload: students for upload in uploads if upload.address.name in names}
    return decided


def _keys(upload: Upload, guest: str) -> set[str]:
    address = upload.address
    numbers = address.name.partition(" ")[0] if address.lms == "brightspace" else ""
    numbered = f"{address.who} ({address.user_id})"
    names = (upload.label, address.name, address.user_id, address.who, numbers, numbered, guest)
    return {id_key(name) for name in names if name}


def _matches(address: Address, directory: Directory) -> tuple[list[str], bool]:
    """The roster's students that an uploader could be, and whether it is all of them: a group."""
    roster = directory.roster
    if roster is None:
        return [], False
    numbered = directory.with_lms_id(address.user_id) if address.lms == roster.lms else []
    if address.lms == roster.lms == "canvas":
        return numbered, False
    # Moodle numbers its groups too, so there the name has to bear the number out.
    is_theirs = numbered and is_named(address, directory.people[numbered[0]].name)
    if is_theirs and not directory.in_group(address.who):
        return numbered, False
    parts = [address.who, *re.split(r" - |[()]", address.who)]
    named = next(filter(None, (_named(part, address, directory) for part in parts)), [])
    group = next(filter(None, map(directory.in_group, parts)), [])
    is_group = bool(set(named) & set(group) if named else group)
    return (group if is_group else named), is_group


def _named(text: str, address: Address, directory: Directory) -> list[str]:
    if directory.in_group(text):
        return []
    by_name, by_account = directory.with_name(text), directory.with_account(text)
    if found := (by_name or by_account) if address.lms else (by_account or by_name):
        return found
    account, _, name = text.partition(" ")  # some sites put the username first
    by_name, by_account = directory.with_name(name), directory.with_account(account)
    both = [student for student in by_account if student in by_name]
    if both or not (account.islower() or account.isdigit()):  # else it may be a first name
        return both
    # One of the two will do if the roster was exported without the other.
    nameless = [student for student in by_account if not directory.people[student].name]
    return nameless or [student for student in by_name if not directory.people[student].username]


def is_named(address: Address, name: str) -> bool:
    """Whether an upload bears this person's name, rather than a group's."""
    who = "".join(words(address.who))
    return all(word in who for word in words(name)[:1] + words(name)[-1:])
