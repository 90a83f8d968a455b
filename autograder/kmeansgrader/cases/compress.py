"""The cases of imageCompress."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from kmeanslab.checks.table import Case, Values
from kmeanslab.provided.basics import euclidean

from .drawing import Model, in_drawing_order, whole_numbers
from .layouts import BY_AIR, SLOW

_NINE_COLOURS = np.array([[(r, g, 90) for g in (0, 110, 220)] for r in (0, 110, 220)])
_START = "The palette shows which pixels k-means started from."
_BY_COLUMNS = "Your results are those of listing the pixels column by column, as MATLAB does."
_UNITS = "Where k-means stops here depends on the colours running from 0 to 1, as tol expects."
_DARK = "This image is nearly black."


def draw(random: Random, model: Model) -> Iterator[Case]:
    def case(rule: str, image: Any, *rest: Any, about: str = "", mixed: bool = False) -> Case:
        image = np.asarray(image).astype(np.uint8)
        return Case(rule, (image, *rest), _answer(model, image, *rest), about, mixed)

    def usual() -> tuple[float, int, int]:
        return 0.001, 20, random.randint(1, 9999)

    def two_groups(step: Any = (20, 20, 20)) -> np.ndarray:
        """Nine pixels that end up in the same two clusters from any start."""
        dark = whole_numbers(random, 0, 15, 3) + [5, 30, 55]
        colours = dark + np.array([[0], [0], [155], [155]]) + np.outer([0, 1, 0, 1], step)
        return colours[[0, 1, 2, 3, *random.sample([0, 0, 2, 2, 3], 5)]].reshape(3, 3, 3)

    shuffled = two_groups().reshape(9, 3)[[n % 9 for n in random.sample(range(16), 16)]]
    for image in (two_groups(), shuffled.reshape(4, 4, 3) + [40, 15, -30]):
        settings = usual()
        yield case("palette", image, 2, *settings)
        yield case("indices", image, 2, *settings)
    yield case("rounding", two_groups((9, 11, 10)), 2, *usual())

    for seed in (random.randint(1, 9999), 0):  # every pixel is a mean
        image = _NINE_COLOURS + whole_numbers(random, 0, 20, 3, 3, 3)
        start = case("start", image, 9, 0.001, 20, seed, about=_START)
        by_columns = _answer(model, start.args[0].swapaxes(0, 1), *start.args[1:])
        yield replace(start, known={_BY_COLUMNS: by_columns["palette"]})
    seed = random.randint(1, 9999)
    repeats = in_drawing_order(image.reshape(9, 3)[[8, 8, 2, 8, 5, 0, 2, 7, 5]], seed)
    yield case("start", repeats.reshape(3, 3, 3), 5, 0.001, 20, seed, about=_START)

    def run(rule: str, layout: Any, tol: float, limit: int, about: str) -> Case:
        colours = np.pad(layout, ((0, 0), (1, 0))) + whole_numbers(random, 20, 150, 3)
        image = in_drawing_order(colours, seed := random.randint(1, 9999)).reshape(3, 3, 3)
        return case(rule, image, 3, tol, limit, seed, about=about)

    by_air = BY_AIR[[0, 1, 2, 3, 4, 5, 2, 5, 1]]
    yield run("settings", by_air, 0.001, 20, "Only euclidean gives this result.")
    yield run("settings", SLOW, 1000, 20, "tol ends this run after one iteration.")
    yield run("settings", SLOW, 0.001, 2, "maxIter ends this run.")
    yield run("settings", SLOW, 0, 20, "tol is 0 here.")
    yield case("settings", two_groups((0, 0, 0)), 2, about="tol, maxIter and seed are left out.")
    yield run("scale", SLOW, 0.0703, 20, _UNITS)  # the second move is 17.89 / 255 = 0.07015
    yield replace(run("scale", SLOW, 0.07, 20, _UNITS), mixed=True)
    yield case("scale", two_groups((0, 0, 0)) > 150, 2, *usual(), about=_DARK, mixed=True)

    pixels = two_groups().reshape(9, 3)
    for height, width, k in [(2, 3, 2), (4, 2, 2), (1, 5, 2), (5, 1, 2), (1, 1, 1), (3, 343, 1)]:
        about = f"This image is {height} high and {width} wide, and k is {k}."
        yield case("any size", np.resize(pixels, (height, width, 3)), k, *usual(), about=about)
    about = "This image has fewer colours than k."
    yield case("any size", two_groups((0, 0, 0)), 3, *usual(), about=about, mixed=True)


def _answer(
    model: Model, image: np.ndarray, k: int, tol: float = 0.001, limit: int = 20, seed: int = 0
) -> Values:
    palette, indices = model["imageCompress"](image, k, tol, limit, seed)
    pixels = image.reshape(-1, 3)
    means, last, _ = model["kMeansCompute"](pixels / 255, k, euclidean, tol, limit, seed)
    exact = np.round(255 * np.asarray(means), 6)
    afresh = [model["labelKMeans"](m, np.arange(k), pixels, euclidean) for m in (exact, palette)]
    assignments = [np.reshape(a, image.shape[:2]) for a in (last, *afresh)]
    return {
        "palette": np.asarray(palette),
        "indices": np.asarray(indices),
        "exact": exact,
        "assignments": np.unique(assignments, axis=0),
    }
