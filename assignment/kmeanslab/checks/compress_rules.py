"""The rules of imageCompress."""

from collections.abc import Collection, Iterator
from random import Random
from typing import Any

import numpy as np

from ..provided.basics import euclidean
from .kmeans_cases import BY_AIR, SLOW, in_drawing_order
from .table import RESULT, UNCHANGED, Case, Fault, Model, Rule, Task, Values, whole_numbers
from .values import close, same_groups, shaped, wrong_shape

RULES = (
    Rule("palette", 4, "palette holds the k means of the pixels' colours.", core=True),
    Rule("indices", 4, "indices holds each pixel's position in the palette.", core=True),
    Rule("scale", 2, "The image is divided by 255, and the palette is brought back to 0..255."),
    Rule("rounding", 2, "The palette is rounded to the nearest whole numbers."),
    Rule("start", 2, "The pixels go to kMeansCompute row by row, with the seed."),
    Rule("settings", 2, "kMeansCompute gets euclidean, tol and maxIter. The defaults stay."),
    Rule("any size", 2, "It works for any height, width and k."),
    Rule(RESULT, 1, "It returns palette (k×3) and indices (height×width, counted from 0)."),
    UNCHANGED,
)

_PALETTE = (
    "The palette is not the means of the colours. Does each row that you cluster hold one pixel's "
    "red, green and blue? Do you scale the means back before you make them whole numbers?"
)
_INDICES = "The cluster numbers are not at their own pixels. Rebuild the image row by row."
_NOT_BACK = "The palette is still in the range 0 to 1. Bring it back to 0..255, then round it."
_CUT_OFF = (
    "The palette is cut off instead of rounded: turning 7.9 into an integer gives 7. Round first."
)
_ROUNDING = "The palette is a little off. Scale it by exactly 255, then round to the nearest."
_UNROUNDED = "The palette still has fractions. Round it to whole numbers, after scaling it back."
_SEED = (
    "The palette is in another order, so k-means started from other pixels. Is the seed passed on "
    "unchanged, and do all the pixels go in, in their own order?"
)
_BY_COLUMNS = "You list the pixels column by column, as MATLAB does. Go row by row."
_TOL = "The result is that of another tolerance. Pass tol on to kMeansCompute as it is given."
_MAX_ITER = "The result is that of more or fewer iterations. Pass maxIter on as it is given."
_METRIC = "A pixel is not with the colour that is nearest by euclidean."
_DEFAULTS = "tol, maxIter and seed may be left out. Keep the def line as it was given."
_UNITS = (
    "k-means stops at the wrong time, because tol is meant for colours from 0 to 1. Divide the "
    "image by exactly 255 before you cluster it, and leave tol as it is."
)
_DARK = "This image is nearly black. It is divided by 255 all the same, whatever its largest value."
_SIDES = "This image is not square. Are height and width mixed up? The height comes first."
_ANY_K = "The palette has exactly k rows, whatever k is and however few colours the image has."
_NINE_COLOURS = np.array([[(r, g, 90) for g in (0, 110, 220)] for r in (0, 110, 220)])


def draw(random: Random, model: Model) -> Iterator[Case]:
    def case(rule: str, image: Any, *rest: Any, cause: str, needs: tuple[str, ...] = ()) -> Case:
        image = np.asarray(image).astype(np.uint8)
        return Case(rule, (image, *rest), _answer(model, image, *rest), cause, needs)

    def seed() -> int:
        return random.randint(1, 9999)

    def two_groups(step: Any = (20, 20, 20)) -> np.ndarray:
        """Nine pixels that end up in the same two clusters from any start."""
        dark = whole_numbers(random, 0, 15, 3) + [5, 30, 55]
        colours = dark + np.array([[0], [0], [155], [155]]) + np.outer([0, 1, 0, 1], step)
        return colours[[0, 1, 2, 3, *random.sample([0, 0, 2, 2, 3], 5)]].reshape(3, 3, 3)

    shuffled = two_groups().reshape(9, 3)[[n % 9 for n in random.sample(range(36), 36)]]
    for image in (two_groups(), shuffled.reshape(6, 6, 3) + [40, 15, -30]):
        settings = (2, 0.001, 20, seed())
        yield case("palette", image, *settings, cause=_PALETTE)
        yield case("indices", image, *settings, cause=_INDICES)
    image = two_groups((9, 11, 10))
    yield case("rounding", image, 2, 0.001, 20, seed(), cause=_ROUNDING, needs=("palette",))

    for number in (seed(), 0):  # every pixel is a mean, so the palette shows the start
        image = whole_numbers(random, 0, 20, 3, 3, 3)
        image += _NINE_COLOURS
        yield case("start", image, 9, 0.001, 20, number, cause=_SEED)
    repeats = in_drawing_order(image.reshape(9, 3)[[8, 8, 2, 8, 5, 0, 2, 7, 5]], number := seed())
    yield case("start", repeats.reshape(3, 3, 3), 5, 0.001, 20, number, cause=_SEED)

    def run(rule: str, layout: Any, tol: float, limit: int, cause: str, *needs: str) -> Case:
        colours = np.pad(layout, ((0, 0), (1, 0))) + whole_numbers(random, 20, 150, 3)
        image = in_drawing_order(colours, number := seed()).reshape(3, 3, 3)
        return case(rule, image, 3, tol, limit, number, cause=cause, needs=("start", *needs))

    yield run("settings", BY_AIR[[0, 1, 2, 3, 4, 5, 2, 5, 1]], 0.001, 20, _METRIC)
    yield run("settings", SLOW, 1000, 20, _TOL)
    yield run("settings", SLOW, 0.001, 2, _MAX_ITER)
    yield run("settings", SLOW, 0, 20, _MAX_ITER)
    yield case("settings", two_groups((0, 0, 0)), 2, cause=_DEFAULTS)
    for tol in (0.0703, 0.07):  # the second move is 17.89 / 255 = 0.07015
        yield run("scale", SLOW, tol, 20, _UNITS, "settings")
    yield case("scale", two_groups((0, 0, 0)) > 150, 2, 0.001, 20, seed(), cause=_DARK)

    pixels = two_groups().reshape(9, 3)
    for height, width in [(2, 3), (4, 2), (1, 5), (5, 1)]:
        image = pixels[: height * width].reshape(height, width, 3)
        yield case("any size", image, 2, 0.001, 20, seed(), cause=_SIDES)
    yield case("any size", two_groups(), 1, 0.001, 20, seed(), cause=_ANY_K)
    yield case("any size", pixels[:1, None], 1, 0.001, 20, seed(), cause=_ANY_K)
    yield case(
        "any size", two_groups((0, 0, 0)), 3, 0.001, 20, seed(), cause=_ANY_K, needs=("start",)
    )
    many = np.tile(two_groups(), (6, 6, 1))[:17]
    yield case("any size", many, 2, 0.001, 20, seed(), cause="Every pixel counts. " + _SIDES)


def _answer(
    model: Model, image: np.ndarray, k: int, tol: float = 0.001, limit: int = 20, seed: int = 0
) -> Values:
    palette, indices = model["imageCompress"](image, k, tol, limit, seed)
    pixels = image.reshape(-1, 3)
    means, last, _ = model["kMeansCompute"](pixels / 255, k, euclidean, tol, limit, seed)
    exact = np.round(255 * np.asarray(means), 6)
    afresh = [model["labelKMeans"](m, np.arange(k), pixels, euclidean) for m in (exact, palette)]
    return {
        "palette": np.asarray(palette),
        "indices": np.asarray(indices),
        "exact": exact,
        "assignments": np.array([np.reshape(a, image.shape[:2]) for a in (last, *afresh)]),
        "byColumns": np.asarray(
            model["imageCompress"](image.swapaxes(0, 1), k, tol, limit, seed)[0]
        ),
    }


def compare(case: Case, values: Values, failed: Collection[str]) -> Iterator[Fault]:
    exact, k = case.answer["exact"], case.args[1]
    palette = shaped(values["palette"], exact)
    if palette is not None and palette.max() <= 1 and (palette % 1).any():
        palette = np.round(palette * 255)
        yield Fault("scale", _NOT_BACK)
    if palette is not None and palette.min() < 0:
        palette = palette % 256
        yield Fault("scale", "Some colours are negative. int8 stops at 127: colours need uint8.")
    # Two clusters are the same from any start, so there only the rule "start" minds their order.
    orders = [np.arange(k), np.arange(k)[::-1]] if k == 2 else [np.arange(k)]
    fitting = [o for slack in (0.501, 1.5) for o in orders if close(palette, exact[o], slack)]
    if case.rule != "indices" and "palette" not in failed:
        if palette is None:
            advice = "It needs one row for each colour." if case.rule == "palette" else case.cause
            yield wrong_shape(case.rule, "palette", values["palette"], exact, advice)
        elif not fitting:
            by_columns = case.rule == "start" and close(palette, case.answer["byColumns"], 1)
            yield Fault(case.rule, _BY_COLUMNS if by_columns else case.cause)
        elif case.rule != "palette":
            yield from _rounding_faults(palette, exact[fitting[0]])
    if case.rule != "palette" and "indices" not in failed:
        yield from _index_faults(case, values["indices"], fitting or orders, failed)


def _rounding_faults(palette: np.ndarray, exact: np.ndarray) -> Iterator[Fault]:
    if not close(palette, np.round(palette), 1e-6):
        yield Fault("rounding", _UNROUNDED)
    elif not close(palette, exact, 0.501):
        cause = _CUT_OFF if (palette <= exact).all() else _ROUNDING
        worst = abs(palette - exact).argmax()
        yield Fault("rounding", cause, f"{exact.flat[worst]:.2f} became {palette.flat[worst]:g}.")


def _index_faults(
    case: Case, given: np.ndarray, orders: list[np.ndarray], failed: Collection[str]
) -> Iterator[Fault]:
    want, exact = case.answer["indices"], case.answer["exact"]
    indices = shaped(given, want)
    if indices is None and given.squeeze().shape == (want.size,):
        indices = given.reshape(want.shape)
        yield wrong_shape(RESULT, "indices", given, want, "Give it the image's height and width.")
    if indices is None:
        advice = "It needs one number for each pixel." if case.rule == "indices" else case.cause
        yield wrong_shape(case.rule, "indices", given, want, advice)
        return
    if indices.min() == 1 and indices.max() == len(exact) and same_groups(indices, want):
        indices = indices - 1
        yield Fault(RESULT, "Your indices count from 1, as in MATLAB. In Python they start at 0.")
    readings = [indices, indices - 1] if RESULT in failed else [indices]  # perhaps from 1 again
    # Compared by colour, since a palette may hold the same one twice.
    if not any(
        close(exact[order][reading.astype(int)], exact[assignment])
        for reading in readings
        if set(reading.flat) <= set(range(len(exact)))
        for order in orders
        for assignment in case.answer["assignments"]
    ):
        yield Fault(case.rule, case.cause)


TASK = Task(("image", "k", "tol", "maxIter", "seed"), ("palette", "indices"), RULES, draw, compare)
