"""What makes a student `attention`, and how the instructor settles each kind."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ..overrides import Line
from ..problems import Problem
from ..wording import number

if TYPE_CHECKING:
    from .marks import Mark, StudentMarks

NOTHING_HANDED_IN = "nothing handed in"
NOT_GRADED = Problem("not graded", "not graded yet", "Grade again.", can_accept=False)


def find_problems(marks: "StudentMarks", flagged: set[str]) -> list[Problem]:
    """The problems that no person's mark has settled."""
    problems = [*marks.student.problems]
    if marks.student.has_work:
        problems += _of_grading(marks)
        problems += [problem for mark in marks.marks.values() for problem in _of_marking(mark)]
        for notebook in sorted(flagged):
            text = f"{notebook} is flagged in formgrader"
            problems.append(Problem("flagged", text, "Take the flag off.", can_accept=False))
    return problems


def settle(students: dict[str, "StudentMarks"], lines: Mapping[str, list[Line]]) -> list[str]:
    """Take away the one problem that each `settled` line quotes. Returns the lines that do not."""
    accepted: list[tuple[StudentMarks, str]] = []
    unused = []
    for key, its_lines in lines.items():
        own = students[key]
        team = [own, *(students[partner] for partner in own.student.partners)]
        texts = {_plain(p.text) for member in team for p in member.problems if p.can_accept}
        for line in its_lines:
            quote = line.value
            found = {_plain(quote)} & texts or {text for text in texts if _plain(quote) in text}
            if _plain(quote) == NOTHING_HANDED_IN and not own.student.has_work:
                for mark in own.marks.values():
                    mark.auto = 0.0
            elif len(found) == 1:
                accepted += [(member, min(found)) for member in team]
            else:
                count = f"{len(found)} problems" if found else "no problem that it can settle"
                unused.append(str(line.mistake(f"`{quote}` is not used: it quotes {count}.")))
    for member, text in accepted:
        member.problems = [p for p in member.problems if _plain(p.text) != text or not p.can_accept]
    return unused


def _plain(text: str) -> str:
    return " ".join(text.split()).casefold()


def _of_grading(marks: "StudentMarks") -> Iterator[Problem]:
    graded = marks.graded
    if not graded or (graded.tests and not all(mark.result for mark in marks.tests)):
        yield NOT_GRADED
        return
    ungraded = [mark for mark in marks.tests if mark.auto is None and not mark.given]
    counted = [mark for mark in marks.marks.values() if mark.part.counts]
    for problem in graded.problems:
        concerned = [mark for mark in counted if mark.part.name in problem.parts]
        concerned = concerned or [m for m in counted if m.part.notebook == problem.notebook]
        waiting = [m for m in (concerned if graded.tests else marks.tests) if not m.decided]
        if waiting:
            has_points = not any(mark in ungraded for mark in waiting)
            yield _wanting_marks(replace(problem, can_accept=has_points), waiting)
            ungraded = [mark for mark in ungraded if mark not in waiting]
        elif graded.tests and not concerned:
            yield problem
    if ungraded:
        yield _wanting_marks(NOT_GRADED, ungraded)


def _of_marking(mark: "Mark") -> Iterator[Problem]:
    def problem(kind: str, text: str, remedy: str = "Mark it again.") -> Problem:
        return Problem(kind, f"{_names([mark])} {text}", remedy, can_accept=False)

    given = number(mark.given[0]) if mark.given else ""
    if len(mark.given) > 1:
        yield problem("conflict", f"was marked differently: {_each(mark, 'manual')}")
    elif mark.reopened:
        text = f"was marked {given}, before its answer or its maximum changed"
        yield problem("reopened", text, f"Mark it again. Resolve in formgrader keeps {given}.")
    elif mark.given and not 0 <= mark.given[0] <= mark.part.out_of:
        yield problem("out of range", f"is marked {given} out of {number(mark.part.out_of)}")
    if len(mark.extras) > 1:
        text = f"has different extra credit: {_each(mark, 'extra')}"
        yield problem("conflict", text, "Clear one of them in formgrader.")


def _wanting_marks(problem: Problem, marks: list["Mark"]) -> Problem:
    give = "Or give" if problem.remedy else "Give"
    remedy = f"{problem.remedy} {give} a mark for {_names(marks)}.".strip()
    return replace(problem, remedy=remedy, parts=tuple(mark.part.name for mark in marks))


def _names(marks: list["Mark"]) -> str:
    return ", ".join(dict.fromkeys(mark.part.name.removeprefix("test_") for mark in marks))


def _each(mark: "Mark", field: str) -> str:
    values = {student: getattr(entry, field) for student, entry in mark.entries.items()}
    return ", ".join(f"{number(v)} for {student}" for student, v in values.items() if v is not None)
