"""The cases of the two optional steps, which only the self-check uses."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np

from kmeanslab.checks.table import Case

from . import label
from .drawing import Model, whole_numbers


def draw_assign(random: Random, model: Model) -> Iterator[Case]:
    for case in label.draw(random, model):
        means, _, data, by = case.args
        if "labels" not in case.rule and len(data) < 300:
            answer = dict.fromkeys(["clusters", "nearest"], case.answer["nearest"])
            yield replace(case, args=(data, means, by), answer=answer)


def draw_move(random: Random, model: Model) -> Iterator[Case]:
    for rule, clusters, k, d, about in [
        ("average", [1, 0, 2, 0, 1, 2], 3, 2, ""),
        ("average", [2, 2, 0, 1, 2, 1, 2], 3, 2, ""),
        ("empty clusters", [0, 2, 0, 2], 3, 2, "Cluster 1 has no rows here."),
        ("empty clusters", [0, 1, 1, 0], 3, 2, "Cluster 2 has no rows here."),
        ("any size", [0, 1, 2, 3, 3, 1], 4, 3, "There are 4 means and 3 columns here."),
        ("any size", [0, 0], 1, 1, "There is one mean and one column here."),
    ]:
        data, means = (whole_numbers(random, 1, 60, n, d) * 1.0 for n in (len(clusters), k))
        groups = [data[np.equal(clusters, j)] for j in range(k)]
        moved = [rows.mean(axis=0) if len(rows) else means[j] for j, rows in enumerate(groups)]
        yield Case(rule, (data, np.array(clusters), means), {"newMeans": np.array(moved)}, about)
