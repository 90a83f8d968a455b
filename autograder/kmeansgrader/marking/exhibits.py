"""What a marker sees of one hand-in, as harmless HTML that needs no network."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from html import escape
from urllib.parse import quote

import nh3
from latex2mathml.converter import convert

from kmeanslab.handin.worksheet import UnreadableWorksheet, filled_rows
from kmeanslab.notebook.answers import answer_text, is_answered
from kmeanslab.notebook.cells import Cell
from kmeanslab.notebook.markdown import cells_html, outputs_html, replace_formulas
from kmeanslab.notebook.team import read_team
from kmeanslab.project import REPORT, WORKSHEET

from ..course import Course
from ..grading.classlist import Student
from ..view.answers import answers_in, pictures_in, read_notebooks
from ..view.documents import WORKSHEET_ITEM, documents_in, worksheet_html
from ..wording import title
from .criteria import Question, is_written
from .marks import ClassMarks, StudentMarks
from .thumbnails import PASTED_WEIGHT, Pictures

MOST_CHARACTERS = 100_000  # of one answer's HTML
CAPTION = re.compile(r'(?<=">)</p><pre>[^<]*</pre>')  # says in words what its figure shows
MATHML = "math mi mn mo ms mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom menclose"
MATHML += " msub msup msubsup munder mover munderover mtable mtr mtd"
MATHML_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy", "accent", "fence"}
MATHML_ATTRIBUTES |= {"columnalign", "linethickness", "width"}


@dataclass
class Exhibit:
    answer: str = ""
    beside: str = ""
    is_blank: bool = False  # nothing was answered, here or anywhere else that it could be
    needs_name: bool = False  # the work is not in the hand-in, so the marker must look it up


class HandIn:
    def __init__(
        self, course: Course, marks: ClassMarks, student: Student, pictures: Pictures
    ) -> None:
        self._folder, self._marks, self._pictures = course.submitted(student.work), marks, pictures
        self._shape, self._documents = course.shape, documents_in(self._folder)
        self._found = answers_in(course, read_notebooks(course, student)[0])
        self._answers = {k: v for one in self._found.values() for k, v in one.answers.items()}
        self._answered = [name for name, cells in self._answers.items() if is_answered(cells)]
        self._in_word = any(
            path.suffix.lower() not in (".pdf", ".xlsx") for path in self._documents
        )
        listed = read_team(answer_text(self._answers.get("team", []))).members
        self._listed = {member.username.casefold(): member.name for member in listed}
        self.files = {
            path.name: quote(f"../../{path.relative_to(course.root).as_posix()}")
            for path in self._documents
        }

    def called(self, key: str) -> str:
        """A student's name in the class list, the name that their team gave, and their id."""
        names = [self._marks.students[key].student.name, self._listed.get(key.casefold()), key]
        return " / ".join(dict.fromkeys(filter(None, names)))

    def exhibit(self, question: Question, student: StudentMarks) -> Exhibit:
        part = question.part
        if part.is_test:
            mark = student.marks[part.name]
            code = student.graded.code.get(mark.function) if student.graded else ""
            card = mark.result.card if mark.result else ""
            exhibit = Exhibit(f"<pre>{escape(code or 'No code was found.')}</pre>", card)
        elif part.name == WORKSHEET_ITEM:
            exhibit = self._worksheet()
        elif question.cells:
            exhibit = self._written(question, self._whose(question, student))
        else:
            exhibit = Exhibit(needs_name=True)
        notices = [_notice(p.text) for p in student.problems if part.name in p.parts]
        return replace(exhibit, answer="".join(notices) + exhibit.answer)

    def _worksheet(self) -> Exhibit:
        reflections = [self._html(name) for name in self._answered if name.startswith("reflection")]
        beside = "".join(f"<h4>A reflection</h4>{html}" for html in reflections)
        exhibit = Exhibit(worksheet_html(self._folder), beside)
        with suppress(UnreadableWorksheet):
            exhibit.is_blank = not (filled_rows(self._folder / WORKSHEET) or self._in_word)
        return exhibit

    def _whose(self, question: Question, student: StudentMarks) -> list[str]:
        """For a personal item, the answer that they signed, or else any that no partner did."""
        if not question.part.personal:
            return question.cells
        if student.student.reflection in question.cells:
            return [student.student.reflection]
        signed = [self._marks.students[key].student.reflection for key in student.student.partners]
        return [name for name in question.cells if name in self._answered and name not in signed]

    def _written(self, question: Question, names: list[str]) -> Exhibit:
        homes = {self._shape.notebook_of(name) for name in question.cells} & set(self._found)
        stray = [cell for home in sorted(homes) for cell in self._found[home].stray]
        beside = self._figures(question.cells[-1])
        beside += _folded("Text under no question", self._cells_html(stray))
        if question.part.name == "results" and "tools" in self._answered:
            beside += _folded("Tools and help that they used", self._html("tools"))
        headed = (f"<h3>{escape(title(name))}</h3>{self._html(name)}" for name in names)
        exhibit = Exhibit(self._html(names[0]) if len(names) == 1 else "".join(headed), beside)
        if not set(names) & set(self._answered):
            is_deleted = not all(map(self._answers.get, names))  # it may be in the answer above
            elsewhere = stray or is_deleted or self._in_word or any(map(self._may_be_a_pdf, homes))
            exhibit.is_blank = not elsewhere
            look = " Look in their files, their other answers and any text beside this."
            exhibit.answer += _notice("No answer was found here." + (look if elsewhere else ""))
        return exhibit

    def _may_be_a_pdf(self, notebook: str) -> bool:
        """Whether this notebook is missing, or is a report that they may have written elsewhere."""
        found = self._found[notebook]
        is_used = any(name in self._answered for name in found.answers if name != "team")
        has_pdf = any(path.suffix.lower() == ".pdf" for path in self._documents)
        return not found.cells or (notebook == REPORT and has_pdf and not is_used)

    def _html(self, name: str) -> str:
        return self._cells_html(self._answers.get(name, []))

    def _cells_html(self, cells: list[Cell]) -> str:
        find = pictures_in(self._folder)
        return _ready(cells_html(cells, lambda at: self._pictures.add(find(at), PASTED_WEIGHT)))

    def _figures(self, answer: str) -> str:
        """The figures and tables above a question, back to the section's heading or last answer."""
        notebook = self._shape.notebook_of(answer)
        master = self._shape.cells[notebook]
        own = self._found[notebook].cells if notebook in self._found else []
        theirs = {cell.source: cell for cell in own} | {cell.id: cell for cell in own if cell.id}
        shown: list[str] = []
        for cell in reversed(master[: [cell.grade_id for cell in master].index(answer)]):
            if cell.source.startswith("## ") or (shown and is_written(cell)):
                break
            if cell.kind == "code" and "showAnswers(" not in cell.source:
                twin = theirs.get(cell.id) or theirs.get(cell.source) or cell
                shown.append(outputs_html(twin, self._pictures.add))
        html = "".join(html for html in shown if "<img" in html or "<table" in html)
        return _ready(CAPTION.sub("</p>", html))


def with_maths(html: str) -> str:
    return replace_formulas(html, _mathml)


@cache
def _mathml(latex: str, is_display: bool) -> str:
    """Browsers draw MathML themselves. What cannot be converted is shown as it was typed."""
    try:
        mathml = convert(latex, display="block" if is_display else "inline")
    except Exception:  # its errors share no base class
        return f"<code>{escape(latex)}</code>"
    return nh3.clean(mathml, tags=set(MATHML.split()), attributes={"*": MATHML_ATTRIBUTES})


def _folded(summary: str, html: str) -> str:
    return f"<details><summary>{summary}</summary>{html}</details>" if html else ""


def _notice(text: str) -> str:
    return f'<p class="notice">{escape(text)}</p>'


def _ready(html: str) -> str:
    too_long = _notice("This is too long to show here. Read it in formgrader.")
    return with_maths(html) if len(html) <= MOST_CHARACTERS else too_long
