"""A course folder: its settings, and where things are in it."""

import os
import shlex
import shutil
import subprocess
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from traitlets import Bool, Float, Integer, List, Unicode
from traitlets.config import Config, Configurable, PyFileConfigLoader

from kmeanslab.notebook.cells import UnreadableNotebook
from kmeanslab.shape import Shape

if TYPE_CHECKING:
    from nbgrader.api import Gradebook

ASSIGNMENT = "kmeans"
CONFIG = "nbgrader_config.py"
TIMESTAMP = "timestamp.txt"  # where nbgrader keeps the time of a submission
FORMAT = 2  # of the course folder


class CourseError(Exception):
    """Something the instructor can put right. The message names the cause and the remedy."""


class GraderFault(CourseError):
    """The grader or its machine failed, not the student's work. It must never become a mark."""


class KMeans(Configurable):
    """The `c.KMeans` settings, each explained in nbgrader_config.py."""

    seed = Integer(0, min=0).tag(config=True)
    unconfined = Bool(False).tag(config=True)
    name = Unicode("").tag(config=True)
    lms = Unicode("").tag(config=True)
    credit_for_broken_code = Bool(True).tag(config=True)
    timezone = Unicode("").tag(config=True)
    due = Unicode("").tag(config=True)
    grace_minutes = Float(15, min=0).tag(config=True)
    late_percent_per_day = Float(10, min=0, max=100).tag(config=True)
    handout_files = List(Unicode()).tag(config=True)
    personal_items = List(Unicode(), ["reflection", "discussion"]).tag(config=True)


class Course:
    """An nbgrader course that holds the assignment `kmeans`."""

    def __init__(self, root: Path, nbgrader_config: Config | None = None) -> None:
        """`nbgrader_config` is what a running nbgrader has read, its options included."""
        self.root = root.resolve()
        if not (self.root / CONFIG).is_file():
            raise CourseError(
                f"{root} is not a course: it has no {CONFIG}. Make one with `kmeans-course init`."
            )
        self.config = Config()
        for folder in [*map(Path, reversed(jupyter_config_path())), self.root]:  # as nbgrader does
            try:
                if (folder / CONFIG).is_file():
                    self.config.merge(PyFileConfigLoader(CONFIG, path=str(folder)).load_config())
                self.settings = KMeans(config=self.config)
            except Exception as error:  # the file is a program, and can raise anything
                raise CourseError(f"{folder / CONFIG} has a mistake: {error}") from None
        if nbgrader_config:
            self.config.CourseDirectory.merge(nbgrader_config.CourseDirectory)
        if unknown := set(self.config.KMeans) - set(KMeans.class_trait_names(config=True)):
            raise CourseError(f"{self.root / CONFIG}: c.KMeans.{min(unknown)} is not a setting.")
        self.source = self.root / "source" / ASSIGNMENT
        self.release = self.root / "release" / ASSIGNMENT
        self.records = self.root / "records"
        self.results = self.root / "results"

    @cached_property
    def shape(self) -> Shape:
        """The notebooks, functions and items that the masters ask for."""
        try:
            return Shape.of(self.source)
        except UnreadableNotebook as error:
            raise CourseError(f"In {self.source}, {error}.") from None

    def submitted(self, student: str) -> Path:
        return self.root / "submitted" / student / ASSIGNMENT

    def autograded(self, student: str) -> Path:
        return self.root / "autograded" / student / ASSIGNMENT

    def command(self, name: str, *arguments: str) -> str:
        """This `kmeans-course` command for this course, as it can be pasted into a terminal."""
        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        return join(["kmeans-course", name, str(self.root), *arguments])

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out; one run may enter again. A kill lets go of the lock.

        Inside, trouble with the disk or the database becomes a one-line CourseError.
        """
        try:
            with FileLock(self.root / ".lock", timeout=0, is_singleton=True):
                yield
        except Timeout:
            raise CourseError(f"Another run is busy in {self.root}. Wait for it.") from None
        except OSError as error:
            raise GraderFault(
                f"{error.filename or self.root}: {error.strerror or error}."
            ) from None
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise GraderFault(
                f"The gradebook {self.gradebook_url} cannot be used: {cause}."
            ) from None

    @cached_property
    def gradebook_url(self) -> URL:
        """Where the gradebook is. A relative path starts at the course, as it does for nbgrader."""
        given = self.config.CourseDirectory.get("db_url") or "sqlite:///gradebook.db"
        try:
            url = make_url(given)
        except ArgumentError:
            raise CourseError(f"c.CourseDirectory.db_url is not a URL: {given}") from None
        is_file = url.get_backend_name() == "sqlite"
        return url.set(database=str(self.root / str(url.database))) if is_file else url

    def gradebook(self) -> "Gradebook":
        from nbgrader.api import Gradebook  # takes seconds, and not every command needs it

        # To make one, nbgrader runs `alembic`, which an inactive environment keeps off PATH.
        if (scripts := sysconfig.get_path("scripts")) not in os.get_exec_path():
            os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
        if not shutil.which("alembic"):
            raise CourseError("nbgrader needs alembic: pip install --force-reinstall alembic")
        return Gradebook(self.gradebook_url, self.config.CourseDirectory.get("course_id", ""))
