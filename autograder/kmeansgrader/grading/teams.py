"""Who worked with whom: by the overrides, else the LMS's groups, else the reports' lists.

A list can give its writer's work to someone who handed in none. It can never take anyone's:
two who both uploaded are a team only if their lists agree.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from kmeanslab.notebook.team import Member, read_team

from ..lms.directory import Directory
from ..lms.records import Person
from ..names import words
from ..overrides import NOBODY, override_line
from ..problems import Problem
from ..wording import some

LARGEST_TEAM = 3
MAX_LINES = 12
Team = frozenset[str]


@dataclass
class Teams:
    of: dict[str, Team] = field(default_factory=dict)
    problems: dict[str, list[Problem]] = field(default_factory=lambda: defaultdict(list))
    # Problems only for those who end up with no work: they are not simply missing.
    if_idle: dict[str, list[Problem]] = field(default_factory=lambda: defaultdict(list))

    def form(self, members: Iterable[str]) -> None:
        """Make a team of those among them who are in none yet."""
        team = frozenset(member for member in members if member not in self.of)
        self.of |= dict.fromkeys(team, team)

    def flag(self, students: Iterable[str], problem: Problem, idle: Iterable[str] = ()) -> None:
        for student in students:
            self.problems[student].append(problem)
        for student in idle:
            self.if_idle[student].append(problem)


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
    for person in (people[student] for student in by_account if not by_name):
        typed, real = set(words(member.name)), set(words(person.name))
        if (
            real
            and person.name != person.id
            and "".join(typed | real).isascii()
            and not typed & real
        ):
            return []
    return by_account + by_name


def own_line(student: str, listed: list[Member], people: Directory) -> Member | None:
    """The uploader's own line of the list. Here a part of their name will do."""
    name, found = set(words(people[student].name)), {m: identify(m, people) for m in listed}
    typed = {member: set(words(member.name)) for member in listed if not found[member]}
    like = [
        member for member, its in typed.items() if its and name and (its <= name or name <= its)
    ]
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


def form_teams(
    decided: Iterable[Team],
    groups: list[list[str]],
    lists: dict[str, list[Member]],
    people: Directory,
) -> Teams:
    """`lists` has everyone who uploaded work, each with the lines of their team cell."""
    teams = Teams()
    for team in decided:
        teams.form(team)
    by_hand = set(teams.of)
    for group in groups:
        teams.form(group)
    fixed, claims = set(teams.of), {}
    for student, listed in lists.items():
        if student not in fixed:
            free = [m for m in listed if by_hand.isdisjoint(identify(m, people))]
            claims[student] = _claim(student, free, people, teams)
        elif student not in by_hand:  # the group decides, but may leave someone with no work
            for other in {s for m in listed for s in identify(m, people)} - teams.of[student]:
                text = f"The report of {student} lists {other}, who is not in their group"
                teams.flag([], _problem(text, [*teams.of[student], other]), idle=[other])
    claimants = defaultdict(list)
    for student, claim in claims.items():
        for member in claim:
            claimants[member].append(student)
    for student, claim in claims.items():
        rivals = {other for m in claim for other in claimants[m] if claims[other] != claim}
        if rivals or claim & fixed:
            writers = sorted({student, *rivals})
            facts = [f"{s} lists {some(sorted(claims[s] - {s})) or 'no partner'}" for s in writers]
            facts += [f"{member} is in another team" for member in sorted(claim & fixed)]
            options = [*(claims[s] for s in writers[:3] if len(claims[s]) > 1), [student]]
            teams.flag(claim - fixed, _problem(f"The team lists disagree: {some(facts)}", *options))
        elif len(claim) > LARGEST_TEAM:
            teams.flag(claim, _problem(f"The report lists a team of {len(claim)}", claim))
        agreed = {m for m in claim if claims.get(m) == claim}
        # Someone who uploaded nothing joins if all who name them mean the same team.
        idle = {m for m in claim - claims.keys() if set(claimants[m]) <= agreed}
        teams.form(agreed | idle)
    return teams


def _claim(student: str, listed: list[Member], people: Directory, teams: Teams) -> Team:
    """The team that this uploader's report stands for."""
    own = own_line(student, listed, people)
    found = {member: identify(member, people) for member in listed if member != own}
    claim = {student, *(students[0] for students in found.values() if len(students) == 1)}
    if not own and len(claim) > 1:
        text = f"The report of {student} lists {some(sorted(claim - {student}))} but not {student}"
        teams.flag(claim, _problem(text, claim, [student]))
        return frozenset([student])
    if not (own or people.roster) and all(member.username for member in listed):
        return frozenset([student])  # the folder's name says nothing of who they are
    for member, students in found.items():
        if len(students) != 1:
            line = f"{member.name} ({member.username})" if member.username else member.name
            like = students or people.with_account(member.username) or people.resembling(line)
            like = [other for other in like if other not in claim]
            options = [[*claim, other] for other in like[:3] or ["USERNAME"]]
            text = f"The report of {student} lists '{line}', which is no one student for certain"
            teams.flag([student], _problem(text, *options, claim), idle=like)
    return frozenset(claim)


def _problem(text: str, *teams: Iterable[str]) -> Problem:
    lines = []
    for team in teams:
        first, *others = sorted(team, key=lambda student: (student == "USERNAME", student))
        lines.append(override_line("partners", first, ", ".join(others) or NOBODY))
    return Problem("team", text, "Say who worked together.", tuple(dict.fromkeys(lines)))
