"""The rules of the two optional steps towards kMeansCompute. They carry no points."""

from collections.abc import Iterator

from . import label_rules
from .label_rules import ANY_SCALE, ANY_SIZE, DISTFUNC, TIES
from .table import UNCHANGED, Case, Fault, Rule, Task, Values
from .values import close, shaped, wrong_shape


def _compare_means(case: Case, values: Values) -> Iterator[Fault]:
    want = case.answer["newMeans"]
    if (got := shaped(values["newMeans"], want)) is None:
        yield wrong_shape(case.rule, "newMeans", values, case.answer, "It needs a row a mean.")
    elif not close(got, want, 1e-6):
        yield Fault(case.rule, "Some of your means are not where they should be.")


ASSIGN = Task(
    ("data", "means", "distFunc"),
    ("clusters",),
    (
        Rule("nearest mean", "Each row gets the position of its nearest mean, from 0.", core=True),
        *(DISTFUNC, TIES, ANY_SCALE, ANY_SIZE, UNCHANGED),
    ),
    label_rules.compare,
)
MOVE = Task(
    ("data", "clusters", "means"),
    ("newMeans",),
    (
        Rule("average", "Each mean moves to the average of its rows.", core=True),
        Rule("empty clusters", "A mean with no rows stays where it is."),
        *(ANY_SIZE, UNCHANGED),
    ),
    _compare_means,
    work=r"mean\(|average|sum|/",
)
