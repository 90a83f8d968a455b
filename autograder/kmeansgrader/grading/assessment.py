"""The best that can fairly be made of one function: of its definitions, and after repairs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from kmeanslab.calling.calls import CallFailed
from kmeanslab.checks.verdict import Verdict, judge
from kmeanslab.checks.wording import NO_CLUE, Clue
from kmeanslab.project import may_call

from ..sandbox.proxy import Proxy
from .credit import Credit, credit, measured
from .examine import Earlier, HandIn


@dataclass
class Assessment:
    function: Proxy  # the definition that counts, and what it calls
    verdict: Verdict  # on the hidden cases, as it was handed in
    left: Verdict  # after the edits
    edits: int = 0
    public: Verdict | None = None  # on the public cases, for examples that may be shown
    clue: Clue = NO_CLUE  # for the first of those
    was_cut_short: bool = False  # the search met a limit on time or memory, so a person must look
    credit: Credit = Credit(0, "")

    @property
    def is_sound(self) -> bool:
        """Is it right in the form in which a later function would call it?"""
        return self.verdict.passed and not self.function.version and not self.function.stand_ins

    @property
    def rank(self) -> tuple[float, int]:
        mistakes = self.edits + len(self.left.findings)
        return measured(self.verdict, self.edits, self.left), -mistakes


def assess(hand_in: HandIn, name: str, so_far: Mapping[str, Assessment]) -> Assessment:
    """The mistakes of the functions that it builds on, assessed `so_far`, cost nothing here."""
    called = {other for d in hand_in.definitions[name] for other in d.calls} & set(may_call(name))
    sound = {other for other, assessment in so_far.items() if assessment.is_sound}
    may_inherit = bool(hand_in.modules or called - sound)
    tried = []
    for function in _ways_to_run(hand_in, name, may_inherit):
        verdict = hand_in.verdict(function)
        tried.append(Assessment(function, verdict, verdict))
        if verdict.passed:
            return _credited(hand_in, tried[-1])
    if may_inherit:  # then tell of its own mistake, and not of one that it inherited
        tried.sort(key=lambda trial: not trial.function.stand_ins)
    best = max(tried, key=lambda trial: trial.rank)  # the first of equals
    if not best.verdict.toolbox and not all(d.is_blank for d in hand_in.definitions[name]):
        ties = [trial for trial in tried if trial.rank == best.rank and trial.function.in_own_form]
        best = _repaired(hand_in, best)
        if ties and best.rank[1] < -1:
            best = max(best, _repaired(hand_in, ties[0]), key=lambda trial: trial.rank)
    return _credited(hand_in, best)


def _ways_to_run(hand_in: HandIn, name: str, may_inherit: bool) -> Iterator[Proxy]:
    definitions, seen = hand_in.definitions[name], set()
    if not definitions:
        yield hand_in.function(name)
    for number, definition in enumerate(definitions):
        if number == 0 or (definition.is_written and definition.code not in seen):
            seen.add(definition.code)
            ways: list[Earlier] = ["own"]
            if set(may_call(name)) & set(definition.calls) or (hand_in.modules and may_call(name)):
                ways += ["model", "model in own form"] if may_inherit else ["model"]
            yield from (hand_in.function(name, number, earlier) for earlier in ways)


def _repaired(hand_in: HandIn, trial: Assessment) -> Assessment:
    """The search sees public cases alone. What it finds is judged on the hidden ones."""
    name, function = trial.function.name, hand_in.afresh(trial.function)
    cases = hand_in.key.cases(name, public=True)
    examples = [c for c in cases if any(c.rule == f.case.rule for f in trial.verdict.findings)]
    public = judge(name, function.runner(examples), examples)
    if public.passed:  # another function may have disturbed the worker that they shared
        verdict = hand_in.verdict(function)
        return Assessment(function, verdict, verdict, 0, public)
    try:
        diagnosis = function.diagnosis(cases)
    except CallFailed:
        return replace(trial, public=public, was_cut_short=True)
    best = trial = replace(trial, public=public, clue=diagnosis.clue)
    for text, edits in diagnosis.repairs:
        if edits < -best.rank[1] or not best.rank[0]:
            left = hand_in.verdict(replace(function, edited=text))
            repaired = replace(trial, edits=edits, left=left)
            best = max(best, repaired, key=lambda option: option.rank[0])
    function.sandbox.close()
    return best


def _credited(hand_in: HandIn, best: Assessment) -> Assessment:
    definitions = hand_in.definitions[best.function.name]
    code = ""
    if definitions:
        definition = definitions[best.function.version]
        code = definition.code + (hand_in.modules if "import" in definition.code else "")
    when_broken = hand_in.key.credit_for_broken_code
    return replace(best, credit=credit(best.verdict, best.edits, best.left, code, when_broken))
