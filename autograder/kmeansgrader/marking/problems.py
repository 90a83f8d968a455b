"""What makes a student `attention`, and how the instructor settles each kind."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..wording import number

if TYPE_CHECKING:
    from .marks import Mark, StudentMarks

NOTHING_HANDED_IN = "nothing handed in"


@dataclass(frozen=True)
class Problem:
    text: str
    remedy: str = ""
    can_accept: bool = False  # whether a `settled` line in the overrides can let it stand
    parts: tuple[str, ...] = ()  # those whose marks would settle it

    @property
    def first_sentence(self) -> str:
        return " ".join(self.text.split()).partition(". ")[0]


def find_problems(marks: "StudentMarks", flagged: set[str], accepted: list[str]) -> list[Problem]:
    """The problems that neither a person's mark nor the overrides have settled."""
    problems = [Problem(text, can_accept=True) for text in marks.student.problems]
    if marks.student.has_work:
        problems += _of_grading(marks)
        for mark in marks.marks.values():
            problems += _of_marking(mark)
        for notebook in sorted(flagged):
            problems.append(Problem(f"{notebook} is flagged in formgrader", "Take the flag off."))
    return [p for p in problems if not (p.can_accept and _is_accepted(p.text, accepted))]


def _is_accepted(problem: str, accepted: list[str]) -> bool:
    """Overrides quote what they accept, so an old line never hides a new problem."""
    return any(words.casefold() in " ".join(problem.split()).casefold() for words in accepted)


def _of_grading(marks: "StudentMarks") -> Iterator[Problem]:
    if marks.graded is None:
        yield Problem("not graded yet", "Run `kmeans-course grade` again.")
        return
    if marks.graded.tests and not all(mark.result for mark in marks.tests):
        yield Problem("graded before the tests last changed", "Run `kmeans-course grade` again.")
        return
    ungraded = [mark for mark in marks.tests if mark.auto is None and not mark.given]
    counted = [mark for mark in marks.marks.values() if mark.part.counts]
    for text in marks.graded.problems:
        concerned = [mark for mark in marks.tests if mark.function and mark.function in text]
        concerned = concerned or [m for m in counted if m.part.notebook in text]
        if not marks.graded.tests:  # grading itself failed
            concerned = marks.tests
        if not concerned:
            yield Problem(text, can_accept=True)
        elif waiting := [mark for mark in concerned if not mark.decided]:
            has_points = not any(mark in ungraded for mark in waiting)
            yield _wanting_marks(text, waiting, can_accept=has_points)
            ungraded = [mark for mark in ungraded if mark not in waiting]
    if ungraded:
        yield _wanting_marks(f"{_names(ungraded)} could not be graded", ungraded)


def _of_marking(mark: "Mark") -> Iterator[Problem]:
    name, again = _names([mark]), "Mark it again, in formgrader or on the marks sheet."
    if len(mark.given) > 1:
        yield Problem(f"{name} was marked differently: {_each(mark, 'manual')}", again)
    elif mark.reopened:
        was = number(mark.given[0])
        yield Problem(f"{name} changed after it was marked {was}", f"{again} Resolve keeps {was}.")
    elif mark.given and not 0 <= mark.given[0] <= mark.part.out_of:
        range_ = f"{number(mark.given[0])} out of {number(mark.part.out_of)}"
        yield Problem(f"{name} is marked {range_}", again)
    if len(mark.extras) > 1:
        text = f"{name} has different extra credit: {_each(mark, 'extra')}"
        yield Problem(text, "Clear one of them in formgrader.")


def _wanting_marks(text: str, marks: list["Mark"], can_accept: bool = False) -> Problem:
    remedy = f"Give a mark for {_names(marks)}, in formgrader or on the marks sheet."
    return Problem(text, remedy, can_accept, tuple(mark.part.name for mark in marks))


def _names(marks: list["Mark"]) -> str:
    return ", ".join(dict.fromkeys(mark.part.name.removeprefix("test_") for mark in marks))


def _each(mark: "Mark", field: str) -> str:
    values = {student: getattr(entry, field) for student, entry in mark.entries.items()}
    return ", ".join(f"{number(v)} for {student}" for student, v in values.items() if v is not None)
