"""Fixtures for grading one hand-in."""

import shutil

import pytest

from kmeansgrader.course import Course
from kmeansgrader.grading.classlist import Student
from kmeansgrader.grading.examine import Examiner
from kmeansgrader.grading.key import Key
from kmeansgrader.grading.submission import grade_team
from kmeansgrader.sandbox.launch import Launcher, ways
from samples import hand_in, write_files


@pytest.fixture(scope="module")
def shared_course(pristine_course, tmp_path_factory):
    root = tmp_path_factory.mktemp("shared") / "course"
    return Course(shutil.copytree(pristine_course.root, root))


@pytest.fixture(scope="module")
def examiner(shared_course):
    key = Key(shared_course.source, shared_course.settings.seed)
    return Examiner(key, Launcher(shared_course.root, confined=bool(ways())))


@pytest.fixture
def graded(shared_course, examiner):
    """Grades one student, Ada: either these files, or right answers but for those given."""

    def grade(files=None, **answers):
        folder = shared_course.submitted("ada")
        shutil.rmtree(folder, ignore_errors=True)
        write_files(folder, files or hand_in(shared_course, **answers))
        return grade_team(examiner, shared_course, [Student("ada", "Ada")])["ada"]

    return grade
