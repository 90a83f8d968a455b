"""The marks that the scenes are made of."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..provided.plots import COLOURS, MARKERS, plane

MEAN: dict[str, Any] = dict(marker="X", ms=14, mec="black", mew=1.3, ls="")
RING: dict[str, Any] = dict(marker="o", ms=9, mfc="none", mec="#333333", mew=0.7, ls="")
HERE: dict[str, Any] = dict(marker="o", ms=9, c=COLOURS[5], mec="white", zorder=3, clip_on=False)
BOX = (0.06, 0.11, 0.46, 0.75)  # left, bottom, width and height, as parts of the figure


def look(group: int) -> dict[str, Any]:
    """A colour and a shape: either tells the groups apart."""
    colour, marker = COLOURS[group % len(COLOURS)], MARKERS[group % len(MARKERS)]
    return {"color": colour, "marker": marker, "ms": 4.5, "mew": 0, "ls": ""}


def add_plane(figure: Figure, data: np.ndarray, title: str, key: dict[str, Any]) -> Axes:
    """Empty axes around the data, at one scale in both directions, with a key above them."""
    ax, points = figure.add_axes(BOX), plane(data)
    low, high = points.min(axis=0), points.max(axis=0)
    inches = figure.get_size_inches() * BOX[2:]
    reach = 0.54 * inches * (max((high - low) / inches) or 1)
    (left, bottom), (right, top) = (low + high) / 2 - reach, (low + high) / 2 + reach
    ax.set(xlim=(left, right), ylim=(bottom, top), xlabel="feature 1", ylabel="feature 2")
    ax.set_title(title, pad=26)
    add_key(ax, key)
    return ax


def add_key(ax: Axes, key: dict[str, Any]) -> None:
    """A legend in one line above the axes, from names and line styles."""
    lines = [Line2D([], [], label=name, **style) for name, style in key.items()]
    place: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0.4}
    ax.legend(handles=lines, ncols=len(key), borderpad=0, **place)


def mark(ax: Axes, points: np.ndarray, **style: Any) -> None:
    ax.plot(*plane(points).T, **style)
