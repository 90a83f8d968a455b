"""What a test cell calls: `score(function)` tries every rule on the course's hidden inputs."""

from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from kmeanslab import checks
from kmeanslab.calling.calls import Function
from kmeanslab.project import FUNCTIONS, OTHER_SPELLINGS

from .course import CONFIG, Course
from .grading.key import Key
from .materials import MASTERS


@dataclass
class Sitting:
    """One run of one test cell by the grader, which reads the verdicts afterwards."""

    key: Key
    points: float
    verdicts: dict[str, checks.Verdict] = field(default_factory=dict)


SITTING: ContextVar[Sitting | None] = ContextVar("sitting", default=None)


def score(function: Function) -> float:
    """The points that this function earns, out of the test cell's."""
    name = _name_of(function)
    if not (sitting := SITTING.get()):  # an ordinary kernel, as when an instructor runs a master
        key = _nearest_key()
        sitting = Sitting(key, key.points[f"test_{name}"])
    verdict = sitting.verdicts[name] = checks.judge(name, function, sitting.key.cases(name))
    return min(round(float(verdict.fraction * sitting.points), 2), sitting.points)


def _name_of(function: Function) -> str:
    bound = getattr(function, "__globals__", {})  # a lambda has no name of its own
    names = [name for name in FUNCTIONS if bound.get(name) is function]
    return names[0] if names else OTHER_SPELLINGS.get(function.__name__, function.__name__)


@cache
def _nearest_key() -> Key:
    for folder in Path.cwd().parents:
        if (folder / CONFIG).is_file():
            return Key.of(Course(folder))
    return Key(MASTERS, seed=0)
