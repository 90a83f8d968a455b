"""The rules of kMeansCompute.

Each case holds the model's means after 0, 1, 2, … iterations, and a result is looked up among them.
That tells a wrong iteration from a right one that stopped at the wrong time, and both from a wrong
count. The core rules ask only what holds wherever a run starts.
"""

from collections.abc import Iterator

import numpy as np

from ..provided.basics import euclidean, pairwiseDistances
from .label_rules import ANY_SCALE, DISTFUNC, TIES
from .table import RESULT, UNCHANGED, Case, Fault, Rule, Task, Values
from .values import close, shaped, wrong_shape

RULES = (
    Rule("assign", "Each row is assigned to its nearest mean.", core=True),
    Rule("average", "Each mean then moves to the average of its rows.", core=True),
    Rule("every iteration", "Every iteration assigns all rows, then moves the means.", core=True),
    Rule("start", "The given lines stay: the run starts from initialMeans(data, k, seed)."),
    Rule(
        "tolerance",
        "It stops after the iteration in which the largest 2-norm movement of a mean is < tol.",
    ),
    Rule("maxIter", "Otherwise it stops after maxIter iterations."),
    Rule("numIter", "numIter counts the iterations that were run, the last one too."),
    Rule("empty clusters", "A mean with no rows stays where it is."),
    TIES,
    DISTFUNC,
    ANY_SCALE,
    Rule("any size", "It works for any number of rows and columns, and any k from 1 to n."),
    Rule(RESULT, "It returns means, clusters and numIter; clusters run from 0 to k−1."),
    UNCHANGED,
)
_CORE = [rule.name for rule in RULES if rule.core]


def compare(case: Case, values: Values) -> Iterator[Fault]:
    want = case.answer
    if all(np.array_equal(values[name], want[name]) for name in TASK.results):
        return
    means, clusters, count = (shaped(values[name], want[name]) for name in TASK.results)
    if means is None:
        yield wrong_shape(case.rule, "means", values, want, "It needs one row for each mean.")
        return
    if clusters is None:
        yield wrong_shape(RESULT, "clusters", values, want, "It needs one number for each row.")
    elif clusters.min() >= 1 and len(means) in clusters:
        yield Fault(RESULT, "Your clusters are numbered from 1. In Python they run from 0 to k−1.")
        clusters = clusters - 1
    if count is None:
        yield wrong_shape(RESULT, "numIter", values, want, "It is a single number.")

    run = _Run(case, means, clusters, count)
    if difference := run.difference():
        yield difference if run.keeps(case.rule) else run.fault(case.rule)


class _Run:
    """One result beside the model's run on the same case."""

    def __init__(
        self, case: Case, means: np.ndarray, clusters: np.ndarray | None, count: np.ndarray | None
    ) -> None:
        self.case, self.means, self.clusters, self.count = case, means, clusters, count
        self.data = np.asarray(case.args[0], dtype=float)
        self.steps, self.stop = case.answer["steps"], int(case.answer["numIter"])
        self.slack = 1e-6 * (np.ptp(self.data, axis=0).max() or 1)
        gaps = abs(self.steps - means).max(axis=(1, 2))
        self.reached = np.flatnonzero(gaps <= self.slack).tolist()  # after how many iterations

    def keeps(self, rule: str) -> bool:
        """What each rule asks of its own cases. No mistake against another rule matters here."""
        match rule:
            case "assign":
                return self.is_assigned()
            case "average":
                return self.is_averaged()
            case "every iteration":
                is_settled = self.is_assigned() and self.is_averaged()
                return is_settled or max(self.reached, default=0) >= 2
            case "tolerance" | "maxIter":
                return self.has_reached(self.stop)
            case "numIter":  # the count must fit the means, if they show how long it ran
                return self.count is None or not self.reached or self.has_reached(float(self.count))
        return any(self.reached)  # right means after one move or more, wherever it stopped

    def has_reached(self, iterations: float) -> bool:
        return min(iterations, len(self.steps) - 1) in self.reached  # the last step lasts for ever

    def members(self) -> np.ndarray:
        """n×k: which row is in which cluster. Right means are not blamed for wrong clusters."""
        clusters = self.clusters
        if clusters is None or (any(self.reached) and self.case.rule != "assign"):
            clusters = pairwiseDistances(self.data, self.means, euclidean).argmin(axis=1)
        return clusters[:, None] == np.arange(len(self.means))

    def is_assigned(self) -> bool:
        """Every row is with its nearest mean, and they are not all together."""
        members, table = self.members(), pairwiseDistances(self.data, self.means, euclidean)
        if members.sum() != len(self.data) or members.any(axis=0).sum() < 2:
            return False
        return bool((table[members] <= table.min(axis=1) * (1 + 1e-9)).all())

    def is_averaged(self) -> bool:
        """Every mean balances its rows, and they are not all together."""
        members = self.members()
        balance = members.T @ (self.data - members @ self.means)
        return members.any(axis=0).sum() >= 2 and close(balance, 0, self.slack * len(self.data))

    def difference(self) -> Fault | None:
        """Any difference from the model's result. It may come from a mistake against any rule."""
        rule, last = self.case.rule, min(self.stop, len(self.steps) - 1)
        if not self.has_reached(self.stop):
            return Fault(rule, *self.about_means(), mixed=True)
        # The last assignment made is right, and so is a fresh one to the final means.
        if not any(close(self.clusters, c) for c in self.case.answer["nearest"][last - 1 :][:2]):
            seen = "The means are right, but clusters is not the assignment that goes with them."
            return Fault(RESULT if rule in _CORE else rule, seen, mixed=True)
        if not close(self.count, self.stop):
            return Fault(rule if self.case.mixed else "numIter", self.about_count(), mixed=True)
        return None

    def fault(self, rule: str) -> Fault:
        if rule == "assign":
            return Fault(rule, "Some rows are not in the cluster of their nearest mean.")
        return (
            Fault(rule, self.about_count())
            if rule == "numIter"
            else Fault(rule, *self.about_means())
        )

    def about_means(self) -> tuple[str, str]:
        """What is seen of wrong means, and the numbers behind it."""
        if not np.isfinite(self.means).all():
            return "Some of your means are nan or infinite. The average of no rows is nan.", ""
        if 0 in self.reached:
            return "The means that you return are still the starting ones.", ""
        if self.reached:
            ran = self.reached[0]
            detail = f"Your means are those after iteration {ran}, not {self.stop}."
            return f"It stops too {'soon' if ran < self.stop else 'late'}.", detail
        if self.means.shape[1] > 1 and close(self.means, self.means[:, :1], self.slack):
            return "All the coordinates of each mean are the same number.", ""
        return "Your means are not those of any iteration of a right run.", ""

    def about_count(self) -> str:
        ran = self.stop if self.has_reached(self.stop) else self.reached[0]
        side = "small" if self.count is not None and self.count < ran else "large"
        return f"numIter is too {side} for the means that you return."


TASK = Task(
    ("data", "k", "distFunc", "tol", "maxIter", "seed"),
    ("means", "clusters", "numIter"),
    RULES,
    compare,
    work=Task.work + "|assignClusters",
    given=("data = np.asarray(data, dtype=float)", "means = initialMeans(data, k, seed)"),
)
