"""What the gradebook keeps beside a mark or comment: who gave it, and what they ticked."""

from typing import TypeVar

import msgspec
from msgspec import Struct

from .marks import Mark, StudentMarks

Kept = TypeVar("Kept")


class Tick(Struct):
    """A criterion as the marker read it. The masters may have changed since."""

    text: str
    points: float
    met: bool


class Note(Struct):
    text: str = ""  # what was entered
    by: str = ""  # a marker's name, or the path of a sheet
    at: float = 0  # when the page was marked, or the sheet was written
    answer: str = ""  # a digest of the work that they saw
    title: str = ""  # of the question
    ticks: list[Tick] = []

    @property
    def points(self) -> float:
        return sum(tick.points for tick in self.ticks if tick.met)

    @property
    def out_of(self) -> float:
        return sum(tick.points for tick in self.ticks)


class Ticked(Struct):
    """One item's ticks. They stand only while its mark is the one that they left."""

    at: float = 0  # when this was stored
    given: list[float] = []
    standing: list[str] = []  # the questions that count, in order
    questions: dict[str, Note] = {}
    is_complete: bool = False


def kept(student: StudentMarks, mark: Mark, name: str, kind: type[Kept]) -> Kept:
    """The latest note of this name among those who share the mark; a blank one if there is none."""
    stored = (student.submissions[member].notes.get(name) for member in mark.entries)
    notes = [msgspec.json.decode(note, type=kind) for note in stored if note]
    return max(notes, key=lambda note: note.at, default=kind())  # type: ignore[attr-defined]


def ticked(student: StudentMarks, mark: Mark) -> Ticked:
    return kept(student, mark, f"ticks {mark.part.name}", Ticked)


def standing_ticks(student: StudentMarks, mark: Mark) -> dict[str, Note]:
    """The ticks by question; none if the mark was changed in another way since."""
    item = ticked(student, mark)
    return {name: item.questions[name] for name in item.standing if item.given == mark.given}


def ticks_behind(student: StudentMarks, mark: Mark) -> dict[str, Note]:
    """The ticks by question, if they are what this mark is made of."""
    is_theirs = mark.decided and ticked(student, mark).is_complete
    return standing_ticks(student, mark) if is_theirs else {}
