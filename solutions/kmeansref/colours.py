"""A picture's distinct colours: a 12-megapixel photo has only some hundred thousand.

code: a colour's 24 bits, interleaved as rgbrgb…rgb. Sorted by code, similar colours lie together.
block: the 64 codes that differ only in their last six bits, a 4×4×4 cube of colours.
table: one row of 64 entries for each block that occurs, so that a small picture never pays for all
16.7 million colours. `rows` gives each block's row, or 0 for none.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

BLOCK = 64
BLOCKS = 2**24 // BLOCK
# Each 8-bit level with two zeros put before each bit: its binary digits, read as octal.
SPREAD = np.array([int(f"{level:b}", 8) for level in range(256)], np.uint32)


class Colours(NamedTuple):
    """n distinct colours, in the order of their codes."""

    codes: np.ndarray  # n
    rgb: np.ndarray  # 3×n uint8
    counts: np.ndarray  # n: how many pixels have each


def count_colours(pixels: np.ndarray) -> Colours:
    """The colours of n×3 uint8 pixels, found in one pass and without sorting."""
    rows, table = _new_table(len(pixels), np.uint32)
    n = _tally(pixels, rows, table)
    colours = Colours(np.empty(n, np.uint32), np.empty((3, n), np.uint8), np.empty(n, np.uint32))
    _list_colours(np.flatnonzero(rows != 0), rows, table, colours)
    return colours


def paint(pixels: np.ndarray, colours: Colours, labels: np.ndarray) -> np.ndarray:
    """Each pixel's label, from 0 to 255, given the label of each of their colours."""
    painted = np.empty(len(pixels), np.uint8)
    _paint(pixels, colours.codes, labels, *_new_table(len(labels), np.uint8), painted)
    return painted


def _new_table(most_colours: int, dtype: type) -> tuple[np.ndarray, np.ndarray]:
    return np.zeros(BLOCKS, np.uint32), np.empty((min(most_colours, BLOCKS) + 1, BLOCK), dtype)


@njit(forceinline=True)
def _locate(pixels: np.ndarray, i: int) -> tuple[np.uint32, np.uint32]:
    """The block of a pixel's colour, and its place in that block."""
    code = SPREAD[pixels[i, 0]] * 4 + SPREAD[pixels[i, 1]] * 2 + SPREAD[pixels[i, 2]]
    return np.uint32(code >> 6), np.uint32(code & 63)


@njit(cache=True)
def _tally(pixels: np.ndarray, rows: np.ndarray, table: np.ndarray) -> int:
    """Count each colour into the table, and return how many different ones there are."""
    used = distinct = 0
    for i in range(len(pixels)):
        block, place = _locate(pixels, i)
        row = rows[block]
        if row == 0:
            used += 1
            rows[block] = row = np.uint32(used)
            for entry in range(BLOCK):
                table[row, entry] = 0
        distinct += table[row, place] == 0
        table[row, place] += 1
    return distinct


@njit(cache=True)
def _list_colours(blocks: np.ndarray, rows: np.ndarray, table: np.ndarray, out: Colours) -> None:
    codes, rgb, counts = out
    n = 0
    for block in blocks:
        row = rows[block]
        for place in range(BLOCK):
            # Always write, but keep only what occurs: quicker than a branch on the count.
            if n < len(codes):
                codes[n], counts[n] = block * BLOCK + place, table[row, place]
                n += table[row, place] > 0
    for channel in range(3):
        for i in range(n):
            # Undo SPREAD: take every third bit, and close the gaps in twos, fours and eights.
            bits = codes[i] >> (2 - channel) & 0x249249
            bits = (bits | bits >> 2) & 0x0C30C3
            bits = (bits | bits >> 4) & 0x00F00F
            rgb[channel, i] = (bits | bits >> 8) & 0xFF


@njit(cache=True)
def _paint(
    pixels: np.ndarray,
    codes: np.ndarray,
    labels: np.ndarray,
    rows: np.ndarray,
    table: np.ndarray,
    out: np.ndarray,
) -> None:
    used = 0
    for i, code in enumerate(codes):
        used += rows[code // BLOCK] == 0
        rows[code // BLOCK] = used
        table[used, code % BLOCK] = labels[i]
    for i in range(len(pixels)):
        block, place = _locate(pixels, i)
        out[i] = table[rows[block], place]
