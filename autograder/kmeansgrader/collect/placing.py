"""Bringing submitted/ into line with what counts, without destroying anything put there by hand."""

import hashlib
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from kmeanslab.project import NOTEBOOKS

from ..course import ASSIGNMENT, Course
from ..files import digest_of, write_whole
from ..grading.classlist import Address
from ..names import printable
from ..records import read_record, write_record
from .archives import Entry, folder_entries
from .choice import Choice
from .downloads import TIMESTAMP, Found, stamped_time, take_timestamp
from .uploads import UploadStore


@dataclass
class Folder:
    """What is known to be in one student's folder. A file is written as "digest path"."""

    upload: str = ""  # the label of the upload that counts there
    placed: list[str] = field(default_factory=list)  # by us, so ours to delete
    found: list[str] = field(default_factory=list)  # put there by someone else, and taken in


class Submitted:
    def __init__(self, course: Course, store: UploadStore) -> None:
        self.course, self.store = course, store
        self.record = course.records / "placed.json"
        saved = read_record(self.record).get("folders", {})
        self.folders = {student: Folder(**fields) for student, fields in saved.items()}
        self.present = {
            path.parent.name: _files(path)
            for path in sorted(course.root.glob(f"submitted/*/{ASSIGNMENT}/"))
        }

    def take_in(self) -> None:
        """Store what nbgrader or the instructor has put there, as an upload or a new version."""
        for student, files in self.present.items():
            folder = self.folders.setdefault(student, Folder())
            new = [file for file in files if file not in folder.placed + folder.found]
            if not new:
                continue
            found = Found(Address("", student, printable(student), entries=[student]))
            for old in (upload for upload in self.store.uploads if upload.label == folder.upload):
                found = Found(replace(old.address), old.time, old.late, old.attempt)
            found.entries = [files[file] for file in new]
            take_timestamp(found, (TIMESTAMP,))
            self.store.add_by_hand(found, self.course.submitted(student))
            folder.found += new

    def fill(self, choices: dict[str, Choice]) -> None:
        wanted = {student: self._wanted(student, choice) for student, choice in choices.items()}
        # Written down first: after a kill, a file half way through the change is still known.
        for student, files in wanted.items():
            folder = self.folders.setdefault(student, Folder())
            folder.placed += [file for file in files if file not in self.present.get(student, {})]
        self._save()
        for student in self.present:
            self._clear(student, wanted.get(student))
        for student in self.folders.keys() - wanted.keys():
            for empty in (self.course.submitted(student), self.course.submitted(student).parent):
                with suppress(OSError):
                    empty.rmdir()
        for student, files in wanted.items():
            self._write(student, files, choices[student])
        self.folders = {student: self.folders[student] for student in wanted}
        self._save()

    def _wanted(self, student: str, choice: Choice) -> list[str]:
        files = [f"{copy.digest} {name}" for name, copy in choice.files.items()]
        stamps = [
            file
            for file, entry in self.present.get(student, {}).items()
            if entry.parts == (TIMESTAMP,) and stamped_time(entry) == choice.uploaded
        ]
        ours = [f"{digest_of(_timestamp(choice))} {TIMESTAMP}"] if choice.uploaded else []
        return files + (stamps or ours)

    def _clear(self, student: str, wanted: list[str] | None) -> None:
        """Delete our stale files, and set aside those of others that are in the way."""
        home, folder = self.course.submitted(student), self.folders[student]
        needed = {name.casefold() for name in (*NOTEBOOKS, TIMESTAMP, *map(_name, wanted or []))}
        for file, entry in self.present[student].items():
            if file in (wanted or []):
                continue
            if file in folder.placed:
                home.joinpath(*entry.parts).unlink()
            elif wanted is None or entry.parts[0].casefold() in needed:
                self._set_aside(home.joinpath(*entry.parts), student)
        for draft in home.glob(".*.part"):
            draft.unlink()
        folder.found = [file for file in folder.found if home.joinpath(_name(file)).exists()]
        if wanted is None and any(home.iterdir()):
            self._set_aside(home, student)

    def _set_aside(self, path: Path, student: str) -> None:
        shelf = self.course.records / "set-aside" / student
        shelf.mkdir(parents=True, exist_ok=True)
        place = shelf / str(len(list(shelf.iterdir())) + 1)
        place.mkdir(exist_ok=True)
        path.replace(place / path.name)

    def _write(self, student: str, files: list[str], choice: Choice) -> None:
        home, folder = self.course.submitted(student), self.folders[student]
        home.mkdir(parents=True, exist_ok=True)
        for file in files:
            if file not in self.present.get(student, {}):
                copy = choice.files.get(_name(file))
                content = self.store.read(copy.digest) if copy else _timestamp(choice)
                write_whole(home / _name(file), content)
        folder.placed = [file for file in files if file in folder.placed]
        folder.upload = choice.counts.label if choice.counts else ""

    def _save(self) -> None:
        folders = {student: asdict(folder) for student, folder in self.folders.items()}
        write_record(self.record, {"folders": folders})


def _files(folder: Path) -> dict[str, Entry]:
    files = {}
    for entry in folder_entries(folder):
        if entry.open and not entry.parts[-1].endswith(".part"):
            with suppress(OSError), folder.joinpath(*entry.parts).open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()
                files[f"{digest} {'/'.join(entry.parts)}"] = entry
    return files


def _name(file: str) -> str:
    return file.partition(" ")[2]


def _timestamp(choice: Choice) -> bytes:
    return choice.uploaded.replace("T", " ").encode()
