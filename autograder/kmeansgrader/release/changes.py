"""What the last release asked for, so that the next one can say what it changes."""

from dataclasses import dataclass

from kmeanslab import checks

from ..course import Course
from ..files import digest
from ..grading.key import Key
from ..records import read_cache, write_record


@dataclass
class Released:
    key: str  # the fingerprint of masters whose model has earned full marks
    points: dict[str, float]
    rules: dict[str, object]

    @classmethod
    def of(cls, key: Key, public_cases: bytes) -> "Released":
        rules: dict[str, object] = {
            f"{function}: {name}": rule
            for function, table in checks.describe_rules().items()
            for name, rule in table.items()
            if function in key.shape.functions
        }
        rules |= {f"the hidden tests in {test.name}": digest([test.source]) for test in key.tests}
        rules["the model's answers to the self-checks"] = digest([public_cases])
        return cls(key.fingerprint, key.points, rules)

    @classmethod
    def last(cls, course: Course) -> "Released | None":
        return read_cache(course.records / "release.json", cls)

    def save(self, course: Course) -> None:
        write_record(course.records / "release.json", self)

    def changes_since(self, old: "Released") -> list[str]:
        """What would make work done on the old handout grade differently now."""
        lines = []
        for cell in old.points | self.points:
            was, now = old.points.get(cell, 0), self.points.get(cell, 0)
            if was != now:
                lines.append(f"Points changed: {cell} was {was:g} and is now {now:g}.")
        for rule in old.rules | self.rules:
            if old.rules.get(rule) != self.rules.get(rule):
                lines.append(f"Rule changed: {rule}.")
        if not lines:
            return ["Work done on the last handout grades as before."]
        return [*lines, "This applies to work done on the last handout too: tell your students."]
