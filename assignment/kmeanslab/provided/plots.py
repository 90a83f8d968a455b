"""Scatter plots of labelled points."""

from typing import Any

import matplotlib.pyplot as plt
import matplotlib_inline.backend_inline  # noqa: F401 (or Matplotlib 3.8 loses the first figure)
import numpy as np
from IPython.core.pylabtools import print_figure
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .outputs import counted, show_picture

# Okabe and Ito's colours stay apart for colour-blind readers; the shapes also survive grey print.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999999", "#F0E442")
MARKERS = ("o", "s", "^", "D", "v", "P", "<", "h")


class CaptionedFigure(Figure):
    """A figure that a notebook shows with its findings in words underneath."""

    findings: tuple[str, ...] = ()

    def _ipython_display_(self) -> None:
        show_picture(print_figure(self), " ".join(self.findings))


def subplots(*grid: int, **options: Any) -> tuple[CaptionedFigure, Any]:
    """A new figure for the notebook to show, and its axes."""
    options |= {"layout": "constrained", "FigureClass": CaptionedFigure}
    return plt.subplots(*grid, **options)  # type: ignore[return-value]


def plotDataPoints(
    data: ArrayLike,
    labels: ArrayLike,
    means: ArrayLike | None = None,
    *,
    title: str = "",
    trueLabels: ArrayLike | None = None,
    ax: Axes | None = None,
) -> None:
    """Plot the first two columns of data, with a colour and shape for each label.

    Means are drawn as crosses. Points whose label differs from trueLabels get a ring.
    """
    (x, y), labels = plane(data).T, np.ravel(labels)
    if len(x) != len(labels):
        raise ValueError(f"There are {len(labels)} labels for {len(x)} points.")
    ax = ax or subplots(figsize=(6, 4))[1]
    # Counting the true labels in keeps each one's colour when another is never predicted.
    names = np.unique(labels) if trueLabels is None else np.union1d(labels, trueLabels)
    findings = []
    for i, name in enumerate(names):
        colour, marker = COLOURS[i % len(COLOURS)], MARKERS[i % len(MARKERS)]
        own, label = labels == name, f"{name}".removesuffix(".0")
        ax.scatter(x[own], y[own], s=18, c=colour, marker=marker, label=label)
        if own.any() and i < len(COLOURS):
            centre = f"({x[own].mean():.3g}, {y[own].mean():.3g})"
            findings.append(f"label {label} has {counted(own.sum(), 'point')} around {centre}")
    if trueLabels is not None and (wrong := labels != np.ravel(trueLabels)).any():
        ax.scatter(x[wrong], y[wrong], s=70, c="none", edgecolors="black", lw=0.7, label="wrong")
        findings.append(f"{counted(wrong.sum(), 'point')} ringed as wrong")
    if means is not None:
        x, y = plane(means).T
        ax.scatter(x, y, s=170, c="black", marker="X", edgecolors="white", label="mean")
    ax.set(
        title=title, xlabel="feature 1", ylabel="feature 2", aspect="equal", adjustable="datalim"
    )
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, handletextpad=0.1)
    if isinstance(ax.figure, CaptionedFigure):
        ax.figure.findings += (f"{title or 'Scatter plot'}: {'; '.join(findings)}.",)


def plane(values: ArrayLike) -> np.ndarray:
    """The first two columns; data with only one lies along the horizontal axis."""
    table = np.asarray(values, dtype=float)
    if table.ndim != 2:
        raise ValueError(f"Expected one point per row (2-D), not shape {table.shape}.")
    return np.column_stack([table, np.zeros(len(table))])[:, :2]
