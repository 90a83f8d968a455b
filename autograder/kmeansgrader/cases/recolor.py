"""The cases of recolorImage."""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from kmeanslab.checks.table import Case

from .drawing import Model, whole_numbers

_BRIGHT = np.array([[200, 40, 40], [30, 130, 40], [50, 60, 210]])
_OWNERS = np.array([[1, 0, 0], [2, 1, 0], [2, 2, 1]])
_METRIC = "Another measure of distance would pick another colour here."
_NEARLY = "Two colours are almost equally near here."
_TIE = "Two colours are equally near here. Either is right."


def draw(random: Random, model: Model) -> Iterator[Case]:
    def case(rule: str, image: Any, palette: Any, about: str = "", mixed: bool = False) -> Case:
        args = (np.array(image).astype(np.uint8), np.array(palette).astype(np.uint8))
        return Case(rule, args, {"image": np.asarray(model["recolorImage"](*args))}, about, mixed)

    def near(colours: np.ndarray, low: int, high: int) -> np.ndarray:
        return np.clip(colours + whole_numbers(random, low, high, *colours.shape), 1, 254)

    for low, high in [(-25, 25), (-25, -1), (1, 25)]:  # uint8 overflows whichever is subtracted
        palette = near(_BRIGHT, 0, 20)
        yield case("nearest colour", near(palette[_OWNERS], low, high), palette)

    far = "These colours are far apart, and their squares outgrow short number types."
    palette = near(np.array([[20, 20, 20], [235, 235, 235], [220, 30, 30]]), 0, 5)
    for low, high in [(-20, -1), (1, 15), (-40, 40)]:
        yield case("whole range", near(palette[_OWNERS], low, high), palette, far)
    steps = np.array([[16, 0, 0], [3, 3, 3], [148, 148, 148]])  # these squares wrap to almost 0
    pixel = whole_numbers(random, 0, 99, 3)
    yield case("whole range", np.tile(pixel, (2, 2, 1)), pixel + steps, far)
    palette = near(np.array([[0, 0, 0], [30, 30, 30], [10, 10, 10]]), 0, 5)
    yield case("whole range", np.full((2, 2, 3), 255), palette, "Every colour is far away here.")
    yield case("whole range", np.zeros((2, 2, 3)), 255 - palette, "These pixels are black.")

    rivals = [([[40, 0, 0], [20, 20, 20]], _METRIC), ([[25, 25, 25], [30, 0, 0]], _METRIC)]
    rivals += [(np.roll([[100, 0, 1], [0, 100, 0]], n, 1).tolist(), _NEARLY) for n in range(3)]
    rivals += [([[0, 100, 0], [100, 0, 1]], _NEARLY), ([[30, 0, 0], [0, 0, 30]], _TIE)]
    for gaps, about in rivals:
        pixel = whole_numbers(random, 0, 150, 3)
        palette = pixel + np.array([*gaps, [105, 105, 105]])
        yield case("Euclidean", np.tile(pixel, (2, 2, 1)), palette, about)

    image = near(_BRIGHT[_OWNERS], -20, 20)
    for about in ("", *["This image was recoloured before, with another palette."] * 2):
        yield case("any palette", image, near(_BRIGHT, -20, 20), about)
    for k in (1, 2, 6):
        image, palette = (whole_numbers(random, 0, 255, *shape, 3) for shape in [(4, 4), (k,)])
        yield case("any palette", image, palette, f"This palette has {k} rows.", mixed=True)
    greys = np.arange(256)[:, None] + [0, 0, 0]
    image = greys[[[255, 0], [random.randint(130, 250), 1]]]
    yield case("any palette", image, greys, "This palette has 256 rows.")
    palette = near(_BRIGHT, 0, 20)[[0, 1, 1, 2]]
    yield case("any palette", near(_BRIGHT[_OWNERS], -20, 20), palette, _TIE, mixed=True)

    for height, width in [(2, 3), (4, 2), (1, 4), (4, 1), (1, 1), (3, 343)]:
        owners = np.resize(_OWNERS.flat[:7], (height, width))
        palette = near(_BRIGHT, 0, 20)[: 2 if width > 9 else 3]
        image = near(palette[owners % len(palette)], -20, 20)
        yield case("any size", image, palette, f"This image is {height} high and {width} wide.")
