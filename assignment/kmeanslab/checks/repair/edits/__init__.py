"""Every small edit to a text, the likeliest first. Each file here makes edits of one kind."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

from ...wording import Finding
from ..places import NEAR
from . import expressions, placement, statements
from .source import Edit, Source

SUSPECT = 1.2  # how much less odd an edit is in the line that failed, or that deals with the rule
OBVIOUS = 1  # an edit that is less odd than this mends a mistake that Python itself objects to
REPEATED = 1.3  # how much odder it is in several places at once


def likeliest_first(source: Source, finding: Finding) -> list[Edit]:
    failure, given, suspects = finding.outcome.failure, set(), set()
    for number, line in enumerate(source.lines, 1):
        if line.startswith(tuple(f"    {text}" for text in source.program.task.given)):
            given.add(number)
        is_near = any(
            re.search(pattern, line.strip()) for pattern in NEAR.get(finding.rule.name, ())[:1]
        )
        if is_near or (failure and line.strip() == failure.line):
            suspects.add(number)
    edits = [
        edit
        for scope in source.functions()
        for kind in (expressions, statements, placement)
        for edit in kind.edits(source, scope)
        if given.isdisjoint(edit.lines)
    ]
    edits += list(_repeated(edits, source.text))
    return sorted(edits, key=lambda e: e.oddness - (SUSPECT if suspects & set(e.lines) else 0))


def _repeated(edits: list[Edit], text: str) -> Iterator[Edit]:
    """The same edit in several places: one misunderstanding is one mistake."""
    alike: dict[Any, list[Edit]] = defaultdict(list)
    for edit in edits:
        start, end, new = edit.splices[0]
        if edit.oddness <= 2.5 and edit.lines and "\n" not in new:
            was, now = _tokens(text[start:end]), _tokens(new)
            context = text[start - 3 : start] if text[start:end].isdigit() else ""
            alike[edit.cause, context, was - now, now - was].append(edit)
    for group in alike.values():
        pairs = list(combinations(group, 2)) if len(group) <= 5 else []
        for chosen in [*pairs, group] if len(group) > 2 else pairs:
            splices = sorted(splice for edit in chosen for splice in edit.splices)
            if all(one[1] <= other[0] for one, other in pairwise(splices)):
                lines = tuple(dict.fromkeys(line for edit in chosen for line in edit.lines))
                oddness = chosen[0].oddness  # what is obvious is best mended everywhere at once
                oddness += REPEATED if oddness >= OBVIOUS else -0.01 * len(chosen)
                yield Edit(oddness, chosen[0].cause, lines, tuple(splices))


def _tokens(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+|[^\s()]", text))
