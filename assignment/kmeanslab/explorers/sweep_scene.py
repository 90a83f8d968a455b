"""The picture of one experiment, beside the same experiment from every seed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..provided.plots import COLOURS
from .marks import HERE, MEAN, RING, add_key, add_plane, look, mark
from .runs import MAX_ITERATIONS, SEEDS, TOLERANCES, Dataset, Outcome, Run

LIMITS = np.arange(1, MAX_ITERATIONS + 1)
ROWS = np.arange(len(TOLERANCES))
MAP = "cividis"
LINES: dict[str, dict[str, Any]] = {
    "this seed": {"color": COLOURS[5], "lw": 2.2},
    "other seeds": {"color": "#B0B0B0", "lw": 0.8},
    "average": {"color": "black", "lw": 1.4, "ls": "--"},
}


@dataclass
class Survey:
    """One run among those of the ten seeds."""

    own: Run
    curves: np.ndarray  # seeds × limits: the accuracy at its tolerance
    averages: np.ndarray  # tolerances × limits: the average over the seeds

    @classmethod
    def of(cls, run: Callable[[int, float], Run], seed: int, tol: float) -> "Survey":
        table = np.array([[run(s, t).accuracy_by_limit for s in SEEDS] for t in (tol, *TOLERANCES)])
        return cls(run(seed, tol), table[0], table[1:].mean(axis=1))


@dataclass
class SweepScene:
    dataset: Dataset
    limit: int
    tol: float
    outcome: Outcome
    source: str  # whose run this is
    survey: Survey | None = None  # None while it is being worked out
    height: float = 4.3

    @property
    def key(self) -> Dataset:
        return self.dataset

    def backdrop(self, figure: Figure) -> None:
        names = np.unique(self.dataset.labels)
        key = {f"label {name}": look(j) | {"ms": 6} for j, name in enumerate(names[:3])}
        key = (key if len(names) <= 3 else {}) | {"wrong": RING}
        key["mean"] = MEAN | {"color": "black", "mec": "white", "ms": 11}
        add_plane(figure, self.dataset.data, f"Data set {self.dataset.number}: {self.source}", key)

        curves = figure.add_axes((0.62, 0.585, 0.30, 0.275), xlim=(0.5, MAX_ITERATIONS + 0.5))
        commonest = np.unique(self.dataset.labels, return_counts=True)[1].max()
        curves.set(ylim=(100 * commonest / len(self.dataset.labels) - 4, 103))  # from guessing up
        curves.set_title("Accuracy at this tolerance", pad=26)
        curves.tick_params(labelbottom=False)
        curves.yaxis.set(
            major_locator=MaxNLocator(4, steps=[1, 2, 5]),
            major_formatter=PercentFormatter(decimals=0),
        )
        add_key(curves, LINES)
        grid = figure.add_axes((0.62, 0.11, 0.30, 0.37), sharex=curves)
        grid.set(title=f"Average accuracy over {len(SEEDS)} seeds", ylim=(-0.5, ROWS[-1] + 0.5))
        grid.set(xlabel="iterations allowed", ylabel="tolerance", xticks=[1, *LIMITS[4::5]])
        grid.set_yticks(ROWS[::2], [f"{tol:g}" for tol in TOLERANCES[::2]])
        bar = figure.add_axes((0.93, 0.11, 0.012, 0.37), xticks=[], yticks=[])
        bar.pcolormesh(np.linspace(0, 1, 100)[:, None], cmap=MAP)

    def overlay(self, figure: Figure) -> None:
        plane, curves, grid, bar = figure.axes
        data, predicted = self.dataset.data, self.outcome.predicted
        names = np.unique(self.dataset.labels)
        for j, name in enumerate(names):
            mark(plane, data[predicted == name], **look(j))
        mark(plane, data[~np.isin(predicted, names)], **look(0) | {"color": "#777777"})
        mark(plane, data[predicted != self.dataset.labels], **RING)
        mark(plane, self.outcome.means, **MEAN | {"color": "black", "mec": "white", "ms": 15})
        if survey := self.survey:
            curves.plot(LIMITS, survey.curves.T, **LINES["other seeds"])
            curves.plot(LIMITS, survey.curves.mean(axis=0), **LINES["average"])
            curves.plot(LIMITS, survey.own.accuracy_by_limit, **LINES["this seed"])
            grid.pcolormesh(LIMITS, ROWS, survey.averages, cmap=MAP)
            for height, percent in ((0, survey.averages.min()), (95, survey.averages.max())):
                bar.text(1.4, height, f"{percent:.0f}%", size=9)
        curves.plot(self.limit, self.outcome.accuracy(self.dataset), **HERE)
        grid.plot(self.limit, np.interp(np.log(self.tol), np.log(TOLERANCES), ROWS), **HERE)

    def stopped_by(self) -> str:
        """Which of the two rules ended the run."""
        assert self.survey
        settled = self.survey.own.moves[: self.outcome.iterations][-1] < self.tol
        if self.outcome.iterations < self.limit:
            return "tolerance" if settled else "neither"
        return "both" if settled else "limit"

    def caption(self) -> str:
        wrong = (self.outcome.predicted != self.dataset.labels).sum()
        headline = (
            f"Accuracy {self.outcome.accuracy(self.dataset):.1f}%, with {wrong} of "
            f"{len(self.dataset.labels)} points wrong. Iterations used: "
            f"{self.outcome.iterations} of {self.limit}."
        )
        if not self.survey:
            return f"{headline}\nTrying the other seeds ..."
        settled = f"no mean moved as much as the tolerance {self.tol:g}"
        why = {
            "tolerance": f"It stopped because {settled}.",
            "limit": "It stopped at the limit, with the means still moving.",
            "both": f"It stopped at the limit, and {settled}.",
            "neither": "Your function stopped early, with the means still moving.",
        }
        seeds = self.survey.curves[:, self.limit - 1]
        return (
            f"{headline}\n{why[self.stopped_by()]} Over {len(seeds)} seeds: {seeds.min():.1f}% to "
            f"{seeds.max():.1f}%, on average {seeds.mean():.1f}%. (From {self.source}.)"
        )
