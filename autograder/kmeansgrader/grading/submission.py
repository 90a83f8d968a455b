"""Grading one team's files: the tests, the repairs made, and the notebooks for formgrader."""

from dataclasses import replace

from kmeanslab.notebook.cells import UnreadableNotebook, read_cells

from ..course import Course
from ..problems import Problem
from ..view.stage import write_views
from ..view.wordings import Wordings
from .classlist import Student
from .examine import Examiner
from .functions import run_tests
from .graded import Graded


def grade_team(examiner: Examiner, course: Course, team: list[Student]) -> dict[str, Graded]:
    """Grade files that these students share, and write each one's autograded folder."""
    folder, graded = course.submitted(team[0].work), Graded("")
    notebooks, wordings = {}, Wordings(course)
    for name in course.shape.notebooks:
        try:
            notebooks[name] = wordings.brought_up_to_date(
                read_cells(team[0].notebook(course, name))
            )
        except UnreadableNotebook as error:
            graded.problems.append(Problem("unreadable", str(error), notebook=name))
    run_tests(examiner, notebooks, folder, graded)
    answers = write_views(course, examiner.key, team, notebooks, graded)
    return {name: replace(graded, answers=digests) for name, digests in answers.items()}
