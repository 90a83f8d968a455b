"""The steps that turn the masters into the students' folder."""

import io
import logging
import re
import shutil
from copy import deepcopy
from pathlib import Path

from kmeanslab import checks
from kmeanslab.notebooks import read_cells
from kmeanslab.project import NOTEBOOKS
from kmeanslab.widgets import recorded

from .course import ASSIGNMENT, Course, CourseError
from .key import Key
from .materials import LAB

# What running a master in place leaves beside it, made by the model answers.
BY_PRODUCTS = ["bird_*.png", "bird_*.tiff", "kept_runs.json", "kmeans_handin.zip", "handin_pdfs"]
MARKER = re.compile(r"(BEGIN|END)[ _-]*(SOLUTION|HIDDEN[ _-]*TEST|MARK[ _-]*SCHEME)", re.IGNORECASE)


def generate(course: Course, into: Path, db_url: str) -> None:
    """Run nbgrader's own generate_assignment, into this folder and this gradebook."""
    from nbgrader.converters import GenerateAssignment, NbGraderException
    from nbgrader.coursedir import CourseDirectory

    config = deepcopy(course.config)
    config.GenerateAssignment.pop("post_convert_hook", None)
    folders = CourseDirectory(config=config, assignment_id=ASSIGNMENT, db_url=db_url)
    folders.root = str(course.root)
    folders.release_directory = str(into.relative_to(course.root))
    folders.ignore += BY_PRODUCTS
    log, errors = logging.Logger("generate"), io.StringIO()
    log.addHandler(logging.StreamHandler(errors))
    log.setLevel(logging.ERROR)
    try:
        GenerateAssignment(coursedir=folders, config=config, log=log).start()
    except NbGraderException:
        causes = re.findall(r"^[\w.]*(?:Error|Entry): (.*)", errors.getvalue(), re.MULTILINE)
        raise CourseError(
            f"nbgrader cannot use the notebooks in {course.source}: "
            f"{causes[-1] if causes else errors.getvalue()}\nThe last handout is unchanged."
        ) from None


def add_provided(folder: Path, key: Key) -> None:
    """Add the data, and kmeanslab with the answers and runs recorded from this course's model."""
    lab = folder / "kmeanslab"
    litter = shutil.ignore_patterns("__pycache__", ".*")
    for source, copy in ((LAB, lab), (key.folder / "data", folder / "data")):
        shutil.copytree(
            source, copy, ignore=litter, copy_function=shutil.copyfile, dirs_exist_ok=True
        )
    checks.write_public(key.model, lab / checks.PUBLIC_FILE.relative_to(LAB))
    try:
        runs = lab / recorded.RECORDED_FILE.relative_to(LAB)
        recorded.write_recorded(key.model, folder / "data", runs)
    except (OSError, ValueError) as error:
        raise CourseError(f"A data set in {key.folder / 'data'} cannot be used: {error}") from None


def refuse_leaks(folder: Path, key: Key) -> None:
    """nbgrader hands out copies of the masters, and whatever a mistyped marker was to hide."""
    stems = tuple(Path(name).stem for name in NOTEBOOKS)
    for path in filter(Path.is_file, folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        is_copy = path.suffix == ".ipynb" or path.name.startswith(stems)  # a backup, an export
        if name not in NOTEBOOKS and (
            is_copy or MARKER.search(path.read_bytes().decode("latin-1"))
        ):
            raise CourseError(
                f"{key.folder / name} would be handed out, and may hold solutions. Move it away."
            )
    for name in NOTEBOOKS:
        for cell in read_cells(folder / name):
            if marker := MARKER.search(cell.source):
                raise CourseError(
                    f"{key.folder / name}: cell {cell.grade_id or cell.id} would show students "
                    f"'{marker[0]}' and what it hides. Write the markers in capitals, in pairs."
                )
