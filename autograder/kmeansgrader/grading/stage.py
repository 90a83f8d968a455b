"""The grade stage, which `kmeans-course grade`, `nbgrader autograde` and its button all run."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from ..course import Course, GraderFault
from ..files import digest
from ..gradebook import (
    Part,
    Submission,
    enrol,
    read_entries,
    read_gradebook,
    write_changes,
    write_gradebook,
)
from ..problems import Problem
from ..release.stage import require_released
from ..reports import write_results
from ..wording import plural, some
from .classlist import Student, class_list
from .graded import Graded, tests_digest
from .handover import hand_over
from .key import Key
from .pool import grade_students
from .store import with_result


def grade(
    course: Course, unconfined: bool = False, wanted: Callable[[str], bool] = lambda _: True
) -> Iterator[str]:
    """Bring the automatic marks of the `wanted` students' teams up to date, and say what moved.

    Where the grader itself failed, the others are stored first, and then GraderFault is raised.
    """
    confined = not (unconfined or course.settings.unconfined)
    with course.locked():
        key = Key.of(course)
        require_released(course, key, confined)
        students = {s.id: s for s in class_list(course).students.values() if s.has_work}
        enrol(course, {name: student.name for name, student in students.items()})
        parts, pages = read_gradebook(course)
        if moves := hand_over(students, pages, course.settings.personal_items):
            write_gradebook(course, {name: pages[name] for move in moves for name in move})
            yield f"Manual marks followed the work: {', '.join(map(' → '.join, moves))}."
        for name in pages.keys() - students.keys():
            _withdraw(course, name, pages[name], parts)

        blanks = _blank_results(course, key, students)
        stale = [
            student
            for name, student in students.items()
            if any(map(wanted, [name, student.work, *student.partners]))
            if not _is_current(course, name, pages[name], blanks[name].fingerprint)
        ]
        moved, faults = [], defaultdict(list)
        with course.gradebook() as book:
            for name, result in grade_students(course, stale, confined):
                if isinstance(result, GraderFault):
                    faults[str(result)].append(name)
                pages[name].entries = read_entries(book, name)  # a marker may have typed since
                change, phrases = with_result(pages[name], _stamped(result, blanks[name]), parts)
                write_changes(book, {name: change})
                if phrases:
                    moved.append(f"  {name}: {', '.join(phrases)}")

        failed = sum(map(len, faults.values()))
        yield f"Graded {len(stale) - failed}; {len(students) - len(stale)} left as they were."
        if moved:
            yield from ["Marks that moved:", *sorted(moved)]
        yield from write_results(course)
        if faults:
            causes = "; ".join(f"for {some(sorted(who))}, {why}" for why, who in faults.items())
            raise GraderFault(f"No mark for {plural(failed, 'student')}: {causes}. Grade again.")


def _blank_results(course: Course, key: Key, students: dict[str, Student]) -> dict[str, Graded]:
    """For each student, a result that says only what it will be made from."""
    released = [(course.release / name).read_bytes() for name in course.shape.notebooks]
    common = digest([key.fingerprint, *released, *course.settings.personal_items])
    tests = tests_digest(course.shape)
    return {
        name: Graded(
            fingerprint=digest([common, s.files, s.name, s.reflection, *s.partners]),
            files=s.files,
            test_cells=tests,
            partners=s.partners,
            reflection=s.reflection,
        )
        for name, s in students.items()
    }


def _stamped(result: Graded | GraderFault, blank: Graded) -> Graded:
    """What to store. A fault of ours gives no points and no fingerprint, so a rerun tries again."""
    if isinstance(result, GraderFault):
        problem = Problem("grader fault", f"the grader failed: {result}", "Grade again.")
        return replace(blank, fingerprint="", problems=[problem])
    return replace(result, **{name: value for name, value in vars(blank).items() if value})


def _is_current(course: Course, name: str, page: Submission, fingerprint: str) -> bool:
    graded = Graded.of(page)
    return (
        graded is not None
        and graded.fingerprint == fingerprint
        and all(page.entries[cell].auto == test.points for cell, test in graded.tests.items())
        and all((course.autograded(name) / n).exists() for n in course.shape.notebooks)
    )


def _withdraw(course: Course, name: str, page: Submission, parts: list[Part]) -> None:
    """Take away the automatic marks and the notebooks of work that is no longer this student's."""
    if page.entries:
        write_gradebook(course, {name: with_result(page, Graded(), parts)[0]})
    shutil.rmtree(course.autograded(name), ignore_errors=True)
    with suppress(OSError):  # it may hold other assignments
        course.autograded(name).parent.rmdir()
