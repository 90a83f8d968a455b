"""Manual marks and comments follow the work and the person that they were given for."""

from collections.abc import Iterator
from dataclasses import replace

from ..gradebook import Entry, Submission, item_of
from .classlist import Student
from .graded import Graded

REFLECTION = "reflection"


def hand_over(
    students: dict[str, Student], pages: dict[str, Submission], personal_items: list[str]
) -> list[tuple[str, str]]:
    """Bring `pages` into line with new ids and teams. Returns (giver, taker) for each move."""
    before = {name: Graded.of(page) or Graded() for name, page in pages.items()}
    moves = list(_follow_writers(students, pages, before))
    marked = {
        name: graded
        for name, graded in before.items()
        if pages[name].is_marked and (graded.tests or graded.problems)  # else it gave up its work
    }
    for giver, taker, same_person in sorted(_heirs(students, marked), key=lambda h: not h[2]):
        team = [pages[name] for name in [taker.id, *([] if same_person else taker.partners)]]
        gift = pages[giver]
        if not same_person:
            gift = _for_the_team(gift, personal_items, marked[giver].files == taker.files)
        if _copy(gift, marked[giver], team):
            moves.append((giver, taker.id))
        if same_person:
            pages[giver].entries = {cell: Entry(entry.id) for cell, entry in gift.entries.items()}
            pages[giver].comments = dict.fromkeys(gift.comments, "")
    return moves


def _follow_writers(
    students: dict[str, Student], pages: dict[str, Submission], before: dict[str, Graded]
) -> Iterator[tuple[str, str]]:
    """A comment on a reflection is its writer's, also once that cell is someone else's."""
    for writer in students.values():
        cell = before[writer.id].reflection
        for holder in [writer.id, *before[writer.id].partners] if cell else []:
            stays = cell == writer.reflection and holder in (writer.id, *writer.partners)
            if holder in students and not stays and (text := pages[holder].comments.get(cell)):
                own = pages[writer.id].comments
                own[REFLECTION] = f"{own.get(REFLECTION, '')}\n\n{text}".strip()
                pages[holder].comments[cell] = ""
                yield holder, writer.id


def _heirs(
    students: dict[str, Student], marked: dict[str, Graded]
) -> Iterator[tuple[str, Student, bool]]:
    """(the id that holds marks, the student who now has that work, whether they are one person)."""
    for taker in students.values():
        for giver, before in marked.items():
            if giver in (taker.id, *taker.partners):
                continue
            lost_the_files = giver not in students or students[giver].files != before.files
            if taker.id in before.partners:
                yield giver, taker, False
            elif giver in taker.earlier_ids and giver not in students:
                yield giver, taker, True
            elif lost_the_files and before.files == taker.files:
                yield giver, taker, False


def _for_the_team(page: Submission, personal_items: list[str], same_files: bool) -> Submission:
    """What another person may take. To other files only marks go, since they can be reopened."""
    entries = {
        cell: entry if same_files else replace(entry, extra=None)
        for cell, entry in page.entries.items()
        if not item_of(cell, personal_items)
    }
    if not same_files:
        return Submission(entries)
    comments = {cell: t for cell, t in page.comments.items() if not item_of(cell, personal_items)}
    return Submission(entries, comments, page.flagged, page.notes)


def _copy(gift: Submission, marked: Graded, team: list[Submission]) -> bool:
    """Give the first of the team what none of them has. Returns whether there was anything."""
    taker = team[0]
    marks = [
        cell
        for cell, entry in gift.entries.items()
        if entry.is_marked and not any(page.entries[cell].is_marked for page in team)
    ]
    comments = {
        cell: text
        for cell, text in gift.comments.items()
        if text and not any(page.comments.get(cell) for page in team)
    }
    flags = gift.flagged.difference(*(page.flagged for page in team))
    if not (marks or comments or flags):
        return False
    for cell in marks:
        own = taker.entries[cell]
        taker.entries[cell] = replace(gift.entries[cell], id=own.id, auto=own.auto)
    for name, note in gift.notes.items():  # such as "ticks results_start"
        if item_of(name.partition(" ")[2], marks):
            taker.notes[name] = note
    taker.comments |= comments
    taker.flagged |= flags
    # The taker is graded next, which reopens each mark that was given for another answer.
    record = Graded.of(taker) or Graded()
    record.answers |= {cell: marked.answers[cell] for cell in marks if cell in marked.answers}
    taker.notes |= replace(record, fingerprint="", files="").as_notes()
    return True
