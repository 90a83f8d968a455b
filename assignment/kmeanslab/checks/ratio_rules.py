"""The rules of compressionRatio."""

from collections.abc import Collection, Iterator
from random import Random

import numpy as np

from .table import Case, Fault, Model, Rule, Task, Values
from .values import close, shaped, wrong_shape

RULES = (
    Rule("index bits", 4, "Each pixel takes the bits needed to tell k colours apart.", core=True),
    Rule("whole bits", 2, "The bits for one pixel are rounded up to a whole number."),
    Rule("palette bits", 1, "The palette takes 24 bits for each colour."),
    Rule(
        "ratio", 3, "It returns bits, then ratio: the original's size divided by bits.", core=True
    ),
)
_INDEX = (
    "The bits for the pixels are wrong. There are height times width of them, and each needs as "
    "many bits as it takes doublings to get from 1 to k. Is your logarithm to base 2?"
)
_ONE_TOO_MANY = (
    "Each pixel gets one bit too many. When k is a power of two there is nothing to round up: the "
    "positions 0 to 7 of 8 colours fit in 3 bits."
)
_ROUNDED_DOWN = "The bits for one pixel are rounded down, or to the nearest. They must go up."
_FRACTION = "A pixel cannot take part of a bit. Round up for one pixel, before you multiply."
_NO_PALETTE = "The palette is left out. It has to be stored too."
_PALETTE = "The palette's size is wrong. Each colour has red, green and blue, of 8 bits each."
_RATIO = "The ratio is wrong. The original takes 24 bits a pixel, and has no palette."
_SMALL = "The same formulas hold for a tiny image, even if it grows and its ratio is below 1."


def draw(random: Random, model: Model) -> Iterator[Case]:
    def case(rule: str, k: int, low: int = 200, high: int = 400) -> Case:
        height, width = random.sample(range(low, high, 10), 2)
        width += 1  # so that mixing up the sides never looks like a bit more for each pixel
        bits, ratio = model["compressionRatio"](height, width, k)
        one_more_row, _ = model["compressionRatio"](height + 1, width, k)
        each = (one_more_row - bits) // width
        answer = {
            "bits": bits,
            "ratio": ratio,
            "perPixel": each,
            "palette": bits - each * height * width,
        }
        return Case(rule, (height, width, k), {name: np.array(n) for name, n in answer.items()})

    for k in (4, 2, 16, 256):
        yield case("index bits", k)
    for k in (5, 3, 7, random.randint(17, 31), 33, random.randint(65, 127), 255, 257):
        yield case("whole bits", k)
    for k in (8, 32, 64, 1024, 1025, 65537):
        yield case("whole bits", k, 3000, 6000)
    for k in (8, 2, 128):
        yield case("ratio", k)
    # In these the palette outweighs the pixels.
    tiny = [(1, 1, 2), (random.randint(3, 9), 1, 16), (37, 1 + 2 * random.randint(5, 17), 8)]
    for height, width, k in tiny:
        bits, ratio = model["compressionRatio"](height, width, k)
        answer = {"bits": np.array(bits), "ratio": np.array(ratio)}
        yield Case("palette bits", (height, width, k), answer, _SMALL, tuple(r.name for r in RULES))


def compare(case: Case, values: Values, failed: Collection[str]) -> Iterator[Fault]:
    want = case.answer
    bits, ratio = (shaped(values[name], want[name]) for name in ("bits", "ratio"))
    if close(ratio, want["bits"]) and not close(bits, want["bits"]):
        bits, ratio = ratio, bits
        yield Fault("ratio", "The results are in the wrong order. Return bits, then ratio.")
    name, value = ("ratio", ratio) if case.rule == "ratio" else ("bits", bits)
    if value is None:
        yield wrong_shape(case.rule, name, values[name], want[name], "Return two numbers.")
    elif case.cause:
        if not (close(bits, want["bits"], 1e-3) and _agree(ratio, want["ratio"])):
            yield Fault(case.rule, case.cause)
    elif case.rule == "ratio":
        yield from _ratio_faults(case, bits, value)
    elif not close(value, want["bits"], 1e-3):
        yield from _bits_faults(case, float(value), failed)


def _agree(value: np.ndarray | None, want: np.ndarray) -> bool:
    return close(value, want, 1e-7 * float(want))


def _bits_faults(case: Case, bits: float, failed: Collection[str]) -> Iterator[Fault]:
    """The images are large, so an error in the palette is far smaller than one for each pixel."""
    (height, width, _), want = case.args, case.answer
    for_pixels = want["bits"] - want["palette"]
    each = (bits - want["palette"]) / (height * width)
    detail = f"A pixel takes {want['perPixel']:g} bits here."
    detail += f" Your total allows it {each:.4g}." if each > 0 else ""
    if for_pixels <= bits <= for_pixels + 4 * want["palette"] and (
        case.rule == "index bits" or "palette bits" in failed
    ):
        yield Fault("palette bits", _NO_PALETTE if bits == for_pixels else _PALETTE)
    elif each == want["perPixel"] + 1 and "index bits" not in failed:
        yield Fault("whole bits", _ONE_TOO_MANY, detail)
    elif case.rule == "whole bits" and "index bits" not in failed:
        yield Fault("whole bits", _FRACTION if each % 1 else _ROUNDED_DOWN, detail)
    else:
        yield Fault("index bits", _INDEX, detail)


def _ratio_faults(case: Case, bits: np.ndarray | None, ratio: np.ndarray) -> Iterator[Fault]:
    """A ratio that follows from the student's own bits is right, if those are a real attempt."""
    want = case.answer
    original = want["bits"] * want["ratio"]
    is_attempt = bits is not None and want["bits"] / 3 < bits < 0.99 * original
    if _agree(ratio, want["ratio"]) or (is_attempt and _agree(ratio, original / bits)):
        return
    if _agree(ratio, 1 / want["ratio"]):
        yield Fault("ratio", "The ratio is upside down. A smaller file has a larger ratio.")
    elif any(ratio in (np.round(want["ratio"], n), want["ratio"] // 1) for n in range(7)):
        yield Fault("ratio", "The ratio is rounded. Return it as the division gives it.")
    else:
        yield Fault("ratio", _RATIO)


TASK = Task(("height", "width", "k"), ("bits", "ratio"), RULES, draw, compare)
