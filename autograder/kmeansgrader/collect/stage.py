"""The collect stage: from a download to each uploader's folder in submitted/."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ..course import TIMESTAMP, Course, CourseError
from ..dates import lms_time
from ..files import digest, digest_of, write_whole
from ..lms.directory import Directory
from ..lms.records import Address
from ..lms.roster import read_roster, saved_roster
from ..problems import Problem
from ..wording import some
from .archives import folder_entries
from .contents import Handout
from .downloads import opened, split
from .intake import Intake
from .latest import choose
from .placing import follow_owners, place
from .store import Folder
from .uploads import Upload, oldest_first


def collect(course: Course, download: Path | None, roster: Path | None = None) -> list[str]:
    """Add a download to those before it, and bring submitted/ up to date. Returns what to print."""
    people = Directory(read_roster(roster) if roster else saved_roster(course))
    has_names, enrolled = any(person.name for person in people.values()), set(people)
    intake = Intake(course, people)
    strays = _add(download, intake) if download else []
    intake.find_owners(intake.store.uploads)
    if people.lms and not has_names and 0 < len(intake.unsure) == len(intake.owners):
        raise CourseError(  # one error serves better than a class of problems
            "The roster has no names, and no upload can be matched without them. Export it again "
            "with Last Name and First Name, and give it with --roster."
        )
    owned = defaultdict(list)
    for upload, students in intake.owners.items():
        if students and not upload.is_empty:
            owned[students[0]].append(upload)  # a group's goes under its first member
    for student, uploads in owned.items():
        _date_newest(
            [u.address for u in uploads if u.address.lms == people.lms],
            lms_time(people[student].uploaded),
        )
    if people.roster:
        people.roster.save(course)
    follow_owners(intake.store, owned, enrolled)
    intake.store.save()
    place(intake.store, {s: _folder(intake, s, oldest_first(owned[s])) for s in owned})
    return [f"Left out as belonging to no upload: {some(strays)}"] if strays else []


def gather(release: Path, folder: Path, into: Path) -> tuple[list[str], list[Problem]]:
    """Put what counts in one messy folder into another, properly named. Returns notes, problems."""
    contents: dict[str, bytes] = {}

    def keep(content: bytes) -> str:
        contents[digest_of(content)] = content
        return digest_of(content)

    upload = Upload(Address("", "", ""), folder.name)
    upload.unpack(folder_entries(folder), keep)
    choice = choose([upload], contents.get, Handout(release), "", [])
    for name, file in choice.files.items():
        write_whole(into / name, contents[file])
    return choice.notes, choice.problems


def _add(download: Path, intake: Intake) -> list[str]:
    """Keep its uploads. Returns the files that belong to none."""
    if not download.exists():
        raise CourseError(f"There is no file or folder {download}.")
    source, root = download.resolve(), intake.course.root
    if source in (root, root / "submitted"):
        return []
    with opened(source, root) as entries:
        uploads, strays = split(entries, intake.people)
        is_one_upload = any(name.endswith(".ipynb") for name in strays) and not any(
            entry.ending in (".ipynb", ".zip") for upload in uploads for entry in upload.entries
        )
        if is_one_upload or not uploads:
            raise CourseError(
                f"{download} holds no uploads. Give the LMS's download, or a folder with one "
                "subfolder or one zip for each student."
            )
        for upload in uploads:
            intake.store.add(upload, source)
    return strays


def _date_newest(versions: list[Address], time: str) -> None:
    """Moodle's worksheet dates the newest upload, unless that time is an earlier upload's."""
    if versions and all(address.time < time for address in versions):
        versions[-1].time = time


def _folder(intake: Intake, student: str, uploads: list[Upload]) -> Folder:
    """What this student's folder should hold."""
    store, labels = intake.store, [upload.label for upload in uploads]
    counts = [line.value for line in intake.lines if line.kind == "count"]
    counted = [n for n, upload in enumerate(uploads) if any(map(upload.is_called, counts))]
    uploads = uploads[: counted[-1] + 1] if counted else uploads
    pins, before = intake.pins(student, labels), store.folders.get(student, Folder())
    facts = [(u.label, u.address.time, u.files, u.problems, u.left_out) for u in uploads]
    stamp = digest([student, intake.handout.stamp, ascii([facts, counted, pins])])
    if stamp == before.stamp and all(map(store.has, before.choice.files.values())):
        return replace(before, uploads=labels)
    choice = choose(uploads, store.read_as_mended, intake.handout, student, pins)
    if counted:
        choice.problems = [problem for problem in choice.problems if problem.kind != "order"]
    for upload in uploads:
        gone = [path for path, file in upload.files.items() if not store.has(file)]
        if gone := [path for path in gone if store.read_as_mended(upload.files[path]) is None]:
            text = f"The course folder no longer has {some(gone)} of the upload {upload.label}"
            choice.problems.append(Problem("lost", text, "Grade its download again."))
            stamp = ""
    # What the instructor adds to a dated upload, in a folder of their own, is no later than it.
    used = uploads[: labels.index(choice.counts) + 1]
    if time := ["", *(u.address.time for u in used if u.address.lms or u.address.time)][-1]:
        choice.files[TIMESTAMP] = store.keep(time.encode())
    older = before.older
    if before.uploads and before.uploads != labels:
        present = folder_entries(intake.course.submitted(student))
        older = [digest_of(entry.read()) for entry in present if entry.ending == ".ipynb"]
    return Folder(labels, uploads[-1].label, stamp, choice, {}, older, before.earlier_ids)
