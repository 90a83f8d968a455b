"""The picture of one experiment, beside the same experiment from every seed."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from ..provided.plots import COLOURS
from .marks import HERE, MEAN, RING, add_key, add_plane, look, mark
from .runs import MAX_ITERATIONS, TOLERANCES, Dataset, Outcome, Run

LIMITS = np.arange(1, MAX_ITERATIONS + 1)
LINES: dict[str, dict[str, Any]] = {
    "this seed": {"color": COLOURS[5], "lw": 2.2},
    "other seeds": {"color": "#B0B0B0", "lw": 0.8},
    "average": {"color": "black", "lw": 1.4, "ls": "--"},
}


@dataclass
class SweepScene:
    dataset: Dataset
    survey: dict[int, Run]  # by seed
    seed: int
    limit: int
    tol: float
    outcome: Outcome
    source: str  # whose run this is
    height: float = 4.3

    @property
    def key(self) -> tuple[Dataset, int]:
        return self.dataset, len(self.outcome.means)

    def curves(self, tol: float) -> np.ndarray:
        """seeds × limits: the accuracy at this tolerance."""
        return np.array([run.accuracy_by_limit(tol) for run in self.survey.values()])

    def backdrop(self, figure: Figure) -> None:
        names = np.unique(self.dataset.labels)
        key = {f"label {name}": look(j) | {"ms": 6} for j, name in enumerate(names[:3])}
        key = (key if len(names) <= 3 else {}) | {"wrong": RING}
        key["mean"] = MEAN | {"color": "black", "mec": "white", "ms": 11}
        add_plane(figure, self.dataset.data, f"Data set {self.dataset.number}: {self.source}", key)

        lowest = min(run.accuracies.min() for run in self.survey.values())
        curves = figure.add_axes((0.62, 0.585, 0.30, 0.275), xlim=(0.5, MAX_ITERATIONS + 0.5))
        curves.set(ylim=(lowest - 4, 103))
        curves.set_title("Accuracy at this tolerance", pad=26)
        curves.tick_params(labelbottom=False)
        curves.yaxis.set(
            major_locator=MaxNLocator(4, steps=[1, 2, 5]),
            major_formatter=PercentFormatter(decimals=0),
        )
        add_key(curves, LINES)
        self._draw_map(figure, figure.add_axes((0.62, 0.11, 0.30, 0.37), sharex=curves))

    def _draw_map(self, figure: Figure, ax: Axes) -> None:
        averages = [self.curves(tol).mean(axis=0) for tol in TOLERANCES]
        cells = ax.pcolormesh(LIMITS, np.arange(len(TOLERANCES)), averages, cmap="cividis")
        ax.set_title(f"Average accuracy over {len(self.survey)} seeds")
        ax.set(xlabel="iterations allowed", ylabel="tolerance", xticks=[1, *LIMITS[4::5]])
        ax.set_yticks(range(0, len(TOLERANCES), 2), [f"{tol:g}" for tol in TOLERANCES[::2]])
        bar = figure.add_axes((0.93, 0.11, 0.012, 0.37))
        percent = StrMethodFormatter("{x:g}%")
        figure.colorbar(cells, bar, format=percent, ticks=MaxNLocator(4, steps=[1, 2, 5]))

    def overlay(self, figure: Figure) -> None:
        plane, curves, grid, _ = figure.axes
        data, predicted = self.dataset.data, self.outcome.predicted
        names = np.unique(self.dataset.labels)
        for j, name in enumerate(names):
            mark(plane, data[predicted == name], **look(j))
        mark(plane, data[~np.isin(predicted, names)], **look(0) | {"color": "#777777"})
        mark(plane, data[predicted != self.dataset.labels], **RING)
        mark(plane, self.outcome.means, **MEAN | {"color": "black", "mec": "white", "ms": 15})

        table, own = self.curves(self.tol), self.survey[self.seed].accuracy_by_limit(self.tol)
        curves.plot(LIMITS, table.T, **LINES["other seeds"])
        curves.plot(LIMITS, table.mean(axis=0), **LINES["average"])
        curves.plot(LIMITS, own, **LINES["this seed"])
        curves.plot(self.limit, self.outcome.accuracy(self.dataset), **HERE)
        grid.plot(self.limit, TOLERANCES.index(self.tol), **HERE)

    def stopped_by(self) -> str:
        """Which of the two rules ended the run."""
        if self.outcome.iterations < self.limit:
            return "tolerance"
        return "both" if (self.survey[self.seed].moves[: self.limit] < self.tol).any() else "limit"

    def caption(self) -> str:
        wrong = (self.outcome.predicted != self.dataset.labels).sum()
        settled = f"no mean moved as much as the tolerance {self.tol:g}"
        why = {
            "tolerance": f"It stopped because {settled}.",
            "limit": "It stopped at the limit, with the means still moving.",
            "both": f"It stopped at the limit, just when {settled}.",
        }
        seeds = self.curves(self.tol)[:, self.limit - 1]
        return (
            f"Accuracy {self.outcome.accuracy(self.dataset):.1f}%, with {wrong} of "
            f"{len(self.dataset.labels)} points wrong. Iterations used: "
            f"{self.outcome.iterations} of {self.limit}.\n{why[self.stopped_by()]} "
            f"Over {len(seeds)} seeds: {seeds.min():.1f}% to {seeds.max():.1f}%, "
            f"on average {seeds.mean():.1f}%. (From {self.source}.)"
        )
