"""A box is one thing that a marker fills in, on a sheet or a page: a mark, a comment or ticks.

Sheets and pages carry what each box held when they were written, and a digest of the answer. That
tells what was typed from what was only left standing, and shows what has changed since.
"""

import re
from dataclasses import dataclass, field
from typing import Literal

from ..files import digest
from ..wording import number
from .marks import Mark, StudentMarks
from .notes import Note, kept, standing_ticks, ticked

Kind = Literal["mark", "comment", "ticks"]


@dataclass
class Box:
    student: StudentMarks
    mark: Mark
    kind: Kind
    cell: str  # the part, or the answer or function that the ticks or comment are on

    @property
    def who(self) -> str:
        return " + ".join(self.mark.entries) or self.student.student.id

    @property
    def label(self) -> str:
        """The same for partners' boxes of a team item, which are really one."""
        return f"{self.who}, {self.cell}" + ("" if self.kind == "mark" else f" {self.kind}")

    @property
    def is_open(self) -> bool:
        """Whether a marker should fill it. A test has a box only if a person must decide it."""
        part = self.mark.part
        asked = any(part.name in problem.parts for problem in self.student.problems)
        wanted = not part.is_test or asked or bool(self.mark.given)
        return wanted and self.student.student.id == min(self.mark.entries)

    @property
    def held(self) -> str:
        """What the gradebook says now. Only a settled mark reads as a plain number."""
        if self.kind == "comment":
            comments = self.student.comments | self.student.personal_comments
            return comments.get(self.cell, "").strip()
        given = " or ".join(map(number, self.mark.given))
        if self.kind == "mark":
            return f"{given} (reopened)" if self.mark.reopened else given
        if note := standing_ticks(self.student, self.mark).get(self.cell):
            return note.text
        return given and f"{given} for the whole item"

    @property
    def note(self) -> Note:
        """What a sheet or a page last entered here. Formgrader may have changed it since."""
        if self.kind == "ticks":
            return ticked(self.student, self.mark).questions.get(self.cell, Note())
        return kept(self.student, self.mark, f"{self.kind} {self.cell}", Note)

    @property
    def answer(self) -> str:
        """A digest of the work being marked. A blank answer may be elsewhere in the item's."""
        if not (graded := self.student.graded) or self.kind == "comment":
            return ""
        name = self.cell if graded.written.get(self.cell) else self.mark.part.name
        return graded.answers.get(name, "")[:12]

    def is_outdated(self, note: Note) -> bool:
        """Whether the work has changed since that was given. It has not if its item has not."""
        whole = Box(self.student, self.mark, "mark", self.mark.part.name)
        return note.answer not in (self.answer, whole.answer)


@dataclass
class Typed:
    """What a marker put in one box."""

    box: Box
    note: Note
    where: str
    knew: set[str] | None  # the gist of each value that they meant to replace; None for any
    questions: dict[str, float] = field(default_factory=dict)  # for ticks: the item's, with points


def gist(text: str) -> str:
    """A short digest that survives a spreadsheet, which changes spaces and control characters."""
    return digest(re.findall(r"[^\s\x00-\x1f]+", text))[:12]
