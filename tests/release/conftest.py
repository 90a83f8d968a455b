import shutil

import pytest

from kmeansgrader.course import Course
from kmeansgrader.release.stage import init


@pytest.fixture(scope="session")
def pristine_lab(tmp_path_factory):
    """The one-week lab, which is the quickest to release."""
    return init(tmp_path_factory.mktemp("lab"), parts=1, individual=True, without=["report"])


@pytest.fixture
def quick(monkeypatch):
    """Recording the explorers' runs takes half of a release, and few tests look at them."""
    monkeypatch.setattr("kmeanslab.explorers.recorded.write_recorded", lambda *_, **__: None)


@pytest.fixture
def lab(pristine_lab, tmp_path, quick):
    return Course(shutil.copytree(pristine_lab.root, tmp_path / "labo d'été"))
