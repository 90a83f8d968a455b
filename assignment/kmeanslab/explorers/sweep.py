"""exploreSweep: what the iterations and the tolerance do to the accuracy."""

from functools import cache, partial
from html import escape

import ipywidgets as widgets

from ..calling.calls import Function
from ..provided.datasets import SEED
from . import kept
from .explorer import Explorer, labelled, menu, row, slider
from .runs import (
    MAX_ITERATIONS,
    SEEDS,
    TOLERANCES,
    USUAL_TOLERANCE,
    choices_of_k,
    classify,
    load_datasets,
    trace_accuracy,
)
from .sweep_scene import SweepScene


def exploreSweep(kMeansCompute: Function, labelKMeans: Function, dataset: int = 2) -> Explorer:
    """Try your own k-means with any iterations and tolerance, and keep runs for the report."""
    return Sweep(kMeansCompute, labelKMeans, dataset)


class Sweep(Explorer):
    def __init__(self, kMeansCompute: Function, labelKMeans: Function, dataset: int) -> None:
        super().__init__()
        self.functions = {"labelKMeans": labelKMeans, "kMeansCompute": kMeansCompute}
        self.datasets, self.file = load_datasets(), kept.FILE.resolve()
        self.run = cache(partial(trace_accuracy, kMeansCompute, labelKMeans))
        self.outcome = cache(partial(classify, kMeansCompute, labelKMeans))
        self.controls = {
            "dataset": menu("Data set", list(self.datasets), dataset, 120),
            "k": menu("k", choices_of_k(self.datasets), self.datasets[dataset].usual_k, 75),
            "seed": slider("Seed", SEEDS, SEED, width=230),
            "limit": widgets.IntSlider(5, 1, MAX_ITERATIONS, **labelled("Iterations", 400)),
            "tol": slider("Tolerance", TOLERANCES, USUAL_TOLERANCE, width=400),
        }
        controls, self.table = list(self.controls.values()), widgets.HTML()
        keep = self.button("Keep this run", self._keep)
        forget = self.button("Forget the last", self._forget)
        above = [row(*controls[:3]), row(*controls[3:])]
        self.start(above, [row(keep, forget, self.status), self.table])
        try:
            self._list(kept.read(self.file))
        except (ValueError, OSError) as problem:
            self.say(str(problem))

    def scene(self) -> SweepScene:
        number, k, seed, limit, tol = self.values().values()
        dataset = self.datasets[number]
        survey = {each: self.run(dataset, k, each) for each in SEEDS}
        outcome = self.outcome(dataset, k, seed, tol, limit)
        return SweepScene(dataset, survey, seed, limit, tol, outcome, "your own code")

    def _keep(self) -> str:
        if self.picture is None:
            return "There is no run to keep yet."
        scene, runs = self.scene(), kept.read(self.file)
        run = kept.KeptRun(
            **self.values(),
            iterations=scene.outcome.iterations,
            stopped_by=scene.stopped_by(),
            accuracy=scene.outcome.accuracy(scene.dataset),
            checked=not self.warning.value,
        )
        # The same settings once more replace the old row, which may be from older code.
        runs = [old for old in runs if old.settings != run.settings] + [run]
        self._list(kept.write(self.file, runs))
        return f"Kept as run {len(runs)}. The report will show it."

    def _forget(self) -> str:
        if not (runs := kept.read(self.file)):
            return "No run is kept."
        self._list(kept.write(self.file, runs[:-1]))
        return f"Forgot run {len(runs)}."

    def _list(self, runs: list[kept.KeptRun]) -> None:
        header, rows = kept.table(runs)
        lines = ["".join(f"<th>{text}</th>" for text in header)]
        lines += ["".join(f"<td>{escape(text)}</td>" for text in cells) for cells in rows]
        self.table.value = f"<table><tr>{'</tr><tr>'.join(lines)}</tr></table>" if runs else ""
