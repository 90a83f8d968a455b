"""Who worked with whom: by the overrides, else the LMS's groups, else the reports' lists.

A list can give its writer's work to someone who handed in none. It can never take anyone's:
two who both uploaded are a team only if their lists agree.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from kmeanslab.notebook.team import Member

from ..names import words
from .directory import Directory

LARGEST_TEAM = 3
Team = frozenset[str]


@dataclass
class Teams:
    of: dict[str, Team] = field(default_factory=dict)
    problems: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    # Problems only for those who end up with no work: they are not simply missing.
    if_idle: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def form(self, members: Iterable[str]) -> None:
        """Make a team of those among them who are in none yet."""
        team = frozenset(member for member in members if member not in self.of)
        self.of |= dict.fromkeys(team, team)

    def flag(self, students: Iterable[str], problem: str) -> None:
        for student in students:
            if problem not in self.problems[student]:
                self.problems[student].append(problem)


def form_teams(
    decided: Iterable[Team],
    groups: list[list[str]],
    lists: dict[str, list[Member]],
    directory: Directory,
) -> Teams:
    """`lists` has everyone who uploaded, each with the members that their report names."""
    teams = Teams()
    for team in decided:
        teams.form(team)
    by_hand = set(teams.of)
    for group in groups:
        teams.form(group)
    fixed = set(teams.of)
    claims = {}
    for student, listed in lists.items():
        if student not in fixed:
            free = [m for m in listed if not by_hand.intersection(identify(m, directory))]
            claims[student] = _claim(student, free, directory, teams)
        elif student not in by_hand:
            _mention_outsiders(student, listed, directory, teams)
    claimants: dict[str, list[str]] = defaultdict(list)
    for student, claim in claims.items():
        for member in claim:
            claimants[member].append(student)
    for student, claim in claims.items():
        rivals = {other for m in claim for other in claimants[m] if claims[other] != claim}
        if rivals or claim & fixed:
            _flag_conflict(student, rivals, claims, fixed, teams)
        elif len(claim) > LARGEST_TEAM:
            size = f"The report lists a team of {len(claim)}. If that is right: {_line(claim)}"
            teams.flag(claim, size)
        agreed = {m for m in claim if claims.get(m) == claim}
        # Someone who uploaded nothing joins if all who name them mean the same team.
        idle = {m for m in claim - claims.keys() if set(claimants[m]) <= agreed}
        teams.form(agreed | idle)
    return teams


def add_listed_partners(lists: dict[str, list[Member]], directory: Directory) -> None:
    """Without a roster, a partner who uploaded nothing is known only from the report."""
    entries = {student: _own_entry(student, lists[student], directory) for student in lists}
    signed = {student: own for student, own in entries.items() if own}
    by_username = {s for s, own in signed.items() if s in directory.with_account(own.username)}
    for student, own in signed.items():
        directory.add_alias(student, own.name, own.username)
    for student in signed:
        for member in lists[student]:
            if not identify(member, directory):  # their id is of the same kind as the uploader's
                name = member.name or member.username
                wish = member.username if student in by_username and member.username else name
                directory.add_guest(directory.new_id(wish), name, member.username)


def identify(member: Member, directory: Directory) -> list[str]:
    """Everyone that a line of the list could mean. A username does not outvote another's name."""
    by_name = directory.with_name(member.name)
    by_account = (
        directory.with_account(member.username)
        or directory.with_account(member.username.partition("@")[0])
        or ([] if by_name or member.username else directory.with_account(member.name))
    )
    both = [student for student in by_account if student in by_name]
    if by_account and not by_name and member.username and member.name:
        known = directory.people[by_account[0]]
        typed, real = set(words(member.name)), set(words(known.name))
        comparable = real and known.name != known.id and "".join(typed | real).isascii()
        if comparable and not typed & real:
            return [*by_account, ""]  # one slip in a username can make it a classmate's
    return both or by_account + by_name


def writers(
    reflections: dict[str, list[Member]], listed: list[Member], team: Team, directory: Directory
) -> dict[str, str]:
    """The reflection cell of each member, as far as it is certain."""
    cells: dict[str, str] = {}
    for cell, signed in reflections.items():
        found = {s for member in signed for s in _in_team(member, listed, team, directory)}
        if len(found) == 1:
            cells.setdefault(found.pop(), cell)
    left = [cell for cell in reflections if cell not in cells.values()]
    if len(left) == len(team - cells.keys()) == 1 and (len(reflections) == 1 or cells):
        signed = reflections[left[0]]
        if not any(_in_team(m, listed, team, directory) or identify(m, directory) for m in signed):
            cells[min(team - cells.keys())] = left[0]
    return cells


def _in_team(member: Member, listed: list[Member], team: Team, directory: Directory) -> Team:
    """Within a team, a first name is enough."""
    if found := team.intersection(identify(member, directory)):
        return found
    text = member.name or member.username
    found = frozenset(s for s in team if _is_short_for(text, directory.people[s].name))
    entries = [m for m in listed if _is_short_for(text, m.name) or text == m.username]
    return found or team.intersection(s for entry in entries for s in identify(entry, directory))


def _is_short_for(short: str, name: str) -> bool:
    return bool(words(short)) and set(words(short)) <= set(words(name))


def _claim(student: str, listed: list[Member], directory: Directory, teams: Teams) -> Team:
    """The team that this uploader's report stands for."""
    if directory.roster and student not in directory.roster.people:
        return frozenset([student])  # who they are is to be settled first
    found = {member: identify(member, directory) for member in listed}
    own = _own_entry(student, listed, directory)
    claim = {student}
    for member in (member for member in listed if member != own):
        if len(found[member]) == 1:
            claim.add(found[member][0])
        elif directory.roster or found[member]:
            _flag_unknown(student, member, found[member], directory, teams)
    if listed and not own and len(claim) > 1:
        teams.flag(
            claim,
            f"The report of {student} lists {', '.join(sorted(claim - {student}))} but not "
            f"{student}. If they are a team: {_line(claim)}; if not: `partners {student} = nobody`",
        )
        return frozenset([student])
    if listed and not own:
        teams.notes[student].append("the report's team list does not name you, so it was not used")
    return frozenset(claim)


def _own_entry(student: str, listed: list[Member], directory: Directory) -> Member | None:
    """The uploader's own line of the list. Here another form of their name will do."""
    name = directory.people[student].name
    found = {member: identify(member, directory) for member in listed}
    exact = [member for member in listed if student in found[member]]
    texts = {member: member.name or member.username for member in listed if not found[member]}
    like = [
        m for m, text in texts.items() if _is_short_for(text, name) or _is_short_for(name, text)
    ]
    # "Nick Stone" is Nicholas Stone if the roster has no other Stone.
    surname = words(name)[-1:]
    if directory.roster and directory.with_word("".join(surname)) == [student]:
        like += [member for member, text in texts.items() if words(text)[-1:] == surname]
    return next(iter(exact + like), None)


def _flag_unknown(
    student: str, member: Member, found: list[str], directory: Directory, teams: Teams
) -> None:
    text = " ".join(filter(None, member))
    candidates = list(filter(None, found)) or directory.resembling(text)
    candidates = [other for other in candidates if other != student]
    lines = [_line([student, other]) for other in candidates[:3] or ["USERNAME"]]
    problem = (
        f"The report of {student} lists '{text}', who matches no one student for certain. Name "
        f"the whole team: {' or '.join(lines)}; or, if alone: `partners {student} = nobody`"
    )
    teams.flag([student], problem)
    for other in candidates:
        teams.if_idle[other].append(problem)


def _flag_conflict(
    student: str, rivals: set[str], claims: dict[str, Team], fixed: set[str], teams: Teams
) -> None:
    claim = claims[student]
    facts = [
        f"{uploader} lists {', '.join(sorted(claims[uploader] - {uploader})) or 'no partner'}"
        for uploader in sorted({student, *rivals})[:6]
    ]
    facts += [f"{member} is already in another team" for member in sorted(claim & fixed)]
    others = sorted({claims[u] for u in (student, *rivals) if len(claims[u]) > 1}, key=sorted)
    teams.flag(
        claim - fixed,
        f"The team lists disagree: {'; '.join(facts)}. Say who worked together, for instance "
        f"{' or '.join(map(_line, others[:3]))}, and for anyone alone `partners ID = nobody`",
    )


def _mention_outsiders(
    student: str, listed: list[Member], directory: Directory, teams: Teams
) -> None:
    """The group decides, but someone whom it leaves with no work is not simply missing."""
    team = teams.of[student]
    for found in (identify(member, directory) for member in listed):
        if len(found) == 1 and found[0] not in team:
            teams.if_idle[found[0]].append(
                f"The report of {student} lists {found[0]}, who is not in their group. If they "
                f"are a team: {_line([*team, found[0]])}"
            )


def _line(team: Iterable[str]) -> str:
    first, *others = sorted(team, key=lambda student: (student == "USERNAME", student))
    return f"`partners {first} = {', '.join(others)}`"
