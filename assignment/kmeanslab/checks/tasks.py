"""The table of rules for all five functions, and the cases that are drawn from it."""

import json
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from . import compress_rules, kmeans_rules, label_rules, ratio_rules, recolor_rules
from .distances import DISTANCES
from .table import Case, Model

TASKS = {
    "labelKMeans": label_rules.TASK,
    "kMeansCompute": kmeans_rules.TASK,
    "imageCompress": compress_rules.TASK,
    "recolorImage": recolor_rules.TASK,
    "compressionRatio": ratio_rules.TASK,
}
PUBLIC_FILE = Path(__file__).with_name("public.json")


def describe_rules() -> dict[str, dict[str, dict[str, Any]]]:
    """For each function, each rule's sentence and weight."""
    return {
        name: {rule.name: {"sentence": rule.sentence, "weight": rule.weight} for rule in task.rules}
        for name, task in TASKS.items()
    }


def draw(name: str, seed: int | str, model: Model) -> list[Case]:
    """One function's cases for this seed, with the answers of these model functions."""
    return list(TASKS[name].draw(Random(f"{name}, course {seed}"), model))


def write_public(model: Model, path: Path) -> None:
    """Store the self-check's cases with their answers. No course seed gives the same draw."""
    lines = [
        json.dumps({"function": name, **vars(case)}, default=_to_json, separators=(",", ":"))
        for name, task in TASKS.items()
        if name in model
        for case in task.draw(Random(f"{name}, public"), model)
    ]
    path.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8", newline="\n")


@cache
def public_cases(name: str) -> list[Case]:
    stored = json.loads(PUBLIC_FILE.read_bytes(), object_hook=_from_json)
    return [
        Case(case["rule"], tuple(case["args"]), case["answer"], case["cause"], tuple(case["needs"]))
        for case in stored
        if case["function"] == name
    ]


def _to_json(value: Any) -> dict[str, Any]:
    if callable(value):
        return {"distance": value.__name__}
    dtype = "int64" if value.dtype.kind == "i" else value.dtype.name  # the same on Windows
    return {"array": value.tolist(), "dtype": dtype}


def _from_json(fields: dict[str, Any]) -> Any:
    if "distance" in fields:
        return DISTANCES[fields["distance"]]
    return np.array(fields["array"], fields["dtype"]) if "array" in fields else fields
