"""Writing gradescope.zip: two scripts, this very copy of the code, and the course's masters."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ..course import CONFIG, Course
from ..files import write_whole
from ..grading.key import Key
from ..materials import LAB, MASTERS
from ..release.stage import require_released

HERE = Path(__file__).parent
SETTINGS = ("seed", "credit_for_broken_code")  # all that a mark for a function depends on


def write_autograder(course: Course) -> Iterator[str]:
    target = course.root / "gradescope.zip"
    with course.locked():
        key = Key.of(course)
        require_released(course, key, confined=False)  # only the instructor's own code runs
        write_whole(target, _zipped_for_linux(_code() | _course(course)))
    points = sum(test.points for test in key.tests)
    yield f"Upload {target} as the autograder of a programming assignment."
    yield f"Give it {points:g} autograder points and at least 1.5 GB of memory."
    yield "It holds the solutions: keep it from students."


def _code() -> dict[str, bytes]:
    """The scripts and packages, the same from a wheel as from a checkout."""
    files = {  # git on Windows may have changed their line ends
        name: (HERE / name).read_text(encoding="utf-8").encode()
        for name in ("setup.sh", "run_autograder")
    }
    files[".python-version"] = b"%d.%d\n" % sys.version_info[:2]
    files["requirements.txt"] = "\n".join([*_requirements(), ""]).encode()
    for package in (LAB, HERE.parent):
        for path in sorted(package.rglob("*")):
            inside = path.relative_to(package.parent)
            if path.is_file() and not {"__pycache__", "bundled"} & set(inside.parts):
                files[f"packages/{inside.as_posix()}"] = path.read_bytes()
    for path in sorted(MASTERS.glob("*.ipynb")):
        files[f"packages/kmeansgrader/bundled/solutions/{path.name}"] = path.read_bytes()
    return files


def _requirements() -> Iterator[str]:
    """This project's libraries, at the versions installed here."""
    for line in metadata.requires("kmeans-course") or []:
        if "extra ==" not in line:
            yield line
            with suppress(metadata.PackageNotFoundError):  # it is for another system
                name = re.split(r"[^\w.-]", line)[0]
                yield f"{name}=={metadata.version(name)};{line.partition(';')[2]}".rstrip(";")


def _course(course: Course) -> dict[str, bytes]:
    """A course with the masters, their data and the released notebooks, but no student."""
    paths = [
        *(path for path in course.source.rglob("*") if path.is_file()),
        *(course.release / name for name in course.shape.notebooks),
    ]
    files = {f"course/{p.relative_to(course.root).as_posix()}": p.read_bytes() for p in paths}
    settings = [f"c.KMeans.{name} = {getattr(course.settings, name)!r}\n" for name in SETTINGS]
    return files | {f"course/{CONFIG}": "".join(settings).encode()}


def _zipped_for_linux(files: dict[str, bytes]) -> bytes:
    """A zip whose scripts are executable, even if it is written on Windows."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = ZipInfo(name)
            entry.create_system = 3
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return buffer.getvalue()
