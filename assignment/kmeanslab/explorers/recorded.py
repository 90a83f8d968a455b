"""Runs of a working k-means, stored as numbers so that the handout holds no solution."""

import hashlib
import json
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from ..calling.calls import Function
from .runs import (
    DISTANCES,
    MAX_ITERATIONS,
    SEEDS,
    TOLERANCES,
    USUAL_TOLERANCE,
    Dataset,
    Outcome,
    OwnRuns,
    Run,
    choices_of_k,
    load_datasets,
    ten_seeds,
)

RECORDED_FILE = Path(__file__).with_name("recorded_runs.json")
LARGEST_RECORDED_K = 4


def write_recorded(
    model: dict[str, Function],
    data_folder: Path,
    path: Path,
    lucky_seed: int,
    stuck_seed: int,
) -> None:
    """Record the model's runs on the two data sets in this folder, at the smallest tolerance."""
    datasets, record = load_datasets(data_folder.resolve()), {}
    ks, seeds = choices_of_k(datasets, LARGEST_RECORDED_K), ten_seeds(lucky_seed, stuck_seed)
    plain = OwnRuns(model["kMeansCompute"])
    labelled = OwnRuns(model["kMeansCompute"], model["labelKMeans"])
    for dataset in datasets.values():
        usual = (dataset.usual_k, "euclidean")
        outcome = labelled.outcome(dataset, *usual, lucky_seed, USUAL_TOLERANCE, MAX_ITERATIONS)
        saved = {"outcome": _short(outcome.means, outcome.predicted, outcome.iterations)}
        for k, distance, seed in product(ks, DISTANCES, seeds):
            runs = labelled if (k, distance) == usual else plain
            run = runs.run(dataset, k, distance, seed, TOLERANCES[0])
            saved[f"{k} {distance} {seed}"] = _short(run.means, run.accuracies)
        record[_fingerprint(dataset)] = saved
    path.write_bytes(json.dumps(record, separators=(",", ":")).encode() + b"\n")


class Recording:
    """The recorded runs of the data sets. They are read when first asked for."""

    def run(self, dataset: Dataset, k: int, distance: str, seed: int, tol: float) -> Run:
        if seed not in SEEDS:
            raise ValueError(f"Only these seeds are recorded: {', '.join(map(str, SEEDS))}.")
        whole = Run(*map(np.array, self._saved(dataset, f"{k} {distance} {seed}")))
        count = min([len(whole.moves), *(np.flatnonzero(whole.moves < tol) + 1)])
        return Run(whole.means[: count + 1], whole.accuracies[:count])

    def outcome(self, dataset: Dataset) -> Outcome:
        """The result with the notebook's k and seed, and the usual tolerance."""
        means, predicted, iterations = self._saved(dataset, "outcome")
        return Outcome(np.array(means), np.array(predicted), iterations)

    @cached_property
    def _record(self) -> dict[str, Any]:
        return json.loads(RECORDED_FILE.read_bytes())

    def _saved(self, dataset: Dataset, key: str) -> list[Any]:
        try:
            return self._record[_fingerprint(dataset)][key]
        except KeyError:
            raise ValueError(
                f"There is no recorded run for this dataset{dataset.number}.mat: the file has "
                "changed since the handout was made. Copy it from the handout again."
            ) from None


def _short(means: np.ndarray, *rest: Any) -> list[Any]:
    """As lists, with six digits for each coordinate."""
    # float32 first: an average that ends in 5 then rounds alike, whatever its last bits were.
    digits = [float(f"{value:.6g}") for value in means.astype(np.float32).ravel().tolist()]
    return [np.reshape(digits, means.shape).tolist(), *(np.round(r, 4).tolist() for r in rest)]


def _fingerprint(dataset: Dataset) -> str:
    table = np.column_stack([dataset.data, dataset.labels]).astype("<f8")
    return hashlib.sha256(table.tobytes()).hexdigest()[:16]
