"""What a function earns. A mistake is an edit that it needs, or a rule that it still breaks."""

import re
from dataclasses import dataclass

from kmeanslab.checks.repair.diagnosis import is_attempt, own_work
from kmeanslab.checks.tasks import TASKS
from kmeanslab.checks.verdict import Verdict

# The share of the points that is left after one mistake, by what that does on ordinary data.
STILL_RIGHT = 0.75
NO_RESULT = 0.65
WRONG_RESULTS = 0.55
EACH_FURTHER = 0.8  # of what is left
PROPOSED = 0.35  # for an attempt that is further from right than this; a person decides


@dataclass(frozen=True)
class Credit:
    share: float
    reason: str  # one sentence that defends it
    is_proposal: bool = False


def credit(verdict: Verdict, edits: int, left: Verdict, code: str, when_broken: bool) -> Credit:
    """The credit for `code` with this verdict, which has the verdict `left` after so many edits."""
    name = verdict.name
    if verdict.passed:
        return Credit(1, f"{name} keeps every rule.")
    if verdict.toolbox:
        return Credit(0, f"{name} hands its job to a toolbox, which earns nothing.")
    if not verdict.runs and not when_broken:
        reason = f"{verdict.headline}, and in this course code that does not run earns nothing."
        return Credit(0, reason)
    if share := measured(verdict, edits, left):
        return Credit(share, _reason(verdict, edits, left, share))
    work = own_work(TASKS[name], code)
    if is_attempt(TASKS[name], code):
        reason = f"{name} is a real attempt, but too far from right for the tests to measure."
        return Credit(PROPOSED, f"{reason} It is left to a person's judgement.", True)
    has_substance = bool(re.search(r"\b(for|while)\b", work)) or len(work.splitlines()) > 3
    return Credit(0, f"{name} does none of the work that was asked for.", has_substance)


def measured(verdict: Verdict, edits: int, left: Verdict) -> float:
    """The share that the tests vouch for; 0 if it is too far from right for them to tell."""
    if verdict.passed:
        return 1
    if left.toolbox or all(rule.name in left.broken for rule in left.rules if rule.core):
        return 0
    share = _after_one(verdict) * EACH_FURTHER ** (edits + len(left.findings) - 1)
    return share if share > PROPOSED else 0


def _after_one(verdict: Verdict) -> float:
    if verdict.works:
        return STILL_RIGHT
    has_no_result = any(f.rule.core and f.outcome.result is None for f in verdict.findings)
    return NO_RESULT if has_no_result else WRONG_RESULTS


def _reason(verdict: Verdict, edits: int, left: Verdict, share: float) -> str:
    does = {
        STILL_RIGHT: "is right on ordinary data",
        NO_RESULT: f"{verdict.findings[0].summary} on ordinary data",
        WRONG_RESULTS: "gives wrong results on ordinary data",
    }[first := _after_one(verdict)]
    mistakes = [f"needs {edits} small correction{'s' if edits > 1 else ''}"] if edits else []
    if rules := [f"“{finding.rule.name}”" for finding in left.findings]:
        mistakes.append(f"breaks the rule{'s' if rules[1:] else ''} {', '.join(rules)}")
    scale = f"one such mistake leaves {first:.0%}"
    if share < first:
        scale += f", and each further one {EACH_FURTHER:.0%} of the rest, so {share:.0%}"
    return f"{verdict.name} {does}; it {' and then '.join(mistakes)}: {scale}."
