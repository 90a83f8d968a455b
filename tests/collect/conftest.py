import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))

from classroom import Classroom  # noqa: E402


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)
