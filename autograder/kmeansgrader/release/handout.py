"""The files that students get: those known to be needed, and those that the instructor names."""

from pathlib import Path
from zipfile import BadZipFile

import nbformat
import openpyxl

from kmeanslab import checks
from kmeanslab.explorers import recorded
from kmeanslab.handin.worksheet import fitted_worksheet
from kmeanslab.project import NOTEBOOKS, WORKSHEET
from kmeanslab.shape import HANDOUT_FILE, Shape

from ..course import Course, CourseError
from ..grading.key import Key
from ..materials import LAB
from .figures import DATASETS
from .masters import Blanks, Masters, deadline
from .photo import PHOTOS, SOLUTION, SOLUTION_32

GUIDE, CREDITS = "GUIDE.md", "data/CREDITS.md"
TEXTS = (GUIDE, "environment.yml", "requirements.txt")
ALWAYS = (*TEXTS, *(f"data/{name}" for name in DATASETS))
PICTURES = tuple(f"data/{name}" for name in (*PHOTOS, SOLUTION, SOLUTION_32))
KNOWN = (*ALWAYS, *PICTURES, CREDITS, WORKSHEET)
LAB_ENDINGS = (".py", ".json", ".typ", ".js", ".css")


def files_in(source: Path) -> set[str]:
    """The paths of the files in source/, but for hidden ones and Python's caches."""
    paths = (path.relative_to(source) for path in source.rglob("*") if path.is_file())
    shown = (p for p in paths if not any(part.startswith((".", "__py")) for part in p.parts))
    return {path.as_posix() for path in shown}


def course_files(course: Course, blanks: Blanks, notebooks: Masters) -> dict[str, bytes]:
    """The notebooks and what goes with them, by path."""
    present, named = files_in(course.source), set(course.settings.handout_files)
    if absent := named - present:
        raise CourseError(f"c.KMeans.handout_files names {min(absent)}: {course.source} lacks it.")
    wanted = named.union(ALWAYS, PICTURES if blanks.names["part2"] else ())
    if blanks.names["teamwork"]:
        wanted.add(WORKSHEET)
    if blanks.names["kingfisher"]:
        wanted.add(CREDITS)
    names = sorted(wanted.intersection(present).difference(NOTEBOOKS))
    files = {name: (course.source / name).read_bytes() for name in names}
    for name in (*TEXTS, CREDITS):
        if b"\0" in files.get(name, b"") or files.get(name, b"").startswith(b"%PDF"):
            raise CourseError(f"{course.source / name} is not plain text. Save it as UTF-8.")
    if WORKSHEET in wanted:
        files[WORKSHEET] = _worksheet(course)
    if GUIDE in files:
        guide = (course.source / GUIDE).read_text("utf-8-sig", "surrogateescape")
        files[GUIDE] = blanks.fill(guide, GUIDE).encode(errors="surrogateescape")
    return files | {name: f"{nbformat.writes(nb)}\n".encode() for name, nb in notebooks.items()}


def _worksheet(course: Course) -> bytes:
    path = course.source / WORKSHEET
    try:
        openpyxl.load_workbook(path)
        return fitted_worksheet(path.read_bytes(), course.shape)
    except (OSError, KeyError, BadZipFile):
        raise CourseError(f"{path} is missing or is no workbook, and teamwork needs it.") from None


def lab_files() -> dict[str, bytes]:
    """The package kmeanslab, by path."""
    paths = (path for path in sorted(LAB.rglob("*")) if path.suffix in LAB_ENDINGS)
    names = {path.relative_to(LAB.parent).as_posix(): path for path in paths}
    return {name: path.read_bytes() for name, path in names.items() if "/." not in name}


def record_model(course: Course, key: Key, blanks: Blanks, folder: Path) -> None:
    """Give the kmeanslab in this folder the course's shape, and the results of its model."""
    lab, settings, seeds = folder / LAB.name, course.settings, blanks.figures.seeds_used()
    shape = Shape.of(folder, name=settings.name, due=deadline(course), lms=settings.lms, **seeds)
    shape.save(lab / HANDOUT_FILE.name)
    key.write_public_cases(lab / checks.PUBLIC_FILE.relative_to(LAB))
    runs = lab / recorded.RECORDED_FILE.relative_to(LAB)
    recorded.write_recorded(key.model, folder / "data", runs, shape.lucky_seed, shape.stuck_seed)
