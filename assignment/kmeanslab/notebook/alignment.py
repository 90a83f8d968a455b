"""Telling which cell of the released notebook each cell of a student's notebook once was."""

import re
from collections import Counter
from difflib import SequenceMatcher
from itertools import pairwise

from .cells import Cell

SAME_CELL = 0.6  # the share of word pairs that a reworded cell keeps
SAME_LINE = 0.75  # the share of words that a reworded line keeps
MAX_WORDS = 3000  # compared per cell; what comes after them counts as the student's


def origins(cells: list[Cell], released: list[Cell], answers: set[int]) -> list[int | None]:
    """For each cell, its place in `released`, or None if it is new or cannot be told.

    `answers` are the places of the written answers, whose text says nothing about where they
    belong. Several cells have the same origin if one was copied or split.
    """
    by_grade_id = {cell.grade_id: n for n, cell in enumerate(released) if cell.grade_id}
    by_id = {cell.id: n for n, cell in enumerate(released) if cell.id}
    found = [by_grade_id.get(cell.grade_id, by_id.get(cell.id)) for cell in cells]
    own, given = [_pairs(cell) for cell in cells], [_pairs(cell) for cell in released]
    claims = Counter(found)
    for n, origin in enumerate(found):
        if origin is None or origin in answers or claims[origin] == 1:
            continue
        overwritten = 2 * len(own[n] & given[origin]) < min(len(own[n]), len(given[origin]))
        if overwritten and cells[n].id != released[origin].id:
            found[n] = None  # a copy of a provided cell, used as a blank one
    provided = {n: pairs for n, pairs in enumerate(given) if n not in answers and pairs}
    _match_text(found, own, provided, questions={n - 1 for n in answers})
    return found


def added_text(text: str, provided: str) -> str:
    """The lines that were typed into a provided cell, as against its own, perhaps reworded."""
    lines = text.splitlines()
    words = [word for line in lines for word in _words(line)][:MAX_WORDS]
    blocks = SequenceMatcher(None, words, _words(provided), autojunk=False).get_matching_blocks()
    old = {n for block in blocks for n in range(block.a, block.a + block.size)}
    starts = [line.strip() for line in provided.splitlines() if _words(line)]
    added, end = [], 0
    for line in lines:
        start = max((start for start in starts if line.startswith(start)), key=len, default="")
        rest = line.removeprefix(start)
        end += len(_words(line))
        count = len(_words(rest))
        if sum(n in old for n in range(end - count, end)) < SAME_LINE * count:
            added.append(rest.strip() if start else line)
        elif not start and not count and added and line not in provided.splitlines():
            added.append(line)  # punctuation of their own, such as $$
        elif not line.strip() and added:
            added.append("")
    return "\n".join(added).strip()


def _match_text(
    found: list[int | None],
    own: list[set[tuple[str, str]]],
    provided: dict[int, set[tuple[str, str]]],
    questions: set[int],
) -> None:
    """Fill in `found` by wording, the best likeness first and equal ones in order."""
    likenesses = []
    for n in (n for n, origin in enumerate(found) if origin is None):
        for origin, given in provided.items():
            shared = len(own[n] & given)
            likeness = 2 * shared / (len(own[n]) + len(given))
            # A question may have a long answer typed into it.
            holds_it = origin in questions and shared >= max(4, SAME_CELL * len(given))
            if likeness >= SAME_CELL or holds_it:
                likenesses.append((-likeness, n, origin))
    taken = set(found)
    for _, n, origin in sorted(likenesses):
        if found[n] is None and origin not in taken:
            found[n] = origin
            taken.add(origin)
    for negative, n, origin in likenesses:
        if found[n] is None and negative == -1:
            found[n] = origin  # an exact copy


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _pairs(cell: Cell) -> set[tuple[str, str]]:
    words = _words(cell.source)[:MAX_WORDS]
    return set(pairwise(["", *words]))
