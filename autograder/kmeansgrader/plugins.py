"""Thin adapters, by which nbgrader's own commands and buttons run our stages.

nbgrader lets a course replace a command's exporter, but not the command. So each exporter here
runs the whole stage as soon as nbgrader makes it, and leaves nbgrader nothing to convert.
"""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter, HTMLExporter, NotebookExporter
from nbconvert.preprocessors import Preprocessor
from nbgrader.converters import NbGraderException
from nbgrader.plugins import ExportPlugin

from .course import ASSIGNMENT, Course, CourseError
from .files import write_whole
from .grading.stage import grade
from .marking.marks import class_marks
from .migration import opened
from .release.stage import release
from .reports import write_results
from .reports.exchange import without_submission
from .reports.scores import csv_text, nbgrader_rows
from .wording import some


class Stage(Exporter):
    """Any other assignment in the course is left to nbgrader."""

    parent: Any  # nbgrader's converter

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        folders, waiting = self.parent.coursedir, self.parent.assignments
        if not fnmatch(ASSIGNMENT, folders.assignment_id):
            return
        for folder in [folder for folder in waiting if Path(folder).name == ASSIGNMENT]:
            del waiting[folder]
        try:
            with opened(Path(folders.root), self.config) as course:
                for line in self.run(course):
                    self.parent.log.info(line)
        except CourseError as error:
            self.parent.log.error(error)
            raise NbGraderException(error) from None

    def run(self, course: Course) -> Iterable[str]:
        raise NotImplementedError


class Releaser(Stage, NotebookExporter):
    """`nbgrader generate_assignment`, and Generate."""

    def run(self, course: Course) -> Iterable[str]:
        return release(course)


class Grader(Stage, NotebookExporter):
    """`nbgrader autograde`, and Autograde. It knows what has changed, so --force adds nothing."""

    def run(self, course: Course) -> Iterator[str]:
        folders = self.parent.coursedir
        left_out = folders.student_id_exclude.split(",")

        def wanted(student: str) -> bool:
            return fnmatch(student, folders.student_id) and student not in left_out

        return grade(course, wanted=wanted)


class FeedbackExporter(Stage, HTMLExporter):
    """`nbgrader generate_feedback`, and Generate Feedback."""

    def run(self, course: Course) -> Iterator[str]:
        marks = class_marks(course)
        yield from write_results(course, marks)
        if absent := without_submission(course, marks):
            yield (
                f"The exchange returns feedback only to those who pressed Submit. Send "
                f"{some(absent)} their pages from {course.results / 'feedback'}."
            )


class MarksExport(ExportPlugin):
    """`nbgrader export`: its usual columns, then those of results/scores.csv."""

    def export(self, gradebook: object) -> None:
        if others := set(self.assignment) - {ASSIGNMENT}:
            self.parent.fail(
                f"This exporter knows only {ASSIGNMENT}. For {min(others)}, add "
                "--exporter=nbgrader.plugins.CsvExportPlugin."
            )
        path = Path(self.to or "grades.csv")
        try:
            with opened(Path(self.parent.coursedir.root), self.config) as course:
                marks = class_marks(course)
                wanted = [str(student) for student in self.student] or marks.students
                write_whole(path, csv_text(nbgrader_rows(course, marks, wanted)))
        except CourseError as error:
            self.parent.fail(str(error))
        self.log.info("Exported the marks to %s", path)


# A config of format 1 names these two, and no Releaser, until its course is first opened.


class FollowCells(Preprocessor):
    def __init__(self, parent: Any) -> None:
        Releaser(parent=parent.parent)


def after_generating(**_: Any) -> None:
    pass
