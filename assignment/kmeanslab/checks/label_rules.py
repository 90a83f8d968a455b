"""The rules of labelKMeans."""

from collections.abc import Iterator

import numpy as np

from .table import UNCHANGED, Case, Fault, Rule, Task, Values
from .values import close, same_groups, shaped, wrong_shape

DISTFUNC = Rule("distFunc", "Distance is measured by distFunc, whichever function that is.")
TIES = Rule("ties", "A row that is equally near to several means goes to the first of them.")
ANY_SCALE = Rule("any scale", "Numbers and distances may be negative, fractional, huge or tiny.")
ANY_SIZE = Rule("any size", "Every row and mean counts, for any number of them and of columns.")
RULES = (
    Rule("nearest mean", "Each row goes with its nearest mean.", core=True),
    Rule("labels", "It gets that mean's entry in meansLabels.", core=True),
    Rule("any labels", "Labels are any integers, and may repeat."),
    DISTFUNC,
    TIES,
    ANY_SCALE,
    ANY_SIZE,
    UNCHANGED,
)


def compare(case: Case, values: Values) -> Iterator[Fault]:
    """Only the rules about labels mind what the groups of rows are called."""
    name = next(iter(values))
    want = case.answer[name]
    if (got := shaped(values[name], want)) is None:
        yield wrong_shape(case.rule, name, values, case.answer, "It needs one for each row.")
    elif not close(got, want):
        detail = f"The first that differs is row {np.flatnonzero(got != want)[0]}."
        if same_groups(got, case.answer["nearest"]):
            seen = "The right rows are together, but they get the wrong numbers."
            yield Fault(case.rule, seen, detail, mixed=case.rule not in ("labels", "any labels"))
        else:
            yield Fault(case.rule, "Some rows do not go with their nearest mean.", detail)


TASK = Task(("means", "meansLabels", "data", "distFunc"), ("dataLabels",), RULES, compare)
