"""What markers typed, read from filled sheets, plain tables and the files that pages save."""

import math
import time
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

import msgspec

from ..course import Course, CourseError
from ..lms.roster import MAX_TITLE_ROWS
from ..names import id_key
from ..records import read_cache
from ..tables import Rows, read_text, readings
from ..tables import number as read_number
from ..wording import number
from .boxes import Box, Kind, Typed, gist
from .criteria import Question, questions
from .marks import ClassMarks, StudentMarks
from .notes import Note, Tick
from .workbook import ABOUT, CARRIED, STUDENT, Carried, Column, all_columns, last_sheet


class Saved(msgspec.Struct):
    """One box, as a marking page gets it and gives it back."""

    student: str
    part: str
    kind: Kind
    cell: str
    out_of: float  # the part's
    was: str  # the gist of what it held
    answer: str
    at: float
    text: str
    ticks: list[Tick]


class PageFile(msgspec.Struct):
    marker: str
    boxes: list[Saved]


class Reader:
    def __init__(self, course: Course, marks: ClassMarks) -> None:
        self.course, self.marks = course, marks
        self.columns = {_plain(column.name): column for column in all_columns(marks)}
        self.refused: list[str] = []
        self.sheets: dict[str, float] = {}  # when each student's row was written, if it is news

    @cached_property
    def questions(self) -> dict[str, Question]:
        """Only the pages' files need these."""
        return {question.name: question for question in questions(self.course, self.marks.parts)}

    def read(self, paths: list[Path]) -> list[Typed]:
        """All that is new and sound in these files. What is not sound is added to `refused`."""
        pages = [path for path in paths if path.suffix.lower() == ".json"]
        typed = [one for path in paths if path not in pages for one in self._in_sheet(path)]
        return [one for one in [*typed, *self._in_pages(pages)] if self._is_sound(one)]

    def _is_sound(self, typed: Typed) -> bool:
        box, text, out_of = typed.box, typed.note.text, typed.box.mark.part.out_of
        if not box.student.graded:
            cause = "there is no graded work to mark. An `adjustment` can give points"
        elif box.kind != "mark":
            return True
        elif (points := read_number(text)) is None:
            cause = f"{quoted(text)} is not a number"
        elif not 0 <= points <= out_of:
            cause = f"{text} is out of range: marks run from 0 to {number(out_of)}"
        else:
            return True
        self.refused.append(f"{box.label}: {cause} ({typed.where}).")
        return False

    def _student(self, who: str, where: str) -> StudentMarks | None:
        """By id, then as a spreadsheet may have changed it, then by name."""
        students, key = self.marks.students, id_key(who)
        found = (
            ([students[who]] if who in students else [])
            or [student for known, student in students.items() if id_key(known) == key]
            or [student for student in students.values() if id_key(student.student.name) == key]
        )
        if len(found) == 1:
            return found[0]
        self.refused.append(f"{where}: {quoted(who)} is not a student of this class.")
        return None

    def _in_pages(self, paths: list[Path]) -> Iterator[Typed]:
        latest = {}  # a page's file holds all that its marker has done, so a later one replaces it
        saves = [(path, _page_file(path)) for path in paths]
        boxes = [(saved, file.marker, path) for path, file in saves for saved in file.boxes]
        for saved, marker, path in sorted(boxes, key=lambda found: found[0].at):
            latest[marker, saved.student, saved.kind, saved.cell] = saved, path
        for (marker, *_), (saved, path) in latest.items():
            if student := self._student(saved.student, str(path)):
                yield from self._in_saved(student, saved, marker, str(path))

    def _in_saved(
        self, student: StudentMarks, saved: Saved, by: str, where: str
    ) -> Iterator[Typed]:
        question = self.questions.get(saved.part if saved.cell in student.functions else saved.cell)
        if not question or question.part.name != saved.part or saved.part not in student.marks:
            self.refused.append(f"{where}: {quoted(saved.cell)} is no longer asked.")
            return
        box = Box(student, student.marks[saved.part], saved.kind, saved.cell)
        note = Note(_tidy(saved.text, box), by, saved.at, saved.answer, question.title, saved.ticks)
        last = box.note if box.note.by == by else Note()
        if last.at >= saved.at or (box.kind != "comment" and not note.text):
            return
        same_scale = saved.out_of == question.part.out_of
        if box.kind == "ticks":
            met = [str(place) for place, tick in enumerate(note.ticks, 1) if tick.met]
            note.text = f"{number(note.points)} (ticked: {', '.join(met) or 'none'})"
            same_scale &= math.isclose(note.out_of, question.out_of) and bool(question.criteria)
            same_scale &= all(tick.points > 0 for tick in note.ticks)
        if same_scale or box.kind == "comment":
            item = {q.name: q.out_of for q in self.questions.values() if q.part == question.part}
            yield Typed(box, note, where, {saved.was, gist(last.text)}, item)
        else:
            self.refused.append(f"{box.label}: its points changed after it was marked ({where}).")

    def _in_sheet(self, path: Path) -> Iterator[Typed]:
        tables = [table for rows in readings(path) if (table := self._table(rows))]
        if not tables:
            raise CourseError(
                f"{path} is not a marks sheet: it has no row of headings with `{STUDENT}` and an "
                "item to mark. `kmeans-course marks DIR` writes one."
            )
        for header, rows in tables:
            for place, heading in enumerate(header):
                known = self._column(heading) or heading in (*ABOUT, CARRIED)
                if not known and any("".join(row[place : place + 1]) for row in rows.values()):
                    name = repr(heading) if heading else f"number {place + 1}"
                    self.refused.append(f"{path}: column {name} is not an item.")
            for line, row in rows.items():
                where = f"{path}, row {line}"
                if any(row[len(header) :]):
                    self.refused.append(f"{where}: it has more cells than there are headings.")
                else:
                    yield from self._in_row(
                        list(zip_longest(header, row, fillvalue="")), path, where
                    )

    def _in_row(self, cells: list[tuple[str, str]], path: Path, where: str) -> Iterator[Typed]:
        about, by = dict(cells), str(path.resolve()).removeprefix(str(self.course.root))
        filled = [(c, name, text) for name, text in cells if text and (c := self._column(name))]
        if not (student := self._student(about[STUDENT], where) if filled else None):
            return
        is_plain = CARRIED not in about and "to look at" not in about
        carried = Carried(time.time()) if is_plain else self._carried(student, about)
        # A gradebook that has not heard of this sheet is an older copy that was put back.
        is_news = carried.student == student.student.id and carried.at > last_sheet(student)
        overrules = is_plain or is_news
        if is_news:
            self.sheets[student.student.id] = carried.at
        for column, heading, text in filled:
            box, (was, answer) = column.box(student), carried.boxes.get(column.name, ("", ""))
            note, last = Note(_tidy(text, box), by, carried.at, answer or box.answer), box.note
            entered = gist(last.text) if (last.by, last.at) == (by, note.at) else was
            if gist(note.text) == entered and not overrules:
                continue
            if heading not in (_plain(column.name), _plain(column.heading)):
                self.refused.append(
                    f"{box.label}: '{heading}' is now '{column.heading}' ({where})."
                )
                continue
            # Back at the old value, it is more likely an untouched copy under the same name.
            knew = {was} if gist(note.text) == was else {was, entered}
            yield Typed(box, note, where, None if overrules else knew)

    def _column(self, heading: str) -> Column | None:
        return self.columns.get(heading.partition(" (of ")[0])

    def _table(self, rows: Rows) -> tuple[list[str], dict[int, list[str]]] | None:
        """The headings, and the rows under them by number, if these rows hold a marks sheet."""
        for top, row in enumerate(rows[:MAX_TITLE_ROWS]):
            header = [_plain(cell) for cell in row]
            if STUDENT in header and any(map(self._column, header)):
                body = enumerate(rows[top + 1 :], top + 2)
                return header, {n: [c.strip() for c in cells] for n, cells in body if cells != row}
        return None

    def _carried(self, student: StudentMarks, about: dict[str, str]) -> Carried:
        """A row that has lost what it carried counts as written before anything was marked."""
        text = about.get(CARRIED, "")
        with suppress(msgspec.MsgspecError, ValueError, RecursionError):
            return Carried.unpacked(text)
        # A sheet of course format 1 has only the name of a record.
        stamps = (self.course.records / "sheets").glob("sheet-*.json")
        record = next((read_cache(path, dict) for path in stamps if path.stem == text), None) or {}
        boxes = {}
        for column in self.columns.values():
            key = f"{student.student.id}/{column.name}"
            was = record.get("held", {}).get(key, "") if column.box(student).held else ""
            boxes[column.name] = gist(was), record.get("answers", {}).get(key, "")[:12]
        return Carried(0, boxes=boxes)


def quoted(text: str) -> str:
    return repr(text[:40]) if read_number(text) is None else text


def _page_file(path: Path) -> PageFile:
    try:
        return msgspec.json.decode(read_text(path), type=PageFile)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise CourseError(f"{path} is not as a marking page saves it ({error}).") from None


def _tidy(text: str, box: Box) -> str:
    """A mark as `number` writes it."""
    points = read_number(_plain(text)) if box.kind == "mark" else None
    return text.strip() if points is None else number(points)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()
