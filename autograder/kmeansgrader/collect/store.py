"""Where the uploads' files are. Each is in submitted/ if it counts, else in records/uploads/."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..course import Course
from ..files import digest_of, write_whole
from ..names import printable
from ..records import read_record, write_record
from .archives import stamp_of
from .downloads import Listed
from .latest import Choice
from .uploads import Upload


@dataclass
class Folder:
    """What was put into one uploader's folder in submitted/."""

    uploads: list[str] = field(default_factory=list)  # their labels, oldest first
    last: str = ""  # the newest that was looked at: a `count` line leaves out later ones
    stamp: str = ""  # of all that the choice rests on
    choice: Choice = field(default_factory=Choice)
    seen: dict[str, tuple[int, int]] = field(default_factory=dict)  # each file's size and time
    older: list[str] = field(default_factory=list)  # digests of what lay there before the newest
    earlier_ids: list[str] = field(default_factory=list)


@dataclass
class _Uploads:
    uploads: list[Upload] = field(default_factory=list)


@dataclass
class _Folders:
    folders: dict[str, Folder] = field(default_factory=dict)


class Store:
    def __init__(self, course: Course) -> None:
        self.course, self.spares = course, course.records / "uploads"
        self._paths = self.spares / "uploads.json", course.records / "folders.json"
        self.uploads = (read_record(self._paths[0], _Uploads) or _Uploads()).uploads
        self.folders = (read_record(self._paths[1], _Folders) or _Folders()).folders

    def save(self) -> None:
        write_record(self._paths[0], _Uploads(self.uploads))
        write_record(self._paths[1], _Folders(self.folders))

    @cached_property
    def placed(self) -> dict[str, Path]:
        """By digest, the files in submitted/ that are still as we wrote them."""
        return {
            digest: self.course.submitted(student) / name
            for student, folder in self.folders.items()
            for name, digest in folder.choice.files.items()
            if self.is_unchanged(student, name)
        }

    def is_unchanged(self, student: str, name: str) -> bool:
        folder, path = self.folders[student], self.course.submitted(student) / name
        if not path.is_file():
            return False
        status = path.stat()
        if folder.seen.get(name) != (status.st_size, status.st_mtime_ns):
            if digest_of(path.read_bytes()) != folder.choice.files[name]:
                return False
            folder.seen[name] = status.st_size, status.st_mtime_ns
        return True

    def read(self, digest: str) -> bytes | None:
        """None if someone has changed or deleted the only copy."""
        with suppress(FileNotFoundError):
            return (self.spares / digest).read_bytes()
        return self.placed[digest].read_bytes() if digest in self.placed else None

    def read_as_mended(self, digest: str) -> bytes | None:
        """The file, or else what someone has made of it in submitted/."""
        paths = (
            self.course.submitted(student) / name
            for student, folder in self.folders.items()
            for name, placed in folder.choice.files.items()
            if placed == digest
        )
        mended = (path.read_bytes() for path in paths if path.is_file())
        return next(mended, None) if (content := self.read(digest)) is None else content

    def has(self, digest: str) -> bool:
        return digest in self.placed or (self.spares / digest).exists()

    def keep(self, content: bytes) -> str:
        """Its digest."""
        if not self.has(digest := digest_of(content)):
            write_whole(self.spares / digest, content)
        return digest

    def look_again(self) -> None:
        """After files have moved in submitted/."""
        vars(self).pop("placed", None)

    def displaced(self, student: str) -> Path:
        """Where others' files go when an upload takes their place."""
        return self.course.records / "displaced" / student

    def add(self, listed: Listed, source: Path) -> None:
        """Keep an upload. One that comes again with other files is a newer version of it."""
        address = listed.address
        new = Upload(address, printable(address.name), str(source), stamp_of(listed.entries))
        versions = [upload for upload in self.uploads if upload.address.name == address.name]
        alike = [old for old in versions if address.time in ("", old.address.time)]
        known = [old for old in alike if old.stamp == new.stamp and not old.problems]
        if not (known and all(map(self.has, known[0].files.values()))):
            new.unpack(listed.entries, self.keep)
            known = [old for old in alike if (old.files, old.problems) == (new.files, new.problems)]
        is_edited = source.is_dir() and versions and versions[-1].source == new.source
        if known:
            address.time = known[0].address.time
            known[0].address, known[0].stamp = address, new.stamp
        elif is_edited and not new.is_empty:
            new.label = versions[-1].label
            self.uploads[self.uploads.index(versions[-1])] = new
        else:
            labels = {upload.label for upload in self.uploads}
            numbered = (f"{new.label} (version {n})" for n in range(2, len(labels) + 2))
            new.label = next(label for label in (new.label, *numbered) if label not in labels)
            self.uploads.append(new)
