"""The `kmeans-course` command. Each subcommand imports only what it needs, to start quickly."""

import argparse
import atexit
import gc
import io
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from .course import Course, CourseError
from .migration import opened

Lines = Iterator[str]


def demo(folder: Path) -> Lines:
    """Make a course and a made-up class, grade it, and say where to look."""
    from .demo.tour import tour

    yield from tour(folder)


def init(folder: Path, **options: Any) -> Lines:
    """Make an nbgrader course with the assignment `kmeans`, and the handout for students."""
    from .release.stage import init
    from .sandbox.launch import Launcher, NoConfinement

    lines: list[str] = []
    course = init(folder, **options, say=lines.append)
    yield f"Made the course in {course.root}"
    yield from lines
    yield f"Set the due date in {course.root / 'nbgrader_config.py'}"
    try:
        Launcher(course.root, confined=True)
    except NoConfinement as lack:
        yield f"\nBefore you grade, read this. {lack}"


def release(course: Course, **options: Any) -> Lines:
    """Rebuild the handout after editing DIR/source/kmeans."""
    from .release.stage import release

    yield from release(course, **options)


def grade(course: Course, download: Path | None, roster: Path | None, unconfined: bool) -> Lines:
    """Grade an LMS download, zipped or not, or a folder with one subfolder per student."""
    from .collect import collect

    with ThreadPoolExecutor(1) as meanwhile:  # nbgrader takes as long to load as a class to unzip
        meanwhile.submit(import_module, "nbgrader.api")
        yield from collect(course, download, roster)

    from .grading.stage import grade

    yield from grade(course, unconfined)


def marks(course: Course, sheets: list[Path], markers: list[str], by: str | None) -> Lines:
    """Write a spreadsheet or pages for the manual marks, or read filled ones back."""
    from .marking.sheet import read_sheets, write_sheet

    if sheets:
        yield from read_sheets(course, sheets)
    if markers:
        from .marking.page import write_pages

        yield from write_pages(course, markers, by)
    if not (sheets or markers):
        yield from write_sheet(course)


def export(course: Course, programs_only: bool, item: str | None, scale: bool) -> Lines:
    """Write the grade file for the LMS, and the zip of feedback."""
    from .reports.export import export

    yield from export(course, programs_only, item, scale)


def gradescope(course: Course) -> Lines:
    """Write DIR/gradescope.zip, an autograder for that service."""
    from .gradescope.package import write_autograder

    yield from write_autograder(course)


def compress(image: Path, k: int, out: Path, train: Path | None) -> Lines:
    """Reduce any picture to k colours with the tuned k-means."""
    try:
        from kmeansref import compress_file

        yield str(compress_file(image, k, out, train))
    except (ValueError, ImportError) as error:
        raise CourseError(error) from None


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser("kmeans-course", description="Run the k-means assignment.")
    top.add_argument("--version", action="version", version=version("kmeans-course"))
    commands = top.add_subparsers(metavar="COMMAND", required=True)

    def command(run: Callable[..., Lines]) -> Callable[..., argparse.Action]:
        sub = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        sub.set_defaults(run=run)
        if run is not compress:
            name = "folder" if run in (demo, init) else "course"
            sub.add_argument(name, metavar="DIR", type=Path, help="the course folder")
        return sub.add_argument

    for simple in (demo, gradescope):
        command(simple)
    add: Callable[..., object] = partial(command(init), default=argparse.SUPPRESS)
    add("--parts", type=int, choices=(1, 2), help="1 leaves out Part II")
    add("--individual", action="store_true", help="no teams")
    add("--without", metavar="ITEM,...", type=_names, help="report, applications, reflection, ...")
    add("--from", metavar="COURSE", dest="earlier", type=Path, help="start from an earlier course")
    add("--fresh-data", action="store_true", help="draw new data sets")
    add("--photo", metavar="IMAGE", type=Path, help="a photo in place of the kingfisher")
    add = partial(command(release), default=argparse.SUPPRESS)
    add("--photo", metavar="IMAGE", type=Path, help="a photo in place of the course's")
    add = command(grade)
    add("download", metavar="DOWNLOAD", type=Path, nargs="?", help="new uploads, if there are any")
    add("--roster", metavar="CSV", type=Path, help="the LMS's grade export; remembered once given")
    add("--unconfined", action="store_true", help="run students' code with your own rights")
    add = command(marks)
    add("sheets", metavar="SHEET", type=Path, nargs="*", help="filled sheets to read back")
    add("--markers", metavar="NAME,...", type=_names, default=[], help="a marking page for each")
    add("--by", choices=("question", "section"), help="how the markers share the work")
    add = command(export)
    add("--programs-only", action="store_true", help="export only the automatic points")
    add("--item", metavar="NAME", help="the grade item to fill")
    add("--scale", action="store_true", help="scale the points to that item's maximum")
    add = command(compress)
    add("image", metavar="IMAGE", type=Path)
    add("-k", type=int, required=True, help="colours, from 2 to 256")
    add("-o", "--out", type=Path, required=True, help="the PNG or TIFF to write")
    add("--train", metavar="IMAGE", type=Path, help="learn the palette from this picture")
    return top


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def main(argv: list[str] | None = None) -> int:
    arguments = vars(parser().parse_args(argv))
    atexit.register(gc.freeze)  # or Python spends half a second freeing nbgrader as it ends
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console has every name's letters
    try:
        with ExitStack() as stack:
            if "course" in arguments:
                arguments["course"] = stack.enter_context(opened(arguments["course"]))
            for line in arguments.pop("run")(**arguments):
                print(line, flush=True)
    except (CourseError, OSError) as error:
        print(f"kmeans-course: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped. Run the same command again to go on.", file=sys.stderr)
        return 130
    return 0
