"""Grading a class: find what changed, share it among the cores, and store each result."""

import multiprocessing
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

import psutil

from kmeanslab.project import NOTEBOOKS

from ..course import Course, CourseError
from ..files import digest
from ..release.stage import require_released
from ..sandbox.launch import Launcher
from .classlist import ClassList, Student
from .examine import Examiner
from .graded import Graded, supersede
from .key import Key
from .submission import grade_team

Team = list[Student]  # students whose files are the same, byte for byte
Job = Future[dict[str, Graded]]


def grade_class(course: Course, confined: bool = True) -> list[str]:
    """Bring everyone's automatic marks up to date, and say which moved."""
    key = Key(course.source, course.settings.seed)
    require_released(course, key, confined)
    working = with_work(course)
    teams, fingerprints = changed_teams(course, key, list(working.values()))
    moved = []
    with ExitStack() as stack:
        pool = ProcessPoolExecutor(_cores(), multiprocessing.get_context("spawn"), _end_with_parent)
        stack.callback(pool.shutdown, cancel_futures=True)
        jobs = (pool.submit(_grade_in_pool, course.root, confined, team) for team in teams)
        finished = _with_progress(as_completed(list(jobs)), len(teams))

        from .store import Store  # nbgrader takes seconds to load; the pool works meanwhile

        store = Store(course, key, stack.enter_context(course.gradebook()))
        stored = store.students()
        for name in stored - working.keys():
            supersede(course, name)
            store.clear(name)
            shutil.rmtree(course.autograded(name), ignore_errors=True)
            with suppress(OSError):  # it may hold other assignments
                course.autograded(name).parent.rmdir()
        for name in working.keys() - stored - fingerprints.keys():  # the gradebook lost them
            store.save(working[name], Graded.load(course, name) or Graded(""))
        try:
            for job in finished:
                for name, graded in job.result().items():
                    moved += store.save(working[name], graded.stamped(fingerprints[name]))
        except BrokenProcessPool:
            raise CourseError("A grading process was killed. Run `grade` again to go on.") from None
    lines = [f"Graded {len(fingerprints)}; {len(working) - len(fingerprints)} had not changed."]
    return lines + ["Marks that moved:"] * bool(moved) + [f"  {line}" for line in sorted(moved)]


def with_work(course: Course) -> dict[str, Student]:
    students = ClassList.load(course).students
    return {name: student for name, student in students.items() if course.submitted(name).is_dir()}


def changed_teams(
    course: Course, key: Key, students: list[Student]
) -> tuple[list[Team], dict[str, str]]:
    """Who needs grading, and each one's fingerprint. Their old results are set aside."""
    release = digest((course.release / name).read_bytes() for name in NOTEBOOKS)
    teams: dict[str, Team] = {}
    fingerprints = {}
    for student in students:
        paths = sorted(course.submitted(student.id).glob("*.*"))
        paths = [path for path in paths if path.is_file() and path.name != "timestamp.txt"]
        files = digest(part for path in paths for part in (path.name, path.read_bytes()))
        about = [
            student.name,
            student.reflection,
            *student.partners,
            *course.settings.personal_items,
        ]
        fingerprint = digest([files, key.fingerprint, release, *about])
        record = Graded.load(course, student.id)
        shown = all((course.autograded(student.id) / name).exists() for name in NOTEBOOKS)
        if not (record and record.fingerprint == fingerprint and shown):
            supersede(course, student.id)
            teams.setdefault(files, []).append(student)
            fingerprints[student.id] = fingerprint
    return list(teams.values()), fingerprints


def grade_safely(examiner: Examiner, course: Course, team: Team) -> dict[str, Graded]:
    """Whatever is in one team's files, the run goes on."""
    try:
        return grade_team(examiner, course, team)
    except CourseError:
        raise
    except Exception as error:
        problem = f"the files could not be graded ({type(error).__name__}: {error})"
        return {student.id: Graded("", problems=[problem]) for student in team}


def _grade_in_pool(root: Path, confined: bool, team: Team) -> dict[str, Graded]:
    return grade_safely(*_equipment(root, confined), team)


@cache
def _equipment(root: Path, confined: bool) -> tuple[Examiner, Course]:
    course = Course(root)
    return Examiner(Key(course.source, course.settings.seed), Launcher(root, confined)), course


def _end_with_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, lambda *_: os._exit(1))  # Ctrl+C: the parent does the talking
    threading.Thread(target=wait, daemon=True).start()


def _cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


def _with_progress(jobs: Iterator[Job], total: int) -> Iterator[Job]:
    """One line that counts up on a terminal; ten lines at most in a log."""
    for done, job in enumerate(jobs, 1):
        if sys.stderr.isatty():
            print(f"\rGrading {done} of {total}", end="\n" * (done == total), file=sys.stderr)
        elif 10 * done // total > 10 * (done - 1) // total:
            print(f"Grading {done} of {total}", file=sys.stderr)
        yield job
