"""Runs of k-means, pieced together from the results at maxIter = 1, 2, 3, ..."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ..calling.calls import Function
from ..provided.basics import accuracy, chebyshev, euclidean, initialMeans, manhattan, mapLabels
from ..provided.datasets import loadDataset
from ..shape import this_handout
from .arguments import DATASETS
from .student import ask_labels, ask_means

DISTANCES = {"euclidean": euclidean, "manhattan": manhattan, "chebyshev": chebyshev}
TOLERANCES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
USUAL_TOLERANCE = 0.01
MAX_ITERATIONS = 30


def ten_seeds(lucky: int, stuck: int) -> list[int]:
    return sorted(list(dict.fromkeys([lucky, stuck, *range(10)]))[:10])


SEED = this_handout().lucky_seed
SEEDS = ten_seeds(SEED, this_handout().stuck_seed)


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
    return {n: Dataset(n, *loadDataset(folder / f"dataset{n}.mat")) for n in DATASETS}


def choices_of_k(datasets: dict[int, Dataset], largest: int = 6) -> list[int]:
    return sorted({*range(2, largest + 1), *(dataset.usual_k for dataset in datasets.values())})


@dataclass(eq=False)
class Run:
    means: np.ndarray  # (iterations + 1) × k × d: the start comes first
    accuracies: np.ndarray  # in percent, after each iteration; empty if nothing was labelled

    @cached_property
    def moves(self) -> np.ndarray:
        """How far the mean that moved most went, in each iteration."""
        return np.linalg.norm(np.diff(self.means, axis=0), axis=2).max(axis=1)

    @cached_property
    def accuracy_by_limit(self) -> np.ndarray:
        """The accuracy for maxIter = 1, 2, ..., MAX_ITERATIONS."""
        return self.accuracies.take(np.arange(MAX_ITERATIONS), mode="clip")


@dataclass(eq=False)
class Outcome:
    """What one call of kMeansCompute and one of labelKMeans gave."""

    means: np.ndarray
    predicted: np.ndarray
    iterations: int

    def accuracy(self, dataset: Dataset) -> float:
        return accuracy(self.predicted, dataset.labels)


def classify(
    kMeansCompute: Function,
    labelKMeans: Function,
    dataset: Dataset,
    k: int,
    seed: int | None,
    tol: float,
    limit: int,
) -> Outcome:
    """The experiment of Part I: cluster, name the clusters, label the points."""
    result = ask_means(kMeansCompute, dataset.data, k, euclidean, tol, limit, seed)
    return _labelled(labelKMeans, dataset, *result)


def _labelled(
    labelKMeans: Function, dataset: Dataset, means: np.ndarray, clusters: np.ndarray, count: int
) -> Outcome:
    names = mapLabels(means, clusters, dataset.labels)
    return Outcome(means, ask_labels(labelKMeans, means, names, dataset.data), count)


class OwnRuns:
    """The runs of one version of the student's functions. No call is made twice."""

    def __init__(self, kMeansCompute: Function, labelKMeans: Function | None = None) -> None:
        self.kMeansCompute, self.labelKMeans = kMeansCompute, labelKMeans
        self.run, self.outcome = cache(self._run), cache(self._outcome)
        self._result = cache(self._call)

    def _run(self, dataset: Dataset, k: int, distance: str, seed: int, tol: float) -> Run:
        """The run as far as the student's function takes it, whether or not it stops rightly."""
        start = (dataset, k, distance, seed)
        final, _, count = self._result(*start, tol, MAX_ITERATIONS)
        if np.array_equal(final, self._result(*start, 0.0, count)[0]):
            # As in any right function, the tolerance only cuts one path short: reuse that.
            calls = [(*start, 0.0, limit) for limit in range(1, count + 1)]
        else:
            calls = [(*start, tol, limit) for limit in (*range(1, count), MAX_ITERATIONS)]
        means = [initialMeans(dataset.data, k, seed), *(self._result(*call)[0] for call in calls)]
        outcomes = [self.outcome(*call) for call in calls if self.labelKMeans is not None]
        return Run(np.array(means), np.array([each.accuracy(dataset) for each in outcomes]))

    def _outcome(self, dataset: Dataset, *settings: float | str) -> Outcome:
        assert self.labelKMeans is not None
        return _labelled(self.labelKMeans, dataset, *self._result(dataset, *settings))

    def _call(
        self, dataset: Dataset, k: int, distance: str, seed: int, tol: float, limit: int
    ) -> tuple[np.ndarray, np.ndarray, int]:
        return ask_means(self.kMeansCompute, dataset.data, k, DISTANCES[distance], tol, limit, seed)
