"""Who is in the class and whose work is whose, as intake settled it: records/class.json."""

from dataclasses import asdict, dataclass, field

from ..course import ASSIGNMENT, Course
from ..records import read_record, write_record


@dataclass
class Address:
    """Where an upload was in the download, which is where the LMS expects its feedback."""

    lms: str
    name: str  # its folder, or the text before each of its files' names
    who: str  # the uploader or group, as the download spells it
    user_id: str = ""  # Brightspace's or Canvas's user id; Moodle's participant or group id
    entries: list[str] = field(default_factory=list)  # its folder or its files, named in full
    students: list[str] = field(default_factory=list)  # ids of those who read what goes there


@dataclass
class Student:
    id: str  # the roster's username, else the name in the download; safe as a folder name
    name: str = ""
    has_work: bool = False  # their team's files are in submitted/<id>/kmeans
    partners: list[str] = field(default_factory=list)  # ids of those who share the same files
    uploaded: str = ""  # ISO time of the upload that counts; empty if undated
    uploads: list[str] = field(default_factory=list)  # their names in the download, newest last
    reflection: str = ""  # id of the report cell that this student wrote; empty if unknown
    notes: list[str] = field(default_factory=list)  # repairs; the student may read these
    problems: list[str] = field(default_factory=list)  # each needs the instructor's attention
    email: str = ""
    section: str = ""  # their lab section, if the roster has one
    work: str = ""  # whose folder in submitted/ holds the files that count for them
    due: str = ""  # ISO time, with any extension; empty if there is no deadline
    days_late: int = 0

    def __post_init__(self) -> None:
        self.work = self.work or self.id


@dataclass
class ClassList:
    lms: str = ""  # "brightspace", "canvas", "moodle", or empty for plain folders
    students: dict[str, Student] = field(default_factory=dict)
    addresses: dict[str, Address] = field(default_factory=dict)  # by the names in Student.uploads
    notices: list[str] = field(default_factory=list)  # for the instructor, about no one student

    def save(self, course: Course) -> None:
        write_record(course.records / "class.json", asdict(self))

    @classmethod
    def load(cls, course: Course) -> "ClassList":
        """The saved list, plus anyone whose work reached submitted/ by nbgrader's own means."""
        record = read_record(course.records / "class.json") or asdict(cls())
        students = {key: Student(**fields) for key, fields in record["students"].items()}
        for folder in sorted(course.root.glob(f"submitted/*/{ASSIGNMENT}")):
            name = folder.parent.name
            students.setdefault(name, Student(name, name)).has_work = True
        addresses = {key: Address(**fields) for key, fields in record["addresses"].items()}
        return cls(record["lms"], students, addresses, record["notices"])


def class_list(course: Course) -> ClassList:
    """The class as it stands now: who is in it, their teams, and whose files count."""
    return ClassList.load(course)
