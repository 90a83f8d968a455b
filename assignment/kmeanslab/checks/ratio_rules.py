"""The rules of compressionRatio."""

from collections.abc import Iterator

import numpy as np

from .table import RESULT, Case, Fault, Rule, Task, Values
from .values import close, shaped, wrong_shape

RULES = (
    Rule("index bits", "A pixel takes the bits needed to tell k colours apart.", core=True),
    Rule("palette bits", "The palette takes 24 bits for each colour.", core=True),
    Rule("ratio", "The ratio is the original's size, at 24 bits a pixel, over bits.", core=True),
    Rule("whole bits", "The bits for one pixel are rounded up to a whole number."),
    Rule(RESULT, "It returns bits, then ratio, unrounded, for an image of any size."),
)


def compare(case: Case, values: Values) -> Iterator[Fault]:
    want = case.answer
    bits, ratio = (shaped(values[name], want[name]) for name in TASK.results)
    if close(ratio, want["bits"]) and not close(bits, want["bits"]):
        bits, ratio = ratio, bits
        yield Fault(RESULT, "The results are in the wrong order.")
    if bits is None or (ratio is None and case.rule == "ratio"):
        name = "bits" if bits is None else "ratio"
        yield wrong_shape(case.rule, name, values, want, "It is a single number.")
    elif not (close(bits, want["bits"], 1e-3) and _agree(ratio, want["ratio"])):
        if case.rule == "ratio" and ratio is not None:
            yield from _ratio_faults(case, float(bits), ratio)
        else:
            yield from _bits_faults(case, float(bits))
        yield Fault(case.rule, "Your numbers differ from those expected.", mixed=True)


def _agree(value: np.ndarray | None, want: np.ndarray | float) -> bool:
    return close(value, want, 1e-7 * float(want))


def _bits_faults(case: Case, bits: float) -> Iterator[Fault]:
    """The images are large, so the palette's bits are what is left over from the pixels'."""
    (height, width, _), want = case.args, case.answer
    each, rest = divmod(bits + 1e-4, height * width)
    detail = f"A pixel takes {want['perPixel']:g} bits here."
    if case.rule == "palette bits" and not (each >= 1 and abs(rest - want["palette"]) < 1e-3):
        seen = "The palette is left out." if rest < 1 else "The palette's share of bits is wrong."
        yield Fault(case.rule, seen)
    elif case.rule in ("index bits", "whole bits") and each != want["perPixel"]:
        if each == want["perPixel"] + 1:
            yield Fault("whole bits", "Each pixel gets one bit too many.", detail)
        else:
            side = "few" if each < want["perPixel"] else "many"
            yield Fault(case.rule, f"The pixels get too {side} bits.", detail)


def _ratio_faults(case: Case, bits: float, ratio: np.ndarray) -> Iterator[Fault]:
    """A ratio that follows from the student's own bits is right, if those are a real attempt."""
    want = case.answer
    original = float(want["bits"] * want["ratio"])
    own = original / bits if want["bits"] / 3 < bits < 0.99 * original else want["ratio"]
    if _agree(ratio, want["ratio"]) or _agree(ratio, own):
        return
    if _agree(ratio, 1 / own):
        yield Fault("ratio", "The ratio is upside down. A smaller file has a larger ratio.")
    elif any(close(ratio, np.round(own, digits)) for digits in range(1, 7)):
        yield Fault(RESULT, "The ratio is rounded.")
    else:
        yield Fault("ratio", "The ratio is not the original's size over your bits.")


TASK = Task(
    ("height", "width", "k"),
    ("bits", "ratio"),
    RULES,
    compare,
    work=r"log|bit_length|\* ?k\b|\bk ?\*",
)
