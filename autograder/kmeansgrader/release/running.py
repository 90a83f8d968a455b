"""What a master imports when an instructor runs it in JupyterLab."""

from pathlib import Path

from kmeanslab import shape
from kmeanslab.explorers import recorded
from kmeanslab.project import find_data

from ..course import ASSIGNMENT
from ..materials import LAB
from .figures import DATASETS, Figures
from .handout import in_handout


def course_figures() -> Figures:
    """The figures of the data beside this master.

    A master uses the installed kmeanslab, which from now on has this course's shape and runs.
    """
    released = Path("..", "..", "release", ASSIGNMENT).resolve()
    if released.is_dir() and shape.HANDOUT_FILE.is_relative_to(LAB):
        shape.HANDOUT_FILE = in_handout(released, shape.HANDOUT_FILE)
        recorded.RECORDED_FILE = in_handout(released, recorded.RECORDED_FILE)
        shape.this_handout.cache_clear()
    return Figures(find_data(DATASETS[0]).resolve().parent)
