"""exploreSteps: k-means in slow motion."""

from functools import cache, partial

import ipywidgets as widgets

from ..calling.calls import Function
from ..provided.datasets import SEED
from .explorer import Explorer, labelled, menu, row, slider
from .recorded import LARGEST_RECORDED_K, Recording
from .runs import DISTANCES, SEEDS, TOLERANCES, USUAL_TOLERANCE, choices_of_k, load_datasets, trace
from .steps_scene import Film, StepScene

STUCK = 1.15  # a final cost this many times the best seed's is a different answer, not noise


def exploreSteps(kMeansCompute: Function | None = None, dataset: int = 1) -> Explorer:
    """Step through your own k-means. With no function, step through recorded runs."""
    return Steps(kMeansCompute, dataset)


class Steps(Explorer):
    def __init__(self, kMeansCompute: Function | None, dataset: int) -> None:
        super().__init__()
        self.datasets = load_datasets()
        if kMeansCompute is None:
            self.source, self.run = "a recorded run", Recording().run
            ks = choices_of_k(self.datasets, LARGEST_RECORDED_K)
        else:
            self.source, self.run = "your kMeansCompute", partial(trace, kMeansCompute)
            self.functions = {"kMeansCompute": kMeansCompute}
            ks = choices_of_k(self.datasets)
        self.film = cache(self._film)
        self.step = widgets.IntSlider(1, min=0, max=1, **labelled("Half-step", 330))
        self.controls = {
            "dataset": menu("Data set", list(self.datasets), dataset, 120),
            "k": menu("k", ks, self.datasets[dataset].usual_k, 75),
            "distance": menu("Distance", list(DISTANCES), "euclidean", 175),
            "seed": slider("Seed", SEEDS, SEED, live=False, width=200),
            "tol": slider("Tolerance", TOLERANCES, USUAL_TOLERANCE, width=250),
            "step": self.step,
        }
        self.start([row(*list(self.controls.values())[:-1]), self._player()], [self.status])
        self.poster = self.picture, self.caption  # on paper, the finished run says the most
        if self.picture:
            self.step.value = 0

    def _player(self) -> widgets.HBox:
        play = widgets.Play(value=1, max=1, interval=900, show_repeat=False)
        widgets.dlink((self.step, "max"), (play, "max"))
        widgets.link((self.step, "value"), (play, "value"))
        back = self.button("Back", partial(self._skip, -1))
        forward = self.button("Next", partial(self._skip, 1))
        stuck = self.button("Find a stuck start", self._find_stuck_start)
        return row(self.step, back, forward, play, stuck)

    def _film(self, dataset: int, k: int, distance: str, seed: int) -> Film:
        data = self.datasets[dataset]
        return Film(data, self.run(data, k, distance, seed), distance)

    def scene(self) -> StepScene:
        dataset, k, distance, seed, tol, _ = self.values().values()
        film = self.film(dataset, k, distance, seed)
        # Staying at the end makes it easy to compare where different starts finish.
        was_at_end = self.step.value == self.step.max
        self.step.max = 2 * film.run.iterations(tol)
        if was_at_end:
            self.step.value = self.step.max
        return StepScene(film, tol, self.step.value, self.source)

    def _skip(self, steps: int) -> str:
        self.step.value += steps  # the slider keeps itself in range
        return ""

    def _find_stuck_start(self) -> str:
        dataset, k, distance, *_ = self.values().values()
        costs = {seed: self.film(dataset, k, distance, seed).costs[-1] for seed in SEEDS}
        worst, best = max(costs, key=costs.__getitem__), min(costs.values())
        if costs[worst] <= STUCK * best:
            return "Here all the seeds end at much the same cost. Try another data set or k."
        self.controls["seed"].value, self.step.value = worst, 0
        return (
            f"Seed {worst} ends at a cost of {costs[worst]:.3g}, where the best seed reaches "
            f"{best:.3g}. Play it: why can it not get out?"
        )
