"""What filled marks sheets would change in the gradebook, and what they must not."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..course import Course, CourseError
from ..lms.roster import MAX_TITLE_ROWS
from ..names import id_key
from ..tables import Rows, readings
from ..tables import number as read_number
from ..wording import number
from .boxes import Box, Column, Issue, all_columns
from .marks import ClassMarks, StudentMarks
from .workbook import ABOUT, STAMP, STUDENT

WORD = re.compile(r"[^\s\x00-\x1f]+")


@dataclass
class Typed:
    """What a marker put in one box."""

    box: Box
    text: str  # a mark is written as `number` writes it
    where: str
    issue: Issue
    entered: dict[str, str]  # what this same file entered when it was read before

    @property
    def outdated(self) -> bool:
        """Whether the work was regraded with another answer after the sheet was written."""
        return self.issue.answers.get(self.box.key, self.box.answer) != self.box.answer


@dataclass
class Reading:
    course: Course
    marks: ClassMarks
    issues: dict[str, Issue] = field(default_factory=dict)  # by stamp
    changes: list[list[Typed]] = field(default_factory=list)  # each list agrees on one box
    refused: list[str] = field(default_factory=list)

    def read(self, paths: list[Path]) -> "Reading":
        typed = defaultdict(list)
        for path in paths:
            for one in self._in_file(path):
                typed[one.box.label].append(one)
        for label, all_typed in typed.items():
            self._weigh(label, all_typed)
        return self

    def _weigh(self, label: str, typed: list[Typed]) -> None:
        first, held = typed[0], typed[0].box.held
        said = ", but ".join(f"{_quoted(one.text)} in {one.where}" for one in typed)
        if not all(_same(one.text, first.text) for one in typed):
            self.refused.append(f"{label}: conflict: {said}.")
        elif held and not _same(held, first.text) and not any(_saw(one, held) for one in typed):
            self.refused.append(
                f"{label}: conflict: {_quoted(first.text)} in {first.where}, but {_quoted(held)} "
                "was entered since. To overrule that, use formgrader or a fresh sheet."
            )
        else:
            self.changes.append(typed)

    def _in_file(self, path: Path) -> Iterator[Typed]:
        columns = {_plain(t): c for c in all_columns(self.marks) for t in (c.name, c.heading)}
        tables = [table for rows in readings(path) if (table := _table(rows, columns))]
        if not tables:
            raise CourseError(
                f"{path} is not a marks sheet: it has no row of headings with `{STUDENT}` and an "
                "item to mark. `kmeans-course marks DIR` writes one."
            )
        by_id, by_name = defaultdict(list), defaultdict(list)  # without a roster, names are the ids
        for key, student in self.marks.students.items():
            by_id[id_key(key)].append(student)
            by_name[id_key(student.student.name or key)].append(student)
        for header, rows in tables:
            for place, heading in enumerate(header):
                known = heading in (*columns, *ABOUT, STAMP)
                if not known and any("".join(row[place : place + 1]) for row in rows.values()):
                    name = f"'{heading}'" if heading else f"number {place + 1}"
                    self.refused.append(f"{path}: column {name} is not an item, with its maximum.")
            for line, row in rows.items():
                cells, where = dict(zip(header, row, strict=False)), f"{path}, row {line}"
                filled = [
                    (columns[heading], text)
                    for heading, text in zip(header, row, strict=False)
                    if text and heading in columns
                ]
                who = cells.get(STUDENT, "")
                exact = self.marks.students.get(who)
                found = [exact] if exact else by_id[id_key(who)] or by_name[id_key(who)]
                if any(row[len(header) :]):
                    self.refused.append(f"{where}: it has more cells than there are headings.")
                elif filled and len(found) != 1:
                    self.refused.append(f"{where}: {_quoted(who)} is not a student of this class.")
                elif filled:
                    issue = self._issue(cells.get(STAMP, ""))
                    yield from self._in_row(found[0], filled, where, issue, path)

    def _in_row(
        self,
        student: StudentMarks,
        filled: list[tuple[Column, str]],
        where: str,
        issue: Issue,
        path: Path,
    ) -> Iterator[Typed]:
        entered = issue.read.setdefault(str(path.resolve()), {})
        for column, text in filled:
            box, out_of = Box(student, column), column.part.out_of
            points = read_number(_plain(text))
            if points is not None and not column.is_comment:
                text = number(points)
            if _same(text, entered.get(box.key, issue.held.get(box.key, ""))):
                continue  # as it was when this file was written, or last read
            if not student.graded:
                cause = "there is no graded work to mark. An `adjustment` can give points"
            elif not column.is_comment and points is None:
                cause = f"{_quoted(text)} is not a number"
            elif not column.is_comment and not 0 <= (points or 0) <= out_of:
                cause = f"{text} is out of range: marks run from 0 to {number(out_of)}"
            else:
                yield Typed(box, text, where, issue, entered)
                continue
            self.refused.append(f"{box.label}: {cause} ({where}).")

    def _issue(self, stamp: str) -> Issue:
        if stamp not in self.issues:
            issue = Issue.load(self.course, stamp)
            self.issues[stamp] = self.issues.setdefault(issue.stamp, issue)
        return self.issues[stamp]


def _table(rows: Rows, columns: dict[str, Column]) -> tuple[list[str], dict[int, list[str]]] | None:
    """The headings, and the rows under them by number, if these rows hold a marks sheet."""
    for top, row in enumerate(rows[:MAX_TITLE_ROWS]):
        header = [_plain(cell) for cell in row]
        if STUDENT in header and any(heading in columns for heading in header):
            body = enumerate(rows[top + 1 :], top + 2)
            return header, {
                line: [c.strip() for c in cells] for line, cells in body if cells != row
            }
    return None


def _saw(typed: Typed, held: str) -> bool:
    """Whether the marker knew what the gradebook holds, and so means to replace it."""
    written = typed.issue.held.get(typed.box.key, "")
    if typed.box.key in typed.entered and _same(typed.text, written):
        return False  # more likely another marker's untouched copy under the same name
    return _same(held, typed.entered.get(typed.box.key, written))


def _same(one: str, other: str) -> bool:
    """A spreadsheet changes line ends and spaces, and cannot hold control characters."""
    return WORD.findall(one) == WORD.findall(other)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


def _quoted(text: str) -> str:
    return repr(text[:40]) if read_number(text) is None else text
