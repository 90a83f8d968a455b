"""The questions that a marker judges, and their criteria, from the marking notes in the masters."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from kmeanslab.notebook.cells import Cell

from ..course import Course
from ..gradebook import Part, item_of
from ..release.masters import filled_masters
from ..tables import number as read_number
from ..wording import number, title

NOTES = re.compile(r"(?m)^.*BEGIN MARK SCHEME.*\n((?s:.*?))^.*END MARK SCHEME.*")
TABLE = re.compile(r"(?:^ *\|.*\n)+", re.M)


@dataclass(frozen=True)
class Criterion:
    text: str  # students read this
    points: float
    look_for: str = ""  # only markers read this


@dataclass(frozen=True)
class Question:
    """What a marker judges in one step: one answer of an item, or a whole item or test."""

    part: Part
    name: str  # the answer's cell, or the part
    title: str
    cells: list[str] = field(default_factory=list)  # the answers that it is about
    prompt: str = ""  # what students were asked, in Markdown
    notes: str = ""  # for the marker, in Markdown
    criteria: list[Criterion] = field(default_factory=list)  # without any, the part has one box
    flaw: str = ""  # why the notes' table of criteria cannot be used

    @property
    def out_of(self) -> float:
        return sum(criterion.points for criterion in self.criteria) or self.part.out_of


def is_written(cell: Cell) -> bool:
    """Whether this cell of a master is one for a written answer."""
    return (cell.kind, cell.role) == ("markdown", "solution")


def questions(course: Course, parts: list[Part]) -> list[Question]:
    """The questions of all parts, items first."""
    masters = filled_masters(course)
    return questions_in([cell for cells in masters.values() for cell in cells], parts)


def questions_in(cells: list[Cell], parts: list[Part]) -> list[Question]:
    sources = {cell.grade_id: cell.source for cell in cells}
    asked = {cell.grade_id: above.source for above, cell in pairwise(cells) if is_written(cell)}
    items, found = {part.name: part for part in parts if not part.is_test}, []
    for name, part in items.items():
        answers = {cell: text for cell, text in asked.items() if item_of(cell, items) == name}
        task = answers.get(name) or sources.get(name, "")
        prompt, notes = NOTES.sub("", task), "".join(NOTES.findall(task))
        whole = Question(part, name, title(name), list(answers), headed(prompt)[1], notes)
        try:
            found += _by_criteria(whole, answers) or [whole]
        except ValueError as flaw:
            found.append(replace(whole, flaw=str(flaw)))
    return found + [Question(part, part.name, title(part.name)) for part in parts if part.is_test]


def _by_criteria(whole: Question, answers: dict[str, str]) -> list[Question]:
    """Rows that name no answer apply to each. Rows without points share the item's equally."""
    rows, part = list(_rows(whole.notes)), whole.part
    headings = {name: headed(text)[0] for name, text in answers.items()}
    is_split = len(headings) > 1 and not part.personal
    asked = [
        (name, row)
        for row in rows
        for name in (_answers_for(row.get("answer", ""), headings) if is_split else [part.name])
    ]
    criteria: dict[str, list[Criterion]] = {}
    for name, row in asked:
        points = read_number(row["points"]) if "points" in row else part.out_of / len(asked)
        if not points or points < 0:
            raise ValueError(f"'{row['criterion']}' has no points")
        criterion = Criterion(row["criterion"], points, row.get("look for", ""))
        criteria.setdefault(name, []).append(criterion)
    total = sum(criterion.points for some in criteria.values() for criterion in some)
    if rows and not math.isclose(total, part.out_of):
        raise ValueError(f"its criteria add up to {number(total)}, not {number(part.out_of)}")
    whole = replace(whole, notes=TABLE.sub("", whole.notes))
    if not is_split:
        return [replace(whole, criteria=some) for some in criteria.values()]
    return [
        replace(
            whole,
            name=name,
            title=headings[name],
            cells=[name],
            prompt=headed(answers[name])[1],
            criteria=some,
        )
        for name, some in criteria.items()
    ]


def _rows(notes: str) -> Iterator[dict[str, str]]:
    """Each row of the tables that have a Criterion column, by heading."""
    for table in TABLE.findall(notes):
        header, *lines = (re.split(r"(?<!\\)\|", line)[1:] for line in table.splitlines())
        headings = [heading.strip(" *").casefold() for heading in header]
        for line in lines[1:] if "criterion" in headings else []:
            texts = [text.strip().replace("\\|", "|") for text in line] + [""] * len(headings)
            yield dict(zip(headings, texts, strict=False))


def _answers_for(label: str, headings: dict[str, str]) -> list[str]:
    """The answers whose heading starts with these words; with no words, all."""
    start = re.compile(re.escape(label) + r"(?!\w)" if label else "", re.IGNORECASE)
    if found := [cell for cell, heading in headings.items() if start.match(heading)]:
        return found
    raise ValueError(f"none of its questions has a heading that starts with '{label}'")


def headed(question: str) -> tuple[str, str]:
    """A question's heading, and the text under it."""
    heading, _, text = question.partition("\n")
    return heading.strip("# "), text if heading.startswith("#") else question
