"""What grading found in one student's files. The gradebook keeps it, beside their marks."""

from dataclasses import dataclass, field

import msgspec

from kmeanslab.shape import Shape

from ..files import digest
from ..gradebook import Submission
from ..problems import Problem
from .result import TestResult

NOTE = "graded"


@dataclass
class Graded:
    fingerprint: str = ""  # of all that could change the result; empty makes the next run regrade
    tests: dict[str, TestResult] = field(default_factory=dict)  # by the test cell's grade_id
    code: dict[str, str] = field(default_factory=dict)  # each function with the helpers it uses
    answers: dict[str, str] = field(default_factory=dict)  # a digest of what each part marks
    written: dict[str, str] = field(default_factory=dict)  # the written answers, by cell
    notes: list[str] = field(default_factory=list)  # repairs made
    problems: list[Problem] = field(default_factory=list)
    files: str = ""  # a digest of the files that were graded
    test_cells: str = ""  # a digest of the tests that were run
    partners: list[str] = field(default_factory=list)  # at that time
    reflection: str = ""  # the cell that was theirs at that time

    @classmethod
    def of(cls, submission: Submission) -> "Graded | None":
        note = submission.notes.get(NOTE)
        return msgspec.json.decode(note, type=cls) if note else None

    def as_notes(self) -> dict[str, bytes]:
        return {NOTE: msgspec.json.encode(self)}


def tests_digest(shape: Shape) -> str:
    """Changes with the code of any test cell."""
    return digest(c.source for cells in shape.cells.values() for c in cells if c.role == "test")
