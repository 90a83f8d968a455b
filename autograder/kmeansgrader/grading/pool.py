"""Sharing the teams among the cores."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from pathlib import Path

import psutil

from ..course import Course, CourseError, GraderFault
from ..sandbox.launch import Launcher, NoConfinement
from .classlist import Student
from .examine import Examiner
from .graded import Graded
from .key import Key
from .submission import grade_team


def grade_students(
    course: Course, students: list[Student], confined: bool
) -> Iterator[tuple[str, Graded | GraderFault]]:
    """Each student's id with their result, or our fault, as they are finished."""
    teams = defaultdict(list)
    for student in students:
        teams[student.work].append(student)
    if not teams:
        return
    # Forking saves each process its imports, but is unsafe beside threads, as in Jupyter's server.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    pool = ProcessPoolExecutor(min(_cores(), len(teams)), context, _end_with_parent)
    try:
        jobs = [pool.submit(_grade, course.root, confined, team) for team in teams.values()]
        for done, job in enumerate(as_completed(jobs), 1):
            _show_progress(done, len(jobs))
            yield from job.result().items()
    except BrokenProcessPool:
        raise GraderFault("A grading process was killed. Grade again to go on.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _grade(root: Path, confined: bool, team: list[Student]) -> Mapping[str, Graded | GraderFault]:
    """A student's mistakes never raise. So what does is our fault, and gives no mark."""
    try:
        return grade_team(*_equipment(root, confined), team)
    except NoConfinement:
        raise
    except Exception as error:
        _equipment.cache_clear()  # it may be what broke
        cause = str(error) if isinstance(error, CourseError | OSError) else repr(error)
        return {student.id: GraderFault(cause.rstrip(".")) for student in team}


@cache
def _equipment(root: Path, confined: bool) -> tuple[Examiner, Course]:
    course = Course(root)
    return Examiner(Key.of(course), Launcher(root, confined)), course


def _end_with_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.freeze()  # what a fork has inherited is the parent's to close
    signal.signal(signal.SIGINT, lambda *_: os._exit(1))  # Ctrl+C: the parent does the talking
    threading.Thread(target=wait, daemon=True).start()


def _cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


def _show_progress(done: int, total: int) -> None:
    """One line that counts up on a terminal; ten lines at most in a log."""
    if sys.stderr.isatty():
        print(f"\rGrading {done} of {total}", end="\n" if done == total else "", file=sys.stderr)
    elif 10 * done // total > 10 * (done - 1) // total:
        print(f"Grading {done} of {total}", file=sys.stderr)
