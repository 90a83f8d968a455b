"""The boxes of a marks sheet, and the record of what they held when the sheet was written.

That record tells a mark that was typed from one that was only left standing, and shows whether
someone else has given another since.
"""

import re
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..course import Course
from ..gradebook import Part
from ..records import read_record, write_record
from ..wording import number
from .marks import ClassMarks, Mark, StudentMarks

STAMP = re.compile(r"sheet-[0-9a-f]{8}")


@dataclass(frozen=True)
class Column:
    part: Part
    is_comment: bool = False

    @property
    def name(self) -> str:
        return self.part.name + " comment" * self.is_comment

    @property
    def heading(self) -> str:
        return self.name if self.is_comment else f"{self.name} (of {number(self.part.out_of)})"


def all_columns(marks: ClassMarks) -> list[Column]:
    """Each item's mark, then their comments, then the tests, which take no comments."""
    items = [part for part in marks.parts if not part.is_test]
    tests = [Column(part) for part in marks.parts if part.is_test]
    return [*map(Column, items), *(Column(part, True) for part in items), *tests]


@dataclass
class Box:
    student: StudentMarks
    column: Column

    @property
    def mark(self) -> Mark:
        return self.student.marks[self.column.part.name]

    @property
    def key(self) -> str:
        return f"{self.student.student.id}/{self.column.name}"

    @property
    def label(self) -> str:
        """The same for partners' boxes of a team item, which are really one."""
        return f"{' + '.join(self.mark.entries) or self.student.student.id}, {self.column.name}"

    @property
    def held(self) -> str:
        """What the gradebook says now. Only a settled mark reads as a plain number."""
        if self.column.is_comment:
            comments = self.student.comments | self.student.personal_comments
            return comments.get(self.column.part.name, "").strip()
        given = " or ".join(map(number, self.mark.given))
        return f"{given} for an earlier answer" if self.mark.reopened else given

    @property
    def answer(self) -> str:
        """A digest of the work that is being marked."""
        graded = self.student.graded
        return graded.answers.get(self.column.part.name, "") if graded else ""


@dataclass
class Issue:
    """One writing of the sheet. Every row carries its stamp, so copies and parts stay known."""

    stamp: str
    held: dict[str, str] = field(default_factory=dict)  # by Box.key
    answers: dict[str, str] = field(default_factory=dict)
    read: dict[str, dict[str, str]] = field(default_factory=dict)  # what each file has entered

    @classmethod
    def of(cls, boxes: list[Box]) -> "Issue":
        held = {box.key: box.held for box in boxes if box.held}
        answers = {box.key: box.answer for box in boxes if box.answer}
        return cls(f"sheet-{secrets.token_hex(4)}", held, answers)

    @classmethod
    def load(cls, course: Course, stamp: str) -> "Issue":
        """A sheet without a stamp counts as written before anything was marked."""
        stamp = stamp if STAMP.fullmatch(stamp) else "unstamped"
        return cls(**record) if (record := read_record(_path(course, stamp))) else cls(stamp)

    def save(self, course: Course) -> None:
        write_record(_path(course, self.stamp), asdict(self))


def _path(course: Course, stamp: str) -> Path:
    return course.records / "sheets" / f"{stamp}.json"
