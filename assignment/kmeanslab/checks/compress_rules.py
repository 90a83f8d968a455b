"""The rules of imageCompress."""

from collections.abc import Iterator

import numpy as np

from .table import RESULT, UNCHANGED, Case, Fault, Rule, Task, Values
from .values import close, same_groups, shaped, wrong_shape

RULES = (
    Rule("palette", "palette holds the k means of the pixels' colours, in 0..255.", core=True),
    Rule("indices", "indices holds each pixel's position in the palette.", core=True),
    Rule("rounding", "The palette is rounded to the nearest whole numbers."),
    Rule("start", "The pixels go to kMeansCompute row by row, with the seed."),
    Rule("settings", "kMeansCompute gets euclidean, tol and maxIter. Defaults stay."),
    Rule("scale", "The image is divided by 255 before it is clustered."),
    Rule("any size", "It works for any height, width and k."),
    Rule(RESULT, "It returns palette (k×3) and indices (height×width, counted from 0)."),
    UNCHANGED,
)


def compare(case: Case, values: Values) -> Iterator[Fault]:
    exact, k = case.answer["exact"], case.args[1]
    palette = shaped(values["palette"], exact)
    if palette is not None and palette.max() <= 1 and (palette % 1).any():
        palette = np.round(palette * 255)
        yield Fault("palette", "Your palette is still in the range 0 to 1.")
    # Two clusters are the same from any start, so there only the rule "start" minds their order.
    orders = [np.arange(k), np.arange(k)[::-1]] if k == 2 else [np.arange(k)]
    fitting = [o for slack in (0.501, 1.5) for o in orders if close(palette, exact[o], slack)]
    if case.rule != "indices":
        if palette is None:
            yield wrong_shape(case.rule, "palette", values, case.answer, "It needs a row a colour.")
        elif not fitting:
            is_shuffled = close(np.sort(palette, axis=0), np.sort(exact, axis=0), 1.5)
            seen = "has the right colours in another order" if is_shuffled else "has other colours"
            yield Fault(case.rule, f"Your palette {seen}.")
        else:
            yield from _rounding_faults(palette, exact[fitting[0]])
    if case.rule != "palette":
        yield from _index_faults(case, values, fitting or orders)


def _rounding_faults(palette: np.ndarray, exact: np.ndarray) -> Iterator[Fault]:
    if not close(palette, np.round(palette), 1e-6):
        yield Fault("rounding", "Your palette still has fractions.")
    elif not close(palette, exact, 0.501):
        seen = "cut off: 7.9 would become 7" if (palette <= exact).all() else "a little off"
        worst = abs(palette - exact).argmax()
        detail = f"{exact.flat[worst]:.2f} became {palette.flat[worst]:g}."
        yield Fault("rounding", f"Your palette is {seen}.", detail)


def _index_faults(case: Case, values: Values, orders: list[np.ndarray]) -> Iterator[Fault]:
    given, want, exact = values["indices"], case.answer["indices"], case.answer["exact"]
    indices, mixed = shaped(given, want), case.rule not in ("indices", "any size")
    if indices is None and given.squeeze().shape == (want.size,):
        indices = given.reshape(want.shape)
        yield wrong_shape(RESULT, "indices", values, case.answer, "It needs the image's rows.")
    if indices is None:
        rule = "indices" if mixed else case.rule
        yield wrong_shape(rule, "indices", values, case.answer, "It needs a number a pixel.")
        return
    if indices.min() == 1 and indices.max() == len(exact) and same_groups(indices, want):
        indices = indices - 1
        yield Fault(RESULT, "Your indices count from 1. In Python they start at 0.")
    # Compared by colour, since a palette may hold the same one twice.
    if not set(indices.flat) <= set(range(len(exact))) or not any(
        close(exact[order][indices.astype(int)], exact[assignment])
        for order in orders
        for assignment in case.answer["assignments"]
    ):
        yield Fault(case.rule, "Some pixels do not have the position of their colour.", mixed=mixed)


TASK = Task(
    ("image", "k", "tol", "maxIter", "seed"),
    ("palette", "indices"),
    RULES,
    compare,
)
