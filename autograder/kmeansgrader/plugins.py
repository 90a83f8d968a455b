"""The classes that nbgrader_config.py plugs into nbgrader's own commands."""

import shutil
import warnings
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.converters import NbGraderException
from nbgrader.preprocessors import NbGraderPreprocessor
from sqlalchemy.exc import SAWarning

from .course import ASSIGNMENT, Course, CourseError
from .grading.examine import Examiner
from .grading.key import Key
from .grading.stage import changed_teams, grade_safely, with_work
from .grading.store import Store
from .release.stage import release, require_released
from .sandbox.launch import Launcher


class Grader(NotebookExporter):
    """Gives `nbgrader autograde` the same grader as `kmeans-course grade`.

    It stands in for the exporter, not just for Execute, since nbgrader would otherwise refuse a
    damaged notebook before any preprocessor saw it.
    """

    parent: Any  # nbgrader's Autograde

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._course = Course(Path(self.parent.coursedir.root))
        self._done = ""
        if fnmatch(ASSIGNMENT, self.parent.coursedir.assignment_id):
            try:
                self._prepare(self._course, confined=not self._course.settings.unconfined)
            except CourseError as error:
                self.log.error(error)
                raise NbGraderException(error) from None

    def _prepare(self, course: Course, confined: bool) -> None:
        key = Key(course.source, course.settings.seed)
        require_released(course, key, confined)
        self._students = with_work(course)
        self._examiner = Examiner(key, Launcher(course.root, confined))
        # nbgrader skips an upload whose notebooks are all misnamed, so old marks must go now.
        with course.gradebook() as book:
            for name in changed_teams(course, key, list(self._students.values()))[1]:
                Store(course, key, book).clear(name)
        warnings.filterwarnings("ignore", category=SAWarning)  # nbgrader's own, several a student

    def from_filename(self, filename: str, resources: Any = None, **kwargs: Any) -> Any:
        if resources["nbgrader"]["assignment"] != ASSIGNMENT:
            return super().from_filename(filename, resources, **kwargs)
        student = resources["nbgrader"]["student"]
        if student != self._done:
            self._grade(student)
            self._done = student
        graded = self._course.autograded(student) / Path(filename).name
        return graded.read_text(encoding="utf-8"), {**resources, "output_extension": ".ipynb"}

    def _grade(self, name: str) -> None:
        course, examiner, student = self._course, self._examiner, self._students[name]
        # nbgrader has just reset some grades, and has copied in whatever pages the student sent.
        for path in course.autograded(name).rglob("*.*"):
            if path.is_file() and path.suffix.lower() in (".ipynb", ".html", ".htm", ".svg"):
                path.unlink()
        _, fingerprints = changed_teams(course, examiner.key, [student])
        graded = grade_safely(examiner, course, [student])[name].stamped(fingerprints[name])
        with course.gradebook() as book:
            for line in Store(course, examiner.key, book).save(student, graded):
                self.log.info(line)
        for problem in graded.problems:
            self.log.warning("%s: %s", name, problem)


class Releaser(NotebookExporter):
    """Makes `nbgrader generate_assignment` and the Generate button run `kmeans-course release`."""

    parent: Any  # nbgrader's GenerateAssignment

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        course, waiting = Course(Path(self.parent.coursedir.root)), self.parent.assignments
        for folder in [folder for folder in waiting if Path(folder).name == ASSIGNMENT]:
            del waiting[folder]  # nbgrader itself would copy every file
            try:
                for line in release(course):
                    self.log.info(line)
            except CourseError as error:
                self.log.error(error)
                raise NbGraderException(error) from None


class FollowCells(NbGraderPreprocessor):
    """Adds and removes cells in a gradebook that has submissions, which SaveCells refuses to do."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        where = resources["nbgrader"]
        with api.Gradebook(where["db_url"]) as book:
            for notebook in book.find_assignment(where["assignment"]).notebooks:
                if notebook.name == where["notebook"] and notebook.submissions:
                    _follow(book, notebook, nb.cells)
        return nb, resources


def _follow(book: api.Gradebook, notebook: api.Notebook, cells: list[NotebookNode]) -> None:
    def is_source(cell: NotebookNode) -> bool:
        return utils.is_locked(cell) or utils.is_solution(cell) or utils.is_task(cell)

    kinds = [
        (api.GradeCell, utils.is_grade, notebook.grade_cells, [api.Grade]),
        (api.SolutionCell, utils.is_solution, notebook.solution_cells, [api.Comment]),
        (api.TaskCell, utils.is_task, notebook.task_cells, [api.Grade, api.Comment]),
        (api.SourceCell, is_source, list(notebook.source_cells), []),
    ]
    for kind, belongs, stored, tables in kinds:
        wanted = {cell.metadata.nbgrader.grade_id: cell for cell in filter(belongs, cells)}
        for old in stored:
            if wanted.pop(old.name, None) is None:
                _remove(book, old, tables)
        for name, cell in wanted.items():
            new = kind(name=name, notebook=notebook)
            new.max_score, new.cell_type = 0, cell.cell_type  # SaveCells fills in the rest
            book.db.add(new)
            book.db.flush()
            for table in tables:
                book.db.add_all([table(cell_id=new.id, notebook=s) for s in notebook.submissions])
    book.db.commit()


def _remove(book: api.Gradebook, cell: Any, tables: list[Any]) -> None:
    for table in tables:
        for row in book.db.query(table).filter_by(cell_id=cell.id):
            given = row.manual_score if table is api.Grade else row.manual_comment or None
            if given is not None:
                raise RuntimeError(
                    f"cell {cell.name} is gone, but holds a mark or comment for {row.student.id}. "
                    "Put the cell back, or clear that in formgrader."
                )
            book.db.delete(row)
    book.db.delete(cell)


def after_generating(assignment: str, **_: Any) -> None:
    """Replace what nbgrader released by itself, under a config that lacks the Releaser."""
    if assignment == ASSIGNMENT:
        course = Course(Path.cwd())
        shutil.rmtree(course.release)
        release(course)
