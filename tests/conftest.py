import shutil

import pytest
from hypothesis import settings

from kmeansgrader.course import Course
from kmeansgrader.materials import model_functions

pytest_plugins = ["grader_fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def model():
    """The five model functions, by name."""
    return model_functions()


@pytest.fixture(scope="session")
def pristine_course(tmp_path_factory):
    """A course as `init` makes it, but with a fixed seed. Copy it before changing it."""
    from kmeansgrader.release.stage import init

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("secrets.randbelow", lambda limit: 2027)
        return init(tmp_path_factory.mktemp("pristine"))


@pytest.fixture
def course(pristine_course, tmp_path):
    return Course(shutil.copytree(pristine_course.root, tmp_path / "cours d'été"))
