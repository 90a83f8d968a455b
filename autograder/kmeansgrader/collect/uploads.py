"""records/uploads/: every upload ever seen, so that no later download can lose one."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..course import Course
from ..files import digest_of, write_whole
from ..grading.classlist import Address
from ..names import name_key, printable
from ..records import read_record, write_record
from .archives import Unpacking
from .downloads import Found

MAX_NAMES_SHOWN = 5


@dataclass(eq=False)
class Upload:
    address: Address
    label: str  # its name, and a version if another upload had that name
    time: str
    late: bool
    attempt: int
    source: str  # the download it was last read from
    stamp: str  # of its files' names, sizes and checksums there: the same means not changed
    modified: float  # the newest of its files' own times
    files: dict[str, str] = field(default_factory=dict)  # each path's digest
    left_out: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    backdated: bool = False  # it came after another of its name, but with older files

    @property
    def account(self) -> tuple[str, ...]:
        """The same for every upload by one uploader."""
        lms, user_id, who = self.address.lms, self.address.user_id, self.address.who
        return (lms, user_id, name_key(who)) if lms else (self.address.name,)

    @property
    def is_empty(self) -> bool:
        return not (self.files or self.left_out or self.problems)


class UploadStore:
    """The uploads in the order they came, and each file's content under its digest."""

    def __init__(self, course: Course) -> None:
        self.folder = course.records / "uploads"
        self.index = self.folder / "index.json"
        saved = read_record(self.index).get("uploads", [])
        self.uploads = [Upload(**u | {"address": Address(**u["address"])}) for u in saved]

    def save(self) -> None:
        write_record(self.index, {"uploads": [asdict(upload) for upload in self.uploads]})

    def read(self, digest: str) -> bytes:
        return (self.folder / digest).read_bytes()

    def add(self, found: Found, source: Path, in_place: bool = False) -> None:
        """Keep an upload unless it is known. `in_place`: its source is a folder, open to edits."""
        versions = [upload for upload in self.uploads if upload.address.name == found.address.name]
        stamp = _stamp(found)
        if any((v.stamp, v.time) == (stamp, found.time) and not v.problems for v in versions):
            return
        new = self._read(found, str(source), stamp)
        last = versions[-1] if versions else None
        new.backdated = bool(last and _is_older(new, last))
        if known := next((version for version in versions if _same(version, new)), None):
            known.stamp = stamp
        elif last and new.backdated:
            self._insert(new, self.uploads.index(last))
        elif last and in_place and last.source == new.source and not new.is_empty:
            new.label = last.label
            self.uploads[self.uploads.index(last)] = new
        else:
            self._insert(new, len(self.uploads))

    def add_by_hand(self, found: Found, source: Path) -> None:
        """Keep what someone put into submitted/ as the newest version, whatever came before."""
        if not any(upload.stamp == _stamp(found) for upload in self.uploads):
            self._insert(self._read(found, str(source), _stamp(found)), len(self.uploads))

    def _read(self, found: Found, source: str, stamp: str) -> Upload:
        modified = max((entry.modified for entry in found.entries if entry.open), default=0)
        address, label = found.address, printable(found.address.name)
        upload = Upload(
            address, label, found.time, found.late, found.attempt, source, stamp, modified
        )
        unpacking = Unpacking()
        for path, content in unpacking.files(found.entries):
            digest = digest_of(content)
            while upload.files.get(path, digest) != digest:  # a zip may hold one name twice
                path = f"again/{path}"
            upload.files[path] = digest
            if not (self.folder / digest).exists():
                write_whole(self.folder / digest, content)
        upload.left_out = shortened(unpacking.left_out)
        upload.problems = shortened(unpacking.problems)
        return upload

    def _insert(self, new: Upload, place: int) -> None:
        labels = {upload.label for upload in self.uploads}
        name, number = new.label, 1
        while new.label in labels:
            number += 1
            new.label = f"{name} (version {number})"
        self.uploads.insert(place, new)


def _is_older(new: Upload, last: Upload) -> bool:
    """Whether an undated upload that comes second was made first, going by its files' times."""
    changed = set(new.files.values()) - set(last.files.values())
    is_earlier = 0 < new.modified < last.modified - 2  # a zip keeps times to two seconds
    return is_earlier and bool(changed and last.files) and not new.time


def _stamp(found: Found) -> str:
    listing = [found.address.name, *((e.parts, e.size, e.stamp) for e in found.entries)]
    return digest_of(ascii(listing))


def _same(one: Upload, other: Upload) -> bool:
    return (one.files, one.problems, one.time) == (other.files, other.problems, other.time)


def shortened(names: list[str]) -> list[str]:
    more = len(names) - MAX_NAMES_SHOWN
    return [*names[:MAX_NAMES_SHOWN], f"and {more} more"] if more > 0 else names


def oldest_first(uploads: list[Upload]) -> list[tuple[str, Upload]]:
    """Each with its time. One that is undated follows, and takes the time of, those seen before."""
    timed, latest = [], ""
    attempts = iter(sorted((u for u in uploads if u.attempt), key=lambda upload: upload.attempt))
    for upload in uploads:
        upload = next(attempts) if upload.attempt else upload
        latest = max(latest, upload.time)
        timed.append((upload.time or latest, upload))
    return sorted(timed, key=lambda pair: pair[0])
