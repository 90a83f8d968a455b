import pytest

from kmeansgrader.sandbox import launch
from kmeansgrader.sandbox.proxy import Proxy
from kmeansgrader.sandbox.session import Code, Sandbox
from kmeanslab.notebook.cells import Cell
from kmeanslab.project import PART1

EVALUATOR = "def labelKMeans(line):\n    import os, socket, time\n    return eval(line)"


@pytest.fixture(scope="session")
def code():
    """An answer whose labelKMeans evaluates the expression that it is given."""
    return Code({PART1: [Cell("code", EVALUATOR)]}, {"helper.py": b"x = 1"})


@pytest.fixture(scope="session")
def attempt(code):
    def evaluate(launcher, line):
        with Sandbox(launcher, code) as sandbox:
            return Proxy(sandbox, "labelKMeans")(line)

    return evaluate


@pytest.fixture(scope="module")
def modes_put_back():
    """The unprivileged way closes folders of this project to other users."""
    modes = {folder: folder.stat().st_mode for folder in launch.installed_secrets()}
    yield
    for folder, mode in modes.items():
        if folder.stat().st_mode != mode:
            folder.chmod(mode)
