"""The files that students get: those known to be needed, and those that the instructor names."""

from collections.abc import Collection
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
from ..files import write_whole
from ..grading.key import Key
from ..materials import LAB
from ..wording import some
from .figures import DATASETS, Figures
from .masters import Blanks, Masters, deadline
from .photo import PHOTOS, SOLUTION, SOLUTION_32

GUIDE, CREDITS = "GUIDE.md", "data/CREDITS.md"
TEXTS = (GUIDE, "environment.yml", "requirements.txt")
ALWAYS = (*TEXTS, *(f"data/{name}" for name in DATASETS))
PICTURES = tuple(f"data/{name}" for name in (*PHOTOS, SOLUTION, SOLUTION_32))
KNOWN = (*ALWAYS, *PICTURES, CREDITS, WORKSHEET)
LAB_ENDINGS = (".py", ".json", ".typ", ".js", ".css")


def files_in(folder: Path) -> set[str]:
    """The paths of the files in this folder, but for hidden ones and Python's caches."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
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
    credits = (course.source / CREDITS).read_bytes() if CREDITS in present else b""
    if blanks.names["kingfisher"] or b"kingfisher" not in credits:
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
        raise CourseError(
            f"{path} is missing or is no workbook. Put it back, or delete the cell teamwork."
        ) from None


def left_out(course: Course, files: Collection[str]) -> list[str]:
    """A line that names the instructor's own files which stay behind, if there are any."""
    names = some(sorted(files_in(course.source).difference(files, KNOWN)), 30)
    return [f"Left out, as c.KMeans.handout_files lacks them: {names}"] if names else []


def build(
    folder: Path, files: dict[str, bytes], course: Course, key: Key, figures: Figures
) -> None:
    """Write these files, and a kmeanslab with the course's shape and the results of its model."""
    for name, content in files.items():
        write_whole(folder / name, content)
    for name in files_in(LAB):
        if name.endswith(LAB_ENDINGS):
            write_whole(in_handout(folder, LAB / name), (LAB / name).read_bytes())
    about = {"name": course.settings.name, "due": deadline(course), "lms": course.settings.lms}
    shape = Shape.of(folder, **about, **figures.seeds_used())
    shape.save(in_handout(folder, HANDOUT_FILE))
    key.write_public_cases(in_handout(folder, checks.PUBLIC_FILE))
    runs = in_handout(folder, recorded.RECORDED_FILE)
    recorded.write_recorded(key.model, folder / "data", runs, shape.lucky_seed, shape.stuck_seed)


def in_handout(folder: Path, lab_file: Path) -> Path:
    """Where this file of the installed kmeanslab is, in the handout in this folder."""
    return folder / lab_file.relative_to(LAB.parent)
