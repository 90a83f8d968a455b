"""Who is in the team and who wrote a reflection, read from what students typed in the report."""

import html
import re
from typing import NamedTuple

from .answers import PLACEHOLDER

MAX_CHARACTERS = 5000  # read no further: a team has three members at most
MAX_NAME_WORDS = 7  # anything longer is a sentence

_MARKUP = re.compile(
    r"</?(?:b|i|u|em|strong|span|font|center|ul|ol|h\d|a)(?:\s[^<>]*)?>|\(mailto:[^()]*\)"
    r"|[*`\\\"“”\u200b\ufeff]|(?<!\w)_+|_+(?!\w)"
)
_LINE_BREAK = re.compile(r"</?(?:br|li|p|div)\s*/?>", re.IGNORECASE)
_BULLET = re.compile(r"^(?:[\s#>+•·–—-]|\[[ xX]\]|\(?\d{1,2}[.)]|\d{1,2}\s|[a-c][.)]\s)+")
_PIECE = re.compile(
    r"([(\[<][^()\[\]<>]*[)\]>]|[,;:|&/\t、(]|\s[-+]\s|[–—]|\b(?:and|with|AND)\b(?![-.@]))"
)
_LABEL = re.compile(
    r"(?:(?:our|my|the|your|full|first|last|given|family|team|group|student|project|user|net|lms"
    r"|members?|partners?|teammates?|names?|surname|usernames?|login|e-?mail|address|id|number"
    r"|notes?|authors?|written|by|is|are|\d{1,2})(?:[\s#]+|$))+",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"(?:I|we|no)\s+(?-i:[a-z]).*|(?:team|group)\s.*|.*\b(?:alone|solo|myself|optional)"
    r"|none|me|tbd|.*=.*",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\((?:s?he|they)/[a-z/]+\)|\bn/a\b", re.IGNORECASE)
_LEAD_IN = re.compile(r"^(?:my|our|the|we|I)\b[\w ]*?\b(?:is|are|am)\s+", re.IGNORECASE)
_ACCOUNT = re.compile(r"[#@]?([\w.+'-]+(?:@[\w.-]+)?)")
_WRITTEN_BY = re.compile(r"(?:written\s*by\b|(?:author|name|by)\s*:)[\s:–—-]*", re.IGNORECASE)


class Member(NamedTuple):
    """Either part may be empty. `username` is as typed: it may be an address or a number."""

    name: str
    username: str


def members(text: str) -> list[Member]:
    """The people in a list like `Ada Example (aexample)`, however it is laid out."""
    found: list[Member] = []
    for line in _without_other_columns(_plain_lines(text)):
        people = _people(line)
        continues = re.match(r"[(\[<]|(user|e-?mail|(student |net ?)?id\b)", line, re.IGNORECASE)
        if continues and found and people and not people[0].name:
            # "Username: aexample" on a line of its own belongs to the name above it.
            username = people.pop(0).username
            found[-1] = Member(found[-1].name, found[-1].username or username)
        found += people
    return list(dict.fromkeys(found))


def writer(text: str) -> str:
    """What follows "Written by:" in a reflection, or "" if it is not signed."""
    lines = _plain_lines(text[:MAX_CHARACTERS]) + _plain_lines(text[MAX_CHARACTERS:][-200:])
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        if label := _WRITTEN_BY.match(line):
            # The reflection itself may start on the same line, or the name be on the next.
            name = re.split(r"(?<=[\w)]{3})[.:]\s|\s[-–—]\s|\s(?=I\s[a-z])", line[label.end() :])[0]
            if not name and len(below.split()) <= 4 and not re.search(r":|[.!?]$", below):
                name = below
            if members(name):
                return name.strip(" .,")
    return ""


def _plain_lines(text: str) -> list[str]:
    """The lines that say something, without Markdown, bullets or the placeholder."""
    text = re.sub(r"<!--.*?-->", "", html.unescape(text[:MAX_CHARACTERS]), flags=re.DOTALL)
    text = text.translate(str.maketrans("（），；：\xa0\u3000", "(),;:  "))
    text = _MARKUP.sub("", _LINE_BREAK.sub("\n", text.replace(PLACEHOLDER, "")))
    lines = (_BULLET.sub("", line).strip() for line in text.splitlines())
    return [line for line in lines if any(letter.isalnum() for letter in line)]


def _without_other_columns(lines: list[str]) -> list[str]:
    """A table's rows, cut down to the columns that are headed as names or accounts."""
    kept: list[str] = []
    wanted: list[int] = []
    for line in lines:
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        labels = [n for n, cell in enumerate(cells) if _LABEL.fullmatch(cell)]
        if len(cells) > 1 and not wanted and labels and not re.search(r"\d", line):
            wanted = labels
        elif len(cells) > 1 and wanted:
            kept.append(", ".join(cells[n] for n in wanted if n < len(cells) and cells[n]))
        else:
            kept.append(line)
    return kept


def _people(line: str) -> list[Member]:
    """The members on one line."""
    people: list[Member] = []
    pieces = _pieces(line)
    for n, (before, name, username) in enumerate(pieces):
        last = people[-1] if people else None
        account_follows = bool(username) or any(not piece[1] for piece in pieces[n + 1 : n + 2])
        if last is None or before in ("and", "with", "&", ";", "+"):
            people.append(Member(name, username))
        elif not name:
            _add_account(people, username)
        elif not last.name:
            people[-1] = Member(name, last.username)
        elif before == "(" or (before in "-–—:" and last.username and not account_follows):
            continue  # a nickname, a role or a major
        elif not before and account_follows and not username and " " not in name + last.name:
            people[-1] = Member(f"{last.name} {name}", "")  # "Ada (Addy) Example (aexample)"
        elif before == "," and _one_name(last, name):
            people[-1] = Member(f"{last.name}, {name}", username)
        else:
            people.append(Member(name, username))
    return people


def _add_account(people: list[Member], username: str) -> None:
    last = people[-1]
    if not last.name:
        people.append(Member("", username))
    elif not last.username:
        people[-1] = Member(last.name, username)
    elif len(people) > 1 and not people[-2].username:  # "Ada and Bo (aexample, bsample)"
        people[-2:] = [Member(people[-2].name, last.username), Member(last.name, username)]


def _one_name(last: Member, name: str) -> bool:
    """Whether a comma is that of "Example, Ada" rather than one between two people."""
    if last.username or "," in last.name:
        return False
    return " " not in last.name or " " not in name


def _pieces(line: str) -> list[tuple[str, str, str]]:
    """(the separator before it, name, username) for each stretch between separators."""
    pieces = []
    before = ""
    for n, part in enumerate(_PIECE.split(_ASIDE.sub("", _LEAD_IN.sub("", line)))):
        part = part.strip(" ")
        if n % 2 and part[-1] in ")]>":
            inside = (_name_and_account(text, True) for text in re.split("[,;:/]", part[1:-1]))
            pieces += [("(", *found) for found in inside if any(found)]
        elif n % 2:
            before = part.lower()
        elif any(found := _name_and_account(part, False)):
            pieces.append((before, *found))
            before = ""
    return pieces


def _name_and_account(text: str, bracketed: bool) -> tuple[str, str]:
    text = " ".join(_BULLET.sub("", text).split()).strip(" .!()[]<>")
    words = text.split()
    if not 0 < len(words) <= MAX_NAME_WORDS or _LABEL.fullmatch(text) or _REMARK.fullmatch(text):
        return "", ""
    account = _ACCOUNT.fullmatch(words[-1])
    alone = len(words) == 1 and text.isascii() and (bracketed or text.islower())
    if account and (alone or re.search(r"[\d@_]", words[-1])):
        name = " ".join(words[:-1])
        return ("" if _LABEL.fullmatch(name) else name), account[1]
    return (text, "") if any(letter.isalpha() for letter in text) else ("", "")
