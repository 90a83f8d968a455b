"""Who worked with whom: by the overrides, else the LMS's groups, else the reports' lists.

A list can give its writer's work to someone who handed in none. It can never take anyone's:
two who both uploaded are a team only if their lists agree.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from kmeanslab.notebook.team import Member

from ..collect.intake import Intake
from ..names import says_team
from ..overrides import NOBODY, interpret, override_line
from ..problems import Problem
from ..wording import some
from .folders import Submitted
from .lists import add_listed_partners, identify, listed_in, own_line

LARGEST_TEAM = 3
Team = frozenset[str]


class Teams:
    def __init__(self, intake: Intake, folders: list[Submitted]) -> None:
        self.intake, self.people = intake, intake.people
        self.of: dict[str, Team] = {}
        self.folders: dict[Team, list[Submitted]] = defaultdict(list)
        self.problems: dict[str, list[Problem]] = defaultdict(list)
        # Problems only for those who end up with no work: they are not simply missing.
        self.if_idle: dict[str, list[Problem]] = defaultdict(list)

        self._place_unsure(folders)
        lists: dict[str, list[Member]] = {}
        for folder in folders:  # a mere note, such as "see my partner's", contradicts no list
            listed = [] if folder.counts in intake.unsure else listed_in(folder.hand_in.team)
            if folder.hand_in.work or folder.hand_in.problems:
                lists |= {s: listed or lists.get(s, []) for s in intake.owners[folder.counts]}
        if not self.people.roster:
            add_listed_partners(lists, self.people)
        self.overrides = interpret(intake.lines, self.people)  # it may name those partners
        in_teams = folders and intake.handout.shape.in_teams
        shared = [owners for owners in intake.owners.values() if len(owners) > 1]
        groups = list(self.people.groups.values()) if in_teams else []
        for team in (*self.overrides.partners.values(), *shared, *groups):
            self._form(team)
        self._follow({s: listed for s, listed in lists.items() if s not in self.overrides.partners})
        for folder in folders:
            self._form(owners := intake.owners[folder.counts])
            for team in {self.of[student] for student in owners}:
                self.folders[team].append(folder)

    def _form(self, members: Iterable[str]) -> None:
        """Make a team of those among them who are in none yet."""
        team = frozenset(member for member in members if member not in self.of)
        self.of |= dict.fromkeys(team, team)

    def _flag(self, students: Iterable[str], problem: Problem, idle: Iterable[str] = ()) -> None:
        for student in students:
            self.problems[student].append(problem)
        for student in idle:
            self.if_idle[student].append(problem)

    def _place_unsure(self, folders: list[Submitted]) -> None:
        """An upload by "Team 7" is that of those it lists, if all are known and have no other."""
        intake = self.intake
        unsure = [folder for folder in folders if folder.counts in intake.unsure]
        found = [[identify(m, self.people) for m in listed_in(f.hand_in.team)] for f in unsure]
        taken = Counter(student for folder in folders for student in intake.owners[folder.counts])
        taken += Counter(student for lines in found for line in lines for student in line)
        for folder, lines in zip(unsure, found, strict=True):
            upload, listed = folder.counts, [line[0] for line in lines if len(line) == 1]
            is_certain = lines and len(listed) == len(lines) and all(taken[s] == 1 for s in listed)
            if is_certain and says_team(upload.address.who):
                intake.owners |= dict.fromkeys(folder.uploads, listed)
                del intake.unsure[upload]
                continue
            like = sorted(intake.unsure[upload], key=lambda student: student not in listed)
            options = [*dict.fromkeys(like + listed)][:4] or ["USERNAME"]
            offered = (override_line("owner", intake.handle(upload), o) for o in (*options, NOBODY))
            text = f"The upload {upload.label} matches no one student for certain"
            text += f"; its report lists {some(listed)}" if listed else ""
            problem = Problem("owner", text, "Say whose it is.", tuple(offered))
            self._flag(intake.owners[upload], problem, idle=like + listed)

    def _follow(self, lists: dict[str, list[Member]]) -> None:
        """Form the teams that the uploaders' lists agree on."""
        fixed, claims = set(self.of), {}
        for student, listed in lists.items():
            found = {member: identify(member, self.people) for member in listed}
            found = {
                m: its for m, its in found.items() if self.overrides.partners.keys().isdisjoint(its)
            }
            if student not in fixed:
                claims[student] = self._claim(student, found)
                continue
            for other in {s for its in found.values() for s in its} - self.of[student]:
                text = f"The report of {student} lists {other}, who is not in their group"
                self._flag([], _problem(text, [*self.of[student], other]), idle=[other])
        claimants = defaultdict(set)
        for student, claim in claims.items():
            for member in claim:
                claimants[member].add(student)
        for student, claim in claims.items():
            rivals = {other for m in claim for other in claimants[m] if claims[other] != claim}
            if rivals or claim & fixed:
                writers = sorted({student, *rivals})
                facts = [f"{s} lists {some(sorted(claims[s] - {s})) or 'nobody'}" for s in writers]
                facts += [f"{member} is in another team" for member in sorted(claim & fixed)]
                text = f"The team lists disagree: {'; '.join(facts[:8])}"
                options = [claims[s] for s in writers[:3] if len(claims[s]) > 1]
                self._flag(claim - fixed, _problem(text, *options, *([s] for s in writers[:3])))
            elif len(claim) > LARGEST_TEAM:
                self._flag(claim, _problem(f"The report lists a team of {len(claim)}", claim))
            agreed = {m for m in claim if claims.get(m) == claim}
            # Someone who uploaded nothing joins if all who name them mean the same team.
            self._form(agreed | {m for m in claim - claims.keys() if claimants[m] <= agreed})

    def _claim(self, student: str, found: dict[Member, list[str]]) -> Team:
        """The team that this uploader's list stands for, given whom each line could mean."""
        people, own = self.people, own_line(student, list(found), self.people)
        found = {member: students for member, students in found.items() if member != own}
        claim = frozenset([student, *(its[0] for its in found.values() if len(its) == 1)])
        if not own and len(claim) > 1:
            text = f"The report of {student} lists {some(sorted(claim - {student}))}, not {student}"
            self._flag(claim, _problem(text, claim, [student]))
            return frozenset([student])
        if not (own or people.roster) and all(member.username for member in found):
            return claim  # the folder's name says nothing of who they are
        for (name, username), students in found.items():
            if len(students) != 1:
                line = f"{name} ({username})" if username else name
                like = students or people.with_account(username) or people.resembling(line)
                like = [other for other in like if other not in claim]
                options = [[*claim, other] for other in like[:3] or ["USERNAME"]]
                text = (
                    f"The report of {student} lists '{line}', which is no one student for certain"
                )
                self._flag([student], _problem(text, *options, claim), idle=like)
        return claim


def _problem(text: str, *teams: Iterable[str]) -> Problem:
    lines = []
    for team in teams:
        first, *others = sorted(team, key=lambda student: (student == "USERNAME", student))
        lines.append(override_line("partners", first, ", ".join(others) or NOBODY))
    return Problem("team", text, "Say who worked together.", tuple(dict.fromkeys(lines)))
