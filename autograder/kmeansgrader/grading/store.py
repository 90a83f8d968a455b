"""Putting results into the gradebook, without touching what a person has marked."""

from dataclasses import replace

from ..gradebook import Part, Submission
from ..wording import number
from .graded import Graded


def with_result(
    submission: Submission, graded: Graded, parts: list[Part]
) -> tuple[Submission, list[str]]:
    """The change that stores this result, and a phrase for each mark that it moves or reopens."""
    before = Graded.of(submission) or Graded()
    if not graded.tests:  # nothing was graded, so typed marks still belong to the earlier answers
        graded = replace(graded, answers=before.answers)
    change, moved = Submission(notes=graded.as_notes()), []
    for part in parts:
        entry, test = submission.entries[part.name], graded.tests.get(part.name)
        auto = test.points if test else None if part.counts else 0.0
        if part.name in before.tests and entry.auto != auto:
            moved.append(f"{part.name} {number(entry.auto) or 'none'} → {number(auto) or 'none'}")
        waiting = auto is None if entry.manual is None else entry.needs_marking
        is_new = before.answers.get(part.name) not in (None, graded.answers.get(part.name))
        if entry.manual is not None and is_new:
            waiting = True
            moved.append(f"{part.name} is reopened, since its answer changed")
        change.entries[part.name] = replace(entry, auto=auto, needs_marking=waiting)
    return change, moved
