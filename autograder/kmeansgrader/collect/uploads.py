"""Every upload ever seen, so that no later download can lose one."""

from dataclasses import dataclass, field

from ..lms.records import Address
from ..names import name_key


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

    def is_called(self, text: str) -> bool:
        return self.label.casefold() == text.casefold()


def oldest_first(uploads: list[Upload]) -> list[Upload]:
    """By time, or by Canvas's numbers. One that has neither follows all that were seen before."""
    places, latest = {}, ("", 0)
    for upload in uploads:
        own = (upload.address.time, upload.address.attempt)
        latest = max(latest, own)
        places[upload] = own if any(own) else latest
    return sorted(uploads, key=places.__getitem__)
