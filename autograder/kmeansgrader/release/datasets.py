"""Drawing the two labelled data sets."""

import io
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.io import savemat

from .figures import CLEARLY, DATASETS, Figures

# The centres of the three groups, and their standard deviation.
RECIPES: tuple[tuple[list, float], ...] = (
    ([(2, 2), (4, 7), (8.5, 3)], 0.6),
    ([(3, 3), (4.6, 5.7), (6.6, 3.4)], 1.0),
)


def dataset_file(
    random: np.random.RandomState, centres: ArrayLike, spread: float, sizes: list[int]
) -> bytes:
    """Round groups in shuffled order, in MATLAB's shapes: n×2 points, n×1 labels from 1."""
    labels = np.repeat(np.arange(len(sizes)), sizes)
    data = random.normal(np.asarray(centres)[labels], spread)
    order = random.permutation(len(data))
    content = io.BytesIO()
    variables = {"dataTrain": data[order].round(3), "labelsTrain": labels[order, None] + 1.0}
    savemat(content, variables, do_compression=True)  # as MATLAB does; its checksum shows damage
    # The header's free text holds the time of day; without it, a rerun gives the same bytes.
    return b"MATLAB 5.0 MAT-file".ljust(116) + content.getvalue()[116:]


def fresh_datasets(random: np.random.RandomState, stale: list[Path]) -> dict[str, bytes]:
    """Two new files, by name, that teach the same with other numbers than these folders give."""
    taken: set[float] = set()
    for folder in stale:
        with suppress(ValueError, OSError):  # then nobody has numbers from it
            taken |= _headlines(Figures(folder))
    with tempfile.TemporaryDirectory() as trial:
        while True:
            files = {
                n: _varied(random, *recipe) for n, recipe in zip(DATASETS, RECIPES, strict=True)
            }
            for name, content in files.items():
                Path(trial, name).write_bytes(content)
            figures = Figures(Path(trial))
            with suppress(ValueError):  # no lucky seed, or no stuck one
                if _teaches(figures) and not _headlines(figures) & taken:
                    return files


def _varied(random: np.random.RandomState, centres: list, spread: float) -> bytes:
    """The groups turned about their middle, nudged, and a little unequal in size."""
    angle = random.uniform(0, 2 * np.pi)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    moved = (centres - np.mean(centres, axis=0)) @ turn + random.normal(5, 0.2, (3, 2))
    first, second = random.randint(88, 113, 2)
    return dataset_file(random, moved, spread, [first, second, 300 - first - second])


def _teaches(figures: Figures) -> bool:
    """Data set 1 can be solved. Data set 2 cannot, and a loose tolerance or few iterations hurt."""
    limit = figures.best(2).percent
    return (
        85 < limit < 95
        and figures.run(1).percent == 100
        and figures.run(2, tol=0.1).percent < limit - CLEARLY
        and figures.run(2).iterations < 30
    )


def _headlines(figures: Figures) -> set[float]:
    runs = figures.run(1, figures.stuck_seed), figures.run(2), figures.run(2, tol=0.1)
    return {run.percent for run in runs}
