"""exploreSweep: what the iterations and the tolerance do to the accuracy."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from html import escape

import ipywidgets as widgets

from ..calling.calls import Function
from ..project import REPORT
from ..shape import this_handout
from . import kept
from .arguments import dataset_number
from .controls import labelled, menu, row, seed_box, tolerance_box, with_slider
from .explorer import Explorer
from .runs import MAX_ITERATIONS, USUAL_TOLERANCE, OwnRuns, choices_of_k, load_datasets
from .sweep_scene import Survey, SweepScene


def exploreSweep(
    kMeansCompute: Function, labelKMeans: Function, dataset: int | str = 2
) -> Explorer:
    """Try your own k-means with any iterations and tolerance, and keep runs for the report."""
    return Sweep(dataset_number(dataset), labelKMeans=labelKMeans, kMeansCompute=kMeansCompute)


class Sweep(Explorer):
    def __init__(self, dataset: int, **own: Function) -> None:
        super().__init__(f"sweep on data set {dataset}", **own)
        self.datasets, self.table = load_datasets(), widgets.HTML()
        self.controls = {
            "dataset": menu("Data set", list(self.datasets), dataset, 120),
            "k": menu("k", choices_of_k(self.datasets), self.datasets[dataset].usual_k, 75),
            "seed": seed_box(),
            "limit": widgets.IntSlider(5, 1, MAX_ITERATIONS, **labelled("Iterations", 400)),
            "tol": tolerance_box(USUAL_TOLERANCE),
        }
        *menus, seed, limit, tol = self.controls.values()
        keep = self.button("Keep this run", self._keep)
        forget = self.button("Forget the last", self._forget)
        above = [row(*menus, with_slider(seed)), row(limit, with_slider(tol))]
        self.start(above, [row(keep, forget, self.status), self.table])
        try:
            self._list(kept.read(self.folder))
        except (ValueError, OSError) as problem:
            self.say(str(problem))

    def use(self, **own: Function) -> None:
        self.runs = OwnRuns(**own)
        self.surveyed: set[tuple[int, int]] = set()  # data set and k

    def scenes(self) -> Iterator[SweepScene]:
        if (self.controls["dataset"].value, self.controls["k"].value) not in self.surveyed:
            yield self._one_run()
        yield self.scene()

    def _one_run(self) -> SweepScene:
        number, k, seed, limit, tol = self.values().values()
        outcome = self.runs.outcome(self.datasets[number], k, "euclidean", seed, tol, limit)
        return SweepScene(self.datasets[number], limit, tol, outcome, "your own code")

    def scene(self) -> SweepScene:
        number, k, seed, _, tol = self.values().values()
        survey = Survey.of(partial(self.runs.run, self.datasets[number], k, "euclidean"), seed, tol)
        self.surveyed.add((number, k))
        return replace(self._one_run(), survey=survey)

    def _keep(self) -> str:
        if self.picture is None:
            return "There is no run to keep yet."
        scene, runs = self.scene(), kept.read(self.folder)
        run = kept.KeptRun(
            **self.values(),
            iterations=scene.outcome.iterations,
            stopped_by=scene.stopped_by(),
            accuracy=scene.outcome.accuracy(scene.dataset),
            checked=not self.warning.value,
        )
        # The same settings once more replace the old row, which may be from older code.
        runs = [old for old in runs if old.settings != run.settings] + [run]
        self._list(kept.write(self.folder, runs))
        where = " The report will show it." if REPORT in this_handout().notebooks else ""
        return f"Kept as run {len(runs)}.{where}"

    def _forget(self) -> str:
        if not (runs := kept.read(self.folder)):
            return "No run is kept."
        self._list(kept.write(self.folder, runs[:-1]))
        return f"Forgot run {len(runs)}."

    def _list(self, runs: list[kept.KeptRun]) -> None:
        header, rows = kept.table(runs)
        lines = ["".join(f"<th>{text}</th>" for text in header)]
        lines += ["".join(f"<td>{escape(text)}</td>" for text in cells) for cells in rows]
        self.table.value = f"<table><tr>{'</tr><tr>'.join(lines)}</tr></table>" if runs else ""
