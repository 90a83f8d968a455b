"""Compressing a photo of any size: learn a palette from a sample, then apply it to the rest."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image

from ..calling.calls import Function
from ..project import find_data
from ..provided.datasets import SEED
from ..provided.images import (
    full_colour_png,
    palette_png,
    psnr,
    readImage,
    savePaletteImage,
    shrunk,
)
from .student import ask_palette

PREVIEW_SIDE = 600  # a larger photo is explored at this size, and saved at its own


class Photo:
    def __init__(self, name: str) -> None:
        self.path = find_data(name).resolve()
        picture = Image.fromarray(readImage(self.path))
        self.full_size = picture.size
        picture = shrunk(picture, PREVIEW_SIDE)
        self.size, self.preview = picture.size, np.array(picture)

    @cached_property
    def png_bytes(self) -> int:
        return len(full_colour_png(self.preview))

    def sample(self, side: int) -> np.ndarray:
        """A square picture of randomly chosen pixels; the preview itself if that is no larger."""
        pixels = self.preview.reshape(-1, 3)
        if len(pixels) <= side * side:
            return self.preview
        return pixels[
            np.random.RandomState(0).permutation(len(pixels))[: side * side].reshape(side, side)
        ]


@dataclass(eq=False)
class Compressed:
    original: np.ndarray
    palette: np.ndarray
    indices: np.ndarray

    @property
    def image(self) -> np.ndarray:
        return self.palette[self.indices]

    @cached_property
    def quality(self) -> float:
        return psnr(self.original, self.image)

    @cached_property
    def png_bytes(self) -> int:
        return len(palette_png(self.palette, self.indices))

    @property
    def bits(self) -> int:
        """Counted by writing it all out in ones and zeros: the formula is for students to find."""
        digits = np.unpackbits(np.arange(len(self.palette), dtype=np.uint8)[:, None], axis=1)
        codes = digits[:, digits.any(axis=0)]
        return np.unpackbits(self.palette).size + codes[self.indices].size


def compress(
    imageCompress: Function, photo: Photo, side: int, k: int, limit: int, tol: float
) -> Compressed:
    sample = photo.sample(side)
    k = min(k, sample[..., 0].size)
    palette, indices = ask_palette(imageCompress, sample, k, tol, limit, SEED)
    if sample is photo.preview:
        return Compressed(sample, palette, indices)
    return apply_palette(photo.preview, palette)


def apply_palette(image: np.ndarray, palette: np.ndarray) -> Compressed:
    """By Pillow's quantizer, for speed. It is a toolbox: your own functions may not use it."""
    colours = Image.new("P", (1, 1))
    colours.putpalette(palette.tobytes())
    # Pillow rounds each colour down to a multiple of 4 first. Adding 2 makes that the nearest one.
    picture = Image.fromarray(image).point(lambda level: min(level + 2, 255))
    indices = picture.quantize(palette=colours, dither=Image.Dither.NONE)
    return Compressed(image, palette, np.asarray(indices))


def save(photo: Photo, shown: Compressed, suffix: str, folder: Path) -> str:
    """Write the whole photo under a new name, and say what was written."""
    if photo.size != photo.full_size:
        shown = apply_palette(readImage(photo.path), shown.palette)
    stem = f"{photo.path.stem}_{len(shown.palette)}_colours"
    paths = (folder / f"{stem}{f'_{n}' if n > 1 else ''}{suffix}" for n in count(1))
    path = next(path for path in paths if not path.exists())
    size = savePaletteImage(path, shown.palette, shown.indices)
    return (
        f"Saved {path.name}: {photo.full_size[0]}×{photo.full_size[1]} pixels, {size:,} bytes, "
        f"PSNR {shown.quality:.1f} dB. {photo.path.name} has {photo.path.stat().st_size:,} bytes."
    )
