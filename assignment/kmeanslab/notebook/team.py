"""Who is in the team, and whose each reflection is. What does not fit the form is never guessed."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import NamedTuple

from .answers import PLACEHOLDER

MAX_LINE = 200  # characters of a line that are read

_DECORATION = re.compile(r"^[\s#>+•·–—*`-]*(\d{1,2}[.)])?|[*`\\\u200b\ufeff]|\b_+|_+\b")
_MEMBER = re.compile(r"([^\d():;|<>\[\]=@/&]+)\( ?[@#]?([\w.+'@-]+) ?\)[ .,;]*")
_WRITTEN_BY = re.compile(r"^written by\b[\s:–—-]*(.*?)(?:(?<=\w\w)\. .*)?$", re.I | re.M)
_SIGNED_LINE = re.compile(r"written by\b.*\w", re.I)
# Letters that Unicode does not take apart into a plain letter and an accent, and apostrophes.
_PLAIN_LETTERS = str.maketrans("øłđðıħ", "olddih", "'’ʼ`") | str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th"}
)


class Member(NamedTuple):
    name: str
    username: str  # as typed: it may be an address or a number


class TeamList(NamedTuple):
    members: list[Member]
    unread: list[str]  # every other line, without its bullet: a bare name, a remark, two people


def read_team(text: str) -> TeamList:
    """The team cell's lines. A member is a line of the form `Ada Example (aexample)`."""
    members, unread = [], []
    for line in _plain_lines(text):
        if (fit := _MEMBER.fullmatch(line)) and words(fit[1]) and words(fit[2]):
            members.append(Member(fit[1].strip(" ,-–—"), fit[2]))
        else:
            unread.append(line)
    return TeamList(list(dict.fromkeys(members)), list(dict.fromkeys(unread)))


def signature(text: str) -> str:
    """What follows "Written by:", on that line or the next, up to a full stop; "" if nothing."""
    lines = "\n".join(_plain_lines(text))
    lines = re.sub(r"(?im)^written by\W*\n(?=written by)", "", lines)  # the stub, left above
    return signed[1].strip(" .,") if (signed := _WRITTEN_BY.search(lines)) else ""


def writers(reflections: Mapping[str, str], team: Collection[Member]) -> dict[str, Member]:
    """The writer of each of these reflections, by grade_id. One that is in doubt is left out.

    It is the one member whose name and username hold every word of the signature, so "Ada" and
    "Example, Ada" are the same person. Someone who works alone need not sign.
    """
    found = {}
    for grade_id, text in reflections.items():
        signed = set(words(signature(text)))
        exact = [member for member in team if signed == set(words(member.name))]
        partly = [member for member in team if signed <= set(words(" ".join(member)))]
        if len(team) == 1 and not any(map(_SIGNED_LINE.match, _plain_lines(text))):
            partly = list(team)
        if len(candidates := (signed and exact) or partly) == 1:
            found[grade_id] = candidates[0]
    return found


def words(name: str) -> list[str]:
    """The words of a name, without accents, case or punctuation."""
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_PLAIN_LETTERS)
    # Only Latin-style accents go: in Devanagari or Japanese, a mark makes it another name.
    letters = re.sub("[\u0300-\u036f]", "", letters)
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).split()


def _plain_lines(text: str) -> list[str]:
    """The lines that say something, without bullets, emphasis or the placeholder."""
    text = unicodedata.normalize("NFKC", text).replace(PLACEHOLDER, "")
    lines = re.sub(r"<br ?/?>", "\n", text).splitlines()
    plain = (" ".join(_DECORATION.sub("", line[:MAX_LINE]).split()) for line in lines)
    return [line for line in plain if any(map(str.isalnum, line))]
