"""Manual marks and comments follow the work that they were given for, to another id or team."""

from dataclasses import replace

from ..course import Course
from ..gradebook import Entry, Submission, enrol, item_of, read_gradebook, write_gradebook
from .graded import Graded
from .successors import Succession


def hand_over(course: Course, successions: list[Succession]) -> list[str]:
    """Fill the takers' empty boxes, in one transaction, and say whose marks went where."""
    pages = read_gradebook(course)[1]
    successions = [one for one in successions if pages[one.giver].is_marked]
    if not successions:
        return []
    with course.gradebook() as book:
        for key, taker in {one.taker.id: one.taker for one in successions}.items():
            if not pages[key].entries:
                enrol(book, taker)
    pages = read_gradebook(course)[1]
    made = [
        f"{one.giver} → {one.taker.id}"
        for one in sorted(successions, key=lambda one: not one.same_person)
        if _hand_over(course, one, pages)
    ]
    concerned = {key for one in successions for key in (one.giver, one.taker.id)}
    write_gradebook(course, {key: pages[key] for key in concerned})
    return [f"Manual marks followed the work: {', '.join(made)}."] if made else []


def _hand_over(course: Course, one: Succession, pages: dict[str, Submission]) -> bool:
    """A person's marks move. A team's are copied, since the giver may keep some of that work."""
    giver, taker = pages[one.giver], pages[one.taker.id]
    team = [taker] if one.same_person else [taker, *(pages[key] for key in one.taker.partners)]
    personal = [] if one.same_person else course.settings.personal_items
    cells = [
        cell
        for cell, entry in giver.entries.items()
        if entry.is_marked and not item_of(cell, personal)
        if not any(cell in page.entries and page.entries[cell].is_marked for page in team)
    ]
    comments = [
        cell
        for cell, text in giver.comments.items()
        if text and not item_of(cell, personal)
        if not any(page.comments.get(cell) for page in team)
    ]
    if not (cells or comments or giver.flagged.difference(*(p.flagged for p in team))):
        return False
    changed = _changed_answers(course, one)
    for cell in cells:
        entry = giver.entries[cell]
        waits = entry.needs_marking or cell in changed
        taker.entries[cell] = replace(entry, id=taker.entries[cell].id, needs_marking=waits)
        if one.same_person:
            giver.entries[cell] = Entry(entry.id)
    for cell in comments:
        taker.comments[cell] = giver.comments[cell]
        if one.same_person:
            giver.comments[cell] = ""
    taker.flagged |= giver.flagged
    return True


def _changed_answers(course: Course, one: Succession) -> set[str]:
    """Where the taker's last graded answer is not the one marked. Grading compares from there."""
    marked, own = (Graded.last(course, key) for key in (one.giver, one.taker.id))
    if marked and not own:
        marked.save(course, one.taker.id, "superseded")
    if not (marked and own):
        return set()
    return {cell for cell, answer in marked.answers.items() if own.answers.get(cell) != answer}
