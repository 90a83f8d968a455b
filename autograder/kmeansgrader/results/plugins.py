"""nbgrader's `export` and `generate_feedback`, giving our marks and our page."""

from functools import cached_property
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from ..course import ASSIGNMENT, Course, CourseError
from ..files import write_whole
from ..marking.marks import ClassMarks, class_marks
from ..reports.pages import feedback_page
from ..reports.scores import csv_text, score_rows


class MarksExport(ExportPlugin):
    """Writes the table of results/scores.csv to grades.csv, or to the file named by --to."""

    def export(self, gradebook: Gradebook) -> None:
        if others := set(self.assignment) - {ASSIGNMENT}:
            self.parent.fail(
                f"This exporter knows only {ASSIGNMENT}. For {min(others)}, add "
                "--exporter=nbgrader.plugins.CsvExportPlugin."
            )
        try:
            students = class_marks(Course(Path(self.parent.coursedir.root))).students
        except CourseError as error:
            self.parent.fail(str(error))
        wanted = {str(student) for student in self.student} or students
        rows = score_rows(marks for key, marks in students.items() if key in wanted)
        path = Path(self.to or "grades.csv")
        write_whole(path, csv_text(rows))
        self.log.info("Exported the marks to %s", path)


class FeedbackExporter(Exporter):
    """Gives the student's feedback page for each of their notebooks.

    The autograded notebook is never opened, so its marking notes and tests cannot leak.
    """

    parent: Any  # nbgrader's GenerateFeedback

    @cached_property
    def marks(self) -> ClassMarks:
        return class_marks(Course(Path(self.parent.coursedir.root)))

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        if resources["nbgrader"]["assignment"] != ASSIGNMENT:
            raise CourseError(f"This course's feedback exporter knows only {ASSIGNMENT}.")
        student = self.marks.students[resources["nbgrader"]["student"]]
        return feedback_page(self.marks, student), resources | {"output_extension": ".html"}

    def _file_extension_default(self) -> str:
        return ".html"
