"""The picture of one half-step. Step 0 is the start; odd steps assign, and even steps move."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from ..provided.basics import pairwiseDistances
from ..provided.plots import COLOURS
from .marks import MEAN, RING, add_plane, look, mark
from .runs import DISTANCES, MAX_ITERATIONS, Dataset, Run

FLOOR = 1e-5  # where a move of 0 is drawn, since a log scale has no 0
BLUE, RED = COLOURS[0], COLOURS[5]


@dataclass(eq=False)
class Film:
    """A run, with what each of its half-steps shows."""

    dataset: Dataset
    run: Run
    distance: str

    def distances(self, points: np.ndarray, means: np.ndarray) -> np.ndarray:
        return pairwiseDistances(means, points, DISTANCES[self.distance])

    def depths(self, points: np.ndarray, means: np.ndarray) -> np.ndarray:
        """k×n: how deep each point lies in each mean's region. Outside it, that is negative."""
        table = self.distances(points, means)
        return np.array([np.delete(table, j, 0).min(0) - own for j, own in enumerate(table)])

    @cached_property
    def members(self) -> np.ndarray:
        """iterations × k × n: which points lie in which region. One on a border counts once."""
        inside = np.array([self.depths(self.dataset.data, m) >= 0 for m in self.run.means[:-1]])
        return inside & (inside.cumsum(axis=1) == 1)

    @cached_property
    def costs(self) -> np.ndarray:
        """The average squared distance from a point to its mean, after half-steps 1, 2, ..."""
        squares = np.array([self.distances(self.dataset.data, m) ** 2 for m in self.run.means])
        pairs = [
            (part * self.members).sum(axis=1).mean(axis=1) for part in (squares[:-1], squares[1:])
        ]
        return np.column_stack(pairs).ravel()


@dataclass
class StepScene:
    film: Film
    tol: float
    step: int
    source: str  # whose run this is
    height: float = 4.3

    @property
    def key(self) -> Dataset:
        return self.film.dataset

    @property
    def last_step(self) -> int:
        return 2 * len(self.film.run.moves)

    def backdrop(self, figure: Figure) -> None:
        dataset = self.film.dataset
        key = {
            "mean": MEAN | {"color": "white", "ms": 10},
            "its trail": {"color": "black", "marker": "o", "ms": 3, "lw": 1.2},
            "point that changed cluster": RING,
        }
        add_plane(figure, dataset.data, f"Data set {dataset.number}: {self.source}", key)
        cost = figure.add_axes((0.61, 0.60, 0.37, 0.325))
        cost.set_title("Cost: average squared distance to own mean")
        cost.tick_params(bottom=False, labelbottom=False)
        cost.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5]))
        move = figure.add_axes(
            (0.61, 0.11, 0.37, 0.37), yscale="log", ylim=(FLOOR / 3, self._ceiling())
        )
        move.set_title("Largest move of a mean")
        move.set_yticks([FLOOR, 0.001, 0.1, 10], ["0", "0.001", "0.1", "10"])
        move.yaxis.set_minor_locator(NullLocator())
        move.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5], integer=True))
        figure.text(0.795, 0.015, "iteration", ha="center")
        for axis in (cost.yaxis, move.xaxis):
            axis.set_animated(True)

    def _ceiling(self) -> float:
        return max(40, 3 * np.ptp(self.film.dataset.data))

    def overlay(self, figure: Figure) -> None:
        plane, cost, move = figure.axes
        self._draw_regions(plane)
        self._draw_points(plane)
        self._draw_means(plane)
        for ax in (cost, move):
            ax.set_xlim(0, self.last_step / 2 + 0.3)
        costs, moves = self.film.costs, self.film.run.moves.clip(FLOOR)
        cost.set_ylim(0, 1.1 * costs.max() or 1)
        _draw_so_far(cost, np.arange(1, self.step + 1) / 2, costs[: self.step])
        _draw_so_far(move, np.arange(self.step // 2) + 1, moves[: self.step // 2])
        move.axhline(self.tol, color=RED, ls="--", lw=1.2)
        style: dict[str, Any] = {"textcoords": "offset points", "color": "#A34700", "size": 9}
        move.annotate("tolerance", (0, self.tol), (4, -11), **style)

    def _draw_regions(self, ax: Axes) -> None:
        means = self.film.run.means[self.step // 2]
        if means.shape[1] > 2:  # a flat picture of the regions would not match the points
            return
        x, y = np.meshgrid(np.linspace(*ax.get_xlim(), 110), np.linspace(*ax.get_ylim(), 80))
        grid = np.column_stack([x.ravel(), y.ravel()])[:, : means.shape[1]]
        overlap = (x[0, 1] - x[0, 0]) / 4  # closes the gap where three regions meet
        for j, depth in enumerate(self.film.depths(grid, means)):
            tint = 0.85 + 0.15 * np.array(to_rgb(look(j)["color"]))
            ax.contourf(x, y, depth.reshape(x.shape), [-overlap, np.inf], colors=[tint])

    def _draw_points(self, ax: Axes) -> None:
        data = self.film.dataset.data
        if self.step == 0:
            mark(ax, data, **look(0) | {"color": "#777777"})
            return
        for j, inside in enumerate(self.film.members[(self.step - 1) // 2]):
            mark(ax, data[inside], **look(j))
        mark(ax, data[self._switched()], **RING)

    def _draw_means(self, ax: Axes) -> None:
        trails = self.film.run.means[: self.step // 2 + 1].swapaxes(0, 1)
        for j, trail in enumerate(trails):
            mark(ax, trail, color="black", marker="o", ms=3, lw=1.2)
            mark(ax, trail[-1:], **MEAN, color=look(j)["color"], zorder=3)

    def _switched(self) -> np.ndarray:
        """Which points this very half-step gave to another mean."""
        now, before = (
            self.film.members[max(0, step - 1) // 2] for step in (self.step, self.step - 1)
        )
        return (now != before).any(axis=0)

    def caption(self) -> str:
        return f"{self._story()} (From {self.source}.)"

    def _story(self) -> str:
        film, iteration = self.film, (self.step + 1) // 2
        if self.step == 0:
            return (
                f"Start: {film.run.means.shape[1]} of the points are picked as the first means.\n"
                "Where do you expect each mean to end up? Press Next or play."
            )
        cost = f"The cost is {film.costs[self.step - 1]:.4g}."
        if self.step % 2:
            if iteration > 1:
                cost = f"Points that changed cluster: {self._switched().sum()}. {cost}"
            headline = f"Iteration {iteration}, assign: each point joins its nearest mean."
            return f"{headline}\n{cost}"
        move = film.run.moves[iteration - 1]
        is_small, stops = move < self.tol, self.step == self.last_step
        if is_small:
            ending = ": stop" if stops else ", but your function goes on"
        elif iteration == MAX_ITERATIONS:
            ending = ", but maxIter is reached: stop"
        else:
            ending = ", but your function stops here" if stops else ": go on"
        verdict = f"is {'below' if is_small else 'not below'} the tolerance {self.tol:g}{ending}"
        return (
            f"Iteration {iteration}, move: each mean goes to the average of its points.\n"
            f"The largest move, {move:.3g}, {verdict}. {cost}"
        )


def _draw_so_far(ax: Axes, x: np.ndarray, y: np.ndarray) -> None:
    ax.plot(x, y, color=BLUE, marker="o", ms=3.5)
    ax.plot(x[-1:], y[-1:], color=BLUE, marker="o", ms=8, mec="black", clip_on=False)
