"""Running the student's own k-means on a labelled data set, and showing how it did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike

from .basics import euclidean, mapLabels
from .datasets import SEED, loadDataset
from .plots import plotDataPoints
from .tables import show_table

Function = Callable[..., Any]
DATASETS = ("dataset1", "dataset2")


def accuracy(predicted: ArrayLike, labels: ArrayLike) -> float:
    """The percentage of points whose predicted label is the true one."""
    predicted, labels = np.ravel(predicted), np.ravel(labels)
    if len(predicted) != len(labels):
        raise ValueError(f"There are {len(predicted)} predicted labels for {len(labels)} points.")
    return 100 * float(np.mean(predicted == labels))


def showRun(
    kMeansCompute: Function,
    labelKMeans: Function,
    dataset: str | Path,
    tol: float = 0.01,
    maxIter: int = 30,
    seed: int | None = SEED,
) -> None:
    """One run beside the true labels. k is the number of different labels."""
    data, labels = loadDataset(dataset)
    run = _run(kMeansCompute, labelKMeans, data, labels, tol, maxIter, seed)
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
    figure.suptitle(f"{Path(dataset).stem}: seed {seed}, tol {tol:g}, maxIter {maxIter}")
    plotDataPoints(data, labels, title="True labels", ax=left)
    title = f"k-means: {run}, cost {run.cost:.0f}"
    plotDataPoints(data, run.predicted, run.means, title=title, trueLabels=labels, ax=right)


def showAccuracyTable(
    kMeansCompute: Function,
    labelKMeans: Function,
    tol: float | Sequence[float],
    maxIter: int | Sequence[int],
    seed: int | None = SEED,
    datasets: Sequence[str | Path] = DATASETS,
) -> None:
    """A row for each setting and a column for each data set. Give tol or maxIter as a list."""
    loaded = [loadDataset(name) for name in datasets]
    rows = [
        [
            cap,
            f"{limit:g}",
            *(_run(kMeansCompute, labelKMeans, *d, limit, cap, seed) for d in loaded),
        ]
        for limit, cap in product(np.ravel(tol).tolist(), np.ravel(maxIter).tolist())
    ]
    show_table(["maxIter", "tol", *(f"{Path(name).stem}, seed {seed}" for name in datasets)], rows)


@dataclass
class _Run:
    means: np.ndarray
    predicted: np.ndarray
    iterations: int
    accuracy: float
    cost: float

    def __str__(self) -> str:
        plural = "" if self.iterations == 1 else "s"
        return f"{self.accuracy:.1f}% after {self.iterations} iteration{plural}"


def _run(
    kMeansCompute: Function,
    labelKMeans: Function,
    data: np.ndarray,
    labels: np.ndarray,
    tol: float,
    maxIter: int,
    seed: int | None,
) -> _Run:
    k = len(np.unique(labels))
    means, clusters, iterations = kMeansCompute(data.copy(), k, euclidean, tol, maxIter, seed)
    means, clusters = np.asarray(means, dtype=float), np.ravel(clusters).astype(int)
    predicted = np.ravel(labelKMeans(means, mapLabels(means, clusters, labels), data, euclidean))
    cost = float(np.sum((data - means[clusters]) ** 2))
    return _Run(means, predicted.astype(int), int(iterations), accuracy(predicted, labels), cost)
