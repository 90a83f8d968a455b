"""A task is one question for one team or person: one step on a marking page."""

import math
from dataclasses import dataclass
from typing import Any

from .boxes import Box, gist
from .criteria import Question
from .exhibits import HandIn
from .marks import StudentMarks
from .notes import Tick, standing_ticks
from .readback import Saved


@dataclass
class Task:
    question: Question
    student: StudentMarks

    @property
    def key(self) -> str:
        return f"{self.student.student.id}/{self.question.name}"

    @property
    def box(self) -> Box:
        mark, question = self.student.marks[self.question.part.name], self.question
        return Box(self.student, mark, "ticks" if question.criteria else "mark", question.name)

    @property
    def is_done(self) -> bool:
        """Of an item that was reopened, only the answers that changed are to do again."""
        student, mark, name = self.student, self.box.mark, self.question.name
        ticks = standing_ticks(student, mark)
        changed = [n for n in ticks if Box(student, mark, "ticks", n).is_outdated(ticks[n])]
        if name not in ticks or name in changed or (mark.reopened and not changed):
            return mark.decided
        return mark.decided or math.isclose(ticks[name].out_of, self.question.out_of)

    @property
    def ticks(self) -> list[Tick] | None:
        """What the page starts with. None if it was marked, but not by these criteria."""
        blank = [Tick(asked.text, asked.points, False) for asked in self.question.criteria]
        if not (blank and self.is_done):
            return blank
        note = standing_ticks(self.student, self.box.mark).get(self.question.name)
        given = note.ticks if note else []
        return given if [Tick(tick.text, tick.points, False) for tick in given] == blank else None

    def step(self, hand_in: HandIn) -> dict[str, Any]:
        """All that the page's script needs."""
        box, question, is_done = self.box, self.question, self.is_done
        comment = Box(self.student, box.mark, "comment", box.mark.function or question.name)
        return vars(hand_in.exhibit(question, self.student)) | {
            "question": question.name,
            "who": ", ".join(hand_in.called(key) for key in box.mark.entries),
            "team": [hand_in.called(key) for key in self.student.submissions],
            "files": hand_in.files,
            "proposal": box.mark.auto if question.part.is_test else None,
            "earlier": "" if is_done else box.held,
            "mark": _saved(box, box.held if is_done else "", self.ticks or []),
            "comment": _saved(comment, comment.held, []),
        }


def _saved(box: Box, text: str, ticks: list[Tick]) -> Saved:
    which = box.student.student.id, box.mark.part.name, box.kind, box.cell
    return Saved(*which, box.mark.part.out_of, gist(box.held), box.answer, box.note.at, text, ticks)
