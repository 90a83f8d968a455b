"""Splitting a download into uploads, by the names that its LMS gives them."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..course import ASSIGNMENT, CONFIG, TIMESTAMP, CourseError
from ..lms import SYSTEMS
from ..lms.directory import Directory
from ..lms.records import Address
from ..names import printable
from .archives import CLUTTER, DAMAGE, Entry, folder_entries, zip_entries

MAX_WRAPPERS = 10


@dataclass
class Listed:
    """An upload as the download lists it, not yet read."""

    address: Address
    entries: list[Entry] = field(default_factory=list)


@contextmanager
def opened(download: Path, course_root: Path) -> Iterator[list[Entry]]:
    """The download's entries, below any folders that only wrap it."""
    with ExitStack() as stack:
        if download.is_dir():
            entries = _unwrapped(folder_entries(download, but=str(course_root)))
        else:
            try:
                entries = _unwrapped(zip_entries(stack.enter_context(zipfile.ZipFile(download))))
            except DAMAGE as error:
                raise CourseError(
                    f"{download} is neither a folder nor a whole zip ({error}). Download it again."
                ) from None
        if len(entries) == 1 and entries[0].open and entries[0].ending == ".zip":
            with suppress(*DAMAGE):  # a folder that holds nothing but the LMS's zip
                stream = stack.enter_context(entries[0].open())
                inside = _unwrapped(zip_entries(zipfile.ZipFile(stream)))
                if not _is_from_lms(entries[0]) and any(map(_is_from_lms, inside)):
                    entries = inside
        yield entries


def split(entries: list[Entry], people: Directory) -> tuple[list[Listed], list[str]]:
    """The uploads, and the names of the files that belong to none."""
    tops = set(map(_top, entries))
    readings = [
        {top: found for top in tops if (found := lms.read_name(*top, people))}
        for lms in sorted(SYSTEMS.values(), key=lambda lms: lms.name != people.lms)
        if lms.name
    ]
    # A student's own file name may look like another LMS's, so the one that reads most goes first.
    readings.sort(key=len, reverse=True)
    uploads: dict[tuple[str, str], Listed] = {}
    strays = []
    for entry in entries:
        top = _top(entry)
        found = next((reading[top] for reading in readings if top in reading), None)
        if not (found := found or SYSTEMS[""].read_name(*top, people)):
            strays += [entry.path] if entry.parts != ("index.html",) else []
            continue
        address, file = found
        upload = uploads.setdefault((address.lms, address.name), Listed(address))
        upload.address.attempt = max(upload.address.attempt, address.attempt)
        upload.address.entries = sorted({*upload.address.entries, entry.parts[0]})
        parts = (file,) if file else entry.parts[1:]
        if not address.lms and parts == (ASSIGNMENT, TIMESTAMP):
            upload.address.time = timestamp_in(entry)
        elif parts:
            upload.entries.append(replace(entry, parts=parts))
    for address in (upload.address for upload in uploads.values()):
        address.who = printable(address.who)
        address.name += f"_{address.attempt}" if address.late is not None else ""
    return sorted(uploads.values(), key=lambda upload: upload.address.name), strays


def timestamp_in(entry: Entry) -> str:
    """The file's one line, which may be anything."""
    with suppress(*DAMAGE):
        return printable(replace(entry, size=100).read().decode("utf-8-sig", "replace")) or "empty"
    return "unreadable"


def _top(entry: Entry) -> tuple[str, bool]:
    """Only the outermost name is read: the LMS wrote its start, and students wrote the rest."""
    return entry.parts[0], bool(entry.open) and len(entry.parts) == 1


def _is_from_lms(entry: Entry) -> bool:
    nobody = Directory(None)
    return any(lms.name and lms.read_name(*_top(entry), nobody) for lms in SYSTEMS.values())


def _unwrapped(entries: list[Entry], depth: int = 0) -> list[Entry]:
    entries = [entry for entry in entries if not CLUTTER.fullmatch(entry.parts[0])]
    tops = {entry.parts[0] for entry in entries}
    if {CONFIG, "submitted"} <= tops:  # a whole nbgrader course
        return _unwrapped([entry for entry in entries if entry.parts[0] == "submitted"], depth)
    if len(tops) != 1 or depth == MAX_WRAPPERS or _is_from_lms(entries[0]):
        return entries
    inside = [replace(entry, parts=entry.parts[1:]) for entry in entries if entry.parts[1:]]
    inside = _unwrapped(inside, depth + 1)
    return inside if tops == {"submitted"} or _is_class(inside) else entries


def _is_class(entries: list[Entry]) -> bool:
    """Whether these are the uploads of several students, rather than the files of one."""
    if any(map(_is_from_lms, entries)):
        return True
    work = [entry for entry in entries if entry.ending in (".ipynb", ".zip")]
    loose = any(entry.ending == ".ipynb" and len(entry.parts) == 1 for entry in work)
    return not loose and len({entry.parts[0] for entry in work}) > 1
