"""The project's own files, from which every new course starts."""

from pathlib import Path

import kmeanslab
from kmeanslab.calling.calls import Function
from kmeanslab.notebook.saved import saved_function
from kmeanslab.project import FUNCTIONS

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package, laid out as in the repository.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]

MASTERS = _ROOT / "solutions"
HANDOUT = _ROOT / "assignment"
DATA = _ROOT / "data"
CONFIG_TEMPLATE = _ROOT / "autograder" / "nbgrader_config.py"
LAB = Path(kmeanslab.__file__).resolve().parent


def model_functions(masters: Path = MASTERS) -> dict[str, Function]:
    """The five model answers, out of the master notebooks."""
    return {name: saved_function(name, masters) for name in FUNCTIONS}
