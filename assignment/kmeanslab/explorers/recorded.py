"""Runs of a working k-means, stored as numbers so that the handout holds no solution."""

import hashlib
import json
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from ..calling.calls import Function
from ..provided.datasets import SEED
from .runs import (
    DISTANCES,
    MAX_ITERATIONS,
    SEEDS,
    USUAL_TOLERANCE,
    Dataset,
    Outcome,
    Run,
    choices_of_k,
    classify,
    load_datasets,
    trace,
    trace_accuracy,
)

RECORDED_FILE = Path(__file__).with_name("recorded_runs.json")
LARGEST_RECORDED_K = 4


def write_recorded(model: dict[str, Function], data_folder: Path, path: Path) -> None:
    """Record the model's runs on the two data sets in this folder."""
    datasets = load_datasets(data_folder.resolve())
    ks = choices_of_k(datasets, LARGEST_RECORDED_K)
    record = {_fingerprint(dataset): _record(model, dataset, ks) for dataset in datasets.values()}
    path.write_bytes(json.dumps(record, separators=(",", ":")).encode() + b"\n")


class Recording:
    """The recorded runs of the data sets. They are read when first asked for."""

    def __init__(self) -> None:
        self._record: dict[str, Any] = {}

    def run(self, dataset: Dataset, k: int, distance: str, seed: int) -> Run:
        saved = self._saved(dataset, f"{k} {distance} {seed}")
        return Run(np.array(saved["means"]), np.array(saved["accuracies"]))

    def outcome(self, dataset: Dataset) -> Outcome:
        """The result with the notebook's k and seed, and the usual tolerance."""
        saved = self._saved(dataset, "outcome")
        return Outcome(np.array(saved["means"]), np.array(saved["predicted"]), saved["iterations"])

    def _saved(self, dataset: Dataset, key: str) -> dict[str, Any]:
        self._record = self._record or json.loads(RECORDED_FILE.read_bytes())
        try:
            return self._record[_fingerprint(dataset)][key]
        except KeyError:
            raise ValueError(
                f"There is no recorded run for this dataset{dataset.number}.mat: the file has "
                "changed since the handout was made. Copy it from the handout again."
            ) from None


def _record(model: dict[str, Function], dataset: Dataset, ks: list[int]) -> dict[str, Any]:
    compute, label = model["kMeansCompute"], model["labelKMeans"]
    outcome = classify(
        compute, label, dataset, dataset.usual_k, SEED, USUAL_TOLERANCE, MAX_ITERATIONS
    )
    record: dict[str, Any] = {
        "outcome": {
            "means": _short(outcome.means),
            "predicted": outcome.predicted.astype(int).tolist(),
            "iterations": outcome.iterations,
        }
    }
    for k, distance, seed in product(ks, DISTANCES, SEEDS):
        if (k, distance) == (dataset.usual_k, "euclidean"):
            run = trace_accuracy(compute, label, dataset, k, seed)
        else:
            run = trace(compute, dataset, k, distance, seed)
        saved = {"means": _short(run.means), "accuracies": _short(run.accuracies)}
        record[f"{k} {distance} {seed}"] = saved
    return record


def _short(values: np.ndarray) -> list[Any]:
    # float32 first: an average that ends in 5 then rounds alike, whatever its last bits were.
    digits = [float(f"{value:.6g}") for value in values.astype(np.float32).ravel().tolist()]
    return np.reshape(digits, values.shape).tolist()


def _fingerprint(dataset: Dataset) -> str:
    table = np.column_stack([dataset.data, dataset.labels]).astype("<f8")
    return hashlib.sha256(table.tobytes()).hexdigest()[:16]
