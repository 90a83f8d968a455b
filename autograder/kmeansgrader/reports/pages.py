"""The feedback page, and what all pages share. Templates escape every text unless told not to."""

import re

import mistune
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from kmeanslab.project import FUNCTIONS

from ..gradebook import item_of
from ..marking.marks import ClassMarks, StudentMarks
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


def feedback_page(
    marks: ClassMarks, student: StudentMarks, shared: bool = False, programs_only: bool = False
) -> str:
    """One student's page. A `shared` one is read by the whole team, so it has nothing personal."""
    comments = student.comments | ({} if shared else student.personal_comments)
    items = [mark for mark in student.items if not (shared and mark.part.personal)]
    if programs_only:  # the marking may be half done
        items, comments = [], {cell: text for cell, text in comments.items() if cell in FUNCTIONS}
    # Each comment goes under the function or item that its cell belongs to.
    under: dict[str, list[tuple[str, str]]] = {}
    homes = [*FUNCTIONS, *(mark.part.name for mark in items)]
    for cell, text in comments.items():
        under.setdefault(item_of(cell, homes), []).append((cell, text))
    partners = [marks.students[partner] for partner in student.student.partners]
    everyone = partners if shared else []
    return TEMPLATES.get_template("feedback.html").render(
        marks=marks,
        student=student,
        partners=[partner.student for partner in partners],
        shared=shared,
        programs_only=programs_only,
        items=items,
        comments=under,
        repairs=[note for note in student.repairs if all(note in p.repairs for p in everyone)],
        functions=FUNCTIONS,
    )
