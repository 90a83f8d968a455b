"""Making a course, and the handout that students get from it."""

import re
import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

import nbformat

from kmeanslab import loadDataset
from kmeanslab.project import PART2

from .. import materials
from ..course import ASSIGNMENT, CONFIG, Course, CourseError
from ..files import write_whole, zipped_folder
from ..grading.examine import Examiner
from ..grading.key import Key, points_in
from ..migration import wire
from ..overrides import write_template
from ..sandbox.launch import Launcher
from ..view.wordings import Wordings
from . import changes, handout, options, proofs, start
from .figures import DATASETS
from .masters import Blanks, Masters, read_masters
from .notebooks import for_students, without_solutions
from .photo import Photo, photo_files
from .register import register
from .swap import Swap, all_or_nothing


def init(
    root: Path,
    parts: int | None = None,
    individual: bool = False,
    without: Collection[str] = (),
    earlier: Path | None = None,
    fresh_data: bool = False,
    photo: Path | None = None,
    say: Callable[[str], object] = lambda line: None,
) -> Course:
    """Make a course in a new or empty folder. `say` gets each line of its first release."""
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise CourseError(f"{root} is not empty, and `init` never overwrites. Name a new folder.")
    if sign := re.search(r"[\[?*]|%[0-9A-Fa-f]{2}", str(root.resolve())):
        raise CourseError(
            f"nbgrader's own commands go astray in a path that holds '{sign[0]}', as "
            f"{root.resolve()} does. Name a folder without it."
        )
    old = Course(earlier) if earlier else None
    masters = read_masters(old.source if old else materials.MASTERS)
    options.cut(masters, parts, individual, without)
    files = start.first_files(masters, old, fresh_data) | _as_files(masters)
    root.mkdir(parents=True, exist_ok=True)
    try:
        for name, content in files.items():
            write_whole(root / "source" / ASSIGNMENT / name, content)
        write_whole(root / CONFIG, start.first_config(old))
        wire(root)
        course = Course(root)
        write_template(course)
        for line in release(course, photo):
            say(line)
    except BaseException:  # the folder was empty, and half a course would block the next try
        for made in root.iterdir():
            with suppress(OSError):  # it would hide the cause
                shutil.rmtree(made) if made.is_dir() else made.unlink()
        raise
    return course


def release(course: Course, photo: Path | None = None) -> list[str]:
    """Rebuild the handout, and say what changed. Nothing does unless every step works."""
    with course.locked(), all_or_nothing(course.root) as swap:
        masters = read_masters(course.source)
        options.refuse_half_deleted(masters)
        lines = _complete_source(course, masters, photo, swap)
        vars(course).pop("shape", None)  # the masters may have changed since it was read
        key, blanks = Key.of(course), Blanks(course)
        filled = blanks.fill_masters(masters)

        proofs.require_paired_markers(course, filled)
        stored = {name: without_solutions(course, name, nb) for name, nb in filled.items()}
        notebooks = {name: for_students(course, name, nb) for name, nb in stored.items()}
        files = handout.course_files(course, blanks, notebooks)
        proofs.refuse_leaks(course, filled, files)

        examiner = Examiner(key, Launcher(course.root, confined=False))  # the instructor's code
        proofs.require_full_marks(examiner)
        built = swap.scratch / ASSIGNMENT
        handout.build(built, files, course, key, blanks.figures)
        proofs.require_no_marks(examiner, built)

        lines += handout.left_out(course, files) + proofs.leftovers(blanks, filled)
        with course.gradebook() as book:
            lines += register(book, stored)
            swap.write(course.root / "handout.zip", zipped_folder(built))
            swap.move(built, course.release)
            lines += changes.record(course, key, swap)
            Wordings(course).save()
            book.db.commit()
    return [f"Give students {course.root / 'handout.zip'}", *lines]


def require_released(course: Course, key: Key, confined: bool) -> None:
    """Refuse masters that the gradebook does not match, or that fail their own tests."""
    if points_in(course.release) != key.points:
        raise CourseError(
            f"The points or cells in {course.source} are not those last released. "
            "Run `kmeans-course release` first."
        )
    if not changes.is_last_released(course, key):
        proofs.require_full_marks(Examiner(key, Launcher(course.root, confined)))


def _complete_source(course: Course, masters: Masters, photo: Path | None, swap: Swap) -> list[str]:
    """Write into source/ what follows from the rest of it, and return lines that say so."""
    data, lines = course.source / "data", []
    if closed := options.replace_deleted_report(masters, course.release):
        swap.write(course.source / closed, _as_files(masters)[closed])
        lines.append(
            f"There is no report, so {closed} now ends with the marked items and submit()."
        )
    if photo and PART2 not in masters:
        raise CourseError("This course has no Part II, so it has no use for a photo.")
    try:
        for name in DATASETS:
            loadDataset(data / name)
        for name, content in (photo_files(photo) if photo else {}).items():
            swap.write(data / name, content)
        if PART2 in masters:
            any_seed = "figures.picture_seed" in str(masters[PART2])
            for name, content in Photo(data).new_solutions(any_seed).items():
                swap.write(data / name, content)
    except (ValueError, FileNotFoundError) as error:
        raise CourseError(f"A data set or picture cannot be used: {error}") from None
    return lines


def _as_files(masters: Masters) -> dict[str, bytes]:
    return {name: f"{nbformat.writes(master)}\n".encode() for name, master in masters.items()}
