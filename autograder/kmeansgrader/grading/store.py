"""Putting results into nbgrader's gradebook, without touching what a person has marked."""

from nbgrader import api
from sqlalchemy import select, update

from ..course import ASSIGNMENT, Course
from ..gradebook import by_student, enrol
from .classlist import Student
from .graded import Graded
from .key import Key


class Store:
    def __init__(self, course: Course, key: Key, book: api.Gradebook) -> None:
        self._course, self._key, self._book = course, key, book

    def students(self) -> set[str]:
        """Those who have a submission in the gradebook."""
        query = select(api.SubmittedAssignment.student_id).join(api.Assignment)
        return set(self._book.db.scalars(query.where(api.Assignment.name == ASSIGNMENT)))

    def save(self, student: Student, graded: Graded) -> list[str]:
        """Store one student's result, and say which marks moved or were reopened."""
        before = Graded.load(self._course, student.id, "superseded")
        if not (grades := self._grades(student.id)):
            enrol(self._book, student)
            grades = self._grades(student.id)
        moved, rows = [], []
        for key, cell, manual, waiting in grades:
            test = graded.tests.get(cell)
            auto = test.points if test else None if self._key.points.get(cell) else 0.0
            if before and cell in before.tests and before.tests[cell].points != auto:
                moved.append(f"{cell} {_shown(before.tests[cell].points)} → {_shown(auto)}")
            if manual is None:
                waiting = auto is None
            elif before and before.answers.get(cell) not in (None, graded.answers.get(cell)):
                waiting = True
                moved.append(f"{cell} is reopened, since its answer changed")
            rows.append({"id": key, "auto_score": auto, "needs_manual_grade": waiting})
        self._book.db.execute(update(api.Grade), rows)
        self._book.db.commit()
        graded.save(self._course, student.id)  # last: until it exists, a rerun does all this again
        return [f"{student.id}: {', '.join(moved)}"] if moved else []

    def clear(self, student: str) -> None:
        """Take away the automatic marks of work that is no longer this student's."""
        rows = [{"id": key, "auto_score": None} for key, *_ in self._grades(student)]
        self._book.db.execute(update(api.Grade), rows)
        self._book.db.commit()

    def _grades(self, student: str) -> list[tuple[str, str, float | None, bool]]:
        grade = api.Grade
        query = by_student(grade, grade.id, grade.manual_score, grade.needs_manual_grade)
        rows = self._book.db.execute(query.where(api.SubmittedAssignment.student_id == student))
        return [(key, cell, manual, waiting) for _, cell, key, manual, waiting in rows]


def _shown(points: float | None) -> str:
    return "none" if points is None else f"{points:g}"
