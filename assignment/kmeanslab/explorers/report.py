"""Tables and still figures of runs, for the report."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..project import KEPT_RUNS
from ..provided.images import encode
from ..provided.outputs import in_words, show_markdown, show_picture, show_table
from . import kept
from .marks import look
from .painter import SCREEN_WIDTH, Painter, Scene
from .recorded import Recording
from .runs import MAX_ITERATIONS, SEED, USUAL_TOLERANCE, Dataset, load_datasets
from .sweep_scene import Survey, SweepScene

RECORDED_SETTINGS = [  # maxIter and tol
    *((limit, USUAL_TOLERANCE) for limit in (1, 2, 3, 5, 10, 15)),
    *((MAX_ITERATIONS, tol) for tol in (1, 0.1, 0.01, 0.001)),
]


def showKeptRuns() -> None:
    """The runs that you kept in exploreSweep, as a table and a figure."""
    try:
        runs = kept.read(Path())
    except (ValueError, OSError) as problem:
        print(problem)
        runs = kept.last_shown(Path())
    if not runs:
        show_markdown("*No runs are kept yet. Press* **Keep this run** *in Part I's explorer.*")
        return
    show_table(*kept.table(runs), metadata={KEPT_RUNS: kept.as_saved(runs)})
    _show(KeptScene(runs))


def showRecordedRuns() -> None:
    """Recorded results on both data sets, to write the report from if your own code is stuck."""
    recording, datasets = Recording(), load_datasets().values()

    def result(dataset: Dataset, limit: int, tol: float) -> str:
        run = recording.run(dataset, dataset.usual_k, "euclidean", SEED, tol)
        return in_words(run.accuracy_by_limit[limit - 1], min(limit, len(run.moves)))

    show_markdown(f"**Recorded runs of a working k-means, not of our own code** (seed {SEED}).")
    show_table(
        ["maxIter", "tol", *(f"Data set {d.number}, recorded" for d in datasets)],
        [[m, f"{t:g}", *(result(d, m, t) for d in datasets)] for m, t in RECORDED_SETTINGS],
    )
    for dataset in datasets:
        run = partial(recording.run, dataset, dataset.usual_k, "euclidean")
        shown = (recording.outcome(dataset), "a recorded run, not our own code")
        survey = Survey.of(run, SEED, USUAL_TOLERANCE)
        _show(SweepScene(dataset, MAX_ITERATIONS, USUAL_TOLERANCE, *shown, survey))


def _show(scene: Scene) -> None:
    show_picture(encode(Painter().paint(scene)), scene.caption(), width=SCREEN_WIDTH)


@dataclass
class KeptScene:
    runs: list[kept.KeptRun]
    height: float = 3.3
    key: str = "kept"

    def backdrop(self, figure: Figure) -> None:
        figure.subplots_adjust(left=0.08, right=0.98, bottom=0.15, top=0.88, wspace=0.08)
        by_count, by_tol = figure.subplots(1, 2, sharey=True)
        by_count.set(title="Kept runs, numbered as in the table", xlabel="iterations used")
        by_count.set_ylabel("accuracy (%)")
        by_count.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        by_tol.set(xlabel="tolerance", xscale="log")
        by_tol.xaxis.set(major_formatter="{x:g}", minor_formatter="")
        for ax, across in ((by_count, "iterations"), (by_tol, "tol")):
            places = np.array([(getattr(run, across), run.accuracy) for run in self.runs])
            for number in sorted({run.dataset for run in self.runs}):
                own = places[[run.dataset == number for run in self.runs]]
                ax.plot(*own.T, **look(number - 1) | {"ms": 8}, label=f"data set {number}")
            for place in np.unique(places, axis=0):
                numbers = ", ".join(map(str, np.flatnonzero((places == place).all(axis=1)) + 1))
                ax.annotate(numbers, tuple(place), (6, 3), textcoords="offset points", size=9)
            ax.margins(0.12)
            ax.grid(color="#EEEEEE")
        by_tol.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderpad=0)

    def overlay(self, figure: Figure) -> None:
        """Nothing in this picture changes."""

    def caption(self) -> str:
        findings = ["The kept runs' accuracy, against the iterations used and the tolerance."]
        for number in sorted({run.dataset for run in self.runs}):
            own = [(r.accuracy, r.iterations) for r in self.runs if r.dataset == number]
            worst, best = in_words(*min(own)), in_words(*max(own))
            findings.append(f"Data set {number}: at worst {worst}, at best {best}.")
        return " ".join(findings)
