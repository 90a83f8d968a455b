"""What the last release asked for, so that the next one can say what it changes."""

from dataclasses import dataclass

from kmeanslab import checks

from ..course import Course
from ..files import digest
from ..grading.key import Key
from ..records import read_cache, write_record
from ..wording import some
from .figures import DATASETS
from .handout import in_handout
from .photo import PHOTOS
from .swap import Swap

RECORD = "release.json"


@dataclass
class Released:
    key: str  # the fingerprint of masters whose model has earned full marks
    points: dict[str, float]
    rules: dict[str, object]
    data: str = ""  # a digest of the data sets and the photo


def is_last_released(course: Course, key: Key) -> bool:
    last = read_cache(course.records / RECORD, Released)
    return last is not None and last.key == key.fingerprint


def record(course: Course, key: Key, swap: Swap) -> list[str]:
    """Store what release/ now asks for, and say how work on the last handout is affected."""
    old = read_cache(course.records / RECORD, Released)
    paths = (course.release / "data" / name for name in (*DATASETS, *PHOTOS))
    data = digest(path.read_bytes() for path in paths if path.exists())
    new = Released(key.fingerprint, key.points, _rules(course, key), data)
    write_record(swap.scratch / RECORD, new)
    swap.move(swap.scratch / RECORD, course.records / RECORD)
    return _changes(old, new) if old else []


def _rules(course: Course, key: Key) -> dict[str, object]:
    rules: dict[str, object] = {
        f"{function}: {name}": rule
        for function, table in checks.describe_rules().items()
        for name, rule in table.items()
        if function in key.shape.functions
    }
    rules |= {f"the hidden tests in {test.name}": digest([test.source]) for test in key.tests}
    public = in_handout(course.release, checks.PUBLIC_FILE).read_bytes()
    return rules | {"the model's answers to the self-checks": digest([public])}


def _changes(old: Released, new: Released) -> list[str]:
    lines = []
    for cell in old.points | new.points:
        was, now = old.points.get(cell, 0), new.points.get(cell, 0)
        if was != now:
            lines.append(f"Points changed: {cell} was {was:g} and is now {now:g}.")
    if rules := [r for r in old.rules | new.rules if old.rules.get(r) != new.rules.get(r)]:
        lines.append(f"Rules changed: {some(rules)}.")
    if old.data and old.data != new.data:
        lines.append("The data changed, and so do the right numbers.")
    if not lines:
        return ["Work done on the last handout grades as before."]
    return [*lines, "This applies to work done on the last handout too: tell your students."]
