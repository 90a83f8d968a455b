"""The search for the fewest edits after which the cases pass.

Its budget is counted in steps, which are lines of the student's code, so it finds the same on every
machine. Most edits are thrown out by one call, on the first case that failed.
"""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any

import numpy as np

from ..outcomes import Outcome, Runner, few_steps
from ..table import Case
from ..values import shaped, unpack
from ..verdict import Verdict, findings_in, judge
from ..wording import Finding
from . import expressions, statements, syntax
from .program import Program
from .source import Edit, Source

MOST_EDITS = 3
BEAM = 3  # how many half-mended texts are edited further
STEPS_PER_CALL = 60  # what a call and its judging cost, in lines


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
            hopeful: list[tuple[float, Repair, Edit]] = []
            better: list[Repair] = []
            for parent in beam:
                fewest = min((r.mistakes for r in found + better if r.verdict.works), default=99)
                if parent.verdict.findings and len(parent.edits) + 1 < fewest:
                    better += self._mend(parent, hopeful)
            found += [repair for repair in better if repair.is_better_than(verdict)]
            if self.steps_left <= 0 or any(repair.verdict.passed for repair in found):
                break
            hopeful.sort(key=lambda entry: -entry[0])
            beam = sorted(better, key=lambda repair: repair.mistakes)[:1]
            beam += [self._edited(*entry[1:]) for entry in hopeful[: BEAM - len(beam)]]
        return sorted(found, key=lambda repair: (repair.mistakes, len(repair.verdict.findings)))

    def _mend(self, parent: Repair, hopeful: list[tuple[float, Repair, Edit]]) -> Iterator[Repair]:
        """Ever better repairs by one more edit. Edits that only come nearer go into `hopeful`."""
        first, to_beat = parent.verdict.findings[0], len(parent.verdict.findings)
        run = self._runner(parent.text)
        nearness = self._nearness(first.case, run(first.case.args), run.steps)
        steps = few_steps(first.case.args) + (0 if first.kind == "endless" else 2 * run.steps)
        pitfalls: list[Finding] = []  # where other edits failed that passed the first case
        leave = self.steps_left // 2  # for further edits
        for edit in _likeliest_first(Source(self.program, parent.text), first):
            if self.steps_left <= max(leave, 0):
                return
            if (text := edit.applied_to(parent.text)) in self._tried:
                continue
            self._tried.add(text)
            run = self._runner(text)
            outcome = run(first.case.args, steps)
            if self._repeats(first, outcome):
                if (
                    first.rule.core
                    and (nearer := self._nearness(first.case, outcome, run.steps)) > nearness
                ):
                    hopeful.append((nearer, parent, edit))
            elif not any(self._repeats(other, run(other.case.args)) for other in pitfalls):
                repair = self._edited(parent, edit, to_beat)
                left = repair.verdict.findings
                if len(left) < to_beat and repair.is_better_than(parent.verdict):
                    to_beat = len(left)
                    yield repair
                    if not left:
                        return
                    pitfalls += left[:1]
                else:
                    old = parent.verdict.broken - {first.rule.name}
                    pitfalls += [finding for finding in left if finding.rule.name not in old][:1]
                    if first.rule.core:
                        hopeful.append((4, parent, edit))

    def _readable(self, original: Repair) -> list[Repair]:
        """Texts that Python can read, and that no fewer edits lead to."""
        beam = [original]
        for _ in range(MOST_EDITS):
            nearer = []
            for parent in beam:
                line = syntax.error_line(parent.text) or 0
                for edit in sorted(syntax.edits(parent.text, line), key=lambda e: e.oddness):
                    if self.steps_left > 0:
                        self.steps_left -= len(parent.text) // 10
                        after = syntax.error_line(edit.applied_to(parent.text))
                        if after is None or after > line or edit.oddness == 1:
                            nearer.append((after is None, parent, edit))
            readable = (self._edited(*entry[1:]) for entry in nearer if entry[0])
            found = []
            for repair in islice(readable, 12):
                found.append(repair)
                if repair.verdict.passed:
                    break
            if found:
                return sorted(found, key=lambda repair: (not repair.verdict.runs, repair.mistakes))
            beam = [self._edited(*entry[1:], 1) for entry in nearer[:BEAM]]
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


def _likeliest_first(source: Source, finding: Finding) -> list[Edit]:
    edits = [
        edit
        for scope in source.functions()
        for family in (expressions, statements)
        for edit in family.edits(source, scope)
    ]
    failure = finding.outcome.failure
    suspects = {
        number
        for number, line in enumerate(source.lines, 1)
        if (failure and line.strip() == failure.line)
        or any(re.search(pattern, line) for pattern in finding.rule.near[:1])
    }
    given = {
        n for n, line in enumerate(source.lines, 1) for g in source.program.task.given if g in line
    }
    edits = [edit for edit in edits if given.isdisjoint(edit.lines)]
    edits += _repeated(edits, source)
    return sorted(edits, key=lambda edit: edit.oddness - 1.2 * bool(suspects & set(edit.lines)))


def _repeated(edits: list[Edit], source: Source) -> Iterator[Edit]:
    """The same edit in several places: one misunderstanding is one mistake."""
    alike: dict[Any, list[Edit]] = defaultdict(list)
    for edit in edits:
        start, end, new = edit.splices[0]
        if edit.oddness <= 2.5 and edit.lines and "\n" not in new:
            was, now = (
                frozenset(re.findall(r"\w+|[^\s()]", t)) for t in (source.text[start:end], new)
            )
            context = source.text[start - 3 : start] if was and max(was).isdigit() else ""
            alike[edit.cause, context, was - now, now - was].append(edit)
    for group in alike.values():
        subsets = list(combinations(group, 2)) if len(group) <= 5 else []
        for chosen in subsets + ([tuple(group)] if len(group) > 2 else []):
            splices = sorted(splice for edit in chosen for splice in edit.splices)
            if all(a[1] <= b[0] for a, b in zip(splices, splices[1:], strict=False)):
                lines = tuple(line for edit in chosen for line in edit.lines)
                yield Edit(chosen[0].oddness + 1.3, chosen[0].cause, lines, tuple(splices))
