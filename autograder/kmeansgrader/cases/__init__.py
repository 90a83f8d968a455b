"""Drawing the cases that functions are tried on. Students get one draw, and never this code."""

from random import Random

from kmeanslab.checks.table import Case

from . import compress, kmeans, label, ratio, recolor, steps
from .drawing import Model

_DRAWS = {
    "labelKMeans": label.draw,
    "assignClusters": steps.draw_assign,
    "moveMeans": steps.draw_move,
    "kMeansCompute": kmeans.draw,
    "imageCompress": compress.draw,
    "recolorImage": recolor.draw,
    "compressionRatio": ratio.draw,
}
STEPS = ("assignClusters", "moveMeans")  # optional, towards kMeansCompute


def draw(name: str, seed: int | None, model: Model) -> list[Case]:
    """One function's cases, answered by the model functions. No seed gives the public draw."""
    whose = "public" if seed is None else f"course {seed}"
    return sorted(_DRAWS[name](Random(f"{name}, {whose}"), model), key=lambda case: case.mixed)
