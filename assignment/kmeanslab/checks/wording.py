"""One failure, and how it is told in plain text."""

import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .outcomes import Outcome
from .table import Case, Fault, Rule, Task
from .values import NOT_NUMBERS, numbers, split

# For each kind of fault but "wrong": its name in a list, and what the function is said to do.
_KINDS = {
    "unwritten": ("not started", "is not written yet"),
    "toolbox": ("toolbox", "uses a toolbox"),
    "syntax": ("syntax error", "has a syntax error"),
    "endless": ("endless loop", "does not finish"),
    "nothing": ("no return", "returns nothing"),
    "changed": ("", "changes its argument"),
    "shape": ("", "returns the wrong shape"),
}
_CRASH = ("crash", "stops with an error")
_LONGEST_VALUE = 1500  # characters


@dataclass(frozen=True)
class Finding:
    task: Task
    fault: Fault
    case: Case
    outcome: Outcome

    @property
    def kind(self) -> str:
        return self.fault.kind

    @property
    def rule(self) -> Rule:
        rules = self.task.rules
        return next((rule for rule in rules if rule.name == self.fault.rule), rules[0])

    @property
    def is_about_a_rule(self) -> bool:
        """A function that gives no result on ordinary data has broken no rule in particular."""
        has_result = self.outcome.result is not None
        return self.kind != "toolbox" and (has_result or not self.rule.core)

    @property
    def name(self) -> str:
        return self.rule.name if self.is_about_a_rule else _KINDS.get(self.kind, _CRASH)[0]

    @property
    def summary(self) -> str:
        if self.kind == "wrong":
            return f"breaks the rule “{self.rule.name}”"
        return _KINDS.get(self.kind, _CRASH)[1]

    @property
    def has_example(self) -> bool:
        return self.kind not in ("unwritten", "toolbox", "syntax")

    @property
    def seen(self) -> str:
        """What was special about the call, and what came of it. It holds no number of the case."""
        about = self.case.about if self.fault.rule == self.case.rule and self.has_example else ""
        return f"{about} {self.fault.seen}".strip()

    def inputs(self) -> dict[str, Any]:
        given = dict(zip(self.task.parameters, self.case.args, strict=False))
        if "steps" in self.case.answer and "seed" in given:  # to follow a run by hand
            given["(first means)"] = self.case.answer["steps"][0]
        return given

    def comparison(self) -> list[tuple[str, Any, Any]]:
        """Name, expected and returned, for each result or for the argument that changed."""
        if self.kind == "changed" and self.outcome.changed:
            position, after = self.outcome.changed
            return [(self.task.parameters[position], self.case.args[position], after)]
        if self.outcome.result is None:
            return []
        names = self.task.results
        parts = split(self.outcome.result, names) + [None] * len(names)
        return [(n, self.case.answer[n], part) for n, part in zip(names, parts, strict=False)]


class Clue(NamedTuple):
    """Where a failure comes from, as far as that could be shown."""

    cause: str = ""  # only ever a verified one
    heading: str = ""  # what is known of the lines
    lines: Sequence[str] = ()


NO_CLUE = Clue()


def paragraphs(finding: Finding, clue: Clue) -> list[tuple[str, str, str]]:
    """The explanation of a failure, as (label, words, quoted code) for each paragraph."""
    told = [("The rule:", finding.rule.sentence, "")] if finding.is_about_a_rule else []
    failure = finding.outcome.failure
    if failure and finding.kind == "unwritten":
        return [("", finding.seen.replace("It ", f"{failure.inside or 'It'} ", 1), "")]
    if failure:
        # Where the mistake is in another line, the line that trips over it would only distract.
        line = failure.line if not clue.lines else ""
        where = f"In {failure.inside}:  " if failure.inside.isidentifier() else ""
        told.append(("", "", f"{where}{line}\n{failure.message}" if line else failure.message))
    told.append(("", f"{finding.seen} {finding.fault.detail}".strip(), ""))
    if clue.lines:
        told.append((clue.heading, "", "\n".join(clue.lines)))
    return told + ([("Why:", clue.cause, "")] if clue.cause else [])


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


def as_text(finding: Finding, clue: Clue = NO_CLUE, whole: bool = False) -> str:
    def entry(label: str, value: Any) -> str:
        text = written(value, whole)
        if whole and isinstance(value, np.ndarray) and value.dtype != float:
            text += f" ({value.dtype})"
        return f"  {label} = " + text.replace("\n", "\n" + " " * (len(label) + 5))

    lines: list[str] = []
    for label, words, code in paragraphs(finding, clue):
        lines += filter(None, [f"{label} {words}".strip(), textwrap.indent(code, "    ")])
    if finding.has_example:
        lines.append("Called with:")
        lines += [entry(name, value) for name, value in finding.inputs().items()]
    for name, expected, got in finding.comparison():
        lines += [f"{name}:", entry("expected", expected), entry("   yours", got)]
    return "\n".join(lines)
