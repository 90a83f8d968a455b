"""Judging the outcomes of a function's cases. In grading, this runs outside the student's code."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import crashes
from .outcomes import Outcome
from .table import UNCHANGED, Case, Fault, Rule
from .tasks import TASKS
from .values import unpack
from .wording import Finding

Run = Callable[[Sequence[Any]], Outcome]


@dataclass
class Verdict:
    name: str
    findings: list[Finding] = field(default_factory=list)  # one a broken rule, basic ones first

    @property
    def rules(self) -> tuple[Rule, ...]:
        return TASKS[self.name].rules

    @property
    def passed(self) -> bool:
        return not self.findings

    @property
    def broken(self) -> set[str]:
        return {finding.rule.name for finding in self.findings}

    @property
    def toolbox(self) -> bool:
        return any(finding.kind == "toolbox" for finding in self.findings)

    @property
    def is_endless(self) -> bool:
        return any(finding.kind == "endless" for finding in self.findings)

    @property
    def works(self) -> bool:
        """Is it right on ordinary data?"""
        return not any(finding.rule.core for finding in self.findings)

    @property
    def runs(self) -> bool:
        """Does it get to its end on ordinary data?"""
        return not any(f.outcome.failure and f.rule.core for f in self.findings)

    @property
    def headline(self) -> str:
        if self.passed:
            return f"{self.name} passes all {len(self.rules)} rules"
        return f"{self.name} {self.findings[0].summary}"


def judge(name: str, run: Run, cases: Sequence[Case], enough: int | None = None) -> Verdict:
    """A rule is kept only if it passes all its cases. Stop once `enough` rules are broken."""
    found: dict[str, Finding] = {}
    mixed: list[Finding] = []
    for case in cases:
        if case.rule in found or (case.mixed and (found or mixed)):
            continue
        for finding in findings_in(name, case, run(case.args)):
            if finding.kind == "toolbox":
                return Verdict(name, [finding])
            if case.mixed or finding.fault.mixed:
                mixed.append(finding)
            else:
                found.setdefault(finding.rule.name, finding)
        if enough and len(found) >= enough:
            break
    return Verdict(name, sorted(found.values(), key=lambda f: not f.rule.core) or mixed[:1])


def findings_in(name: str, case: Case, outcome: Outcome) -> list[Finding]:
    """Everything that is wrong with one call."""
    return [Finding(TASKS[name], fault, case, outcome) for fault in _faults(name, case, outcome)]


def _faults(name: str, case: Case, outcome: Outcome) -> Iterator[Fault]:
    task = TASKS[name]
    if failure := outcome.failure:
        yield Fault(case.rule, crashes.meaning_of(failure), kind=failure.kind)
    elif outcome.result is None:
        yield Fault(case.rule, crashes.NO_RETURN, kind="nothing")
    else:
        values, faults = unpack(outcome.result, {name: case.answer[name] for name in task.results})
        with np.errstate(all="ignore"):  # a result may hold nan or inf
            faults += task.compare(case, values)
        yield from faults
    if outcome.changed:
        seen = (
            f"It changes its argument {task.parameters[outcome.changed[0]]}, and so the caller's "
            "own array. Giving an array a new name, slicing it or reshaping it makes no copy."
        )
        yield Fault(UNCHANGED.name, seen, kind="changed")
