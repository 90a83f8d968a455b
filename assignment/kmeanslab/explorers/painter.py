"""Turning scenes into pictures quickly: the slow parts are drawn once, then only pasted."""

from collections.abc import Hashable
from typing import Any, Protocol

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

WIDTH = 9.6  # inches
SCREEN_WIDTH = 960  # pixels, at most
DPI = 125
STYLE: list[Any] = [
    "default",  # whatever style the student has chosen for their own plots
    {
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "#777777",
        "axes.titlesize": 11,
        "axes.titlelocation": "left",
        "xtick.labelsize": 9,
        "ytick.labelsize": 9,
        "legend.fontsize": 9,
        "legend.frameon": False,
        "legend.handletextpad": 0.4,
        "legend.columnspacing": 1.2,
        "text.parse_math": False,  # a photo's name may hold dollar signs
    },
]


class Scene(Protocol):
    height: float  # inches

    @property
    def key(self) -> Hashable:
        """Scenes with equal keys have the same backdrop."""

    def backdrop(self, figure: Figure) -> None:
        """Add the axes and all that stays. Artists set `animated` are drawn anew each time."""

    def overlay(self, figure: Figure) -> None:
        """Add what changes to figure.axes."""

    def caption(self) -> str:
        """The picture in words: a headline, then further lines."""


class Painter:
    def __init__(self) -> None:
        self._backdrops: dict[Hashable, tuple[FigureCanvasAgg, Any]] = {}

    def paint(self, scene: Scene) -> Image.Image:
        with matplotlib.style.context(STYLE):
            if scene.key not in self._backdrops:
                # One other is kept, for going back and forth between the data sets.
                self._backdrops = dict(list(self._backdrops.items())[-1:])
                self._backdrops[scene.key] = _paint_backdrop(scene)
            canvas, backdrop = self._backdrops[scene.key]
            canvas.restore_region(backdrop)
            figure = canvas.figure
            before = set(_artists(figure))
            scene.overlay(figure)
            changing = [a for a in _artists(figure) if a not in before or a.get_animated()]
            for artist in sorted(changing, key=Artist.get_zorder):
                figure.draw_artist(artist)
                if artist not in before:
                    artist.remove()
        return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def _paint_backdrop(scene: Scene) -> tuple[FigureCanvasAgg, Any]:
    # No pyplot: it would show the figure a second time at the end of the cell.
    canvas = FigureCanvasAgg(Figure(figsize=(WIDTH, scene.height), dpi=DPI))
    scene.backdrop(canvas.figure)
    canvas.draw()
    return canvas, canvas.copy_from_bbox(canvas.figure.bbox)


def _artists(figure: Figure) -> list[Artist]:
    return [artist for ax in figure.axes for artist in ax.get_children()]
