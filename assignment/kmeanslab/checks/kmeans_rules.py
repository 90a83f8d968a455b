"""The rules of kMeansCompute.

A result is looked up among the model's means after 0, 1, 2, … iterations. That tells a wrong
iteration from a right one that stopped at the wrong time, and both from a wrong count.
"""

from collections.abc import Collection, Iterator

import numpy as np

from ..provided.basics import euclidean, pairwiseDistances
from . import kmeans_causes as why
from .kmeans_cases import LONG_RUN, STOPPING, draw
from .table import RESULT, UNCHANGED, Case, Fault, Rule, Task, Values
from .values import close, shaped, wrong_shape

RULES = (
    Rule("assign", 2, "Each row is assigned to its nearest mean.", core=True),
    Rule("average", 2, "Each mean then moves to the average of its rows.", core=True),
    Rule("every iteration", 1, "Every iteration assigns all rows afresh, then moves the means."),
    Rule(
        "tolerance",
        3,
        "It stops after the iteration in which the largest 2-norm movement of a mean is < tol.",
    ),
    Rule("maxIter", 1, "Otherwise it stops after maxIter iterations."),
    Rule("numIter", 2, "numIter counts the iterations that were run, the last one too."),
    Rule("empty clusters", 2, "A mean with no rows stays where it is."),
    Rule("ties", 1, "A row that is equally near to several means goes to the first of them."),
    Rule("distFunc", 1, "Rows are assigned by distFunc, whichever function that is."),
    Rule("start", 1, "The given lines stay: the run starts from initialMeans(data, k, seed)."),
    Rule("any scale", 1, "Numbers and distances may be negative, fractional, huge or tiny."),
    Rule("any size", 1, "It works for any number of rows and columns, and any k from 1 to n."),
    Rule(RESULT, 1, "It returns means, clusters and numIter; clusters run from 0 to k−1."),
    UNCHANGED,
)
_UNCOUNTED = ("assign", "average", "every iteration", "start", *STOPPING)
_ONLY_THE_COUNT_SHOWS = (why.EQUAL, why.ZERO, why.OWN_LIMIT)


def compare(case: Case, values: Values, failed: Collection[str]) -> Iterator[Fault]:
    means, want = values["means"], case.answer["means"]
    if shaped(means, want) is None and means.T.shape == want.shape:
        yield wrong_shape(RESULT, "means", means, want, why.ONE_MEAN_A_ROW)
        values = values | {"means": means.T}
    run = _Run(case, values, failed)
    if run.clusters is not None and run.k in run.clusters and run.clusters.min() >= 1:
        yield Fault(RESULT, why.FROM_ONE)
        run.clusters = run.clusters - 1
    if case.rule == "start":
        fault = run.start_fault()
    elif case.rule == "assign":
        fault = run.assign_fault()
    elif run.means is None:
        advice = why.ONE_MEAN_A_ROW if case.rule == "average" else case.cause
        fault = wrong_shape(case.rule, "means", means, want, advice)
    elif "start" in failed:
        fault = run.fault_from_any_start()
    else:
        fault = run.means_fault() or run.clusters_fault() or run.count_fault()
    if fault:
        yield fault


class _Run:
    """One result beside the model's run on the same case."""

    def __init__(self, case: Case, values: Values, failed: Collection[str]) -> None:
        self.case, self.values, self.failed = case, values, failed
        self.data = np.asarray(case.args[0], dtype=float)
        self.k, self.distance, self.tol, self.limit = case.args[1:5]
        self.means = shaped(values["means"], case.answer["means"])
        self.clusters = shaped(values["clusters"], case.answer["clusters"])
        self.count = shaped(values["numIter"], case.answer["numIter"])
        self.steps, self.stop = case.answer["steps"], int(case.answer["numIter"])
        self.spread = np.ptp(self.data, axis=0).max()
        self.slack = 1e-6 * (self.spread or 1)
        gaps = abs(self.steps - (np.nan if self.means is None else self.means)).max(axis=(1, 2))
        self.reached = np.flatnonzero(gaps <= self.slack).tolist()  # after how many iterations
        self.on_time = self.has_reached(self.stop)
        self.fault = Fault(case.rule, case.cause)

    def has_reached(self, iterations: float) -> bool:
        return min(iterations, len(self.steps) - 1) in self.reached  # the last step lasts for ever

    def has_failed(self, *rules: str) -> bool:
        return any(rule in self.failed for rule in rules)

    def start_fault(self) -> Fault | None:
        same_clusters = close(self.clusters, self.case.answer["clusters"])
        is_right = self.reached or (same_clusters and self.case.cause != why.FLOATS)
        return None if is_right else self.fault

    def assign_fault(self) -> Fault | None:
        want = self.case.answer["clusters"]
        if self.clusters is None:
            return wrong_shape("assign", "clusters", self.values["clusters"], want, why.ONE_EACH)
        if "start" in self.failed:
            return None if self.holds_from_any_start() else self.fault
        return None if close(self.clusters, want) else self.fault

    def means_fault(self) -> Fault | None:
        rule = self.case.rule
        if self.on_time:
            return None
        if rule == "average" or (self.reached == [0] and "average" in self.failed):
            return Fault(rule, self.why_not_average())
        if rule in (*STOPPING, "numIter"):
            if "every iteration" in self.failed:
                return None  # where such a run should stop is anyone's guess
            overshoots = self.stop == 1 and close(self.count, 1) and self.reached != [0]
            if overshoots or not self.reached:
                return Fault("every iteration", why.LATER_STEP if self.stop > 1 else why.FIRST_STEP)
        if not self.reached:
            return self.fault
        if rule == "every iteration" and self.reached[0] and close(self.count, self.reached[0] + 1):
            return Fault(rule, why.NOT_REASSIGNED)  # it ran on, but nothing moved
        if rule in STOPPING:
            return Fault(rule, self.why_not_on_time(), self.movements())
        is_charged_elsewhere = rule in ("every iteration", "numIter") or self.has_failed(*STOPPING)
        return None if is_charged_elsewhere else self.fault

    def why_not_average(self) -> str:
        assert self.means is not None
        if 0 in self.reached:
            return why.NEVER_MOVE
        if close(self.means, self.means[:, :1], self.slack):
            return why.NO_AXIS
        stay = (self.means == self.steps[0]).all(axis=1)
        return why.SOME_STAY if stay.any() else why.AVERAGE

    def why_not_on_time(self) -> str:
        ran = self.reached[0]
        if self.case.rule == "maxIter":
            return why.TOO_MANY if ran > self.stop else why.TOO_FEW
        if ran == 0:
            return why.NEVER_STARTS if close(self.count, 0) else why.STALE
        return why.SAME_ARRAY if ran == 1 and self.tol < 1 else self.case.cause

    def movements(self) -> str:
        told = f"Your means are those after iteration {self.reached[0]}, not {self.stop}."
        if self.case.rule == "tolerance":
            t = min(self.stop, max(self.reached[0], 1))
            moves = ", ".join(f"{m:.4g}" for m in map(euclidean, self.steps[t - 1], self.steps[t]))
            told += f" In iteration {t} the means move by {moves}, and tol is {self.tol:g}."
        return told

    def clusters_fault(self) -> Fault | None:
        """The last assignment made is right, and so is a fresh one to the final means."""
        if "assign" in self.failed or self.case.rule == "average" or not self.on_time:
            return None
        last = min(self.stop, len(self.steps) - 1)
        shifts = (0, 1) if RESULT in self.failed else (0,)  # they may be numbered from 1
        accepted = self.case.answer["nearest"][last - 1 : last + 1]
        if any(close(self.clusters, want + shift) for want in accepted for shift in shifts):
            return None
        if self.case.rule in (*_UNCOUNTED, "numIter"):
            return Fault("every iteration", why.OLD_CLUSTERS)
        return self.fault

    def count_fault(self) -> Fault | None:
        rule = self.case.rule
        if rule in _UNCOUNTED and self.case.cause not in _ONLY_THE_COUNT_SHOWS:
            return None
        if self.count is None:
            want = self.case.answer["numIter"]
            return wrong_shape("numIter", "numIter", self.values["numIter"], want, why.ONE_NUMBER)
        count = float(self.count)
        if count == self.stop or (not self.on_time and self.has_failed(*STOPPING, *LONG_RUN)):
            return None
        if rule != "numIter":
            return None if self.has_failed("numIter", "tolerance", *LONG_RUN) else self.fault
        if self.has_failed(*LONG_RUN) and self.stop > 1:
            return None  # it may have taken another way to the same means
        if self.has_failed(*STOPPING) and self.has_reached(count):
            return None  # a true count of a run that went on too long
        if count < self.stop:
            return Fault(rule, why.COUNT_LOW)
        return Fault(rule, why.COUNT_HIGH if count == self.stop + 1 else why.COUNT_FAR)

    def fault_from_any_start(self) -> Fault | None:
        """The start is wrong and paid for, so ask only what holds wherever a run starts."""
        assert self.means is not None
        rule = self.case.rule
        may_circle = self.distance is not euclidean and close(self.count, self.limit, 1)
        must_settle = self.tol < self.spread / 1000 and self.limit >= 20 and not may_circle
        if not np.isfinite(self.means).all() or (must_settle and not self.holds_from_any_start()):
            return Fault(rule, self.why_not_average()) if rule == "average" else self.fault
        if rule == "numIter":
            is_fixed = self.limit == 1 or self.tol > 10 * self.spread
            if is_fixed and "tolerance" not in self.failed and not close(self.count, 1):
                return Fault(rule, why.COUNT_HIGH if close(self.count, 2) else why.COUNT_LOW)
        elif rule == "tolerance" and self.tol > 10 * self.spread and not close(self.count, 1, 1):
            return self.fault
        return None

    def holds_from_any_start(self) -> bool:
        """At the end of any run, no row has a nearer mean and each mean balances its rows."""
        means, clusters, data = self.means, self.clusters, self.data
        if means is None or clusters is None or not set(clusters) <= set(range(self.k)):
            return False
        slack = self.slack
        if not close(shaped(self.values["data"], data), data):  # its means overwrite rows of data
            data, slack = self.values["data"], 2 * self.tol
        members = clusters[:, None] == np.arange(self.k)
        table = pairwiseDistances(data, means, self.distance)
        is_nearest = bool((table[members][:, None] <= table * (1 + 1e-9)).all())
        is_balanced = close(members.T @ (data - members @ means), 0, slack * len(data))
        if self.case.rule not in ("assign", "average"):
            return is_nearest and is_balanced
        is_guess = len(np.unique(means, axis=0)) < self.k or (
            len(set(clusters)) == 1 and not (is_nearest and is_balanced)
        )
        return not is_guess and (is_nearest if self.case.rule == "assign" else is_balanced)


TASK = Task(
    ("data", "k", "distFunc", "tol", "maxIter", "seed"),
    ("means", "clusters", "numIter"),
    RULES,
    draw,
    compare,
)
