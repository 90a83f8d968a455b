"""The rules of recolorImage."""

from collections.abc import Collection, Iterator
from random import Random
from typing import Any

import numpy as np

from .table import RESULT, UNCHANGED, Case, Fault, Model, Rule, Task, Values, whole_numbers
from .values import close, shaped, wrong_shape

RULES = (
    Rule(
        "nearest colour", 5, "Each pixel becomes its nearest palette colour.", True, any_case=True
    ),
    Rule("whole range", 3, "It is right for all uint8 values, from 0 to 255."),
    Rule("Euclidean", 2, "Nearest means by Euclidean distance. Of tied colours, any is right."),
    Rule("any palette", 1, "It works for any palette, whatever it was called with before."),
    Rule("any size", 2, "It works for any height and width."),
    Rule(RESULT, 1, "It returns an image of the same shape, with colours from 0 to 255."),
    UNCHANGED,
)

_NOT_NEAREST = (
    "Some pixels do not get their nearest colour. Do you pick the smallest distance, over red, "
    "green and blue together, and put each colour back at its own pixel?"
)
_TWO_SCALES = (
    "Every pixel gets the same colour. Are the image and the palette on the same scale when you "
    "compare them, or is only one of them divided by 255?"
)
_NOT_IN_PALETTE = "Some of your pixels are not palette colours. Each must be replaced by one."
_WRAPS = (
    "The arithmetic overflows. In uint8, 3 − 5 is 254, and squares soon outgrow small number "
    "types too. Turn the colours into floats before you subtract them."
)
_FAR = (
    "Every colour is far away here. Does your search start from a 'big' number that is too small?"
)
_BLACK = "These pixels are black, which is a colour like any other and needs replacing too."
_METRIC = (
    "You pick the nearest colour by another measure. Euclidean distance squares the differences "
    "in red, green and blue, and adds them with equal weight."
)
_NEARLY = "Two colours are almost equally near. Do not round distances, or weight the channels."
_TIE = "Two colours are equally near here. Either is right, but choose just one."
_REMEMBERS = (
    "This image was recoloured before, with another palette. Does your function remember colours "
    "from call to call, in a global variable or a default argument?"
)
_COLOURS = "Your code seems to expect a certain number of colours. Every one of them counts."
_SIDES = "This image is not square. Are height and width mixed up? The height comes first."

_BRIGHT = np.array([[200, 40, 40], [30, 130, 40], [50, 60, 210]])
_OWNERS = np.array([[1, 0, 0], [2, 1, 0], [2, 2, 1]])
_SO_FAR = ("whole range", "Euclidean")


def draw(random: Random, model: Model) -> Iterator[Case]:
    def case(rule: str, image: Any, palette: Any, cause: str, *needs: str) -> Case:
        args = (np.array(image).astype(np.uint8), np.array(palette).astype(np.uint8))
        return Case(rule, args, {"image": np.asarray(model["recolorImage"](*args))}, cause, needs)

    def near(colours: np.ndarray, low: int, high: int) -> np.ndarray:
        return np.clip(colours + whole_numbers(random, low, high, *colours.shape), 1, 254)

    # Whichever way round uint8 is subtracted, one of these three does not overflow.
    palette = near(_BRIGHT, 0, 20)
    yield case("nearest colour", near(palette[_OWNERS], 1, 25), palette, _NOT_NEAREST)
    for low, high in [(1, 2), (-2, -1)]:
        palette = 6 * np.eye(3, dtype=int) + whole_numbers(random, 60, 180, 3)
        yield case("nearest colour", near(palette[_OWNERS], low, high), palette, _NOT_NEAREST)

    palette = near(np.array([[20, 20, 20], [235, 235, 235], [220, 30, 30]]), 0, 5)
    for low, high in [(-20, -1), (1, 15), (-40, 40)]:
        yield case("whole range", near(palette[_OWNERS], low, high), palette, _WRAPS)
    steps = np.array([[16, 0, 0], [3, 3, 3], [148, 148, 148]])  # these squares wrap to almost 0
    pixel = whole_numbers(random, 0, 99, 3)
    yield case("whole range", np.tile(pixel, (2, 2, 1)), pixel + steps, _WRAPS)
    palette = near(np.array([[0, 0, 0], [30, 30, 30], [10, 10, 10]]), 0, 5)
    yield case("whole range", np.full((2, 2, 3), 255), palette, _FAR)
    yield case("whole range", np.zeros((2, 2, 3)), 255 - palette, _BLACK)

    rivals = [([[40, 0, 0], [20, 20, 20]], _METRIC), ([[25, 25, 25], [30, 0, 0]], _METRIC)]
    rivals += [(np.roll([[100, 0, 1], [0, 100, 0]], n, 1).tolist(), _NEARLY) for n in range(3)]
    rivals += [([[0, 100, 0], [100, 0, 1]], _NEARLY), ([[30, 0, 0], [0, 0, 30]], _TIE)]
    for gaps, cause in rivals:
        pixel = whole_numbers(random, 0, 150, 3)
        palette = pixel + np.array([*gaps, [105, 105, 105]])
        yield case("Euclidean", np.tile(pixel, (2, 2, 1)), palette, cause, "whole range")

    image = near(_BRIGHT[_OWNERS], -20, 20)
    for cause in (_NOT_NEAREST, _REMEMBERS, _REMEMBERS):
        yield case("any palette", image, near(_BRIGHT, -20, 20), cause, "whole range")
    others = (*_SO_FAR, "any palette")
    for k in (1, 2, 6):
        image, palette = (whole_numbers(random, 0, 255, *shape, 3) for shape in [(4, 4), (k,)])
        yield case("any palette", image, palette, _COLOURS, *others)
    greys = np.arange(256)[:, None] + [0, 0, 0]
    image = greys[[[255, 0], [random.randint(130, 250), 1]]]
    yield case("any palette", image, greys, _COLOURS, *others)
    palette = near(_BRIGHT, 0, 20)[[0, 1, 1, 2]]
    yield case("any palette", near(_BRIGHT[_OWNERS], -20, 20), palette, _TIE, *others)

    for height, width in [(2, 3), (4, 2), (1, 4), (4, 1), (1, 1), (17, 19)]:
        owners = np.resize(_OWNERS.flat[:7], (height, width))
        image = near(_BRIGHT[owners], -20, 20)
        yield case("any size", image, near(_BRIGHT, 0, 20), _SIDES, "whole range", "any palette")


def compare(case: Case, values: Values, failed: Collection[str]) -> Iterator[Fault]:
    (image, palette), want, given = case.args, case.answer["image"], values["image"]
    got = shaped(given, want)
    if got is None and given.shape == (want.size // 3, 3):
        got = given.reshape(want.shape)
        yield wrong_shape(RESULT, "image", given, want, "Give the list of pixels its rows back.")
    positions = shaped(given, want[..., 0])
    if got is None and positions is not None and set(positions.flat) <= set(range(len(palette))):
        got = palette[positions.astype(int)].astype(float)
        yield Fault(RESULT, "You return positions in the palette. Look up the colours at them.")
    if got is None:
        advice = (
            "It needs a colour for each pixel." if case.rule == "nearest colour" else case.cause
        )
        yield wrong_shape(case.rule, "image", given, want, advice)
        return
    if got.max() <= 1 < want.max() and (got % 1).any():
        got = got * 255
        yield Fault(RESULT, "Your colours run from 0 to 1. They should run from 0 to 255.")

    colours = {tuple(colour) for colour in np.round(got).reshape(-1, 3)}
    in_palette = close(got, np.round(got), 1e-3) and colours <= set(map(tuple, palette.tolist()))
    ours, theirs = (((np.round(a, 0) - image.astype(float)) ** 2).sum(axis=2) for a in (want, got))
    if in_palette and close(theirs, ours):
        return
    if case.rule != "nearest colour":
        yield Fault(case.rule, case.cause)
    elif not in_palette:
        yield Fault(case.rule, _NOT_IN_PALETTE)
    else:
        yield Fault(case.rule, _TWO_SCALES if len(colours) == 1 else case.cause)


TASK = Task(("image", "palette"), ("image",), RULES, draw, compare)
