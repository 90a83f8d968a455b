"""What helps the instructor to be fair. It is for a person to judge, and changes no mark."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PureWindowsPath
from statistics import mean

from kmeanslab.shape import Shape

from ..course import Course
from ..gradebook import item_of
from ..marking.boxes import Box
from ..marking.criteria import headed, is_written
from ..marking.marks import ClassMarks, Mark, StudentMarks
from ..marking.notes import standing_ticks, ticks_behind
from ..wording import title
from .likeness import Phrase, alike, phrases, pieces

LEAST_PHRASES = 22  # shorter answers are often alike by nature
LEAST_WORDS = 8  # a shorter answer may be a picture with a label
MOST_CHARACTERS = 20_000  # that are compared, of one text
COMMENTS = "Comments in the code"
COMMENT = re.compile(r"#.*|(\"{3}|'{3})(?s:.*?)\1")
NO_PROSE = re.compile(r"\{[{%].*?[%}]\}|(https?|data|attachment):\S+|^=== .*|^ *\|.*", re.M)


@dataclass
class Text:
    """Something written, with its mark if it has one."""

    about: str
    who: list[str]  # nobody for the model answer
    text: str
    points: float | None = None
    marker: str = ""


@dataclass
class Group:
    texts: list[Text]

    def pieces(self, text: Text) -> list[str]:
        """Every second piece is shared with the first text, or for that one, with the second."""
        other = self.texts[1] if text is self.texts[0] else self.texts[0]
        return pieces(text.text[:MOST_CHARACTERS], _phrases(other))


def marker_means(marks: ClassMarks) -> dict[str, dict[str, tuple[float, int]]]:
    """For each item or question, each marker's mean and how many they marked."""
    given: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for text in _marked(marks):
        given[text.about][text.marker].append(text.points or 0)
    return {
        about: {marker: (mean(points), len(points)) for marker, points in markers.items()}
        for about, markers in given.items()
    }


def unlike_marks(marks: ClassMarks) -> list[Group]:
    """Answers that are alike, and whose marks are not."""
    pools, groups = defaultdict(list), []
    for text in _marked(marks):
        if len(text.text.split()) >= LEAST_WORDS:
            pools[text.about].append(text)
    for pool in pools.values():
        # The numbers matter to a mark, so they count as words here.
        spelt = [re.sub(r"\d", lambda digit: "abcdefghij"[int(digit[0])] * 2, t.text) for t in pool]
        for places in alike([phrases(text[:MOST_CHARACTERS]) for text in spelt], whole=True):
            first, *others = (pool[place] for place in places)
            others.sort(key=lambda text: text.points == first.points)
            if others[0].points != first.points:
                groups.append(Group([first, *others]))
    return groups


def near_copies(course: Course, marks: ClassMarks) -> list[Group]:
    """Long answers and comments that are nearly those of others, or the model answer."""
    released = [cell for cells in Shape.of(course.release).cells.values() for cell in cells]
    handout = [cell.source for cell in released]
    headings = {cell.grade_id: headed(above.source)[0] for above, cell in pairwise(released)}
    given = phrases("\n".join(handout)) | phrases(_comments(handout))
    masters = [cell for cells in course.shape.cells.values() for cell in cells]
    model = {cell.grade_id: cell.source for cell in masters if is_written(cell)}
    code = [cell.source for cell in masters if cell.grade_id in course.shape.functions]
    items = [part.name for part in marks.parts if not part.is_test]
    pools: dict[str, list[Text]] = defaultdict(list)

    def add(who: list[str], written: dict[str, str], code: list[str]) -> None:
        pools[COMMENTS].append(Text(COMMENTS, who, _comments(code)))
        for cell, text in written.items():
            if item := item_of(cell, items):
                writers = [key for key in who if marks.students[key].student.reflection == cell]
                about = title(item) if writers else headings.get(cell) or title(cell)
                pools[item].append(Text(about, writers or who, text))

    add([], model, code)
    for key, student in marks.students.items():
        team = sorted([key, *student.student.partners])
        if student.graded and key == team[0]:
            add(team, student.graded.written, list(student.graded.code.values()))
    groups = []
    for pool in pools.values():
        long = [(text, own) for text in pool if len(own := _phrases(text) - given) >= LEAST_PHRASES]
        for places in alike([own for _, own in long]):
            texts = [long[place][0] for place in places]
            if any(text.who != texts[0].who for text in texts):
                groups.append(Group(texts))
    return sorted(groups, key=lambda group: len(group.texts))


def _marked(marks: ClassMarks) -> Iterator[Text]:
    """Each item's mark, once for those who share it, and those of its questions."""
    for part in marks.parts:
        for key, student in marks.students.items():
            mark = student.marks[part.name]
            if part.is_test or not student.graded or key != min(mark.entries):
                continue
            who, ticks = list(mark.entries), standing_ticks(student, mark)
            if mark.decided:
                text = _written(student, mark, part.name)
                yield Text(title(part.name), who, text, mark.given[0], _marker(student, mark))
            for cell, note in ticks.items():
                if cell != part.name and not Box(student, mark, "ticks", cell).is_outdated(note):
                    text = _written(student, mark, cell)
                    yield Text(note.title, who, text, round(note.points, 2), note.by)


def _marker(student: StudentMarks, mark: Mark) -> str:
    if markers := {note.by for note in ticks_behind(student, mark).values()}:
        return markers.pop() if len(markers) == 1 else "several"
    box = Box(student, mark, "mark", mark.part.name)
    return PureWindowsPath(box.note.by).name if box.note.text == box.held else "formgrader"


def _written(student: StudentMarks, mark: Mark, name: str) -> str:
    """The answers that this item or question marks."""
    written = student.graded.written if student.graded else {}
    cells = [student.student.reflection] if mark.part.personal else written
    return "\n\n".join(written.get(cell, "") for cell in cells if item_of(cell, [name]))


def _comments(code: list[str]) -> str:
    found = (comment[0] for source in code for comment in COMMENT.finditer(source))
    return "\n".join(dict.fromkeys(found))


def _phrases(text: Text) -> set[Phrase]:
    return phrases(NO_PROSE.sub(" ", text.text[:MOST_CHARACTERS]))
