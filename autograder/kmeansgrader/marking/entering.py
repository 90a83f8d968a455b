"""From what markers typed to the gradebook: the rules for conflicts, and the one way in."""

import time
from collections import defaultdict
from math import isclose

import msgspec

from ..gradebook import Submission
from ..wording import number
from .boxes import Box, Typed, gist
from .notes import Ticked, standing_ticks, ticked
from .readback import quoted


def weigh(typed: list[Typed]) -> tuple[list[Typed], list[str]]:
    """What may be entered, one for each box, and the conflicts."""
    by_box, sound, conflicts = defaultdict(list), [], []
    for one in typed:
        by_box[one.box.label].append(one)
    marked = {_item(one): one for one in typed if one.box.kind == "mark" and is_new(one)}
    for label, all_typed in by_box.items():
        first, held = all_typed[0], all_typed[0].box.held
        if first.box.kind == "ticks" and _item(first) in marked:
            all_typed.append(marked[_item(first)])
        said = ", but ".join(f"{quoted(one.note.text)} in {one.where}" for one in all_typed)
        knew = any(one.knew is None or gist(held) in one.knew for one in all_typed)
        if len({gist(one.note.text) for one in all_typed}) > 1:
            conflicts.append(f"{label}: conflict: {said}.")
        elif held and is_new(first) and not knew:
            conflicts.append(
                f"{label}: conflict: {quoted(first.note.text)} in {first.where}, but "
                f"{quoted(held)} was entered since. A plain table or formgrader can overrule that."
            )
        else:
            sound.append(first)
    return sound, conflicts


def is_new(typed: Typed) -> bool:
    return gist(typed.note.text) != gist(typed.box.held)


class Changes:
    """What to write to the gradebook, by student, and a line for each mark that was replaced."""

    def __init__(self, sound: list[Typed]) -> None:
        self.submissions: dict[str, Submission] = defaultdict(Submission)
        self.lines: list[str] = []
        self.marks = self.comments = self.questions = 0
        items = defaultdict(list)
        for typed in sound:
            box, note = typed.box, typed.note
            if box.kind == "ticks":
                items[_item(typed)].append(typed)
                continue
            if is_new(typed) and box.kind == "comment":
                self._comment(box, note.text)
            elif is_new(typed):
                self._mark(box, float(note.text), box.is_outdated(note))
            self._keep(box, f"{box.kind} {box.cell}", note)
        for ticks in items.values():
            self._tick(ticks)

    def _tick(self, typed: list[Typed]) -> None:
        """An item gets its mark once all of its questions have been judged."""
        student, mark, questions = typed[0].box.student, typed[0].box.mark, typed[0].questions
        new = {one.box.cell: one.note for one in typed}
        notes = standing_ticks(student, mark) | new
        standing = [n for n in questions if n in notes and isclose(notes[n].out_of, questions[n])]
        given, is_complete = mark.given, len(standing) == len(questions)
        self.questions += len(new)
        if is_complete:
            given = [round(sum(notes[name].points for name in standing), 2)]
            boxes = [Box(student, mark, "ticks", name) for name in standing]
            outdated = any(box.is_outdated(notes[box.cell]) for box in boxes)
            self._mark(typed[0].box, given[0], outdated)
        all_notes = ticked(student, mark).questions | new
        item = Ticked(time.time(), given, standing, all_notes, is_complete)
        self._keep(typed[0].box, f"ticks {mark.part.name}", item)

    def _mark(self, box: Box, points: float, outdated: bool) -> None:
        """One member holds a team's mark, so that one edit in formgrader changes it."""
        name, holder = box.mark.part.name, _holder(box)
        for member, entry in box.mark.entries.items():
            if member == holder:
                self.submissions[member].entries[name] = entry.marked(points, outdated)
            elif entry.manual is not None:
                self.submissions[member].entries[name] = entry.marked(None, entry.auto is None)
        self.marks += 1
        if outdated:
            self.lines.append(f"{box.who}, {name}: reopened, as an answer changed meanwhile.")
        elif was := Box(box.student, box.mark, "mark", name).held:
            self.lines.append(f"{box.who}, {name}: now {number(points)}, was {was}.")

    def _comment(self, box: Box, text: str) -> None:
        for member in box.mark.entries:
            self.submissions[member].comments[box.cell] = text if member == _holder(box) else ""
        self.comments += 1

    def _keep(self, box: Box, name: str, note: msgspec.Struct) -> None:
        for member in box.mark.entries:
            self.submissions[member].notes[name] = msgspec.json.encode(note)


def _item(typed: Typed) -> tuple[str, str]:
    return typed.box.who, typed.box.mark.part.name


def _holder(box: Box) -> str:
    return max(box.mark.entries, key=lambda member: box.mark.entries[member].manual is not None)
