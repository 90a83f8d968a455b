"""Who is in the class, in which teams, whose folder counts, and how late it came.

It is worked out afresh from submitted/, the roster and the overrides, and changes none of them.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from kmeanslab.notebook.team import Member, writers

from ..collect.contents import Handout
from ..collect.owners import Owners, find_owners, pins_for
from ..collect.store import Store
from ..collect.uploads import Upload
from ..course import ASSIGNMENT, Course
from ..lms import SYSTEMS
from ..lms.directory import Directory
from ..lms.records import Address, Person
from ..lms.roster import saved_roster
from ..names import printable, safe_name, says_team
from ..overrides import FILE, NOBODY, Line, Overrides, interpret, override_line, read_lines
from ..problems import Problem
from ..records import read_cache, write_record
from ..wording import plural
from .counting import Offer, count
from .folders import HandIn, read_hand_in
from .lateness import days_late, deadline
from .teams import Teams, add_listed_partners, form_teams, identify, listed_in, own_line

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
    roster, lines, store = saved_roster(course), read_lines(course), Store(course)
    cache = read_cache(course.records / CACHE, Cache) or Cache()
    in_gradebook = {} if roster else _gradebook_students(course)
    people = Directory(roster, [p for p in in_gradebook.values() if p.id not in cache.guests])
    enrolled = list(people)
    folders = _folders(store)
    uploads = list(dict.fromkeys([*store.uploads, *(u for its in folders.values() for u in its)]))
    owners = find_owners(uploads, people, lines)
    handout = Handout(course.release, course)
    offers = _offers(folders, owners, people, lines, store, handout, cache)
    lists = _lists(offers, owners, people) if offers and handout.shape.in_teams else {}
    if not roster:
        add_listed_partners(lists, people)
    overrides = interpret(lines, people)
    groups = [students for students in owners.of.values() if len(students) > 1]
    groups += people.groups.values() if offers and handout.shape.in_teams else []
    teams = form_teams(overrides.partners.values(), groups, lists, people)
    _flag_unsure(offers, owners, people, teams)

    by_team = defaultdict(list)
    for offer in offers:
        teams.form(owners.of[offer.counts])
        for team in {teams.of[student] for student in owners.of[offer.counts]}:
            by_team[team].append(offer)
    kinds = Counter(upload.address.lms for upload in uploads if upload.address.lms)
    result = ClassList(max(kinds, key=kinds.__getitem__, default=people.lms), overrides=overrides)
    result.notices = owners.notices + overrides.unused
    uploaders = (student for students in owners.of.values() for student in students)
    flagged = (student for student, problems in teams.problems.items() if problems)
    for key in dict.fromkeys([*enrolled, *uploaders, *sorted(teams.of), *flagged]):
        person, own = people[key], in_gradebook.get(key, people[key])
        student = Student(key, own.name or person.name, email=own.email, section=person.section)
        student.due = due.isoformat() if (due := deadline(course)) else ""
        result.students[key] = student
    undated = sum(
        len(team)
        for team, its in by_team.items()
        if not _fill_in(course, result, sorted(team), its, owners, people)
    )
    if undated:
        result.notices.append(
            f"The work of {plural(undated, 'student')} is undated, so it has no late penalty. "
            f"A `date` line in {FILE} gives it one."
        )
    for student in result.students.values():
        problems = teams.problems[student.id] + (
            [] if student.has_work else teams.if_idle[student.id]
        )
        student.problems = list(dict.fromkeys(student.problems + problems))
    _find_earlier_ids(result, offers, owners, people, store)

    guests = [] if roster else sorted({*cache.guests, *result.students.keys() - set(enrolled)})
    if (fresh := Cache({offer.folder: offer.hand_in for offer in offers}, guests)) != cache:
        with suppress(OSError):  # it only saves time
            write_record(course.records / CACHE, fresh)
    return result


def _gradebook_students(course: Course) -> dict[str, Person]:
    """Those whom nbgrader's Manage Students shows."""
    with course.gradebook() as book:
        rows = [(s.id, s.first_name or "", s.last_name or "", s.email or "") for s in book.students]
    return {
        key: Person(key, [], f"{first} {last}".strip(), email=email)
        for key, first, last, email in rows
    }


def _folders(store: Store) -> dict[str, list[Upload]]:
    """Each folder's uploads. One that came by the exchange or by hand is its own upload."""
    known, folders = {upload.label: upload for upload in store.uploads}, {}
    for path in sorted(store.course.root.glob(f"submitted/*/{ASSIGNMENT}/")):
        name = path.parent.name
        labels = store.folders[name].uploads if name in store.folders else []
        if labels and all(label in known for label in labels):
            folders[name] = [known[label] for label in labels]
        elif any(path.iterdir()):
            folders[name] = [Upload(Address("", name, printable(name)), printable(name))]
    return folders


def _offers(
    folders: dict[str, list[Upload]],
    owners: Owners,
    people: Directory,
    lines: list[Line],
    store: Store,
    handout: Handout,
    cache: Cache,
) -> list[Offer]:
    offers = []
    for name, uploads in folders.items():
        label = store.folders[name].choice.counts if name in store.folders else ""
        counts = next((upload for upload in uploads if upload.label == label), uploads[-1])
        for student in owners.of[counts][:1]:
            pins = pins_for(student, [name, *(upload.label for upload in uploads)], people, lines)
            hand_in = read_hand_in(name, student, pins, store, handout, cache.hand_ins.get(name))
            offers.append(Offer(name, hand_in, uploads, counts))
    return offers


def _lists(offers: list[Offer], owners: Owners, people: Directory) -> dict[str, list[Member]]:
    """Each uploader's team cell. A mere note, such as "see my partner's", contradicts no list."""
    _adopt_group_uploads(offers, owners, people)
    lists: dict[str, list[Member]] = {}
    for offer in offers:
        if offer.hand_in.work or offer.hand_in.problems:
            listed = [] if offer.counts in owners.unsure else listed_in(offer.hand_in.team)
            for student in owners.of[offer.counts]:
                lists[student] = listed or lists.get(student, [])
    return lists


def _adopt_group_uploads(offers: list[Offer], owners: Owners, people: Directory) -> None:
    """An upload by "Team 7" is that of those it lists, if all are known and have no other."""
    unsure = [offer for offer in offers if offer.counts in owners.unsure]
    found = {o.folder: [identify(m, people) for m in listed_in(o.hand_in.team)] for o in unsure}
    taken = Counter(student for offer in offers for student in owners.of[offer.counts])
    taken += Counter(student for lines in found.values() for line in lines for student in line)
    for offer in unsure:
        lines = found[offer.folder]
        listed = [line[0] for line in lines if len(line) == 1]
        is_certain = lines and len(listed) == len(lines) and all(taken[s] == 1 for s in listed)
        for upload in offer.uploads:
            like = owners.unsure.pop(upload, [])
            if is_certain and says_team(upload.address.who):
                owners.of[upload] = listed
            else:  # the likeliest first
                like.sort(key=lambda student: student not in listed)
                owners.unsure[upload] = list(dict.fromkeys(like + listed))


def _flag_unsure(offers: list[Offer], owners: Owners, people: Directory, teams: Teams) -> None:
    for upload in (offer.counts for offer in offers if offer.counts in owners.unsure):
        like = owners.unsure[upload]
        options = [*(like[:4] or ["USERNAME"]), NOBODY]
        lines = (override_line("owner", owners.handles[upload], option) for option in options)
        text = f"The upload {upload.label} matches no one student for certain"
        problem = Problem("owner", text, "Say whose it is.", tuple(lines))
        teams.flag(owners.of[upload], problem, idle=like)


def _fill_in(
    course: Course,
    result: ClassList,
    team: list[str],
    offers: list[Offer],
    owners: Owners,
    people: Directory,
) -> bool:
    """Give these students their work. Returns whether it is known if that came on time."""
    counted = count(course, people.roster, result.overrides, team, offers)
    hand_in = counted.offer.hand_in
    for line in (line for member in team for line in result.overrides.files.get(member, [])):
        if not any(line.value in offer.hand_in.pins for offer in offers):
            text = f"Line {line.number} of {FILE} has found no notebook called {line.value}"
            remedy = "Name the student who uploaded it and the end of its path, and grade again."
            counted.problems.append(Problem("file", text, remedy))
    offers = sorted(offers, key=lambda offer: offer is counted.offer)
    uploads = [upload for offer in offers for upload in offer.uploads]
    for upload in uploads:
        its = [people[student] for student in owners.of[upload] or team]
        readers = SYSTEMS[upload.address.lms].readers(upload.address, its, team)
        result.addresses[upload.address.name] = replace(upload.address, students=readers)
    listed, members = listed_in(hand_in.team), {}
    for key in team:  # a reflection may be signed with the name in the list or on the roster
        own = own_line(key, listed, people) or Member("", "")
        members[Member(f"{people[key].name} {own.name}", f"{key} {own.username}")] = key
    written = writers(hand_in.reflections, members)
    for student in (result.students[key] for key in team):
        student.has_work, student.work = True, counted.offer.folder
        student.notebooks, student.files = hand_in.notebooks, hand_in.files
        student.partners = [member for member in team if member != student.id]
        student.uploads = list(dict.fromkeys(upload.address.name for upload in uploads))
        student.uploaded = counted.uploaded.isoformat() if counted.uploaded else ""
        student.due = counted.due.isoformat() if counted.due else ""
        student.days_late = days_late(course, counted.due, counted.uploaded)
        student.reflection = next((c for c, m in written.items() if members[m] == student.id), "")
        student.notes, student.problems = list(dict.fromkeys(counted.notes)), [*counted.problems]
        if hand_in.reflections and not student.reflection:
            student.notes.append("no reflection in the report is signed with your name")
    result.notices += counted.notices
    return not counted.is_undated


def _find_earlier_ids(
    result: ClassList, offers: list[Offer], owners: Owners, people: Directory, store: Store
) -> None:
    """A folder's earlier names are its owner's. Any other name counts if nobody shares it."""
    certain, possible = defaultdict(set), defaultdict(set)
    for offer in offers:
        earlier = store.folders[offer.folder].earlier_ids if offer.folder in store.folders else []
        for name in (offer.folder, *earlier) if not says_team(offer.counts.address.who) else ():
            certain[name].update(owners.of[offer.counts])
        for member in listed_in(offer.hand_in.team):
            for name in member if member.username else ():
                possible[name].update(identify(member, people))
    for person in people.values():
        for name in (person.name, person.number, person.email.partition("@")[0]):
            possible[name].add(person.id)
    for name, students in (possible | certain).items():
        student = result.students.get(min(students)) if name and len(students) == 1 else None
        if student and safe_name(name) not in result.students:
            student.earlier_ids.append(safe_name(name))
