"""A course folder: its settings, and where things are in it."""

import os
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout
from traitlets import Bool, Float, Integer, List, TraitError, Unicode
from traitlets.config import Configurable, PyFileConfigLoader

from kmeanslab.notebook.cells import UnreadableNotebook
from kmeanslab.shape import Shape

if TYPE_CHECKING:
    from nbgrader.api import Gradebook

ASSIGNMENT = "kmeans"
CONFIG = "nbgrader_config.py"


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

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        if not (self.root / CONFIG).is_file():
            raise CourseError(
                f"{root} is not a course: it has no {CONFIG}. Make one with `kmeans-course init`."
            )
        try:
            self.config = PyFileConfigLoader(CONFIG, path=str(self.root)).load_config()
            self.settings = KMeans(config=self.config)
        except (SyntaxError, NameError, TraitError) as error:
            raise CourseError(f"{self.root / CONFIG} has a mistake: {error}") from None
        if unknown := set(self.config.KMeans) - set(KMeans.class_trait_names(config=True)):
            raise CourseError(f"{self.root / CONFIG}: c.KMeans.{min(unknown)} is not a setting.")
        self.source = self.root / "source" / ASSIGNMENT
        self.release = self.root / "release" / ASSIGNMENT
        self.records = self.root / "records"
        self.results = self.root / "results"
        self.db_path = self.root / "gradebook.db"
        self.db_url = f"sqlite:///{self.db_path}"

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

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep a second run out. The system lets go of the lock if this one is killed."""
        try:
            with FileLock(self.root / ".lock", timeout=0):
                yield
        except Timeout:
            raise CourseError(f"Another run is busy in {self.root}. Wait for it.") from None

    def gradebook(self) -> "Gradebook":
        from nbgrader.api import Gradebook  # takes seconds, and not every command needs it

        if not self.db_path.exists():
            # To make one, nbgrader runs `alembic`, which an inactive environment keeps off PATH.
            os.environ["PATH"] = os.pathsep.join(
                [sysconfig.get_path("scripts"), *os.get_exec_path()]
            )
        return Gradebook(self.db_url)
