"""The collect stage: from a download to each uploader's folder in submitted/."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ..course import Course, CourseError
from ..dates import lms_time
from ..files import digest, digest_of, write_whole
from ..lms.directory import Directory
from ..lms.records import Address
from ..lms.roster import read_roster, saved_roster
from ..overrides import Line, override_line, read_lines
from ..problems import Problem
from ..wording import some
from .archives import Unpacking, folder_entries
from .contents import Handout
from .downloads import TIMESTAMP, opened, split
from .latest import Choice, choose
from .owners import find_owners, pins_for
from .placing import follow_owners, place
from .store import Folder, Store
from .uploads import Upload, oldest_first


def collect(course: Course, download: Path | None, roster: Path | None = None) -> list[str]:
    """Add a download to those before it, and bring submitted/ up to date. Returns what to print."""
    people = Directory(read_roster(roster) if roster else saved_roster(course))
    lines, store = read_lines(course), Store(course)
    said = _add(download, course, store, people) if download else []
    owners = find_owners(store.uploads, people, lines)
    if people.lms and owners.unsure and len(owners.unsure) == len(store.uploads):
        _require_names(people)
    owned = defaultdict(list)
    for upload, students in owners.of.items():
        if students and not upload.is_empty:
            owned[students[0]].append(upload)  # a group's goes under its first member
    for student, uploads in owned.items():
        _date_from_roster(uploads, people[student].uploaded)
    if people.roster:
        people.roster.save(course)
    labels = {student: [upload.label for upload in uploads] for student, uploads in owned.items()}
    follow_owners(store, labels, set(people.roster.people if people.roster else ()))
    store.save()
    handout = Handout(course.release, course)
    place(store, {s: _folder(s, owned[s], store, handout, people, lines) for s in owned})
    return said


def gather(release: Path, upload: Path, into: Path) -> tuple[list[str], list[Problem]]:
    """Put what counts in one messy folder into another, properly named. Returns notes, problems."""
    contents: dict[str, bytes] = {}

    def keep(content: bytes) -> str:
        contents[digest_of(content)] = content
        return digest_of(content)

    unpacking = Unpacking()
    files = unpacking.digests(folder_entries(upload), keep)
    whole = Upload(Address("", "", ""), upload.name, files=files)
    whole.left_out, whole.problems = unpacking.left_out, unpacking.problems
    choice = choose([whole], contents.get, Handout(release))
    for name, file in choice.files.items():
        write_whole(into / name, contents[file])
    return choice.notes, choice.problems


def _add(download: Path, course: Course, store: Store, people: Directory) -> list[str]:
    if not download.exists():
        raise CourseError(f"There is no file or folder {download}.")
    source = download.resolve()
    if source in (course.root, course.root / "submitted"):
        return []
    with opened(source, course.root) as entries:
        uploads, strays = split(entries, people)
        is_one_upload = any(name.endswith(".ipynb") for name in strays) and not any(
            entry.ending in (".ipynb", ".zip") for upload in uploads for entry in upload.entries
        )
        if is_one_upload or not uploads:
            raise CourseError(
                f"{download} holds no uploads. Give the LMS's download, or a folder with one "
                "subfolder or one zip for each student."
            )
        for upload in uploads:
            store.add(upload, source)
    return [f"Left out as belonging to no upload: {some(strays)}"] if strays else []


def _require_names(people: Directory) -> None:
    """Brightspace exports names only if asked. One error serves better than a class of problems."""
    if people.roster and not any(person.name for person in people.roster.people.values()):
        raise CourseError(
            "The roster has no names, and no upload can be matched without them. Export it again "
            "with Last Name and First Name, and give it with --roster."
        )


def _date_from_roster(uploads: list[Upload], uploaded: str) -> None:
    """Moodle's worksheet dates the newest upload, unless that time is an earlier upload's."""
    versions = [upload.address for upload in uploads if upload.address.lms == "moodle"]
    if versions and all(address.time < lms_time(uploaded) for address in versions):
        versions[-1].time = lms_time(uploaded)


def _folder(
    student: str,
    uploads: list[Upload],
    store: Store,
    handout: Handout,
    people: Directory,
    lines: list[Line],
) -> Folder:
    """What this student's folder should hold."""
    uploads, before = oldest_first(uploads), store.folders.get(student, Folder())
    labels = [upload.label for upload in uploads]
    counts = [line.value for line in lines if line.kind == "count"]
    counted = [n for n, upload in enumerate(uploads) if any(map(upload.is_called, counts))]
    uploads = uploads[: counted[-1] + 1] if counted else uploads
    pins = pins_for(student, labels, people, lines)
    facts = [(u.label, u.address.time, u.files, u.problems, u.left_out) for u in uploads]
    stamp = digest([student, handout.stamp, ascii([facts, counted, pins])])
    if stamp == before.stamp:
        choice = before.choice
    else:
        choice = choose(uploads, store.read_as_mended, handout, student, pins)
        choice.problems += _doubt_on_order(student, uploads)
        _add_timestamp(choice, uploads, store)
    settled = {"lost", "order"} if counted else {"lost"}
    choice = replace(choice, problems=[p for p in choice.problems if p.kind not in settled])
    has_all = all(store.has(file) for upload in uploads for file in upload.files.values())
    if not has_all and stamp != before.stamp:
        stamp = ""  # choose again once a download has brought back what is missing
    return Folder(labels, stamp, choice, earlier_ids=before.earlier_ids)


def _add_timestamp(choice: Choice, uploads: list[Upload], store: Store) -> None:
    """What the instructor adds to a dated upload, in a download of their own, is no later."""
    counted = uploads[: [upload.label for upload in uploads].index(choice.counts) + 1]
    times = [u.address.time for u in counted if u.address.lms or u.address.time]
    if times and times[-1]:
        choice.files[TIMESTAMP] = store.keep(times[-1].encode())


def _doubt_on_order(student: str, uploads: list[Upload]) -> list[Problem]:
    """An undated upload is taken for the newest, but there may be signs against that."""
    if len(uploads) < 2:
        return []
    before, last = uploads[-2:]
    looks_older = 0 < last.modified < before.modified - 2  # a zip keeps times to two seconds
    is_undated = not (last.address.time or last.address.attempt)
    is_unread = any(u.address.lms == "brightspace" and not u.address.time for u in uploads)
    if not (is_unread or is_undated and looks_older):
        return []
    text = f"It is not certain which upload is the newest; {last.label} is used for now"
    lines = (override_line("count", student, upload.label) for upload in reversed(uploads))
    return [Problem("order", text, "Choose the one that counts.", tuple(lines))]
