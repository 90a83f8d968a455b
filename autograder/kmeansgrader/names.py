"""Comparing people's names, and turning any text into a name that every file system takes."""

import re
import unicodedata
from collections.abc import Container

from kmeanslab.notebook.team import words

MAX_NAME_BYTES = 100
RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
TEAM = re.compile(r"(project)?(group|team|pair|groupe|gruppe|grupo|groep|equip[eo])(s|n|name|\d*)")


def name_key(name: str) -> str:
    """The same for "Zoë O'Neil" and "ONEIL, Zoe"."""
    return " ".join(sorted(words(name)))


def heading_key(text: str) -> str:
    """The same for "Last Name", "LastName" and "last_name"."""
    return "".join(words(text[:100]))


def id_key(text: str) -> str:
    """The same for a username or a number as typed, as exported, and as Excel leaves it."""
    key = safe_name(text.strip().lstrip("#")).casefold()
    number = re.fullmatch(r"0*(\d+)(\.0)?", key)
    return number[1] if number else key


def says_team(text: str) -> bool:
    """Whether a heading or a name has a word for a team in it."""
    return any(TEAM.fullmatch(word) for word in words(text))


def printable(text: str) -> str:
    """One tidy line, whatever a file was called."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    return line if line.isprintable() else "".join(c if c.isprintable() else "_" for c in line)


def safe_name(text: str) -> str:
    """The text as one file or folder name that is neither a path nor a glob pattern."""
    name = re.sub(r'[<>:"/\\|?*\[\]{}=`]', "_", printable(text))
    name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore").lstrip(". -").rstrip(". ")
    return f"_{name}" if not name or RESERVED_ON_WINDOWS.match(name) else name


def unused_name(text: str, taken: Container[str], suffix: str = "") -> str:
    """A safe name, numbered if `taken` holds it already. `taken` is in casefolded form."""
    stem = safe_name(text)
    name, number = stem + suffix, 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem} ({number}){suffix}"
    return name
