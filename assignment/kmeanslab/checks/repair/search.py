"""The search for the fewest edits after which the cases pass.

Its budget is counted in steps, which are lines of the student's code, so it finds the same on every
machine. Most edits are thrown out by one call, on the first case that failed.
"""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..outcomes import Outcome, Runner, few_steps
from ..table import Case
from ..values import shaped, unpack
from ..verdict import Verdict, findings_in, judge
from ..wording import Finding
from .edits import OBVIOUS, likeliest_first, syntax
from .edits.source import Edit, Source
from .program import Program

MOST_EDITS = 3
BEAM = 3  # how many half-mended texts are edited further
STEPS_PER_CALL = 60  # what a call and its judging cost, in lines
# A list put into itself, or a value doubled in a loop, can fill memory within a single step.
FEEDS_ITSELF = re.compile(
    r"\b(\w+)(?:\.(?:append|extend)\(|(?:\[.*\])? *[+*]*= *(?:\1 *[+*]+ *)?)\[?\1\]?\)? *(?:#|$)",
    re.MULTILINE,
)


@dataclass
class Repair:
    text: str
    verdict: Verdict
    edits: tuple[Edit, ...] = ()
    quoted: tuple[str, ...] = ()  # the lines at fault, as they were before each edit

    @property
    def mistakes(self) -> int:
        return len(self.edits) + len(self.verdict.findings)

    def is_better_than(self, verdict: Verdict) -> bool:
        is_mended = verdict.findings[0].rule.name not in self.verdict.broken
        return is_mended and len(self.verdict.findings) < len(verdict.findings)


class _Lead(NamedTuple):
    """An edit that mends no rule, but brings the first failing case nearer to right."""

    nearness: float
    parent: Repair
    edit: Edit


class Search:
    def __init__(
        self, program: Program, cases: Sequence[Case], steps: int, deadline: float
    ) -> None:
        self.program, self.cases, self.steps_left = program, cases, steps
        self._deadline = deadline
        self._tried = {program.text}

    def repairs(self, verdict: Verdict) -> list[Repair]:
        """Edited texts that break fewer rules than the original, the fewest mistakes first."""
        original = Repair(self.program.text, verdict)
        found = self._readable(original) if syntax.error_line(original.text) else []
        beam = found[:BEAM] if syntax.error_line(original.text) else [original]
        for _ in range(MOST_EDITS):
            leads: list[_Lead] = []
            better: list[Repair] = []
            for parent in beam:
                fewest = min((r.mistakes for r in found + better if r.verdict.works), default=99)
                if parent.verdict.findings and len(parent.edits) + 1 < fewest:
                    better += self._mend(parent, leads)
            found += [repair for repair in better if repair.is_better_than(verdict)]
            if self.steps_left <= 0 or any(repair.verdict.passed for repair in found):
                break
            beam = sorted(better, key=lambda repair: repair.mistakes)[:1]
            # The least odd of the leads, then the nearest.
            leads[1:] = sorted(leads[1:], key=lambda lead: -lead.nearness)
            beam += [self._edited(lead.parent, lead.edit) for lead in leads[: BEAM - len(beam)]]
        return sorted(found, key=lambda repair: (repair.mistakes, len(repair.verdict.findings)))

    def _mend(self, parent: Repair, leads: list[_Lead]) -> Iterator[Repair]:
        """Ever better repairs by one more edit. Edits that only come nearer go into `leads`."""
        first, to_beat = parent.verdict.findings[0], len(parent.verdict.findings)
        others = parent.verdict.broken - {first.rule.name}
        run = self._runner(parent.text)
        nearness = self._nearness(first.case, run(first.case.args), run.steps)
        steps = few_steps(first.case.args) + (0 if first.kind == "endless" else 2 * run.steps)
        pitfalls: list[Finding] = []  # where other edits failed that passed the first case
        for edit, run in self._candidates(parent):
            outcome = run(first.case.args, steps)
            if not self._repeats(first, outcome):
                if any(self._repeats(other, run(other.case.args)) for other in pitfalls):
                    continue
                repair = self._edited(parent, edit, to_beat)
                left = repair.verdict.findings
                if len(left) < to_beat and repair.is_better_than(parent.verdict):
                    yield repair
                    if not left or edit.oddness < OBVIOUS:
                        return
                    to_beat, pitfalls = len(left), pitfalls + left[:1]
                    continue
                pitfalls += [finding for finding in left if finding.rule.name not in others][:1]
            if (
                first.rule.core
                and (now := self._nearness(first.case, outcome, run.steps)) > nearness
            ):
                leads.append(_Lead(now, parent, edit))
                if edit.oddness < OBVIOUS and first.outcome.failure:
                    return

    def _candidates(self, parent: Repair) -> Iterator[tuple[Edit, Runner]]:
        """New texts, one edit away, until half the steps that are left have been used."""
        kept_back = self.steps_left // 2
        for edit in likeliest_first(Source(self.program, parent.text), parent.verdict.findings[0]):
            if self.steps_left <= max(kept_back, 0):
                return
            text = edit.applied_to(parent.text)
            is_safe = len(FEEDS_ITSELF.findall(text)) <= len(FEEDS_ITSELF.findall(parent.text))
            if is_safe and text not in self._tried:
                self._tried.add(text)
                yield edit, self._runner(text)

    def _readable(self, original: Repair) -> list[Repair]:
        """Texts that Python can read, and that no fewer edits lead to."""
        beam = [original]
        for _ in range(MOST_EDITS):
            readable, nearer = [], []
            for parent in beam:
                line = syntax.error_line(parent.text) or 0
                for edit in sorted(syntax.edits(parent.text, line), key=lambda e: e.oddness):
                    self.steps_left -= len(parent.text) // 10
                    if (after := syntax.error_line(edit.applied_to(parent.text))) is None:
                        readable.append((parent, edit))
                    elif after > line or edit.oddness <= OBVIOUS:
                        nearer.append((parent, edit))
                    if self.steps_left <= 0:
                        break
            if found := [self._edited(*pair) for pair in readable[: 4 * BEAM]]:
                return sorted(found, key=lambda repair: (not repair.verdict.runs, repair.mistakes))
            beam = [self._edited(*pair, enough=1) for pair in nearer[:BEAM]]
        return []

    def _edited(self, parent: Repair, edit: Edit, enough: int | None = None) -> Repair:
        text, lines = edit.applied_to(parent.text), parent.text.split("\n")
        verdict = judge(self.program.name, self._runner(text), self.cases, enough)
        quoted = parent.quoted + tuple(lines[number - 1] for number in edit.lines)
        return Repair(text, verdict, (*parent.edits, edit), quoted)

    def _runner(self, text: str) -> Runner:
        """Calls what this text defines, and takes the steps out of the budget."""
        self.steps_left -= len(text) // 5  # for compiling it
        return Runner(self.program.function(text), grace=0, pay=self._pay)

    def _pay(self, steps: int) -> None:
        self.steps_left -= steps + STEPS_PER_CALL
        if time.process_time() > self._deadline:
            self.steps_left = -1

    def _repeats(self, finding: Finding, outcome: Outcome) -> bool:
        """Does this outcome of the finding's case break the same rule?"""
        return outcome.result is None or any(
            again.rule == finding.rule and (finding.fault.mixed or not again.fault.mixed)
            for again in findings_in(self.program.name, finding.case, outcome)
        )

    def _nearness(self, case: Case, outcome: Outcome, steps: int) -> float:
        """Under 1 for a failure, by how late it comes; up to 4 for a result that is right."""
        if outcome.failure:
            return 0 if outcome.failure.kind == "endless" else steps / (steps + 1)
        if outcome.result is None:
            return 1
        want = {name: case.answer[name] for name in self.program.task.results}
        values, _ = unpack(outcome.result, want)
        fitted = [(shaped(values[name], want[name]), want[name]) for name in want]
        with np.errstate(all="ignore"):
            right = [0 if a is None else 1 + np.mean(abs(a - b) < 1e-6) for a, b in fitted]
        return 2 + float(np.mean(right))
