"""Every upload ever seen, so that no later download can lose one."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..lms.records import Address
from ..names import name_key
from ..overrides import override_line
from .archives import Entry, Unpacking


@dataclass(eq=False)
class Upload:
    address: Address
    label: str  # its name, and a version if another upload had that name
    source: str = ""  # the download it was last read from
    stamp: str = ""  # of its files there: the same means not changed
    modified: float = 0  # the newest of its files' own times
    files: dict[str, str] = field(default_factory=dict)  # each path's digest
    left_out: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what kept a file from being read

    @property
    def account(self) -> tuple[str, ...]:
        """The same for every upload by one uploader."""
        lms, user_id, who = self.address.lms, self.address.user_id, self.address.who
        return (lms, user_id, name_key(who)) if lms else (self.address.name,)

    @property
    def is_empty(self) -> bool:
        return not (self.files or self.left_out or self.problems)

    def unpack(self, entries: list[Entry], keep: Callable[[bytes], str]) -> None:
        """Give `keep` each file that is worth keeping. It returns the digest."""
        unpacking = Unpacking()
        for path, content in unpacking.files(entries):
            digest = keep(content)
            while self.files.get(path, digest) != digest:  # a zip may hold one name twice
                path = f"again/{path}"
            self.files[path] = digest
        self.left_out, self.problems = unpacking.left_out[:100], unpacking.problems[:5]
        self.modified = max((entry.modified for entry in entries if entry.open), default=0)

    def is_called(self, text: str) -> bool:
        return self.label.casefold() == text.casefold()


def count_lines(student: str, uploads: list[Upload]) -> tuple[str, ...]:
    return tuple(override_line("count", student, upload.label) for upload in uploads)


def oldest_first(uploads: list[Upload]) -> list[Upload]:
    """By time, or by Canvas's numbers. One that has neither follows all that were seen before."""
    places, latest = {}, ("", 0)
    for upload in uploads:
        own = (upload.address.time, upload.address.attempt)
        latest = max(latest, own)
        places[upload] = own if any(own) else latest
    return sorted(uploads, key=places.__getitem__)
