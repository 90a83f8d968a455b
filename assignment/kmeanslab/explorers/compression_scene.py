"""The picture of one compression: before, after, the colours, and size against quality."""

from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .marks import HERE
from .photos import Compressed, Photo

# The cube of colours as seen from above one corner: where red, green and blue each point.
VIEW = np.array([[1.0, -0.12], [0.5, 0.3], [0.0, 1.0]]) / 255
CORNERS = {  # where each name goes, just outside its corner
    "black": (0, 0, -18),
    "red": (255, 0, -16),
    "yellow": (265, 255, -38),
    "blue": (-10, 0, 282),
    "white": (255, 255, 275),
}
BEST_DRAWN = 60  # dB: where a perfect copy is drawn, whose PSNR is infinite


@dataclass
class CompressionScene:
    photo: Photo
    result: Compressed
    curve: list[Compressed]  # at the opening settings, for a range of k
    source: str  # the call that gave the result
    height: float = 4.9

    @property
    def key(self) -> Photo:
        return self.photo

    def backdrop(self, figure: Figure) -> None:
        boxes = [(left, 0.36, 0.315, 0.58) for left in (0.015, 0.345, 0.675)]
        before, after, cube = (figure.add_axes(box, anchor="N") for box in boxes)
        before.imshow(self.photo.preview)
        after.set(xlim=before.get_xlim(), ylim=before.get_ylim(), aspect="equal")
        before.set_title("Before")
        after.set_title("After: your palette")
        self._draw_cube(cube)
        palette = figure.add_axes((0.015, 0.05, 0.5, 0.23))
        palette.set_title("The palette: taller colours cover more pixels")
        for ax in (before, after, cube, palette):
            ax.set_axis_off()
        curve = figure.add_axes((0.6, 0.09, 0.385, 0.19), ylabel="PSNR (dB)")
        curve.set_title("Quality against PNG size, by k")
        curve.xaxis.set(
            major_locator=MaxNLocator(5, steps=[1, 2, 5]), major_formatter="{x:g} kB", animated=True
        )
        curve.yaxis.set(major_locator=MaxNLocator(4, steps=[1, 2, 5]), animated=True)

    def _draw_cube(self, ax: Axes) -> None:
        corners = np.array(list(product((0, 255), repeat=3)))
        for edge in map(np.array, combinations(corners, 2)):
            if (edge[0] != edge[1]).sum() == 1:
                ax.plot(*(edge @ VIEW).T, color="#CCCCCC", lw=0.8, zorder=0)
        for name, place in CORNERS.items():
            x, y = place @ VIEW
            ax.text(x, y, name, ha="center", va="center", size=9, color="#555555")
        pixels = self.photo.sample(56).reshape(-1, 3)
        _draw_colours(ax, pixels, s=5, lw=0)
        ax.set(title="Pixels and palette in colour space", xlim=(-0.13, 1.64), ylim=(-0.22, 1.34))

    def overlay(self, figure: Figure) -> None:
        _, after, cube, palette, curve = figure.axes
        after.imshow(self.result.image)
        colours = self.result.palette
        _draw_colours(cube, colours, s=80, edgecolors="white", lw=2.4)
        _draw_colours(cube, colours, s=60, edgecolors="black", lw=0.9)
        uses = np.bincount(self.result.indices.ravel(), minlength=len(colours))
        order = np.argsort(-uses, kind="stable")
        heights = 0.15 + 0.85 * uses[order] / uses.max()
        palette.bar(
            range(len(colours)), heights, 0.9, color=colours[order] / 255, ec="#999999", lw=0.4
        )
        palette.set(xlim=(-0.5, len(colours) - 0.5), ylim=(-0.02, 1.02))
        self._draw_curve(curve)

    def _draw_curve(self, ax: Axes) -> None:
        results = [*self.curve, self.result]
        places = np.array([(r.png_bytes / 1000, min(r.quality, BEST_DRAWN)) for r in results])
        ax.plot(*places[:-1].T, color="#777777", marker="o", ms=4)
        for result, place in zip(self.curve, places, strict=False):
            k = str(len(result.palette))
            ax.annotate(
                k, tuple(place), (5, -11), textcoords="offset points", size=9, color="#555555"
            )
        ax.plot(*places[-1], **HERE)
        sizes, qualities = places.T
        ax.set(xlim=(0, 1.1 * sizes.max()), ylim=(qualities.min() - 4, qualities.max() + 1))

    def caption(self) -> str:
        photo, result = self.photo, self.result
        before = 8 * photo.preview.size
        quality = f"PSNR {result.quality:.1f} dB" if np.isfinite(result.quality) else "No loss"
        size = "{}×{} pixels".format(*photo.size)
        if photo.size != photo.full_size:
            size += " (a preview; it is saved at {}×{})".format(*photo.full_size)
        return (
            f"{len(result.palette)} colours: {result.bits:,} bits instead of {before:,}, "
            f"a ratio of {before / result.bits:.2f}. {quality}.\n{photo.path.name}, {size}, "
            f"has {photo.file_bytes:,} bytes. As a PNG, the result shown has "
            f"{result.png_bytes:,}. ({self.source})"
        )


def _draw_colours(cube: Axes, colours: np.ndarray, **style: Any) -> None:
    x, y = (colours @ VIEW).T
    cube.scatter(x, y, c=colours / 255, **style)
