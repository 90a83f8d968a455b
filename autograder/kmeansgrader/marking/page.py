"""`kmeans-course marks --markers`: a page for each marker, which works offline."""

import math
import re
import secrets
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec

from kmeanslab.notebook.markdown import to_html

from ..course import Course, CourseError
from ..files import write_whole
from ..names import safe_name
from ..reports import write_results
from ..reports.pages import TEMPLATES
from ..wording import plural, some, title
from .criteria import Question, questions
from .exhibits import HandIn, with_maths
from .marks import class_marks
from .shares import Job, Shares, share
from .sheet import to_mark
from .tasks import Task
from .thumbnails import Pictures

MOST_BYTES = 18_000_000  # of a page's answers and pictures

Step = dict[str, Any]


def write_pages(course: Course, markers: list[str], by: str | None = None) -> Iterator[str]:
    if len({safe_name(marker).casefold() for marker in markers}) < len(markers):
        raise CourseError(f"Two markers would get the same page: {', '.join(markers)}.")
    with course.locked():
        marks = class_marks(course)
        students, asked = to_mark(marks), questions(course, marks.parts)
        yield from (f"{q.title} has one box for its points: {q.flaw}." for q in asked if q.flaw)
        tasks = [Task(question, student) for question in asked for student in students]
        tasks = [task for task in tasks if task.box.is_open and task.ticks is not None]
        shares = _shared(course, tasks, markers, by)
        pictures, by_work = Pictures(), defaultdict(list)
        steps: dict[str, Step] = {}
        for task in (task for task in tasks if task.key in shares.jobs):
            by_work[task.student.student.work].append(task)
        yield f"Reading {plural(len(by_work), 'hand-in')}."
        for its_tasks in by_work.values():
            hand_in = HandIn(course, marks, its_tasks[0].student.student, pictures)
            steps |= {task.key: task.step(hand_in) for task in its_tasks}
        for marker in markers:
            own = [task for task in tasks if shares.jobs.get(task.key) == marker]
            path = course.results / "marking" / f"{safe_name(marker)}.html"
            write_whole(path, _page(shares, marker, asked, [steps[t.key] for t in own], pictures))
            left = [_group(task, shares.by) for task in own if not task.is_done]
            which = f" ({some(dict.fromkeys(left), 5)})" if left else ""
            yield f"{path}: {plural(len(left), 'answer')} to mark{which}."
        yield "Send each marker their page. They save a file, marks-NAME.json."
        yield f"To read those, put their paths after `{course.command('marks')}`."
        yield from write_results(course, marks)


def _shared(course: Course, tasks: list[Task], markers: list[str], by: str | None) -> Shares:
    before, sections = Shares.of(course), {task.student.student.section for task in tasks} - {""}
    if by == "section" and not sections:
        raise CourseError("The roster has no sections to share the marking by.")
    by = by or before.by or ("section" if len(sections) >= max(len(markers), 2) else "question")
    jobs = [Job(t.key, _group(t, by), _effort(t.question), t.is_done) for t in tasks]
    kept = {job.key: before.jobs.get(job.key, "") for job in jobs if job.is_done or by == before.by}
    afresh = (sorted(markers), by) != (before.markers, before.by)
    shares = Shares(before.course, sorted(markers), by, share(jobs, markers, kept, afresh))
    shares.save(course)
    return shares


def _effort(question: Question) -> int:
    return len(question.criteria) or math.ceil(question.out_of)


def _group(task: Task, by: str) -> str:
    return (
        (task.student.student.section or "no section") if by == "section" else task.question.title
    )


def _page(
    shares: Shares, marker: str, asked: list[Question], steps: list[Step], pictures: Pictures
) -> str:
    names = {step["question"] for step in steps}
    keys = {key for s in steps for key in re.findall(r'src="(#\w+)"', s["answer"] + s["beside"])}
    data = {
        "course": shares.course,
        "marker": marker,
        "questions": {q.name: _described(q) for q in asked if q.name in names},
        "steps": steps,
        "pictures": pictures.addresses(keys, MOST_BYTES - len(msgspec.json.encode(steps))),
    }
    # Either of "</" and "<!" could change where the page's script element ends.
    return TEMPLATES.get_template("marking.html").render(
        marker=marker,
        data=msgspec.json.encode(data).decode().replace("</", "<\\/").replace("<!", "\\u003c!"),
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
