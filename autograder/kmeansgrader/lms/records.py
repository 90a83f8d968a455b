"""What an LMS tells us: who is in the class, and who handed in each upload."""

from dataclasses import dataclass, field

from ..course import Course
from ..records import write_record
from ..tables import Rows

ROSTER = "roster.json"


@dataclass
class Address:
    """What an upload's name in the download says. The LMS expects its feedback under that name."""

    lms: str
    name: str  # its folder, or the text before each of its files' names
    who: str  # the uploader or group, as the download spells it
    user_id: str = ""  # the LMS's own id for them
    entries: list[str] = field(default_factory=list)  # its folder or its files, named in full
    students: list[str] = field(default_factory=list)  # ids of those who read what goes there
    time: str = ""  # as in timestamp.txt; empty if unknown
    late: bool | None = None  # Canvas says this much, and gives no time
    attempt: int = 0  # Canvas's attachment id, which grows with time


@dataclass
class GradeItem:
    column: int
    name: str  # as the instructor knows it: "Project" for "Project Points Grade <Numeric ...>"
    maximum: float | None


@dataclass
class Person:
    id: str  # the key of Roster.people, and Student.id
    row: list[str]  # as exported, and as long as the header
    name: str = ""
    username: str = ""
    number: str = ""  # the institution's student number
    lms_id: str = ""  # Canvas's user id, or Moodle's participant id
    email: str = ""
    group: str = ""
    section: str = ""
    uploaded: str = ""  # when they last handed in, in the LMS's words


@dataclass
class Roster:
    lms: str  # a key of SYSTEMS
    header: list[str]
    subheader: Rows = field(default_factory=list)  # Canvas's posting and Points Possible rows
    identifying: list[int] = field(default_factory=list)  # columns that an import must have too
    items: list[GradeItem] = field(default_factory=list)
    people: dict[str, Person] = field(default_factory=dict)

    def save(self, course: Course) -> None:
        write_record(course.records / ROSTER, self)
