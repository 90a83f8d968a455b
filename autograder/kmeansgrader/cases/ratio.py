"""The cases of compressionRatio."""

from collections.abc import Iterator
from random import Random

import numpy as np

from kmeanslab.checks.table import RESULT, Case

from .drawing import Model


def draw(random: Random, model: Model) -> Iterator[Case]:
    def case(rule: str, k: int, height: int = 0, width: int = 0, about: str = "") -> Case:
        if not height:
            height, width = random.sample(range(200, 400, 10), 2)
            width += 1  # so that mixing up the sides never looks like a bit more for each pixel
        bits, ratio = model["compressionRatio"](height, width, k)
        each = (model["compressionRatio"](height + 1, width, k)[0] - bits) // width
        palette = bits - each * height * width
        answer = {"bits": bits, "ratio": ratio, "perPixel": each, "palette": palette}
        arrays = {name: np.array(number) for name, number in answer.items()}
        return Case(rule, (height, width, k), arrays, about, mixed=rule == RESULT)

    for k in (4, 2, 16, 256):
        yield case("index bits", k)
    for k in (16, 4):
        yield case("palette bits", k)
    for k in (8, 2, 128):
        yield case("ratio", k)
    for k in (5, 3, 7, random.randint(17, 31), 33, random.randint(65, 127), 255, 257):
        yield case("whole bits", k, about="k is not a power of two here.")
    for k in (8, 32, 64, 1024, 1025, 65537):
        height, width = random.sample(range(3000, 6000), 2)
        yield case("whole bits", k, height, width)
    for height, width, k in [(1, 1, 2), (random.randint(3, 9), 1, 16), (37, 21, 8)]:
        yield case(RESULT, k, height, width, "This image is tiny, so its ratio may be below 1.")
