"""Runs of k-means, pieced together from the results at maxIter = 1, 2, 3, ..."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ..calling.calls import Function
from ..provided.basics import accuracy, chebyshev, euclidean, initialMeans, manhattan, mapLabels
from ..provided.datasets import SEED, STUCK_SEED, loadDataset
from .student import ask_labels, ask_means

DISTANCES = {"euclidean": euclidean, "manhattan": manhattan, "chebyshev": chebyshev}
SEEDS = sorted(list(dict.fromkeys([SEED, STUCK_SEED, *range(10)]))[:10])
TOLERANCES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
USUAL_TOLERANCE = 0.01
MAX_ITERATIONS = 30


@dataclass(eq=False)
class Dataset:
    number: int
    data: np.ndarray
    labels: np.ndarray

    @property
    def usual_k(self) -> int:
        """One cluster for each label."""
        return max(2, len(np.unique(self.labels)))


def load_datasets(folder: Path = Path()) -> dict[int, Dataset]:
    return {n: Dataset(n, *loadDataset(folder / f"dataset{n}.mat")) for n in (1, 2)}


def choices_of_k(datasets: dict[int, Dataset], largest: int = 6) -> list[int]:
    return sorted({*range(2, largest + 1), *(dataset.usual_k for dataset in datasets.values())})


@dataclass(eq=False)
class Run:
    means: np.ndarray  # (iterations + 1) × k × d: the start comes first
    accuracies: np.ndarray  # in percent, after each iteration; empty if nothing was labelled

    @cached_property
    def moves(self) -> np.ndarray:
        """How far the mean that moved most went, in each iteration."""
        return np.sqrt(np.square(np.diff(self.means, axis=0)).sum(axis=2)).max(axis=1)

    def iterations(self, tol: float) -> int:
        """How many iterations this tolerance allows."""
        return int(min([len(self.moves), *(np.flatnonzero(self.moves < tol) + 1)]))

    def accuracy_by_limit(self, tol: float) -> np.ndarray:
        """The accuracy with this tolerance, for maxIter = 1, 2, ..., MAX_ITERATIONS."""
        return self.accuracies[np.arange(MAX_ITERATIONS).clip(max=self.iterations(tol) - 1)]


@dataclass(eq=False)
class Outcome:
    """What one call of kMeansCompute and one of labelKMeans gave."""

    means: np.ndarray
    predicted: np.ndarray
    iterations: int

    def accuracy(self, dataset: Dataset) -> float:
        return accuracy(self.predicted, dataset.labels)


def trace(kMeansCompute: Function, dataset: Dataset, k: int, distance: str, seed: int) -> Run:
    """The run's means alone."""

    def means_after(limit: int) -> np.ndarray:
        return ask_means(kMeansCompute, dataset.data, k, DISTANCES[distance], 0.0, limit, seed)[0]

    return Run(_follow(initialMeans(dataset.data, k, seed), means_after), np.empty(0))


def trace_accuracy(
    kMeansCompute: Function, labelKMeans: Function, dataset: Dataset, k: int, seed: int
) -> Run:
    """The Euclidean run, with its accuracies."""
    accuracies = []

    def means_after(limit: int) -> np.ndarray:
        outcome = classify(kMeansCompute, labelKMeans, dataset, k, seed, 0.0, limit)
        accuracies.append(outcome.accuracy(dataset))
        return outcome.means

    means = _follow(initialMeans(dataset.data, k, seed), means_after)
    return Run(means, np.array(accuracies))


def classify(
    kMeansCompute: Function,
    labelKMeans: Function,
    dataset: Dataset,
    k: int,
    seed: int,
    tol: float,
    limit: int,
) -> Outcome:
    """The experiment of Part I: cluster, name the clusters, label the points."""
    means, clusters, count = ask_means(kMeansCompute, dataset.data, k, euclidean, tol, limit, seed)
    names = mapLabels(means, clusters, dataset.labels)
    return Outcome(means, ask_labels(labelKMeans, means, names, dataset.data), count)


def in_words(percent: float, iterations: int) -> str:
    return f"{percent:.1f}% after {iterations} iteration{'s' * (iterations > 1)}"


def _follow(start: np.ndarray, means_after: Callable[[int], np.ndarray]) -> np.ndarray:
    path = [start]
    for limit in range(1, MAX_ITERATIONS + 1):
        path.append(means_after(limit))
        if np.array_equal(path[-1], path[-2]):
            break
    return np.array(path)
