"""exploreSteps: k-means in slow motion."""

from functools import cache, partial
from typing import Any

import ipywidgets as widgets

from ..calling.calls import Function
from .arguments import dataset_number
from .controls import labelled, menu, row, seed_box, tolerance_box, with_slider
from .explorer import Explorer
from .recorded import LARGEST_RECORDED_K, Recording
from .runs import (
    DISTANCES,
    MAX_ITERATIONS,
    SEEDS,
    USUAL_TOLERANCE,
    OwnRuns,
    choices_of_k,
    load_datasets,
)
from .steps_scene import Film, StepScene

STUCK = 1.15  # a final cost this many times the best seed's is a different answer, not noise


def exploreSteps(kMeansCompute: Function | None = None, dataset: int | str = 1) -> Explorer:
    """Step through your own k-means. With no function, step through recorded runs."""
    own = {} if kMeansCompute is None else {"kMeansCompute": kMeansCompute}
    return Steps(dataset_number(dataset), **own)


class Steps(Explorer):
    def __init__(self, dataset: int, **own: Function) -> None:
        self.source = "your kMeansCompute" if own else "a recorded run"
        super().__init__(f"steps of {self.source} on data set {dataset}", **own)
        self.datasets = load_datasets()
        ks = choices_of_k(self.datasets) if own else choices_of_k(self.datasets, LARGEST_RECORDED_K)
        last = 2 * MAX_ITERATIONS
        self.step = widgets.IntSlider(last, max=last, **labelled("Half-step", 330))
        self.controls = {
            "dataset": menu("Data set", list(self.datasets), dataset, 120),
            "k": menu("k", ks, self.datasets[dataset].usual_k, 75),
            "distance": menu("Distance", list(DISTANCES), "euclidean", 175),
            "seed": seed_box(),
            "tol": tolerance_box(USUAL_TOLERANCE),
            "step": self.step,
        }
        *menus, seed, tol, _ = self.controls.values()
        self.start(
            [row(*menus, with_slider(seed), with_slider(tol)), self._player()], [self.status]
        )
        if not self.left_at:
            self.poster = self.picture, self.caption  # on paper, the finished run says the most
            with self._working("Rewinding"):
                self.step.value = 0
            self.redraw()

    def _player(self) -> widgets.HBox:
        play = widgets.Play(interval=900, show_repeat=False)
        widgets.dlink((self.step, "max"), (play, "max"))
        widgets.link((self.step, "value"), (play, "value"))
        back = self.button("Back", partial(self._skip, -1))
        forward = self.button("Next", partial(self._skip, 1))
        stuck = self.button("Find a stuck start", self._find_stuck_start)
        return row(self.step, back, forward, play, stuck)

    def use(self, **own: Function) -> None:
        self.runs = OwnRuns(**own) if own else Recording()
        self.film = cache(self._film)

    def _film(self, number: int, k: int, distance: str, *settings: Any) -> Film:
        dataset = self.datasets[number]
        return Film(dataset, self.runs.run(dataset, k, distance, *settings), distance)

    def scene(self) -> StepScene:
        *settings, tol, step = self.values().values()
        film = self.film(*settings, tol)
        # Staying at the end makes it easy to compare where different starts finish.
        was_at_end = step == self.step.max
        self.step.max = 2 * len(film.run.moves)
        if was_at_end:
            self.step.value = self.step.max
        return StepScene(film, tol, self.step.value, self.source)

    def _skip(self, steps: int) -> str:
        self.step.value += steps  # the slider keeps itself in range
        return ""

    def _find_stuck_start(self) -> str:
        *settings, _, tol, _ = self.values().values()
        tol = min(tol, USUAL_TOLERANCE)  # a run that is only cut short is not stuck
        costs = {seed: self.film(*settings, seed, tol).costs[-1] for seed in SEEDS}
        worst, best = max(costs, key=costs.__getitem__), min(costs.values())
        if costs[worst] <= STUCK * best:
            return "Here all the seeds end at much the same cost. Try another data set or k."
        self.controls["seed"].value, self.controls["tol"].value, self.step.value = worst, tol, 0
        return (
            f"Seed {worst} ends at a cost of {costs[worst]:.3g}, where the best seed reaches "
            f"{best:.3g}. Play it: why can it not get out?"
        )
