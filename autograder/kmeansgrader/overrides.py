"""overrides.txt: the instructor's decisions, one a line, applied afresh at every run."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar

from .course import Course, CourseError
from .dates import parse_time
from .files import write_whole
from .lms.directory import Directory
from .names import id_key
from .tables import read_text

Value = TypeVar("Value")

FILE = "overrides.txt"
KINDS = ("owner", "count", "file", "partners", "date", "extension", "adjustment", "settled")
NOBODY = "nobody"
# A # starts a note, unless it is part of "question #3" or of Brightspace's "#aexample".
VALUE = re.compile(r'["“`](.*?)["”`](?: ?#.*)?|(.*?)(?:(?<!,) #(?!\d).*| # .*)?')
ADJUSTMENT = re.compile(
    r"([-+]?) ?(\d{1,3}(?:[.,]\d\d?)?|\.\d\d?)(?: ?(?:points?|pts?|marks?))?"
    r"(?:: ?(.*)|[,;.]? (.*))?",
    re.IGNORECASE,
)
# What would go on with the amount, as in "-1 1/2", "-10 percent" or "-2 per day".
MORE_AMOUNT = re.compile(
    r"\W*(?:[\d¼½¾⅓⅔%]|(?:per|percent\w*|pct|pro[cz]ent|pou?r ?c\w+|and|plus|minus|times|x|half"
    r"|quarters?|thirds?|(?:out )?of|each|every|a day|days?|letters?|grades?)\b)",
    re.IGNORECASE,
)
TEMPLATE = """\
# Your decisions, one a line. They apply at every `kmeans-course grade`.
# Where a student needs attention, results/summary.html gives the line to copy here.
# From a # on, a line is a note to yourself. These lines are only examples.

# Whose an upload is. Name it by the LMS's number for the uploader, or as the download does.
#   owner 41007 = aexample
#   owner 41099 = nobody

# Which upload counts for a student's team. Later ones are then left out.
#   count aexample = 41007-88210 - Ada Example - Oct 5, 2026 105 PM

# Which copy of a notebook counts, where an upload holds several.
#   file aexample = project.zip/part1_kmeans (1).ipynb

# Who worked with whom, whatever the roster and the reports say.
#   partners aexample = bsample, cmodel
#   partners dtrial = nobody

# When a team handed in, where the download does not say or you know better.
#   date aexample = 2026-10-06 09:30

# A later due date for a student and their team.
#   extension aexample = 2026-10-08 23:59

# Points added to one student's total, and a reason that the student will read.
#   adjustment aexample = -2: The worksheet came a week late.

# A problem that you have looked at and accept as it stands. Quote its words from summary.html.
# The second example gives a missing student 0.
#   settled aexample = report.ipynb is missing
#   settled bsample = nothing handed in
"""


@dataclass
class Line:
    number: int
    kind: str
    subject: str
    value: str

    def mistake(self, cause: str) -> CourseError:
        return CourseError(f"{FILE}, line {self.number}: {cause}")


@dataclass
class Adjustment:
    points: float
    reason: str = ""


@dataclass
class Overrides:
    """All but `owner` lines, which are about uploads. The keys are student ids."""

    counts: dict[str, list[Line]] = field(default_factory=dict)
    files: dict[str, list[Line]] = field(default_factory=dict)
    partners: dict[str, frozenset[str]] = field(default_factory=dict)  # each one's whole team
    dates: dict[str, datetime] = field(default_factory=dict)
    extensions: dict[str, datetime] = field(default_factory=dict)  # the new due date
    adjustments: dict[str, Adjustment] = field(default_factory=dict)
    settled: dict[str, list[Line]] = field(default_factory=dict)  # each quotes a problem
    unused: list[str] = field(default_factory=list)  # a sentence on each line that names nobody


def write_template(course: Course) -> None:
    if not (course.root / FILE).exists():
        write_whole(course.root / FILE, TEMPLATE)


def override_line(kind: str, subject: str, value: str) -> str:
    """A line for the instructor to paste."""
    return f'{kind} {subject} = "{value}"' if "#" in value else f"{kind} {subject} = {value}"


def read_lines(course: Course) -> list[Line]:
    path = course.root / FILE
    lines = []
    for number, text in enumerate(read_text(path).splitlines() if path.exists() else [], 1):
        text = " ".join(text.split())
        if not text or text.startswith("#"):
            continue
        left, _, value = text.partition("=")
        kind, _, subject = left.partition(" ")
        line = Line(number, kind.lower(), subject.strip(' "“”`'), _value(value.strip()))
        if line.kind not in KINDS:
            raise line.mistake(f"it starts with '{kind}', and not one of {', '.join(KINDS)}.")
        if not (line.subject and line.value):
            raise line.mistake(f"it should read `{line.kind} WHO = WHAT`.")
        if line.kind in PARSERS:
            PARSERS[line.kind](line)  # a mistake stops the run before anything changes
        lines.append(line)
    return lines


def interpret(lines: list[Line], directory: Directory) -> Overrides:
    overrides = Overrides()
    # `partners` goes first, because without a roster it can bring in students.
    for line in sorted(lines, key=lambda line: line.kind != "partners"):
        if line.kind == "owner":
            continue
        if not (directory.roster or directory.find(line.subject)):
            # Without a roster this may be a typing slip, or someone who has yet to hand in.
            overrides.unused.append(str(line.mistake(f"no work from {line.subject} so far.")))
        else:
            _apply(line, _student(line, line.subject, directory), overrides, directory)
    return overrides


def students_named(line: Line, directory: Directory) -> list[str]:
    """The ids right of the equals sign. Without a roster, a new name makes a new student."""
    if id_key(line.value) == NOBODY:
        return []
    names = [line.value] if directory.find(line.value) else line.value.split(",")
    for name in names:
        if name.strip() and not (directory.roster or directory.find(name)):
            directory.add_guest(name, name.strip())
    return [_student(line, name.strip(), directory) for name in names if name.strip()]


def _apply(line: Line, student: str, overrides: Overrides, directory: Directory) -> None:
    def once(table: dict[str, Value], key: str, value: Value) -> None:
        if table.setdefault(key, value) != value:
            raise line.mistake(f"an earlier `{line.kind}` line for {key} says otherwise.")

    lists = {"count": overrides.counts, "file": overrides.files, "settled": overrides.settled}
    if line.kind in lists:
        lists[line.kind].setdefault(student, []).append(line)
    elif line.kind == "partners":
        team = frozenset([student, *students_named(line, directory)])
        for member in sorted(team):
            once(overrides.partners, member, team)
    elif line.kind == "adjustment":
        once(overrides.adjustments, student, _adjustment(line))
    else:
        once(overrides.dates if line.kind == "date" else overrides.extensions, student, _time(line))


def _student(line: Line, text: str, directory: Directory) -> str:
    found = directory.find(text)
    if len(found) > 1:
        raise line.mistake(f"'{text}' could be {' or '.join(found)}. Write one of those.")
    if not found:
        raise line.mistake(f"'{text}' is not in the class. Correct the line, or delete it.")
    return found[0]


def _value(text: str) -> str:
    """Without its quotes and its note."""
    found = VALUE.fullmatch(text)
    return (found[1] or found[2] or "").strip() if found else text


def _time(line: Line) -> datetime:
    if not (time := parse_time(line.value)):
        raise line.mistake(f"'{line.value}' is not a clear date. Write it like 2026-10-08 23:59.")
    return time


def _adjustment(line: Line) -> Adjustment:
    found = ADJUSTMENT.fullmatch(re.sub("^[−–]", "-", line.value))  # a word processor's minus
    if not found or MORE_AMOUNT.match(found[4] or ""):
        raise line.mistake(
            f"'{line.value}' should be points, like -2 or +1.5, then a colon and any reason."
        )
    return Adjustment(float(found[1] + found[2].replace(",", ".")), found[3] or found[4] or "")


PARSERS = {"date": _time, "extension": _time, "adjustment": _adjustment}
