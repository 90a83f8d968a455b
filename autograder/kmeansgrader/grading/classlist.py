"""Who is in the class, in which teams, whose folder counts, and how late it came.

It is worked out afresh from submitted/, the roster and the overrides, and changes none of them.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from kmeanslab.notebook.team import Member, writers

from ..collect.intake import Intake
from ..course import Course
from ..lms import SYSTEMS
from ..lms.directory import Directory
from ..lms.records import Address, Person
from ..lms.roster import saved_roster
from ..names import safe_name, says_team
from ..overrides import FILE, Overrides
from ..problems import Problem
from ..records import read_cache, write_record
from ..wording import plural
from .counting import Counted
from .folders import HandIn, Submitted, submitted_folders
from .lateness import deadline
from .lists import identify, listed_in, own_line
from .teams import Teams

CACHE = "classlist.json"


@dataclass
class Student:
    id: str  # the roster's username, else the name in the download; safe as a folder name
    name: str = ""
    has_work: bool = False
    partners: list[str] = field(default_factory=list)  # ids of those who share the same files
    uploaded: str = ""  # ISO time of the upload that counts, on the course's clock; or empty
    uploads: list[str] = field(default_factory=list)  # their names in the download, newest last
    reflection: str = ""  # id of the report cell that this student wrote; empty if unknown
    notes: list[str] = field(default_factory=list)  # repairs; the student may read these
    problems: list[Problem] = field(default_factory=list)
    email: str = ""
    section: str = ""  # their lab section, if the roster has one
    work: str = ""  # whose folder in submitted/ holds the files that count for them
    notebooks: dict[str, str] = field(default_factory=dict)  # by proper name, its path in there
    files: str = ""  # a digest, which changes with any file that counts
    due: str = ""  # ISO time, with any extension; empty if there is no deadline
    days_late: int = 0
    earlier_ids: list[str] = field(default_factory=list)  # that the same person may have had

    def __post_init__(self) -> None:
        self.work = self.work or self.id

    def notebook(self, course: Course, name: str) -> Path:
        """The file that counts as this notebook, whatever it is called. It may not exist."""
        return course.submitted(self.work) / self.notebooks.get(name, name)


@dataclass
class ClassList:
    lms: str = ""  # a key of lms.SYSTEMS
    students: dict[str, Student] = field(default_factory=dict)
    addresses: dict[str, Address] = field(default_factory=dict)  # by the names in Student.uploads
    notices: list[str] = field(default_factory=list)  # for the instructor, about no one student
    overrides: Overrides = field(default_factory=Overrides)


@dataclass
class Cache:
    hand_ins: dict[str, HandIn] = field(default_factory=dict)  # by folder
    guests: list[str] = field(
        default_factory=list
    )  # in the gradebook only because we put them there


def class_list(course: Course) -> ClassList:
    """The class as it stands now."""
    roster, due = saved_roster(course), deadline(course)
    cache = read_cache(course.records / CACHE, Cache) or Cache()
    in_gradebook = {} if roster else _gradebook_students(course)
    people = Directory(roster, [p for p in in_gradebook.values() if p.id not in cache.guests])
    enrolled, intake = list(people), Intake(course, people)
    folders = submitted_folders(intake, cache.hand_ins)
    teams = Teams(intake, folders)

    kinds = Counter(upload.address.lms for upload in intake.owners if upload.address.lms)
    result = ClassList(max(kinds, key=kinds.__getitem__, default=people.lms))
    result.overrides, undated = teams.overrides, 0
    uploaders = [student for students in intake.owners.values() for student in students]
    for key in dict.fromkeys([*enrolled, *uploaders, *sorted(teams.of), *sorted(teams.problems)]):
        shown = in_gradebook.get(key, people[key])
        student = result.students[key] = Student(key, shown.name or people[key].name)
        student.email, student.section = shown.email, people[key].section
        student.due = due.isoformat() if due else ""
    for team, its_folders in teams.folders.items():
        counted = Counted(intake, result.overrides, sorted(team), its_folders)
        _give_work(result, intake, sorted(team), counted, its_folders)
        undated += len(team) if counted.is_undated else 0
    for key, student in result.students.items():
        of_team = teams.problems[key] + ([] if student.has_work else teams.if_idle[key])
        student.problems = list(dict.fromkeys(student.problems + of_team))
    _find_earlier_ids(result, intake, folders)
    result.notices = intake.notices + result.overrides.unused
    if undated:
        result.notices.append(
            f"The work of {plural(undated, 'student')} is undated, so it has no late penalty. "
            f"A `date` line in {FILE} gives it one."
        )

    guests = [] if roster else sorted({*cache.guests, *result.students.keys() - set(enrolled)})
    if (fresh := Cache({folder.name: folder.hand_in for folder in folders}, guests)) != cache:
        with suppress(OSError):  # the list is right without it
            write_record(course.records / CACHE, fresh)
    return result


def _gradebook_students(course: Course) -> dict[str, Person]:
    """Those whom nbgrader's Manage Students shows."""
    with course.gradebook() as book:
        names = {s: " ".join(filter(None, [s.first_name, s.last_name])) for s in book.students}
        return {s.id: Person(s.id, [], name, email=s.email or "") for s, name in names.items()}


def _give_work(
    result: ClassList, intake: Intake, team: list[str], counted: Counted, folders: list[Submitted]
) -> None:
    people, hand_in = intake.people, counted.folder.hand_in
    uploads = [u for f in sorted(folders, key=lambda f: f is counted.folder) for u in f.uploads]
    for upload in uploads:
        owners = [people[student] for student in intake.owners[upload] or team]
        readers = SYSTEMS[upload.address.lms].readers(upload.address, owners, team)
        result.addresses[upload.address.name] = replace(upload.address, students=readers)
    listed, members = listed_in(hand_in.team), {}
    for key in team:  # a reflection may be signed with the name in the list or on the roster
        own = own_line(key, listed, people) or Member("", "")
        members[Member(f"{people[key].name} {own.name}", f"{key} {own.username}")] = key
    written = writers(hand_in.reflections, members)
    for student in (result.students[key] for key in team):
        student.has_work, student.work = True, counted.folder.name
        student.notebooks, student.files = hand_in.notebooks, hand_in.files
        student.partners = [member for member in team if member != student.id]
        student.uploads = list(dict.fromkeys(upload.address.name for upload in uploads))
        student.uploaded = counted.uploaded.isoformat() if counted.uploaded else ""
        student.due = counted.due.isoformat() if counted.due else ""
        student.days_late = counted.days_late
        student.reflection = next((c for c, m in written.items() if members[m] == student.id), "")
        student.notes, student.problems = list(dict.fromkeys(counted.notes)), [*counted.problems]
        if hand_in.reflections and not student.reflection:
            student.notes.append("no reflection in the report is signed with your name")


def _find_earlier_ids(result: ClassList, intake: Intake, folders: list[Submitted]) -> None:
    """A folder's earlier names are its owner's. Any other name counts if nobody shares it."""
    certain, possible = defaultdict(set), defaultdict(set)
    for folder in folders:
        record = intake.store.folders.get(folder.name)
        if not says_team(folder.counts.address.who):
            for name in (folder.name, *(record.earlier_ids if record else [])):
                certain[name].update(intake.owners[folder.counts])
        for member in listed_in(folder.hand_in.team):
            for name in member if member.username else ():
                possible[name].update(identify(member, intake.people))
    for person in intake.people.values():
        for name in (person.name, person.number, person.email.partition("@")[0]):
            possible[name].add(person.id)
    for name, students in (possible | certain).items():
        student = result.students.get(min(students)) if name and len(students) == 1 else None
        if student and safe_name(name) not in result.students:
            student.earlier_ids.append(safe_name(name))
