"""Opening a course: under its lock, and brought up to today's format."""

import ast
import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from traitlets.config import Config

from .course import CONFIG, FORMAT, Course, CourseError
from .files import write_whole
from .problems import Problem

# nbgrader reads this file after nbgrader_config.py, and even if that one has a mistake. So a slip
# in a setting cannot bring back the stock commands, which would hand out every file of source/.
WIRING_FILE = "nbgrader_config.json"
WIRING = {
    "GenerateAssignment": {"exporter_class": "kmeansgrader.plugins.Releaser"},
    "Autograde": {"exporter_class": "kmeansgrader.plugins.Grader"},
    "GenerateFeedback": {"exporter_class": "kmeansgrader.plugins.FeedbackExporter"},
    "ExportApp": {"plugin_class": "kmeansgrader.plugins.MarksExport"},
    "KMeansCourse": {"format": FORMAT},
}


@contextmanager
def opened(root: Path, nbgrader_config: Config | None = None) -> Iterator[Course]:
    """The course, locked. An older one is migrated first; a kill midway loses nothing."""
    course = Course(root, nbgrader_config)
    with course.locked():
        stored = _stored_format(root / WIRING_FILE)
        if stored > FORMAT:
            raise CourseError(f"{root} was stored by a later kmeans-course. Install that version.")
        if stored < FORMAT:
            _from_format_1(course)
            wire(root)
        yield course


def wire(root: Path) -> None:
    """Make nbgrader's commands in this folder run our stages."""
    write_whole(root / WIRING_FILE, json.dumps(WIRING, indent=2))


def _stored_format(path: Path) -> int:
    try:
        return json.loads(path.read_bytes())["KMeansCourse"]["format"]
    except (FileNotFoundError, ValueError, KeyError):
        return 1  # each step of its migration leaves a later course as it is


def _from_format_1(course: Course) -> None:
    from .collect.migration import migrate

    migrate(course)
    _move_results_to_gradebook(course)
    config = (course.root / CONFIG).read_text(encoding="utf-8")
    lines = config.splitlines(keepends=True)
    for statement in reversed(ast.parse(config).body):
        if re.search(
            r"['\"]kmeansgrader\.|^c\.(Autograde|GenerateFeedback)\.", ast.unparse(statement)
        ):
            del lines[statement.lineno - 1 : statement.end_lineno]
    # Ignoring data/ kept it out of what students fetch.
    config = re.sub(r'(?m)^(c\.CourseDirectory\.ignore\b.*), "data"', r"\1", "".join(lines))
    write_whole(course.root / CONFIG, config)


def _move_results_to_gradebook(course: Course) -> None:
    """records/graded and records/superseded held a file for each student."""
    if not (paths := [*course.records.glob("superseded/*.json"), *course.records.glob("graded/*")]):
        return
    from .gradebook import Submission, read_gradebook, write_gradebook
    from .grading.classlist import class_list
    from .grading.graded import Graded, tests_digest
    from .records import read_cache

    students, (parts, _) = class_list(course).students, read_gradebook(course)
    changes = {}
    for path in paths:
        if (student := students.get(path.stem)) and (old := read_cache(path, dict)):
            graded = Graded(answers=old["answers"], partners=student.partners)
            if path.parent.name == "graded":
                graded = msgspec.convert(old | {"problems": [], "fingerprint": ""}, Graded)
                graded.files, graded.reflection = student.files, student.reflection
                graded.test_cells, graded.partners = tests_digest(course.shape), student.partners
                for text in old["problems"]:  # format 1 said only in words what one was about
                    named = [
                        n for n, t in graded.tests.items() if t.function and t.function in text
                    ]
                    notebook = next((part.notebook for part in parts if part.notebook in text), "")
                    graded.problems.append(Problem("", text, parts=(*named,), notebook=notebook))
            changes[student.id] = Submission(notes=graded.as_notes())
    write_gradebook(course, changes)
    for folder in ("graded", "superseded"):
        shutil.rmtree(course.records / folder, ignore_errors=True)
