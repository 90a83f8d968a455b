"""What a test cell calls: `score(function)` tries every rule on the course's hidden inputs."""

from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from kmeanslab.calling.calls import Function
from kmeanslab.checks.outcomes import Runner
from kmeanslab.checks.verdict import judge
from kmeanslab.project import FUNCTIONS, OTHER_SPELLINGS

from .course import CONFIG, Course
from .grading.credit import measured
from .grading.key import Key
from .materials import MASTERS
from .sandbox.proxy import Proxy


@dataclass
class Running:
    """A test cell that the grader is running. It has assessed the student's functions already."""

    key: Key
    points: float
    shares: dict[str, float] = field(default_factory=dict)  # what each function earns, of 1
    scored: dict[str, float] = field(default_factory=dict)  # the points that `score` has given


RUNNING: ContextVar[Running | None] = ContextVar("running", default=None)


def score(function: Function) -> float:
    """The points that this function earns, out of the test cell's."""
    name = _name_of(function)
    if not (running := RUNNING.get()):  # an ordinary kernel, as when an instructor runs a master
        key = _nearest_key()
        running = Running(key, key.points[f"test_{name}"])
    if isinstance(function, Proxy):
        share = running.shares[name]
    else:
        verdict = judge(name, Runner(function), running.key.cases(name))
        share = measured(verdict, 0, verdict)
    running.scored[name] = min(round(float(share * running.points), 2), running.points)
    return running.scored[name]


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
