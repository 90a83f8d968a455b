"""A hand-in's written answers and pictures, as every page of the marker's shows them."""

from base64 import b64encode
from mimetypes import guess_type
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from kmeanslab.notebook.answers import Found, find_answers
from kmeanslab.notebook.cells import Cell, UnreadableNotebook, read_cells
from kmeanslab.notebook.markdown import PictureFinder, embedded
from kmeanslab.shape import Shape

from ..course import Course
from ..grading.classlist import Student
from ..problems import Problem
from .wordings import Wordings

MAX_PICTURE_MEGABYTES = 5


def read_notebooks(course: Course, student: Student) -> tuple[dict[str, list[Cell]], list[Problem]]:
    """The notebooks that count for this student, and a problem for each that cannot be read."""
    wordings, notebooks, problems = Wordings(course), {}, []
    for name in wordings.released:
        try:
            cells = read_cells(student.notebook(course, name))
            notebooks[name] = wordings.brought_up_to_date(cells)
        except UnreadableNotebook as error:
            problems.append(Problem("unreadable", str(error), notebook=name))
    return notebooks, problems


def answers_in(course: Course, notebooks: dict[str, list[Cell]]) -> dict[str, Found]:
    """The answers for each released notebook. One that is not among these has none."""
    released = Shape.of(course.release).cells
    return {name: find_answers(notebooks.get(name, []), released[name]) for name in released}


def pictures_in(folder: Path) -> PictureFinder:
    """Finds a linked picture by its file's name anywhere in this hand-in, and embeds it."""

    def find(address: str) -> str:
        if not address or address.startswith("data:"):
            return embedded(address)
        wanted = PureWindowsPath(unquote(address).casefold())  # it takes either kind of slash
        files = [path for path in folder.rglob("*") if path.name.casefold() == wanted.name]
        files.sort(key=lambda path: (path.parent.name.casefold() != wanted.parent.name, path))
        for path in files:
            is_own = path.is_file() and not path.is_symlink()
            if is_own and path.stat().st_size <= MAX_PICTURE_MEGABYTES * 2**20:
                content = b64encode(path.read_bytes()).decode()
                return embedded(f"data:{guess_type(path.name)[0]};base64,{content}")
        return ""

    return find
