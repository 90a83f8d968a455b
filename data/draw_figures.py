"""Draw the worked examples and attach them to the masters: python data/draw_figures.py

A cell gets each figure that its text names, as in ![alt text](attachment:nearest.png).
"""

import base64
import io
import re
from pathlib import Path

import nbformat
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from kmeanslab.provided.plots import COLOURS, MARKERS

MASTERS = Path(__file__).resolve().parent.parent / "solutions"
TINY = np.array(
    [[(250, 40, 10), (230, 60, 20), (10, 90, 200)], [(240, 52, 30), (20, 110, 220), (0, 100, 180)]]
)
PALETTE = np.array([(240, 51, 20), (10, 100, 200)])
INDICES = np.array([[0, 0, 1], [0, 1, 1]])


def nearest(figure: Figure) -> None:
    figure.set_size_inches(5.2, 3.6)
    ax = graph_paper(figure.subplots(), "", 10, 7)
    point = np.array([4, 1])
    for j, (mean, label) in enumerate([((1, 1), 7), ((4, 5), 4), ((8, 4), 9)]):
        colour = (4, 7, 9).index(label)  # as plotDataPoints will colour them
        ax.plot(
            *zip(point, mean, strict=True), "--" if j else "-", c=COLOURS[colour], lw=1 if j else 3
        )
        x, y = (point + mean) / 2
        ax.text(x - 0.35, y + 0.2, f"{np.hypot(*point - mean):.0f}", size=13)
        ax.text(mean[0], mean[1] + 0.4, f"mean {j}\nlabel {label}", ha="center")
        draw_mean(ax, mean, colour)
    ax.scatter(point[0], point[1], s=70, c="black", zorder=3)
    ax.text(4.3, 0.6, "the point gets label 7")


def iteration(figure: Figure) -> None:
    figure.set_size_inches(9.6, 2.7)
    points = np.array([(1, 1), (3, 1), (8, 4), (10, 7)])
    start = points[:2]
    steps: list[tuple] = [
        ("Start: two rows become the means", None, start, start),
        ("Iteration 1: assign, then move", [0, 1, 1, 1], start, [(1, 1), (7, 4)]),
        ("Iteration 2: assign, then move", [0, 0, 1, 1], [(1, 1), (7, 4)], [(2, 1), (9, 5.5)]),
    ]
    for ax, (title, clusters, old, new) in zip(figure.subplots(1, 3), steps, strict=True):
        graph_paper(ax, title, 11, 8)
        for i, point in enumerate(points):
            style = (COLOURS[clusters[i]], MARKERS[clusters[i]]) if clusters else ("grey", "o")
            ax.scatter(*point, s=40, c=style[0], marker=style[1], edgecolors="black", zorder=4)
            ax.text(point[0], point[1] - 0.9, "ABCD"[i], ha="center")
        for j in range(2):
            ax.annotate("", new[j], old[j], arrowprops={"arrowstyle": "->", "shrinkB": 8})
            draw_mean(ax, new[j], j)


def palette(figure: Figure) -> None:
    figure.set_size_inches(9.6, 2.6)
    axes = figure.subplots(1, 4, width_ratios=(3.6, 1.5, 1.3, 2))
    pixels = TINY.reshape(6, 1, 3)
    swatches(axes[0], "image: 2 × 3 × 3", TINY, TINY.tolist())
    swatches(axes[1], "pixels: 6 × 3", pixels, (pixels / 255).round(2).tolist())
    swatches(axes[2], "palette: 2 × 3", PALETTE[:, None], PALETTE[:, None].tolist())
    swatches(axes[3], "indices: 2 × 3", PALETTE[INDICES], INDICES.tolist())


def recolor(figure: Figure) -> None:
    figure.set_size_inches(7.2, 1.9)
    pixel, before, after = np.array([[(200, 81, 20)]]), PALETTE[:, None], PALETTE[:1, None]
    away = [[f"{tuple(c.tolist())} is {np.linalg.norm(c - pixel):.0f} away"] for c in PALETTE]
    axes = figure.subplots(1, 3, width_ratios=(1, 2, 1))
    swatches(axes[0], "a pixel", pixel, pixel.tolist())
    swatches(axes[1], "the palette", before, away)
    swatches(axes[2], "the new pixel", after, after.tolist())


def bits(figure: Figure) -> None:
    figure.set_size_inches(7.2, 2.3)
    colours = np.array([*PALETTE, (70, 70, 70)])
    indices = np.array([[2, 1, 1, 2, 2], [2, 1, 0, 0, 2], [1, 1, 0, 0, 2], [2, 2, 0, 2, 2]])
    axes = figure.subplots(1, 3, width_ratios=(3, 2, 3))
    swatches(axes[0], "before: 20 × 24 bits", colours[indices], [["24"] * 5] * 4)
    swatches(axes[1], "palette: 3 × 24 bits", colours[:, None], [["00"], ["01"], ["10"]])
    codes = [[f"{index:02b}" for index in row] for row in indices]
    swatches(axes[2], "indices: 20 × 2 bits", colours[indices], codes)


def graph_paper(ax: Axes, title: str, width: int, height: int) -> Axes:
    ax.set(xlim=(0, width), ylim=(0, height), aspect="equal", axisbelow=True)
    ax.set(xticks=range(width + 1), yticks=range(height + 1))
    ax.set_title(title, size=11)
    ax.tick_params(labelsize=8, length=0)
    ax.grid(color="0.9")
    return ax


def draw_mean(ax: Axes, place: np.ndarray | tuple, colour: int) -> None:
    ax.scatter(
        place[0], place[1], s=260, c=COLOURS[colour], marker="X", edgecolors="white", zorder=3
    )


def swatches(ax: Axes, title: str, colours: np.ndarray, texts: list) -> None:
    """A grid of coloured boxes, each with its text."""
    ax.pcolormesh(colours / 255, edgecolors="white", linewidth=1.5)
    for row, column in np.ndindex(colours.shape[:2]):
        text = str(texts[row][column]).strip("[]")
        ax.text(
            column + 0.5,
            row + 0.5,
            text,
            c="white",
            ha="center",
            va="center",
            weight="bold",
            size=9,
        )
    ax.set_title(title, size=11)
    ax.invert_yaxis()
    ax.set_axis_off()


FIGURES = {draw.__name__: draw for draw in (nearest, iteration, palette, recolor, bits)}


def as_attachment(name: str) -> dict[str, str]:
    figure = Figure(layout=ConstrainedLayoutEngine(wspace=0.06))
    drawn, small = io.BytesIO(), io.BytesIO()
    FIGURES[name](figure)
    figure.savefig(drawn, format="png", dpi=100)
    Image.open(drawn).convert("RGB").quantize(128).save(small, "PNG", optimize=True)
    return {"image/png": base64.b64encode(small.getvalue()).decode()}


if __name__ == "__main__":
    for master in MASTERS.glob("*.ipynb"):
        notebook = nbformat.read(master, as_version=4)
        for cell in notebook.cells:
            if names := re.findall(r"attachment:(\w+)\.png", cell.source):
                cell.attachments = {f"{name}.png": as_attachment(name) for name in names}
        nbformat.write(notebook, master)
