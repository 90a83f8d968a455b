"""The grade stage, which `kmeans-course grade`, `nbgrader autograde` and its button all run."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

from ..course import Course, GraderFault
from ..files import digest
from ..gradebook import Submission, enrol, read_gradebook, write_changes, write_gradebook
from ..problems import Problem
from ..release.stage import require_released
from ..reports import write_results
from ..wording import plural, some
from .classlist import Student, class_list
from .graded import Graded, tests_digest
from .handover import hand_over
from .key import Key
from .pool import FAULT, grade_teams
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
        files = {student.id: student.files for student in students.values()}
        enrol(course, {student.id: student.name for student in students.values()})
        parts, pages = read_gradebook(course)

        if moves := hand_over(students, files, pages, course.settings.personal_items):
            write_gradebook(course, {name: pages[name] for move in moves for name in move})
            yield f"Manual marks followed the work: {', '.join(map(' → '.join, moves))}."
        gone = [name for name, page in pages.items() if name not in students and page.entries]
        write_gradebook(
            course, {name: with_result(pages[name], Graded(), parts)[0] for name in gone}
        )
        for name in gone:
            _remove_view(course, name)

        fingerprints = _fingerprints(course, key, students, files)
        teams = defaultdict(list)
        for name, student in students.items():
            if any(map(wanted, [name, student.work, *student.partners])) and not _is_current(
                course, name, pages[name], fingerprints[name]
            ):
                teams[student.work].append(student)

        moved, faults = [], defaultdict(list)
        with course.gradebook() as book:
            for results in grade_teams(course, list(teams.values()), confined):
                for name, graded in results.items():
                    graded.partners = students[name].partners
                    if fault := _fault(graded):
                        faults[fault].append(name)
                    else:
                        graded.fingerprint, graded.files = fingerprints[name], files[name]
                        graded.test_cells = tests_digest(course.shape)
                    change, phrases = with_result(pages[name], graded, parts)
                    write_changes(book, {name: change})
                    moved += [f"  {name}: {', '.join(phrases)}"] if phrases else []
        tried, failed = sum(map(len, teams.values())), sum(map(len, faults.values()))
        yield f"Graded {tried - failed}; {len(students) - tried} left as they were."
        yield from ["Marks that moved:", *sorted(moved)] if moved else []
        yield from write_results(course)
        if faults:
            causes = "; ".join(f"for {some(sorted(who))}, {why}" for why, who in faults.items())
            raise GraderFault(f"No mark for {plural(failed, 'student')}: {causes}. Grade again.")


def _fingerprints(
    course: Course, key: Key, students: dict[str, Student], files: dict[str, str]
) -> dict[str, str]:
    """For each student, a digest of all that their result and their page in formgrader show."""
    released = [(course.release / name).read_bytes() for name in course.shape.notebooks]
    common = digest([key.fingerprint, *released, *course.settings.personal_items])
    return {
        name: digest([common, files[name], student.name, student.reflection, *student.partners])
        for name, student in students.items()
    }


def _is_current(course: Course, name: str, page: Submission, fingerprint: str) -> bool:
    graded = Graded.of(page)
    return (
        graded is not None
        and graded.fingerprint == fingerprint
        and all(page.entries[cell].auto == test.points for cell, test in graded.tests.items())
        and all((course.autograded(name) / n).exists() for n in course.shape.notebooks)
    )


def _fault(graded: Graded) -> str:
    ours = (p.text for p in graded.problems if isinstance(p, Problem) and p.kind == FAULT)
    return next(ours, "")


def _remove_view(course: Course, name: str) -> None:
    shutil.rmtree(course.autograded(name), ignore_errors=True)
    with suppress(OSError):  # it may hold other assignments
        course.autograded(name).parent.rmdir()


def grade_class(course: Course, confined: bool = True) -> list[str]:
    return list(grade(course, not confined))
