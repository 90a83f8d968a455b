"""What grading found in one student's files: records/graded/<student>.json."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from ..course import Course
from ..records import read_record, write_record


@dataclass
class TestResult:
    """One test cell. The points that count are the gradebook's, where a person may change them."""

    function: str  # which of the five it tests; empty if an instructor's own cell names none
    points: float | None  # None if the notebook could not be graded
    out_of: float
    failed: list[str] = field(default_factory=list)  # short names of the rules that failed
    card: str = ""  # HTML for the student: points per rule and explanations, with no hidden input
    evidence: str = ""  # plain text for the instructor alone: the failing hidden inputs


@dataclass
class Graded:
    fingerprint: str  # of the files, the masters, the seed and the grader
    tests: dict[str, TestResult] = field(default_factory=dict)  # by the test cell's grade_id
    code: dict[str, str] = field(default_factory=dict)  # each function with the helpers it uses
    answers: dict[str, str] = field(default_factory=dict)  # a digest of what each item marks
    notes: list[str] = field(default_factory=list)  # repairs made
    problems: list[str] = field(default_factory=list)  # each needs the instructor's attention

    def stamped(self, fingerprint: str) -> "Graded":
        """Where grading itself failed there is no fingerprint, so the next run tries again."""
        return replace(self, fingerprint=fingerprint if self.tests else "")

    def save(self, course: Course, student: str, folder: str = "graded") -> None:
        write_record(record_path(course, student, folder), asdict(self))

    @classmethod
    def load(cls, course: Course, student: str, folder: str = "graded") -> "Graded | None":
        if not (record := read_record(record_path(course, student, folder))):
            return None
        record["tests"] = {cell: TestResult(**fields) for cell, fields in record["tests"].items()}
        return cls(**record)

    @classmethod
    def last(cls, course: Course, student: str) -> "Graded | None":
        """The latest result, whether or not it still counts."""
        return cls.load(course, student) or cls.load(course, student, "superseded")


def supersede(course: Course, student: str) -> None:
    """Set a record aside. Without one a student has no marks, so a stale one cannot be exported."""
    if (path := record_path(course, student)).exists():
        aside = record_path(course, student, "superseded")
        aside.parent.mkdir(exist_ok=True)
        path.replace(aside)


def record_path(course: Course, student: str, folder: str = "graded") -> Path:
    return course.records / folder / f"{student}.json"
