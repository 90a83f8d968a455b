"""The rules of recolorImage."""

from collections.abc import Iterator

import numpy as np

from .table import RESULT, UNCHANGED, Case, Fault, Rule, Task, Values
from .values import close, shaped, wrong_shape

RULES = (
    Rule("nearest colour", "Each pixel becomes its nearest palette colour.", core=True),
    Rule("whole range", "It is right for all uint8 values, from 0 to 255."),
    Rule("Euclidean", "Nearest means by Euclidean distance. Of tied colours, any is right."),
    Rule("any palette", "It works for any palette, whatever it was called with before."),
    Rule("any size", "It works for any height and width."),
    Rule(RESULT, "It returns an image of the same shape, with colours from 0 to 255."),
    UNCHANGED,
)


def compare(case: Case, values: Values) -> Iterator[Fault]:
    (image, palette), want, given = case.args, case.answer["image"], values["image"]
    got = shaped(given, want)
    if got is None and given.shape == (want.size // 3, 3):
        got = given.reshape(want.shape)
        yield wrong_shape(RESULT, "image", values, case.answer, "Yours is a list of pixels.")
    positions = shaped(given, want[..., 0])
    if got is None and positions is not None and set(positions.flat) <= set(range(len(palette))):
        got = palette[positions.astype(int)].astype(float)
        yield Fault(RESULT, "You return positions in the palette, not the colours at them.")
    if got is None:
        yield wrong_shape(case.rule, "image", values, case.answer, "It needs a colour a pixel.")
        return
    if got.max() <= 1 < want.max() and (got % 1).any():
        got = got * 255
        yield Fault(RESULT, "Your colours run from 0 to 1. They should run from 0 to 255.")
    if close(got, want, 1e-3):
        return

    colours = {tuple(colour) for colour in np.round(got).reshape(-1, 3)}
    ours, theirs = (((np.round(a, 0) - image.astype(float)) ** 2).sum(axis=2) for a in (want, got))
    if not close(got, np.round(got), 1e-3) or not colours <= set(map(tuple, palette.tolist())):
        yield Fault(case.rule, "Some of your pixels are not palette colours.")
    elif not close(theirs, ours):
        all_alike = len(colours) == 1 and case.rule == "nearest colour"
        seen = "Every pixel gets the same" if all_alike else "Some pixels do not get their nearest"
        yield Fault(case.rule, f"{seen} colour.")


TASK = Task(("image", "palette"), ("image",), RULES, compare)
