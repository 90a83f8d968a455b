"""What a master imports when an instructor runs it in JupyterLab."""

from pathlib import Path

from kmeanslab import shape
from kmeanslab.project import find_data

from ..course import ASSIGNMENT
from ..materials import LAB
from .figures import DATASETS, Figures


def course_figures() -> Figures:
    """The figures of the data beside this master.

    A master uses the installed kmeanslab, which from now on has this course's shape and runs.
    """
    released = Path("..", "..", "release", ASSIGNMENT, LAB.name).resolve()
    if released.is_dir() and shape.HANDOUT_FILE.is_relative_to(LAB):
        shape.HANDOUT_FILE = released / shape.HANDOUT_FILE.relative_to(LAB)
        from kmeanslab.explorers import recorded  # only now, as it reads the shape's seeds

        recorded.RECORDED_FILE = released / recorded.RECORDED_FILE.relative_to(LAB)
    return Figures(find_data(DATASETS[0]).resolve().parent)
