"""Format 1 kept a second copy of every file, and filled a folder in submitted/ for each partner."""

import re
from dataclasses import fields
from typing import Any

import msgspec

from ..course import TIMESTAMP, Course
from ..files import digest_of, write_whole
from ..grading.classlist import CACHE, Cache
from ..lms.directory import Directory
from ..lms.records import ROSTER, Person
from ..lms.roster import roster_of, saved_roster
from ..overrides import FILE, override_line, read_lines
from ..records import read_record, write_record
from ..tables import read_text
from .placing import remove_if_empty
from .stage import collect
from .store import Store
from .uploads import Upload

Record = dict[str, Any]


def migrate(course: Course) -> None:
    """The uploader's folder keeps what a partner or the instructor had added to their upload."""
    paths = [course.records / name for name in ("class.json", "placed.json", "uploads/index.json")]
    if not paths[0].exists():
        return
    old, placed, index = (read_record(path, dict) or {} for path in paths)
    if roster := saved_roster(course):  # again, for the columns that were not read before
        rows = [*roster.subheader, *(person.row for person in roster.people.values())]
        roster_of(roster.header, rows, course.records / ROSTER).save(course)
    write_record(course.records / CACHE, Cache(guests=[] if roster else list(old["students"])))
    saved, folders = index.get("uploads", []), placed.get("folders", {})
    store = Store(course)
    store.uploads = [_upload(upload) for upload in saved if not _is_from_submitted(upload)]
    store.save()

    readers = {
        u["label"]: old["addresses"].get(u["address"]["name"], {}).get("students") for u in saved
    }
    uploader = {key: (readers.get(folder["upload"]) or [key])[0] for key, folder in folders.items()}
    for student in folders.keys() - store.folders.keys():
        own = [upload for upload in store.uploads if student in (readers[upload.label] or [])]
        shared = set(folders[student]["found"]) & set(
            folders.get(uploader[student], {}).get("placed", [])
        )
        _clear(
            course,
            student,
            [*folders[student]["placed"], *shared],
            own,
            uploader[student] == student,
        )
    people = [Person(key, [], student["name"]) for key, student in old["students"].items()]
    _name_uploaders(course, Directory(roster, people), uploader)
    collect(course, None)
    store = Store(course)
    for path in [path for student in store.folders for path in store.displaced(student).glob("*")]:
        ours = course.submitted(path.parent.name) / path.name
        write_whole(store.spares / digest_of(ours.read_bytes()), ours.read_bytes())
        path.replace(ours)
    for path in paths:
        path.unlink(missing_ok=True)


def _upload(saved: Record) -> Upload:
    late = saved["late"] if saved["address"]["lms"] == "canvas" else None
    facts = {"time": saved["time"].replace("T", " "), "late": late, "attempt": saved["attempt"]}
    known = {field.name: saved[field.name] for field in fields(Upload)}
    return msgspec.convert(known | {"address": saved["address"] | facts}, Upload)


def _is_from_submitted(saved: Record) -> bool:
    return bool(re.search(r"submitted[/\\][^/\\]+[/\\]kmeans$", saved["source"]))


def _clear(
    course: Course, student: str, placed: list[str], own: list[Upload], is_uploader: bool
) -> None:
    """Delete a partner's copies, and those of the uploader's that collecting puts there again."""
    home, digests = course.submitted(student), {d for upload in own for d in upload.files.values()}
    for digest, _, name in (file.partition(" ") for file in placed):
        is_unchanged = (home / name).is_file() and digest_of((home / name).read_bytes()) == digest
        if is_unchanged and (not is_uploader or digest in digests or (own and name == TIMESTAMP)):
            (home / name).unlink()
    remove_if_empty(home)


def _name_uploaders(course: Course, people: Directory, uploader: dict[str, str]) -> None:
    """A `file` line could name any member of the team."""
    for line in read_lines(course):
        found = people.find(line.subject) if line.kind == "file" else []
        if len(found) == 1 and uploader.get(found[0], found[0]) != found[0]:
            text = read_text(course.root / FILE).splitlines()
            text[line.number - 1] = override_line("file", uploader[found[0]], line.value)
            write_whole(course.root / FILE, "\n".join([*text, ""]))
