"""Showing what compression did to a picture, and to its size."""

import io
import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from PIL import Image

from ..notebook.advice import NotReady
from ..project import find_data
from .images import as_bytes, encode, psnr, readImage, split_colours
from .outputs import counted, show_markdown, show_table
from .plots import subplots


def decompress(palette: ArrayLike, indices: ArrayLike) -> np.ndarray:
    """The picture that a palette and its indices stand for."""
    return as_bytes(palette)[np.asarray(indices, dtype=int)]


def solutionPalette() -> np.ndarray:
    """The 16 colours of the solution's picture, to go on with if imageCompress does not work."""
    return split_colours(readImage("bird_solution.png"))[0]


def showPictures(original: ArrayLike, results: Mapping[str, ArrayLike] | None = None) -> None:
    """The original beside each {title: result}, with its colours and its PSNR."""
    panels = [("Original", original), *(results or {}).items()]
    width = min(4, 10 / len(panels))
    height = width * min(1.5, np.shape(original)[0] / np.shape(original)[1])
    figure, (above, below) = subplots(
        2,
        len(panels),
        figsize=(width * len(panels), height + 0.8),
        height_ratios=(height, 0.25),
        squeeze=False,
    )
    for n, (title, image) in enumerate(panels):
        colours, _ = split_colours(image)
        caption = f"{title}\n{counted(len(colours), 'colour')}"
        if n and math.isfinite(quality := psnr(original, image)):
            caption += f", PSNR {quality:.1f} dB"
        figure.findings += (caption.replace("\n", ": ") + ".",)
        above[n].imshow(as_bytes(image))
        above[n].set_title(caption, fontsize=11)
        above[n].set_axis_off()
        _draw_palette(below[n], colours)


def _draw_palette(ax: Axes, colours: np.ndarray) -> None:
    ax.set_axis_off()
    if len(colours) <= 256:
        dark_to_light = colours[np.argsort(colours.sum(axis=1))]
        ax.imshow(dark_to_light[None], aspect="auto", interpolation="nearest")


def showSizes(bits: float, originalFile: str | Path, compressedFile: str | Path) -> None:
    """The size that your formula gives, beside the real sizes of two files."""
    raw = readImage(originalFile).size
    sizes = {
        "Original, counted: 3 bytes a pixel": raw,
        "Compressed, counted: your bits ÷ 8": float(bits) / 8,
        f"Original, on disk: `{Path(originalFile).name}`": find_data(originalFile).stat().st_size,
        f"Compressed, on disk: `{Path(compressedFile).name}`": _saved_size(compressedFile),
    }
    rows = [(name, f"{size:,.0f}", f"{raw / size:.2f}") for name, size in sizes.items()]
    show_table(["Picture", "Bytes", "First row ÷ this row"], rows)


def showJpeg(originalFile: str | Path, compressedFile: str | Path) -> None:
    """Your compressed picture beside the best JPEG of the original that is no larger a file."""
    size, original = _saved_size(compressedFile), readImage(originalFile)
    for quality in range(95, 0, -1):
        # Without subsampling, as cameras save at their best: a small picture needs all its colour.
        options = {"quality": quality, "optimize": True, "subsampling": 0}
        if len(jpeg := encode(Image.fromarray(original), "JPEG", **options)) <= size:
            break
    results = {
        f"k-means, {size:,} bytes": readImage(compressedFile),
        f"JPEG, {len(jpeg):,} bytes": np.array(Image.open(io.BytesIO(jpeg))),
    }
    showPictures(original, results)


def _saved_size(file: str | Path) -> int:
    try:
        return find_data(file).stat().st_size
    except FileNotFoundError:
        raise NotReady(f"There is no {file} yet. Run the cell that saves it first.") from None


def showSavedPicture(originalFile: str | Path, savedFile: str | Path) -> None:
    """For the report: a picture that Part II saved, beside its original."""
    if not Path(savedFile).is_file():
        show_markdown(f"*There is no `{savedFile}` yet. Running Part II makes it.*")
        return
    title = f"{Path(savedFile).name}, {Path(savedFile).stat().st_size:,} bytes"
    showPictures(readImage(originalFile), {title: readImage(savedFile)})


def showSolutionPictures() -> None:
    """For a report without a working imageCompress: the recorded results, labelled as such."""
    label = "The solution's picture, not our own"
    showPictures(readImage("bird_small.png"), {label: readImage("bird_solution_32.png")})
    showPictures(readImage("bird_large.tiff"), {label: readImage("bird_solution.png")})
