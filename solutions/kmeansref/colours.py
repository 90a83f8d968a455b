"""A picture's distinct colours: a 12-megapixel photo has only some hundred thousand.

code: a colour's 24 bits, interleaved as rgbrgb…rgb. Sorted by code, similar colours lie together.
block: the 64 codes that differ only in their last six bits, a 4×4×4 cube of colours.
table: one row of 64 counts or labels for each block that occurs, so that a small picture never
pays for all 16.7 million colours. `rows` gives where each block's row starts, or 0 for none.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numba.cpython.unsafe import numbers

from .threads import side_by_side, threads_for

BLOCK = 64
BLOCKS = 2**24 // BLOCK
BATCH = 1024  # pixels whose codes are worked out together, several to an instruction
PIXELS_PER_THREAD = 1_000_000
HUGE_PAGE = 2**21  # bytes

trailing_zeros: Any = numbers.trailing_zeros  # one instruction; its type hint is the compiler's
compiled = njit(cache=True, nogil=True)


class Colours(NamedTuple):
    """n distinct colours, in the order of their codes."""

    codes: np.ndarray  # n
    rgb: np.ndarray  # 3×n uint8
    counts: np.ndarray  # n: how many pixels have each


def count_colours(pixels: np.ndarray) -> Colours:
    """The colours of n×3 uint8 pixels, found in one pass and without sorting."""
    shares = np.array_split(pixels, threads_for(len(pixels), PIXELS_PER_THREAD))
    (rows, table), *others = tables = [_empty_counts(len(pixels)) for _ in shares]
    used, *_ = side_by_side(lambda n: _tally(shares[n].ravel(), *tables[n]), len(shares))
    for other in others:
        used = _add(rows, table, used, *other)
    codes, counts = np.empty((2, min(len(pixels), used)), np.uint32)
    n = _list_colours(np.flatnonzero(rows != 0), rows, table, codes, counts)
    return Colours(codes[:n], _decode(codes[:n]), counts[:n])


def paint(pixels: np.ndarray, colours: Colours, labels: np.ndarray) -> np.ndarray:
    """Each pixel's label, from 0 to 255, given the label of each of their colours."""
    rows, painted = np.zeros(BLOCKS, np.uint32), np.empty(len(pixels), np.uint8)
    table = np.empty((min(len(labels), BLOCKS) + 1) * BLOCK, np.uint8)
    _enter(colours.codes, labels, rows, table)
    threads = threads_for(len(pixels), PIXELS_PER_THREAD)
    shares, outs = np.array_split(pixels, threads), np.array_split(painted, threads)
    side_by_side(lambda n: _look_up(shares[n].ravel(), rows, table, outs[n]), threads)
    return painted


def _empty_counts(pixels: int) -> tuple[np.ndarray, np.ndarray]:
    table = np.empty((min(pixels, BLOCKS) + 1) * BLOCK + HUGE_PAGE // 4, np.uint32)
    # Before the first huge page lie small ones, and touching those costs more than the counting.
    return np.zeros(BLOCKS, np.uint32), table[-table.ctypes.data % HUGE_PAGE // 4 :]


@compiled
def _encode(levels: np.ndarray, codes: np.ndarray) -> None:
    """Write the codes of these pixels, given as red, green, blue, red, …"""
    for i in range(len(levels) // 3):
        red, green, blue = levels[3 * i], levels[3 * i + 1], levels[3 * i + 2]
        codes[i] = _spread(red) << 2 | _spread(green) << 1 | _spread(blue)


@njit(forceinline=True)
def _spread(level: np.uint8) -> np.uint32:
    """The level with two zeros put before each bit: gaps of eight, then four, then two."""
    bits = np.uint32((level | level << 8) & 0x00F00F)
    bits = np.uint32((bits | bits << 4) & 0x0C30C3)
    return np.uint32((bits | bits << 2) & 0x249249)


@compiled
def _decode(codes: np.ndarray) -> np.ndarray:
    rgb = np.empty((3, len(codes)), np.uint8)
    for channel in range(3):
        for i in range(len(codes)):
            bits = np.uint32(codes[i] >> (2 - channel) & 0x249249)
            bits = np.uint32((bits | bits >> 2) & 0x0C30C3)
            bits = np.uint32((bits | bits >> 4) & 0x00F00F)
            rgb[channel, i] = (bits | bits >> 8) & 0xFF
    return rgb


@compiled
def _tally(levels: np.ndarray, rows: np.ndarray, table: np.ndarray) -> int:
    """Count each pixel into an empty table. Returns where its last row starts."""
    codes, used = np.empty(BATCH, np.uint32), 0
    for first in range(0, len(levels), 3 * BATCH):
        batch = levels[first : first + 3 * BATCH]
        _encode(batch, codes)
        for i in range(len(batch) // 3):
            code = codes[i]
            row = rows[code >> 6]
            if row == 0:
                used += BLOCK
                row = rows[code >> 6] = np.uint32(used)
                for place in range(np.uint64(BLOCK)):
                    table[row + place] = 0
            table[np.uint32(row | code & 63)] += 1
    return used


@compiled
def _add(
    rows: np.ndarray, table: np.ndarray, used: int, other_rows: np.ndarray, other: np.ndarray
) -> int:
    """Add another table's counts to this one. Returns where its last row starts."""
    for block in range(BLOCKS):
        row, other_row = rows[block], other_rows[block]
        if other_row:
            if row == 0:
                used += BLOCK
                row = rows[block] = np.uint32(used)
                table[used : used + BLOCK] = 0
            for place in range(np.uint64(BLOCK)):
                table[row + place] += other[other_row + place]
    return used


@compiled
def _list_colours(
    blocks: np.ndarray, rows: np.ndarray, table: np.ndarray, codes: np.ndarray, counts: np.ndarray
) -> int:
    """Write the codes that occur and their counts, and return how many there are."""
    n = np.uint64(0)
    for block in blocks:
        row, occurring = rows[block], np.uint64(0)  # a bit for each place
        for bit in range(np.uint64(BLOCK)):
            occurring |= np.uint64(table[row + bit] > 0) << bit
        while occurring:
            place = trailing_zeros(occurring)
            codes[n], counts[n] = np.uint64(block * BLOCK) + place, table[row + place]
            occurring &= occurring - np.uint64(1)
            n += np.uint64(1)
    return int(n)


@compiled
def _enter(codes: np.ndarray, labels: np.ndarray, rows: np.ndarray, table: np.ndarray) -> None:
    used, last = 0, -1
    for i, code in enumerate(codes):
        used += BLOCK if code >> 6 != last else 0
        rows[code >> 6], table[np.uint32(used | code & 63)], last = used, labels[i], code >> 6


@compiled
def _look_up(levels: np.ndarray, rows: np.ndarray, table: np.ndarray, out: np.ndarray) -> None:
    codes = np.empty(BATCH, np.uint32)
    for first in range(0, len(out), BATCH):
        _encode(levels[3 * first : 3 * (first + BATCH)], codes)
        batch = out[first : first + BATCH]
        for i in range(len(batch)):
            batch[i] = table[np.uint32(rows[codes[i] >> 6] | codes[i] & 63)]
