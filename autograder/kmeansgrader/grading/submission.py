"""Grading one team's files: the tests, the repairs made, and the notebooks for formgrader."""

from dataclasses import replace

from ..course import Course
from ..view.answers import read_notebooks
from ..view.stage import write_views
from .classlist import Student
from .examine import Examiner
from .functions import run_tests
from .graded import Graded


def grade_team(examiner: Examiner, course: Course, team: list[Student]) -> dict[str, Graded]:
    """Grade files that these students share, and write each one's autograded folder."""
    notebooks, problems = read_notebooks(course, team[0])
    graded = Graded(problems=problems)
    run_tests(examiner, notebooks, course.submitted(team[0].work), graded)
    answers = write_views(course, examiner.key, team, notebooks, graded)
    return {name: replace(graded, answers=digests) for name, digests in answers.items()}
