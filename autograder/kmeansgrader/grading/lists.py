"""Whom the lines of a report's team cell mean. A line matches exactly, or not at all."""

from kmeanslab.notebook.team import Member, read_team

from ..lms.directory import Directory
from ..lms.records import Person
from ..names import words

MAX_LINES = 12


def listed_in(text: str) -> list[Member]:
    """The lines of a team cell. One that is not `Name (username)` comes whole, as a name."""
    members, unread = read_team(text)
    return [*members, *(Member(line, "") for line in unread)][:MAX_LINES]


def identify(member: Member, people: Directory) -> list[str]:
    """Everyone that a line could mean. One slip in a username can make it a classmate's."""
    by_name = people.with_name(member.name)
    if not member.username:
        return by_name or people.with_account(member.name)
    by_account = people.with_account(member.username)
    by_account = by_account or people.with_account(member.username.partition("@")[0])
    if both := [student for student in by_account if student in by_name]:
        return both
    if by_account and not by_name:  # a nickname will do, or a name in another script
        person = people[by_account[0]]
        typed, real = set(words(member.name)), set(words(person.name)) - set(words(person.id))
        is_comparable = real and "".join(typed | real).isascii()
        return [] if is_comparable and typed.isdisjoint(words(person.name)) else by_account
    return by_account + by_name


def own_line(student: str, listed: list[Member], people: Directory) -> Member | None:
    """The uploader's own line of the list. Here a part of their name will do."""
    name, found = set(words(people[student].name)), {m: identify(m, people) for m in listed}
    typed = {member: set(words(member.name)) for member in listed if not found[member]}
    like = [m for m, its in typed.items() if its and name and (its <= name or name <= its)]
    return next(iter([member for member in listed if student in found[member]] + like), None)


def add_listed_partners(lists: dict[str, list[Member]], people: Directory) -> None:
    """Without a roster, a partner who uploaded nothing is known only from the report."""
    signed = {s: own for s, listed in lists.items() if (own := own_line(s, listed, people))}
    by_username = {s for s, own in signed.items() if s in people.with_account(own.username)}
    for student, own in signed.items():
        people.index(Person(student, [], *own))
    for student in signed:
        for name, username in lists[student]:
            if username and not (people.with_account(username) or people.with_name(name)):
                # Their id is of the same kind as the uploader's.
                people.add_guest(username if student in by_username else name, name, username)
