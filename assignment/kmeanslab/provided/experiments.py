"""Running the student's own k-means on a labelled data set, and showing how it did."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np

from ..calling.calls import Function
from ..explorers.runs import Dataset, classify, in_words
from .basics import euclidean, pairwiseDistances
from .datasets import SEED, loadDataset
from .plots import plotDataPoints, subplots
from .outputs import show_table


def showRun(
    kMeansCompute: Function,
    labelKMeans: Function,
    dataset: str | Path,
    tol: float = 0.01,
    maxIter: int = 30,
    seed: int = SEED,
) -> None:
    """One run beside the true labels. k is the number of different labels."""
    points = Dataset(0, *loadDataset(dataset))
    run = classify(kMeansCompute, labelKMeans, points, points.usual_k, seed, tol, maxIter)
    cost = np.mean(pairwiseDistances(points.data, run.means, euclidean).min(axis=1) ** 2)
    figure, (left, right) = subplots(1, 2, figsize=(10, 3.8))
    figure.suptitle(f"{Path(dataset).stem}: seed {seed}, tol {tol:g}, maxIter {maxIter}")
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
        run = classify(kMeansCompute, labelKMeans, points, points.usual_k, seed, tol, limit)
        return in_words(run.accuracy(points), run.iterations)

    loaded = [Dataset(0, *loadDataset(name)) for name in datasets]
    settings = product(np.ravel(tol).tolist(), np.ravel(maxIter).tolist())
    show_table(
        ["maxIter", "tol", *(f"{Path(name).stem}, seed {seed}" for name in datasets)],
        [[m, f"{t:g}", *(result(points, t, m) for points in loaded)] for t, m in settings],
    )
