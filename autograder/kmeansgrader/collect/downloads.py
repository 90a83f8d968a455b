"""Splitting a download into uploads, by the names that each LMS gives them."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from dateutil import parser

from ..course import ASSIGNMENT, CONFIG, CourseError
from ..dates import parse_time
from ..grading.classlist import Address
from ..names import printable
from .archives import CLUTTER, DAMAGE, Entry, folder_entries, zip_entries

TIMESTAMP = "timestamp.txt"  # where nbgrader keeps the time of a submission
MAX_WRAPPERS = 10
BRIGHTSPACE = re.compile(r"(\d+)-\d+ ?- (.+)")
MOODLE = re.compile(r"((.+?)_(\d+)_assignsubmission_)[a-z]+(?:_(.*))?")
CANVAS = re.compile(r"((.*?)_?(LATE_)?(?<![^_])(\d+|anon_[^_]+))_(?:(\d{1,30})_|(?=text|link))(.+)")


@dataclass
class Found:
    """An upload as the download lists it, not yet read."""

    address: Address
    time: str = ""
    late: bool = False  # Canvas says this much, and gives no time
    attempt: int = 0  # Canvas's attachment id, which grows with time
    entries: list[Entry] = field(default_factory=list)


@contextmanager
def opened(download: Path, course_root: Path) -> Iterator[list[Entry]]:
    """The download's entries, below any folders that only wrap it."""
    with ExitStack() as stack:
        if download.is_dir():
            entries = _unwrapped(folder_entries(download, but=course_root))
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
                if not _lms_upload(entries[0]) and any(map(_lms_upload, inside)):
                    entries = inside
        yield entries


def split(entries: list[Entry]) -> tuple[list[Found], list[str]]:
    """The uploads, and the names of the files that belong to none."""
    uploads: dict[tuple[str, str], Found] = {}
    strays = []
    for entry in entries:
        if not (found := _lms_upload(entry) or _plain_upload(entry)):
            strays += [entry.path] if entry.parts != ("index.html",) else []
            continue
        upload = uploads.setdefault((found.address.lms, found.address.name), found)
        if upload is not found:
            upload.entries += found.entries
            upload.attempt = max(upload.attempt, found.attempt)
        if entry.parts[0] not in upload.address.entries:
            upload.address.entries.append(entry.parts[0])
    for upload in uploads.values():
        upload.entries = [entry for entry in upload.entries if entry.parts]
        upload.address.entries.sort()
        if upload.address.lms == "canvas":
            upload.address.name += f"_{upload.attempt}"
        elif not upload.address.lms:
            take_timestamp(upload, (ASSIGNMENT, TIMESTAMP))
    return sorted(uploads.values(), key=lambda upload: upload.address.name), strays


def take_timestamp(upload: Found, where: tuple[str, ...]) -> None:
    """Date an upload by nbgrader's file, if it has one there."""
    for entry in [entry for entry in upload.entries if entry.parts == where]:
        upload.entries.remove(entry)
        upload.time = stamped_time(entry) or upload.time


def stamped_time(entry: Entry) -> str:
    """nbgrader stamps in UTC, but due dates are in local time."""
    with suppress(*DAMAGE):
        time = parser.parse(replace(entry, size=100).read().decode())
        local = time.astimezone().replace(tzinfo=None) if time.tzinfo else time
        return local.isoformat(timespec="seconds")
    return ""


def _unwrapped(entries: list[Entry], depth: int = 0) -> list[Entry]:
    entries = [entry for entry in entries if not CLUTTER.fullmatch(entry.parts[0])]
    tops = {entry.parts[0] for entry in entries}
    if {CONFIG, "submitted"} <= tops:  # a whole nbgrader course
        return _unwrapped([entry for entry in entries if entry.parts[0] == "submitted"], depth)
    if len(tops) != 1 or depth == MAX_WRAPPERS or _lms_upload(entries[0]):
        return entries
    inside = [replace(entry, parts=entry.parts[1:]) for entry in entries if entry.parts[1:]]
    inside = _unwrapped(inside, depth + 1)
    return inside if tops == {"submitted"} or _is_class(inside) else entries


def _is_class(entries: list[Entry]) -> bool:
    """Whether these are the uploads of several students, rather than the files of one."""
    if any(map(_lms_upload, entries)):
        return True
    work = [entry for entry in entries if entry.ending in (".ipynb", ".zip")]
    loose = any(entry.ending == ".ipynb" and len(entry.parts) == 1 for entry in work)
    return not loose and len({entry.parts[0] for entry in work}) > 1


def _lms_upload(entry: Entry) -> Found | None:
    """Only the outermost name is read: the LMS wrote its start, and students wrote the rest."""
    top = entry.parts[0]
    is_file = bool(entry.open) and len(entry.parts) == 1
    if match := BRIGHTSPACE.fullmatch(top):
        who, date, file = _brightspace_fields(match[2], is_file)
        name = top.removesuffix(f" - {file}") if file else top
        time = parse_time(date)
        found = Found(Address("brightspace", name, who, match[1]), time.isoformat() if time else "")
    elif match := MOODLE.fullmatch(top):
        file = match[4] or ""
        found = Found(Address("moodle", f"{match[1]}file", match[2], match[3]))
    elif is_file and (match := CANVAS.fullmatch(top)):
        file = match[6]
        address = Address("canvas", match[1], match[2] or match[4], match[4])
        found = Found(address, late=bool(match[3]), attempt=int(match[5] or 0))
    else:
        return None
    found.address.who = printable(found.address.who)
    found.entries = [replace(entry, parts=(file or top,) if is_file else entry.parts[1:])]
    return found


def _brightspace_fields(text: str, is_file: bool) -> tuple[str, str, str]:
    """Who, when and which file. A name may have dashes in it, so the date is looked for."""
    fields = text.split(" - ")
    for place, date in enumerate(fields[1:], 1):
        if re.search(r"\b20\d\d", date) and len(re.findall(r"\d+", date)) >= 3:
            return " - ".join(fields[:place]), date, " - ".join(fields[place + 1 :]) * is_file
    return (fields[0], "", " - ".join(fields[1:])) if is_file else (text, "", "")


def _plain_upload(entry: Entry) -> Found | None:
    """One folder or one zip for each student."""
    name = entry.parts[0]
    if len(entry.parts) > 1 or not entry.open:
        entry = replace(entry, parts=entry.parts[1:])
    elif entry.ending == ".zip":
        name = name[: -len(".zip")]
    else:
        return None
    return Found(Address("", name, printable(name)), entries=[entry])
