"""The steps that turn the masters into the students' folder."""

import io
import logging
import re
import shutil
from copy import deepcopy
from pathlib import Path

from kmeanslab import checks
from kmeanslab.explorers import recorded
from kmeanslab.notebook.cells import read_cells
from kmeanslab.project import NOTEBOOKS, WORKSHEET
from kmeanslab.shape import HANDOUT_FILE, Shape

from ..course import ASSIGNMENT, Course, CourseError
from ..files import write_whole
from ..grading.key import Key
from ..materials import LAB

FOR_STUDENTS = ("GUIDE.md", "environment.yml", WORKSHEET)
DATA_FILES = (
    "dataset1.mat",
    "dataset2.mat",
    "bird_small.png",
    "bird_small.tiff",
    "bird_large.tiff",
    "bird_solution.png",
    "bird_solution_32.png",
    "CREDITS.md",
)
MARKER = re.compile(r"(BEGIN|END)[ _-]*(SOLUTION|HIDDEN[ _-]*TEST|MARK[ _-]*SCHEME)", re.IGNORECASE)


def generate(course: Course, into: Path, db_url: str) -> None:
    """Run nbgrader's own generate_assignment, into this folder and this gradebook."""
    from nbgrader.converters import GenerateAssignment, NbGraderException
    from nbgrader.coursedir import CourseDirectory

    config = deepcopy(course.config)
    for ours in ("post_convert_hook", "exporter_class"):
        config.GenerateAssignment.pop(ours, None)
    folders = CourseDirectory(config=config, assignment_id=ASSIGNMENT, db_url=db_url)
    folders.root = str(course.root)
    folders.release_directory = str(into.relative_to(course.root))
    folders.ignore = ["*"]  # it converts the notebooks, and copies nothing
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


def add_files(course: Course, folder: Path) -> list[str]:
    """Copy the files that are known or named. Returns those of source/ that stay behind."""
    known = [*FOR_STUDENTS, *(f"data/{name}" for name in DATA_FILES)]
    present = [p.relative_to(course.source) for p in course.source.rglob("*") if p.is_file()]
    names = {path.as_posix() for path in present if not any(p[0] in "._" for p in path.parts)}
    if absent := set(course.settings.handout_files) - names:
        raise CourseError(f"c.KMeans.handout_files names {min(absent)}: {course.source} lacks it.")
    wanted = names.intersection([*known, *course.settings.handout_files]).difference(NOTEBOOKS)
    for extra in folder.glob("*.ipynb"):
        if extra.name not in NOTEBOOKS:
            extra.unlink()
    for name in wanted:
        write_whole(folder / name, (course.source / name).read_bytes())
    return sorted(names.difference(wanted, NOTEBOOKS))


def add_provided(folder: Path, key: Key) -> None:
    """Add kmeanslab, with the answers and runs recorded from this course's model."""
    lab = folder / "kmeanslab"
    litter = shutil.ignore_patterns("__pycache__", ".*")
    shutil.copytree(LAB, lab, ignore=litter, copy_function=shutil.copyfile)
    Shape.of(folder).save(lab / HANDOUT_FILE.name)
    checks.write_public(key.model, lab / checks.PUBLIC_FILE.relative_to(LAB))
    try:
        runs = lab / recorded.RECORDED_FILE.relative_to(LAB)
        recorded.write_recorded(key.model, folder / "data", runs)
    except (OSError, ValueError) as error:
        raise CourseError(f"A data set in {key.folder / 'data'} cannot be used: {error}") from None


def refuse_leaks(folder: Path, key: Key) -> None:
    """nbgrader hands out whatever a mistyped marker was to hide."""
    for name in NOTEBOOKS:
        for cell in read_cells(folder / name):
            if marker := MARKER.search(cell.source):
                raise CourseError(
                    f"{key.folder / name}: cell {cell.grade_id or cell.id} would show students "
                    f"'{marker[0]}' and what it hides. Write the markers in capitals, in pairs."
                )
