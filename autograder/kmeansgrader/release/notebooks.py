"""From a filled-in master to the students' notebook, by nbgrader's own preprocessors."""

import logging
import re
from contextlib import chdir
from copy import deepcopy
from textwrap import shorten

from nbformat import NotebookNode, ValidationError, from_dict
from nbgrader import preprocessors as steps
from nbgrader import utils
from nbgrader.nbgraderformat import MetadataValidator

from kmeanslab.notebook.cells import data_address
from kmeanslab.project import FUNCTIONS

from ..course import Course, CourseError

# nbgrader stores a notebook's cells between these two lists.
BEFORE_STORING = (
    steps.IncludeHeaderFooter,
    steps.LockCells,
    steps.ClearSolutions,
    steps.ClearOutput,
    steps.ComputeChecksums,
)
AFTER_STORING = (steps.ClearHiddenTests, steps.ClearMarkScheme)

# Editors keep outputs, widget state and earlier versions of a cell in metadata of their own.
CELL_METADATA = {"nbgrader", "tags", "deletable", "editable", "jupyter", "cellView"}
VALIDATE = """\
import os

if os.getenv("NBGRADER_VALIDATING"):
    check({})"""


def without_solutions(course: Course, name: str, master: NotebookNode) -> NotebookNode:
    """The notebook that nbgrader's gradebook stores: it still has its tests and marking notes."""
    try:
        MetadataValidator().validate_nb(master)
    except ValidationError as error:
        raise _refusal(course, name, error.message) from None
    return _through(BEFORE_STORING, course, name, master)


def for_students(course: Course, name: str, stored: NotebookNode) -> NotebookNode:
    """The notebook to hand out."""
    notebook = _through(AFTER_STORING, course, name, stored)
    for cell, before in zip(notebook.cells, stored.cells, strict=True):
        cell.metadata = from_dict({k: v for k, v in cell.metadata.items() if k in CELL_METADATA})
        _inline_pictures(cell)
        # Validate looks only at test cells, and those of the handout have lost their tests.
        for function in FUNCTIONS:
            if utils.is_grade(cell) and f"score({function})" in before.source:
                cell.source += "\n" + VALIDATE.format(function)
    kernel = {key: value for key, value in notebook.metadata.items() if key == "kernelspec"}
    notebook.metadata = from_dict({**kernel, "language_info": {"name": "python"}})
    return _through((steps.ComputeChecksums,), course, name, notebook)


def _through(
    preprocessors: tuple[type, ...], course: Course, name: str, notebook: NotebookNode
) -> NotebookNode:
    notebook, silent = deepcopy(notebook), logging.Logger("release", logging.CRITICAL)
    with chdir(course.root):  # where a header's path starts
        for step in preprocessors:
            try:
                notebook, _ = step(config=course.config, log=silent).preprocess(notebook, {})
            except (RuntimeError, ValueError) as error:
                raise _refusal(course, name, str(error)) from None
    return notebook


def _refusal(course: Course, name: str, cause: str) -> CourseError:
    """In one line: nbgrader's messages may quote a whole cell."""
    return CourseError(f"nbgrader cannot use {course.source / name}: {shorten(cause, 200)}")


def _inline_pictures(cell: NotebookNode) -> None:
    """Colab shows no attachments. Those that only a solution showed are dropped on the way."""
    for name, bundle in cell.pop("attachments", {}).items():
        link = re.escape(name).replace(r"\ ", "(?: |%20)")
        cell.source = re.sub(rf"attachment:{link}(?![\w.-])", data_address(bundle), cell.source)
