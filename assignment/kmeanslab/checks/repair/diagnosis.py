"""Everything that can be learnt about a failing function from its code and the public cases."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..outcomes import Runner
from ..table import Case, Task
from ..values import close, shaped, unpack
from ..verdict import Run, Verdict
from ..wording import NO_CLUE, Clue, Finding
from .lines import locate
from .program import Program
from .search import Search

STEPS = 1_000_000  # under two seconds
_NO_WORK = re.compile(
    r'""".*?"""|\'\'\'.*?\'\'\'|#[^\n]*|\bdef \w+\([^)]*\)?:?|\w+ ?= ?lambda[^:]*', re.DOTALL
)


class Diagnosis(NamedTuple):
    clue: Clue = NO_CLUE  # for the verdict's first finding
    repairs: Sequence[tuple[str, int]] = ()  # texts nearer to right, and their numbers of edits


def diagnose(
    program: Program, verdict: Verdict, cases: Sequence[Case], deadline: float = math.inf
) -> Diagnosis:
    """Only a search on which no mark hangs may have a `deadline`, in `time.process_time`."""
    is_worth_it = is_attempt(program.task, program.text) or re.search("for |while ", program.text)
    if verdict.passed or verdict.toolbox or not is_worth_it:
        return Diagnosis()
    first = verdict.findings[0]
    # Where little is broken, a repair mostly just finds the line.
    steps = STEPS * 2 // 3 if verdict.works and len(verdict.findings) <= 3 else STEPS
    repairs = Search(program, cases, steps, deadline).repairs(verdict)
    # Several edits that leave much broken may only have found a way round the first cases.
    trusted = (r for r in repairs if r.verdict.works and (len(r.edits) == 1 or r.mistakes <= 4))
    if mended := next(trusted, None):
        lines = [line.strip() for line in mended.quoted if f"\n{line}\n" in f"\n{program.text}"]
        cause = " ".join(dict.fromkeys(edit.cause for edit in mended.edits))
        heading = "The mistake is in this line:" if len(lines) == 1 else "Look at these lines:"
        clue = Clue(cause, heading, lines)
    else:
        clue = locate(program, first)
    if known := known_cause(first, Runner(program.function(program.text)), cases):
        clue = clue._replace(cause=known)
    return Diagnosis(clue, [(repair.text, len(repair.edits)) for repair in repairs[:2]])


def own_work(task: Task, code: str) -> str:
    """The code without comments, blank lines, def lines and the handout's given lines."""
    code = _NO_WORK.sub("", code)
    return "\n".join(line for line in code.splitlines() if line.strip() not in ("", *task.given))


def is_attempt(task: Task, code: str) -> bool:
    """Does it do the kind of work that the task is about? No stub, constant or echo does."""
    return bool(re.search(task.work, own_work(task, code), re.IGNORECASE))


def known_cause(finding: Finding, run: Run, cases: Sequence[Case]) -> str:
    """The known mistake that gives the student's result on every case that it was tried on."""
    name = finding.task.results[0]
    causes = list(finding.case.known)
    for case in cases:
        if causes and causes[0] in case.known:
            want = {result: case.answer[result] for result in finding.task.results}
            got = shaped(unpack(run(case.args).result, want)[0][name], want[name])
            causes = [cause for cause in causes if close(got, case.known[cause], 1e-6)]
    return causes[0] if len(causes) == 1 else ""
