"""Trying a function on cases, and what comes of it."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..calling.calls import CallFailed, call
from . import crashes
from .table import RESULT, UNCHANGED, Case, Fault, Rule
from .tasks import TASKS
from .values import unpack
from .wording import Finding, as_text

MOST_ENDLESS_CALLS = 3  # each takes seconds; after that many, the remaining rules count as failed


@dataclass
class Verdict:
    name: str
    findings: dict[str, Finding] = field(default_factory=dict)  # the first for each failed rule
    refusal: Finding | None = None  # why nothing else counts: not written, or a toolbox
    untried: set[str] = field(default_factory=set)  # rules not reached, after endless loops

    @property
    def rules(self) -> tuple[Rule, ...]:
        return TASKS[self.name].rules

    @property
    def passed(self) -> bool:
        return not self.findings and not self.refusal

    @property
    def toolbox(self) -> bool:
        return self.refusal is not None and self.refusal.kind == "toolbox"

    @property
    def kept(self) -> list[Rule]:
        """The rules that earn their points."""
        kept = [r for r in self.rules if r.name not in self.findings and r.name not in self.untried]
        return kept if any(rule.core for rule in kept) and not self.refusal else []

    @property
    def fraction(self) -> float:
        return sum(rule.weight for rule in self.kept) / sum(rule.weight for rule in self.rules)

    @property
    def shown(self) -> list[Finding]:
        """What to tell, the most basic first. If nothing works, one reason is enough."""
        if self.refusal:
            return [self.refusal]
        basic = {RESULT, *(rule.name for rule in self.rules if rule.core)}
        findings = list(self.findings.values())
        if self.findings.keys() & basic - {RESULT}:
            findings.sort(key=lambda finding: finding.rule.name not in basic)
        return findings if self.kept else findings[:1]

    @property
    def failed(self) -> list[str]:
        if self.refusal:
            return ["toolbox" if self.toolbox else "not started"]
        return [finding.rule.name for finding in self.shown]

    @property
    def headline(self) -> str:
        if self.passed:
            return f"{self.name} passes all {len(self.rules)} rules"
        return f"{self.name} {self.shown[0].summary}"

    def evidence(self) -> str:
        """Each failure with its whole input. For the instructor alone, if the cases are hidden."""
        return "".join(f"{self.name}: {as_text(f, whole=True)}\n\n" for f in self.shown)


def judge(
    name: str, function: Callable[..., Any], cases: Sequence[Case], seconds: float | None = None
) -> Verdict:
    """Try each rule until it fails. With `seconds` someone waits, so one endless call ends it."""
    verdict, rules = Verdict(name), {rule.name: rule for rule in TASKS[name].rules}
    failed, satisfied = verdict.findings, set[str]()
    has_returned, patience = False, 1 if seconds else MOST_ENDLESS_CALLS
    for case in cases:
        rule = rules[case.rule]
        is_settled = case.rule in (satisfied if rule.any_case else failed)
        if is_settled or failed.keys() & set(case.needs):
            continue
        if patience == 0:
            verdict.untried.add(case.rule)
            continue
        findings = list(_try(verdict, function, case, seconds, has_returned))
        kinds = {finding.kind for finding in findings}
        if kinds & {"toolbox"} or (kinds & {"unwritten"} and not has_returned):
            verdict.refusal = findings[0]
            break
        patience -= "endless" in kinds
        has_returned |= rule.core and kinds <= {"wrong", "changed"}
        for finding in findings:
            failed.setdefault(finding.rule.name, finding)
        if rule.any_case and all(finding.rule != rule for finding in findings):
            satisfied.add(case.rule)
            failed.pop(case.rule, None)
    return verdict


def _try(
    verdict: Verdict,
    function: Callable[..., Any],
    case: Case,
    seconds: float | None,
    has_returned: bool,
) -> Iterator[Finding]:
    """Everything that is wrong with one call."""
    task, args, result = TASKS[verdict.name], deepcopy(case.args), None

    def found(kind: str, fault: Fault, **more: Any) -> Finding:
        rule = next((r for r in task.rules if r.name == fault.rule), task.rules[-1])
        return Finding(task, rule, kind, fault, case, result, **more)

    special = case.cause if has_returned and not _is_core(verdict, case) else ""
    try:
        result = call(function, args, seconds)
    except CallFailed as failure:
        cause = crashes.cause_of(failure)
        if special and failure.kind in ("crash", "endless"):
            cause = f"{special} {cause}"
        yield found(failure.kind, Fault(case.rule, cause.strip()), failure=failure)
        return
    for parameter, before, after in zip(task.parameters, case.args, args, strict=False):
        if isinstance(before, np.ndarray) and not np.array_equal(before, after):
            cause = (
                f"It changes its argument {parameter}, and so the caller's own array. Giving an "
                "array a new name, slicing it or reshaping it makes no copy."
            )
            yield found("changed", Fault(UNCHANGED.name, cause), changed=(parameter, before, after))
    if result is None:
        cause = f"{crashes.NOT_ALWAYS} {special}" if has_returned else crashes.NO_RETURN
        yield found("nothing", Fault(case.rule, cause.strip()))
        return
    values, faults = unpack(result, {name: case.answer[name] for name in task.results})
    if isinstance(args[0], np.ndarray):  # as the function left it
        values.setdefault(task.parameters[0], args[0])
    with np.errstate(all="ignore"):  # a result may hold nan or inf
        faults += task.compare(case, values, verdict.findings.keys())
    for fault in faults:
        yield found("wrong", fault)


def _is_core(verdict: Verdict, case: Case) -> bool:
    return any(rule.core and rule.name == case.rule for rule in verdict.rules)
