"""Manual marks and comments follow the work that they were given for, to another id or team."""

from collections.abc import Iterator
from dataclasses import replace

from ..gradebook import Entry, Submission, item_of
from .classlist import Student
from .graded import NOTE, Graded


def hand_over(
    students: dict[str, Student],
    pages: dict[str, Submission],
    personal_items: list[str],
) -> list[tuple[str, str]]:
    """Fill empty boxes in `pages`. Returns (giver, taker) for each move that was made."""
    moves = []
    for giver, taker, same_person in sorted(_heirs(students, pages), key=lambda h: not h[2]):
        team = [taker] if same_person else [taker, *students[taker].partners]
        kept_back = [] if same_person else personal_items
        if _copy(pages[giver], [pages[member] for member in team], kept_back):
            moves.append((giver, taker))
            if same_person:
                _empty(pages[giver])
    return moves


def _heirs(
    students: dict[str, Student], pages: dict[str, Submission]
) -> Iterator[tuple[str, str, bool]]:
    """(the id that holds marks, the student who now has that work, whether they are one person)."""
    marked = {key: Graded.of(page) for key, page in pages.items() if page.is_marked}
    for taker in students.values():
        for giver, before in marked.items():
            if giver in (taker.id, *taker.partners):
                continue
            if giver in taker.earlier_ids and giver not in students:
                yield giver, taker.id, True
            elif before:
                took_the_files = (
                    before.files == taker.files != students.get(giver, Student(giver)).files
                )
                if took_the_files or taker.id in before.partners:
                    yield giver, taker.id, False


def _copy(giver: Submission, team: list[Submission], kept_back: list[str]) -> bool:
    """Copy to the first of the team what none of them has. Returns whether there was anything."""
    taker = team[0]
    marks = [
        cell
        for cell, entry in giver.entries.items()
        if entry.is_marked and not item_of(cell, kept_back)
        if not any(page.entries[cell].is_marked for page in team)
    ]
    comments = {
        cell: text
        for cell, text in giver.comments.items()
        if not item_of(cell, kept_back) and not any(page.comments.get(cell) for page in team)
    }
    flags = giver.flagged.difference(*(page.flagged for page in team))
    if not (marks or comments or flags):
        return False
    for cell in marks:
        own = taker.entries[cell]
        taker.entries[cell] = replace(giver.entries[cell], id=own.id, auto=own.auto)
        taker.notes |= {n: note for n, note in giver.notes.items() if n.endswith(f" {cell}")}
    taker.comments |= comments
    taker.flagged |= flags
    # The taker is graded next, which reopens each mark that was given for another answer.
    marked, own_record = Graded.of(giver) or Graded(), Graded.of(taker)
    answers = {cell: marked.answers[cell] for cell in marks if cell in marked.answers}
    record = Graded(answers=answers, files=marked.files)
    if own_record:
        record = replace(own_record, fingerprint="", files="", answers=own_record.answers | answers)
    taker.notes[NOTE] = record.as_notes()[NOTE]
    return True


def _empty(page: Submission) -> None:
    page.entries = {cell: Entry(entry.id) for cell, entry in page.entries.items()}
    page.comments = dict.fromkeys(page.comments, "")
