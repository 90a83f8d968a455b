"""The numbers in the masters that depend on the data. Each is worked out when asked for."""

from dataclasses import dataclass
from filecmp import cmp
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from kmeanslab import accuracy, euclidean, loadDataset, mapLabels, pairwiseDistances
from kmeanslab.shape import Shape

from .. import materials
from .photo import Photo, model

DATASETS = ("dataset1.mat", "dataset2.mat")
SEEDS_TRIED = 300
CLEARLY = 10  # the percentage points of accuracy by which a poor run falls short


@dataclass
class Run:
    """One experiment of Part I. In text it reads as the notebook's tables do."""

    percent: float
    iterations: int
    cost: float

    @property
    def accuracy(self) -> str:
        return f"{self.percent:.1f}%"

    @property
    def cost_shown(self) -> str:
        return f"{self.cost:.2f}"

    def __str__(self) -> str:
        return (
            f"{self.accuracy} after {self.iterations} iteration{'s' if self.iterations > 1 else ''}"
        )


class Figures:
    """Raises ValueError for a figure that the data cannot give."""

    def __init__(self, folder: Path) -> None:
        self.photo = Photo(folder)
        self._folder = folder
        self._dataset = cache(lambda number: loadDataset(folder / DATASETS[number - 1]))

    @property
    def has_usual_datasets(self) -> bool:
        return all(cmp(self._folder / name, materials.DATA / name, False) for name in DATASETS)

    def k(self, dataset: int) -> int:
        """One cluster for each label."""
        return max(2, len(np.unique(self._dataset(dataset)[1])))

    @property
    def k1(self) -> int:
        return self.k(1)

    @property
    def k2(self) -> int:
        return self.k(2)

    def run(
        self, dataset: int, seed: int | None = None, tol: float = 0.01, maxIter: int = 30
    ) -> Run:
        """The model's result, by default from the lucky seed."""
        data, labels = self._dataset(dataset)
        seed = self.lucky_seed if seed is None else seed
        compute, label = model()["kMeansCompute"], model()["labelKMeans"]
        means, clusters, count = compute(data, self.k(dataset), euclidean, tol, maxIter, seed)
        predicted = label(means, mapLabels(means, clusters, labels), data, euclidean)
        cost = np.mean(pairwiseDistances(data, means, euclidean).min(axis=1) ** 2)
        return Run(accuracy(predicted, labels), count, float(cost))

    def best(self, dataset: int) -> Run:
        """The run of the lowest cost among twenty starts."""
        runs = (self.run(dataset, seed, tol=1e-9) for seed in range(20))
        return min(runs, key=lambda run: run.cost)

    def accuracies(self, dataset: int, limits: list[int]) -> str:
        """The accuracy after each of these numbers of iterations."""
        return ", ".join(self.run(dataset, tol=0, maxIter=limit).accuracy for limit in limits)

    def settled(self, dataset: int, seed: int | None = None) -> int:
        """The iterations that it takes to reach the final accuracy."""
        final = self.run(dataset, seed, tol=1e-9)
        limits = range(1, final.iterations + 1)
        return next(n for n in limits if self.run(dataset, seed, 0, n).percent >= final.percent)

    @cached_property
    def quicker_seeds(self) -> int:
        """How many of the seeds 0 to 9 settle on data set 2 before the lucky one does."""
        lucky = self.settled(2)
        return sum(self.settled(2, seed) < lucky for seed in range(10))

    @cached_property
    def lucky_seed(self) -> int:
        """It ends well on both data sets, but starts so slowly on 2 that settings matter."""
        best1, best2 = self.best(1).percent, self.best(2).percent
        early = {}
        for seed in [Shape.lucky_seed, *range(SEEDS_TRIED)]:
            if self.run(1, seed).percent >= best1 and self.run(2, seed).percent > best2 - 1:
                early[seed] = self.run(2, seed, tol=0.1).percent, self.run(2, seed, 0, 2).percent
                if early[seed][0] < best2 - CLEARLY:
                    return seed
        if not early:
            raise ValueError(
                "it needs a seed that ends well on both data sets at tol = 0.01. "
                "If the values are far below 1, scale them up."
            )
        return min(early, key=early.__getitem__)

    @cached_property
    def stuck_seed(self) -> int:
        """It converges on data set 1 to a clearly poorer accuracy, and a higher cost."""
        lucky = self.run(1)
        for seed in [Shape.stuck_seed, *range(SEEDS_TRIED)]:
            run = self.run(1, seed)
            is_poor = run.percent < lucky.percent - CLEARLY and run.cost > 1.1 * lucky.cost
            if is_poor and self.run(1, seed, 0, 100).percent == run.percent:
                return seed
        raise ValueError(f"it needs a start that gets stuck on data set 1; {SEEDS_TRIED} did not.")

    @cached_property
    def picture_seed(self) -> int:
        return self.photo.seed

    def seeds_used(self) -> dict[str, int]:
        """The seeds asked for so far. Masters that type theirs out ask for none."""
        return {name: seed for name, seed in vars(self).items() if name.endswith("_seed")}
