"""The steps of intake, in order."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from kmeanslab.notebook.team import Member
from kmeanslab.project import REPORT

from ..course import Course, CourseError
from ..grading.classlist import ClassList, Student
from ..grading.directory import Directory
from ..grading.lateness import due_date
from ..grading.successors import successions
from ..grading.teams import Team, add_listed_partners, form_teams, identify, writers
from ..lms.roster import read_roster, saved_roster
from ..names import says_team
from ..overrides import FILE, Line, Overrides, interpret, read_lines
from .choice import Choice, Chooser
from .contents import Contents, Reader
from .downloads import opened, split
from .owners import doubt, find_owners, is_named
from .placing import Submitted
from .uploads import Upload, UploadStore, oldest_first, shortened


def collect(course: Course, download: Path, roster: Path | None = None) -> ClassList:
    """Add a download to what is known, fill submitted/ for every student, and list the class."""
    directory = Directory(read_roster(roster) if roster else saved_roster(course))
    lines = read_lines(course)
    due_date(course, Overrides(), [])  # a mistake in it stops the run before anything changes
    store = UploadStore(course)
    reader = Reader(course, store)
    submitted = Submitted(course, store)
    submitted.take_in()
    notices = _add_download(course, download, store)
    sorting = Sorting(course, store.uploads, directory, reader, lines)
    classlist, choices = sorting.result()
    classlist.notices[:0] = notices
    if changes := list(successions(ClassList.load(course), classlist, directory)):
        from ..grading.handover import (
            hand_over,  # loads nbgrader, which most runs can do while they grade
        )

        classlist.notices += hand_over(course, changes)  # first, so that a killed run repeats it
    store.save()
    if directory.roster:
        directory.roster.save(course)
    submitted.fill(choices)
    classlist.save(course)
    return classlist


def _add_download(course: Course, download: Path, store: UploadStore) -> list[str]:
    if not download.exists():
        raise CourseError(f"There is no file or folder {download}.")
    source = download.resolve()
    if source in (course.root, course.root / "submitted"):
        return []  # taken in at every run
    with opened(source, course.root) as entries:
        uploads, strays = split(entries)
        is_one_upload = any(name.endswith(".ipynb") for name in strays) and not any(
            entry.ending in (".ipynb", ".zip") for upload in uploads for entry in upload.entries
        )
        if is_one_upload or not uploads:
            raise CourseError(
                f"{download} holds no uploads. Give the LMS's download, or a folder with one "
                "subfolder or one zip for each student."
            )
        for upload in uploads:
            store.add(upload, source, in_place=source.is_dir())
    return [f"Left out as belonging to no upload: {', '.join(shortened(strays))}"] if strays else []


class Sorting:
    """From all the uploads to the class list. It writes nothing."""

    def __init__(
        self,
        course: Course,
        uploads: list[Upload],
        directory: Directory,
        reader: Reader,
        lines: list[Line],
    ) -> None:
        self.course, self.directory, self.reader = course, directory, reader
        self.owners = find_owners(uploads, directory, lines)
        self.uploads = [u for u in uploads if self.owners.of[u] and not u.is_empty]
        self.signers: dict[Upload, list[str]] = {}  # whom the report of an unsure upload lists
        self._adopt_group_uploads()
        self.own: dict[str, list[Upload]] = defaultdict(list)
        for upload in self.uploads:
            for student in self.owners.of[upload]:
                self.own[student].append(upload)
        overrides = interpret(lines, directory)
        lists = {
            student: self._listed(uploads, student, overrides)
            for student, uploads in self.own.items()
            if any(u.files or u.problems for u in uploads)  # "see my partner's" contradicts no list
        }
        if not directory.roster:
            add_listed_partners(lists, directory)
            overrides = interpret(lines, directory)  # lines may name those partners too
        shared = [self.owners.of[u] for u in self.uploads if len(self.owners.of[u]) > 1]
        groups = [*shared, *directory.groups.values()]
        self.teams = form_teams(overrides.partners.values(), groups, lists, directory)
        for student in self.own:
            self.teams.form([student])
        self.overrides = overrides

    def result(self) -> tuple[ClassList, dict[str, Choice]]:
        kinds = Counter(upload.address.lms for upload in self.uploads if upload.address.lms)
        roster = self.directory.roster
        lms = kinds.most_common(1)[0][0] if kinds else roster.lms if roster else ""
        classlist = ClassList(lms, notices=self.owners.notices + self.overrides.unused)
        known = {*self.teams.of, *(s for students in self.owners.of.values() for s in students)}
        for person in self.directory.people.values():
            enrolled = roster and person.id in roster.people
            if person.id in known or enrolled or self.teams.problems[person.id]:
                classlist.students[person.id] = Student(person.id, person.name)
        choices: dict[str, Choice] = {}
        for team in dict.fromkeys(self.teams.of[student] for student in self.own):
            choices |= dict.fromkeys(sorted(team), self._settle(team, classlist))
        self._flag_unsure()
        undated = sum(not choice.uploaded for choice in choices.values())
        if undated and self.course.settings.due:
            classlist.notices.append(
                f"The work of {undated} students is undated, so it has no late penalty. "
                f"A `date` line in {FILE} gives it one."
            )
        for student in classlist.students.values():
            student.notes += self.teams.notes[student.id]
            student.problems += self.teams.problems[student.id]
            student.problems += [] if student.has_work else self.teams.if_idle[student.id]
        return classlist, choices

    def _settle(self, team: Team, classlist: ClassList) -> Choice:
        members = sorted(team)
        uploads = [upload for upload in self.uploads if team.intersection(self.owners.of[upload])]
        choice = Chooser(self.course, self.reader, self.overrides, members).choose(uploads)
        report = choice.files[REPORT].contents if REPORT in choice.files else Contents()
        cells = writers(report.reflections, report.team, team, self.directory)
        names = [upload.address.name for _, upload in oldest_first(uploads)]
        for student in (classlist.students[member] for member in members):
            student.has_work, student.uploaded = True, choice.uploaded
            student.partners = [member for member in members if member != student.id]
            student.uploads = list(dict.fromkeys(names))
            student.reflection = cells.get(student.id, "")
            student.notes, student.problems = list(dict.fromkeys(choice.notes)), [*choice.problems]
            if report.reflections and not student.reflection:
                student.notes.append("no reflection in the report is signed with your name")
        for upload in uploads:
            readers = self._readers(upload, members)
            classlist.addresses[upload.address.name] = replace(upload.address, students=readers)
        classlist.notices += choice.notices
        return choice

    def _readers(self, upload: Upload, team: list[str]) -> list[str]:
        """Who sees feedback sent back to this upload. Canvas files a group's under one member."""
        owners = self.owners.of[upload]
        name = self.directory.people[owners[0]].name
        return (
            team
            if upload.address.lms == "canvas" and not is_named(upload.address, name)
            else owners
        )

    def _listed(self, uploads: list[Upload], student: str, overrides: Overrides) -> list[Member]:
        """The team in their latest report that names one, so that a broken one loses no partner."""
        chooser = Chooser(self.course, self.reader, overrides, [student])
        uploads = [upload for _, upload in oldest_first(uploads)]
        for end in range(len(uploads), 0, -1):
            report = chooser.latest(uploads[:end]).files.get(REPORT)
            if report and report.contents.team:
                return report.contents.team
        return []

    def _adopt_group_uploads(self) -> None:
        """An upload by "Team 7" is that of those it lists, if all are known and have no other."""
        if not self.directory.roster:
            return
        unsure = [upload for upload in self.uploads if upload in self.owners.unsure]
        found = {}
        for account in dict.fromkeys(upload.account for upload in unsure):
            uploads = [upload for upload in unsure if upload.account == account]
            listed = self._listed(uploads, "", Overrides())
            found[account] = [identify(member, self.directory) for member in listed]
        taken = Counter(s for upload in self.uploads for s in self.owners.of[upload])
        taken += Counter(s for lines in found.values() for line in lines for s in line)
        for upload in unsure:
            lines, similar = found[upload.account], self.owners.unsure[upload]
            listed_ids = [line[0] for line in lines if len(line) == 1]
            certain = lines and len(listed_ids) == len(lines)
            if says_team(upload.address.who) and certain and all(taken[s] == 1 for s in listed_ids):
                self.owners.of[upload] = listed_ids
                del self.owners.unsure[upload]
            else:
                self.signers[upload] = listed_ids
                ranked = sorted(similar, key=lambda student: student not in listed_ids)
                self.owners.unsure[upload] = list(dict.fromkeys(ranked + listed_ids))

    def _flag_unsure(self) -> None:
        last = {upload.account: upload for upload in self.owners.unsure if not upload.is_empty}
        for upload in last.values():
            candidates = self.owners.unsure[upload]
            handle, has_roster = self.owners.handles[upload], bool(self.directory.roster)
            problem = doubt(upload, candidates, handle, has_roster)
            if signers := self.signers.get(upload):
                problem += f". Its report lists {', '.join(signers)}"
            waiting = [student for student in candidates if student not in self.own]
            self.teams.flag([*self.owners.of[upload], *waiting], problem)
