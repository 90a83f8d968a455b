import pytest

from kmeansgrader.grading.key import Key
from kmeansgrader.materials import MASTERS


@pytest.fixture(scope="session")
def key():
    return Key(MASTERS, 2024)
