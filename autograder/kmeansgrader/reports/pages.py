"""The feedback page, and what all pages share. Templates escape every text unless told not to."""

import re
from dataclasses import dataclass, field

import mistune
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from kmeanslab.project import FUNCTIONS

from ..gradebook import item_of
from ..marking.marks import ClassMarks, Mark, StudentMarks
from ..marking.notes import Tick, ticks_behind
from ..wording import number, plural, title

_markdown = mistune.create_markdown(escape=True, hard_wrap=True)

TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters |= {
    "number": number,
    "plural": plural,
    "title": title,
    "markdown": lambda text: Markup(_markdown(text)),  # formgrader invites it in comments
    "backticks": lambda text: Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text)))),
}


@dataclass
class Section:
    """What markers said about one answer, item or function."""

    title: str = ""  # empty for the item or function itself
    ticks: list[Tick] = field(default_factory=list)
    comment: str = ""


def feedback_page(
    marks: ClassMarks, student: StudentMarks, shared: bool = False, programs_only: bool = False
) -> str:
    """One student's page. A `shared` one is read by the whole team, so it has nothing personal."""
    items = [mark for mark in student.items if not (shared and mark.part.personal)]
    sections = _sections(student, items, shared)
    if programs_only:  # the marking may be half done
        items, sections = [], {home: sections[home] for home in sections if home in FUNCTIONS}
    partners = [marks.students[partner] for partner in student.student.partners]
    everyone = partners if shared else []
    return TEMPLATES.get_template("feedback.html").render(
        marks=marks,
        student=student,
        partners=[partner.student for partner in partners],
        shared=shared,
        programs_only=programs_only,
        items=items,
        sections=sections,
        repairs=[note for note in student.repairs if all(note in p.repairs for p in everyone)],
        functions=[f for f in FUNCTIONS if any(mark.function == f for mark in student.tests)],
    )


def feedback_text(student: StudentMarks) -> str:
    """A student's own marks, ticks and comments as plain text, for an email or an LMS's box."""
    sections = _sections(student, student.items, shared=False)
    lines: list[str] = []

    def say(home: str) -> None:
        for section in sections.pop(home, {}).values():
            ticks = [f"{'Met' if t.met else 'Missed'}: {t.text}" for t in section.ticks]
            comment = section.comment and f"Comment: {section.comment}"
            lines.extend(f"  {line}" for line in [section.title, *ticks, comment] if line)

    for mark in [*student.tests, *student.items]:
        points = number(mark.points) or "not marked"
        lines.append(f"{title(mark.part.name)}: {points} / {number(mark.part.out_of)}")
        if mark.result and mark.result.failed and mark.result.reason and not mark.decided:
            lines.append(f"  {mark.result.reason}")
        say(mark.function or mark.part.name)
    say("")
    if student.late_percent:
        lines.append(
            f"{plural(student.days_late, 'day')} late: {number(student.late_percent)}% off"
        )
    if change := student.adjustment:
        lines.append(f"Adjustment: {change.points:+g} {change.reason}".strip())
    return "\n".join([*lines, f"Total: {number(student.total) or 'not complete'}"])


def _sections(
    student: StudentMarks, items: list[Mark], shared: bool
) -> dict[str, dict[str, Section]]:
    """By function or item, then by cell. Comments on any other cell come under ""."""
    found: dict[str, dict[str, Section]] = {}
    for mark in items:
        for cell, note in ticks_behind(student, mark).items():
            heading = "" if cell == mark.part.name else note.title
            found.setdefault(mark.part.name, {})[cell] = Section(heading, note.ticks)
    homes = [*FUNCTIONS, *(mark.part.name for mark in items)]
    for cell, text in (student.comments | ({} if shared else student.personal_comments)).items():
        home = item_of(cell, homes)
        blank = Section("" if cell == home else title(cell))
        found.setdefault(home, {}).setdefault(cell, blank).comment = text
    return found
