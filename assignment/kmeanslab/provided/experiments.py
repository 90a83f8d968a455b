"""Running the student's own k-means on a labelled data set, and showing how it did."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from ..calling.calls import Function
from ..explorers.arguments import dataset_number, tolerance, whole_number
from ..explorers.runs import SEED, Dataset, Outcome, classify
from .basics import euclidean, pairwiseDistances
from .datasets import loadDataset
from .outputs import in_words, show_table
from .plots import plotDataPoints, subplots


def showRun(
    kMeansCompute: Function,
    labelKMeans: Function,
    dataset: int | str | Path,
    tol: float = 0.01,
    maxIter: int = 30,
    seed: int = SEED,
) -> None:
    """One run beside the true labels. k is the number of different labels."""
    name, points = _load(dataset)
    run = _experiment(kMeansCompute, labelKMeans, points, tol, maxIter, seed)
    cost = np.mean(pairwiseDistances(points.data, run.means, euclidean).min(axis=1) ** 2)
    figure, (left, right) = subplots(1, 2, figsize=(10, 3.8))
    settings = f"{name}: seed {seed}, tol {tol:g}, maxIter {maxIter:.0f}"
    figure.suptitle(settings)
    figure.findings += (f"{settings}.",)
    plotDataPoints(points.data, points.labels, title="True labels", ax=left)
    title = f"{in_words(run.accuracy(points), run.iterations)}, cost {cost:.2f}"
    plotDataPoints(
        points.data, run.predicted, run.means, title=title, trueLabels=points.labels, ax=right
    )


def showAccuracyTable(
    kMeansCompute: Function,
    labelKMeans: Function,
    tol: float | Sequence[float],
    maxIter: int | Sequence[int],
    seed: int = SEED,
    datasets: Sequence[str | Path] = ("dataset1", "dataset2"),
) -> None:
    """A row for each setting and a column for each data set. Give tol or maxIter as a list."""

    def result(points: Dataset, tol: float, limit: int) -> str:
        run = _experiment(kMeansCompute, labelKMeans, points, tol, limit, seed)
        return in_words(run.accuracy(points), run.iterations)

    loaded = [_load(dataset) for dataset in _each(datasets)]
    limits = [whole_number("maxIter", limit, 1) for limit in _each(maxIter)]
    settings = product(map(tolerance, _each(tol)), limits)
    show_table(
        ["maxIter", "tol", *(f"{name}, seed {seed}" for name, _ in loaded)],
        [[m, f"{t:g}", *(result(points, t, m) for _, points in loaded)] for t, m in settings],
    )


def _each(one_or_many: Any) -> list[Any]:
    return np.array(one_or_many, dtype=object).ravel().tolist()


def _load(dataset: int | str | Path) -> tuple[str, Dataset]:
    """The name and the points of a data set, given by its number or its file."""
    file = dataset if isinstance(dataset, str | Path) else f"dataset{dataset_number(dataset)}"
    return Path(file).stem, Dataset(0, *loadDataset(file))


def _experiment(
    kMeansCompute: Function, labelKMeans: Function, points: Dataset, tol: Any, limit: Any, seed: Any
) -> Outcome:
    seed = None if seed is None else whole_number("seed", seed, 0)
    settings = (points.usual_k, seed, tolerance(tol), whole_number("maxIter", limit, 1))
    return classify(kMeansCompute, labelKMeans, points, *settings)
