"""The table of rules for every function, and the self-check's stored cases."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from . import compress_rules, kmeans_rules, label_rules, ratio_rules, recolor_rules, step_rules
from .distances import DISTANCES
from .table import Case

TASKS = {
    "labelKMeans": label_rules.TASK,
    "assignClusters": step_rules.ASSIGN,
    "moveMeans": step_rules.MOVE,
    "kMeansCompute": kmeans_rules.TASK,
    "imageCompress": compress_rules.TASK,
    "recolorImage": recolor_rules.TASK,
    "compressionRatio": ratio_rules.TASK,
}
PUBLIC_FILE = Path(__file__).with_name("public.json")


def describe_rules() -> dict[str, dict[str, dict[str, Any]]]:
    """For each function, each rule's sentence and whether it is a core rule."""
    return {
        name: {rule.name: {"sentence": rule.sentence, "core": rule.core} for rule in task.rules}
        for name, task in TASKS.items()
    }


def write_cases(cases: Mapping[str, list[Case]], path: Path) -> None:
    """Store each function's cases in the form that `public_cases` reads."""
    lines = [
        json.dumps({"function": name, **vars(case)}, default=_to_json, separators=(",", ":"))
        for name in cases
        for case in cases[name]
    ]
    path.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8", newline="\n")


def public_cases(name: str) -> list[Case]:
    """The cases of this function's self-check; none if the course does not ask for it."""
    return _stored().get(name, [])


@cache
def _stored() -> dict[str, list[Case]]:
    cases: dict[str, list[Case]] = {}
    for fields in json.loads(PUBLIC_FILE.read_bytes(), object_hook=_from_json):
        name = fields.pop("function")
        cases.setdefault(name, []).append(Case(**fields | {"args": tuple(fields["args"])}))
    return cases


def _to_json(value: Any) -> dict[str, Any]:
    if callable(value):
        return {"distance": value.__name__}
    dtype = "int64" if value.dtype.kind == "i" else value.dtype.name  # the same on Windows
    return {"array": value.tolist(), "dtype": dtype}


def _from_json(fields: dict[str, Any]) -> Any:
    if "distance" in fields:
        return DISTANCES[fields["distance"]]
    return np.array(fields["array"], fields["dtype"]) if "array" in fields else fields
