"""`kmeans-course marks --markers`: a page for each marker, which works offline."""

import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import msgspec

from kmeanslab.notebook.markdown import to_html

from ..course import Course, CourseError
from ..files import write_whole
from ..grading.classlist import Student
from ..names import safe_name
from ..records import read_record, write_record
from ..reports import write_results
from ..reports.pages import TEMPLATES
from ..wording import plural, some, title
from .boxes import Box, gist
from .criteria import Question, questions
from .exhibits import HandIn, with_maths
from .marks import ClassMarks, StudentMarks, class_marks
from .notes import Tick, standing_ticks
from .pictures import Pictures
from .readback import Saved
from .shares import Job, share
from .sheet import to_mark


@dataclass
class Shares:
    """records/shares.json: who marks what."""

    course: str = field(default_factory=lambda: secrets.token_hex(8))  # browsers file work by it
    markers: list[str] = field(default_factory=list)
    by: str = ""
    jobs: dict[str, str] = field(default_factory=dict)


@dataclass
class Task:
    """One question, for one team or person."""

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
        mark = self.box.mark
        ticks = standing_ticks(self.student, mark)
        changed = [
            n for n in ticks if ticks[n].answer != Box(self.student, mark, "ticks", n).answer
        ]
        stands = self.question.name not in changed and bool(changed or not mark.reopened)
        return mark.decided or (stands and self.ticks is not None)

    @property
    def ticks(self) -> list[Tick] | None:
        """Those in the gradebook, if they are for these same criteria."""
        note = standing_ticks(self.student, self.box.mark).get(self.question.name)
        asked = [(criterion.text, criterion.points) for criterion in self.question.criteria]
        return note.ticks if note and [(t.text, t.points) for t in note.ticks] == asked else None


def write_pages(course: Course, markers: list[str], by: str | None = None) -> Iterator[str]:
    if len({safe_name(marker).casefold() for marker in markers}) < len(markers):
        raise CourseError(f"Two markers would get the same page: {', '.join(markers)}.")
    with course.locked():
        marks = class_marks(course)
        students, asked = to_mark(marks), questions(course, marks.parts)
        yield from (f"{q.title} has one box for its points: {q.flaw}." for q in asked if q.flaw)
        tasks = [Task(question, student) for question in asked for student in students]
        # What was marked in another way has no ticks to show.
        tasks = [
            t
            for t in tasks
            if t.box.is_open and not (t.is_done and t.question.criteria and not t.ticks)
        ]
        shares = _shared(course, tasks, markers, by)
        tasks = [task for task in tasks if task.key in shares.jobs]
        pictures, folder = Pictures(), course.results / "marking"
        steps = dict(_steps(course, marks, tasks, pictures))
        for marker in markers:
            own = [task for task in tasks if shares.jobs[task.key] == marker]
            path = folder / f"{safe_name(marker)}.html"
            write_whole(path, _page(shares.course, marker, own, steps, pictures))
            groups = dict.fromkeys(_group(task, shares.by) for task in own if not task.is_done)
            left = plural(sum(not task.is_done for task in own), "answer")
            yield f"{path}: {left} to mark" + (f" ({some(groups, 5)})." if groups else ".")
        yield "Send each marker their page. They save a file, marks-NAME.json."
        yield f"To read those, put their paths after `{course.command('marks')}`."
        yield from write_results(course, marks)


def _shared(course: Course, tasks: list[Task], markers: list[str], by: str | None) -> Shares:
    path = course.records / "shares.json"
    before = read_record(path, Shares) or Shares()
    sections = {task.student.student.section for task in tasks} - {""}
    if by == "section" and not sections:
        raise CourseError("The roster has no sections to share the marking by.")
    by = by or before.by or ("section" if len(sections) >= max(len(markers), 2) else "question")
    jobs = [
        Job(
            t.key,
            _group(t, by),
            len(t.question.criteria) or round(t.question.out_of + 0.5),
            t.is_done,
        )
        for t in tasks
    ]
    kept = {j.key: before.jobs.get(j.key, "") for j in jobs if j.is_done or by == before.by}
    afresh = (sorted(markers), by) != (before.markers, before.by)
    shares = Shares(before.course, sorted(markers), by, share(jobs, markers, kept, afresh))
    write_record(path, shares)
    return shares


def _group(task: Task, by: str) -> str:
    if by == "section":
        return task.student.student.section or "no section"
    return task.question.title.partition(": ")[0]


def _steps(
    course: Course, marks: ClassMarks, tasks: list[Task], pictures: Pictures
) -> Iterator[tuple[str, dict[str, Any]]]:
    """What the script needs for each task, by its key. Each hand-in is read once."""

    def work(task: Task) -> str:
        return task.student.student.work

    for _, group in groupby(sorted(tasks, key=work), work):
        its_tasks = list(group)
        hand_in = HandIn(course, marks, its_tasks[0].student.student, pictures)
        for task in its_tasks:
            box, question, me = task.box, task.question, task.student.student
            team = [marks.students[key].student for key in sorted([me.id, *me.partners])]
            comment = Box(task.student, box.mark, "comment", box.mark.function or question.name)
            blank = [
                Tick(criterion.text, criterion.points, False) for criterion in question.criteria
            ]
            step = vars(hand_in.exhibit(question, task.student)) | {
                "question": question.name,
                "who": ", ".join(_named(s) for s in team if s.id in box.mark.entries),
                "team": [f"{s.name} {s.id} {hand_in.names.get(s.id.casefold(), '')}" for s in team],
                "files": hand_in.files,
                "proposal": box.mark.auto if question.part.is_test else None,
                "earlier": "" if task.is_done else box.held,
                "mark": _saved(box, box.held, task.ticks)
                if task.is_done
                else _saved(box, "", blank),
                "comment": _saved(comment, comment.held, []),
            }
            yield task.key, step


def _named(student: Student) -> str:
    return student.id if student.name in ("", student.id) else f"{student.name} ({student.id})"


def _saved(box: Box, text: str, ticks: list[Tick] | None) -> Saved:
    who, part, was = box.student.student.id, box.mark.part, gist(box.held)
    return Saved(
        who,
        part.name,
        box.kind,
        box.cell,
        part.out_of,
        was,
        box.answer,
        box.note.at,
        text,
        ticks or [],
    )


def _page(
    course: str, marker: str, tasks: list[Task], steps: dict[str, Any], pictures: Pictures
) -> str:
    own = [steps[task.key] for task in tasks]
    keys = {key for s in own for key in re.findall(r'src="(#\w+)"', s["answer"] + s["beside"])}
    data = {
        "course": course,
        "marker": marker,
        "questions": {
            q.name: _described(q) for q in {t.question.name: t.question for t in tasks}.values()
        },
        "steps": own,
        "pictures": pictures.addresses(keys),
    }
    return TEMPLATES.get_template("marking.html").render(
        marker=marker,
        data=msgspec.json.encode(data).decode().replace("<", "\\u003c"),
        nonce=secrets.token_hex(16),
    )


def _described(question: Question) -> dict[str, Any]:
    hints = [criterion.look_for for criterion in question.criteria]
    return {
        "title": question.title,
        "item": title(question.part.name),
        "prompt": with_maths(to_html(question.prompt)),
        "notes": with_maths(to_html(question.notes)),
        "hints": [with_maths(to_html(hint)) for hint in hints],
        "expected": " ".join(hints) or question.notes,
        "out_of": question.out_of,
    }
