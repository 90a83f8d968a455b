"""One failure, and how it is told in plain text."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..calling.calls import CallFailed
from .table import Case, Fault, Rule, Task
from .values import NOT_NUMBERS, numbers, split

_SUMMARIES = {
    "unwritten": "is not written yet",
    "toolbox": "uses a toolbox",
    "crash": "stops with an error",
    "endless": "does not finish",
    "nothing": "returns nothing",
    "changed": "changes its argument",
}
_LONGEST_VALUE = 1500  # characters


@dataclass(frozen=True)
class Finding:
    task: Task
    rule: Rule
    kind: str  # "wrong", or a key of _SUMMARIES
    fault: Fault
    case: Case
    result: Any
    failure: CallFailed | None = None
    changed: tuple[str, Any, Any] | None = None  # a parameter, before and after

    @property
    def summary(self) -> str:
        if "wrong shape" in self.fault.cause:
            return "returns the wrong shape"
        return _SUMMARIES.get(self.kind, f"breaks the rule “{self.rule.name}”")

    @property
    def has_example(self) -> bool:
        return self.kind not in ("unwritten", "toolbox")

    def inputs(self) -> dict[str, Any]:
        given = dict(zip(self.task.parameters, self.case.args, strict=False))
        if "steps" in self.case.answer and "seed" in given:  # to follow a run by hand
            given["(first means)"] = self.case.answer["steps"][0]
        return given

    def comparison(self) -> list[tuple[str, Any, Any]]:
        """Name, expected and returned, for each result or for the argument that changed."""
        if self.changed:
            return [self.changed]
        if self.kind != "wrong":
            return []
        names = self.task.results
        parts = split(self.result, names) + [None] * len(names)
        return [(n, self.case.answer[n], part) for n, part in zip(names, parts, strict=False)]

    def error_lines(self) -> list[str]:
        if not self.failure:
            return []
        line, inside = self.failure.line, self.failure.inside
        place = f"In {inside}" if inside.isidentifier() else "At"
        return [f"{place}:  {line}"] * bool(line) + [self.failure.message]


def written(value: Any, whole: bool = False) -> str:
    """A value as a student would print it: cut short, unless it is wanted `whole`."""
    if callable(value):
        return getattr(value, "__name__", "a function")
    if (array := numbers(value)) is NOT_NUMBERS:
        return repr(value)[:_LONGEST_VALUE]
    digits = "{:.17g}" if whole else "{:.10g}" if abs(array).max(initial=0) > 1e5 else "{:.6g}"
    text = np.array2string(
        array,
        max_line_width=10**6 if array.ndim == 3 else 60,
        threshold=sys.maxsize if whole and array.size < 10_000 else 60,
        edgeitems=2,
        separator=", ",
        formatter={"all": lambda number: digits.format(number).rjust(3 if array.ndim > 1 else 0)},
    )
    if array.ndim == 3:  # an image: one row of pixels a line
        text = text.replace(",\n  ", ", ").replace("\n\n", "\n")
    return text if whole else text[:_LONGEST_VALUE]


def as_text(finding: Finding, whole: bool = False) -> str:
    def entry(label: str, value: Any) -> str:
        text = written(value, whole)
        if whole and isinstance(value, np.ndarray) and value.dtype != float:
            text += f" ({value.dtype})"
        return f"  {label} = " + text.replace("\n", "\n" + " " * (len(label) + 5))

    lines = [finding.fault.cause, *finding.error_lines()]
    if finding.has_example:
        lines = [f"Rule “{finding.rule.name}”: {finding.rule.sentence}", *lines, "Called with:"]
        lines += [entry(name, value) for name, value in finding.inputs().items()]
    for name, expected, got in finding.comparison():
        lines += [f"{name}:", entry("expected", expected), entry("   yours", got)]
    return "\n".join([*lines, finding.fault.detail]).rstrip()
