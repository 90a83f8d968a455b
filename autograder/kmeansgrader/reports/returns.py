"""feedback.zip: each page where the LMS will look for it, and only its readers' marks on it."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

import nbformat.v4 as notebook

from ..files import zipped
from ..grading.classlist import Address
from ..lms.roster import Roster
from ..marking.marks import ClassMarks, StudentMarks
from .pages import feedback_page

PAGE = "feedback.html"


def feedback_zip(
    marks: ClassMarks, roster: Roster | None, exported: list[str], programs_only: bool
) -> tuple[bytes, dict[str, bool]]:
    """The zip, and for each student it reaches whether that is by a page shared with the team."""
    files: dict[str, bytes] = {}
    reached = {}
    for key in exported:
        student = marks.students[key]
        team = {key, *student.student.partners}
        for address in _addresses(marks, student, roster):
            readers = set(address.students)
            if not readers <= team.intersection(exported):
                continue
            # Brightspace may name a group's folder as it does one person's.
            shared = len(team if address.lms == "brightspace" else readers) > 1
            page = feedback_page(marks, student, shared, programs_only)
            if placed := _place(address, page):
                files |= placed
                reached[key] = shared
                break
    return zipped(files), reached


def _addresses(marks: ClassMarks, who: StudentMarks, roster: Roster | None) -> Iterator[Address]:
    """Where this student could be given feedback, the best place first."""
    student, known = who.student, marks.classlist.addresses
    uploads = [known[name] for name in reversed(student.uploads) if name in known]
    if not marks.classlist.lms:
        yield Address("", student.id, student.name, students=[student.id])
    yield from (address for address in uploads if student.id in address.students)
    if roster and roster.lms == "moodle" and student.id in roster.people:
        # A partner who uploaded nothing has no folder, but Moodle goes by the number alone.
        participants = {person.lms_id for person in roster.people.values()}
        if any(len(a.students) == 1 and a.user_id in participants for a in uploads):
            name = f"{student.id.replace('_', ' ')}_{roster.people[student.id].lms_id}"
            yield Address("moodle", f"{name}_assignsubmission_file_", "", students=[student.id])


def _place(address: Address, page: str) -> dict[str, bytes]:
    """The page as a file in the download's layout; nothing if it can have no place there."""
    names = [PurePosixPath(entry).name for entry in address.entries]
    if address.lms == "canvas":  # it gives the file the name and ending of the one handed in
        for ending, wrap in ((".zip", _zip_of), (".ipynb", _notebook_of), (".html", str.encode)):
            for name in names:
                if name.lower().endswith(ending):
                    return {name: wrap(page)}
        return {}
    flat = names and re.match(f"{re.escape(address.name)}( - |_)(?=.)", names[0])
    folder = f"{address.name}_" if f"{address.name}_" in names else address.name  # older Moodle
    return {f"{flat[0]}{PAGE}" if flat else f"{folder}/{PAGE}": page.encode()}


def _zip_of(page: str) -> bytes:
    return zipped({PAGE: page.encode()})


def _notebook_of(page: str) -> bytes:
    body = page[page.index("<body>") :]  # the page's own style would restyle all of Jupyter
    output = notebook.new_output("display_data", {"text/html": body})
    cell = notebook.new_code_cell("# Your feedback", outputs=[output])
    return notebook.writes(notebook.new_notebook(cells=[cell])).encode()
