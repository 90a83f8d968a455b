"""Compressing a photo of any size: learn a palette from a sample, then apply it to the rest."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image

from ..calling.calls import Function
from ..project import find_data
from ..provided.images import palette_png, psnr, readImage, savePaletteImage, shrunk
from ..shape import this_handout
from .student import ask_palette

SEED = this_handout().picture_seed
PREVIEW_SIDE = 600  # a larger photo is explored at this size, and saved at its own


class Photo:
    def __init__(self, name: str) -> None:
        self.path = find_data(name).resolve()
        picture = Image.fromarray(readImage(self.path))
        self.full_size = picture.size
        picture = shrunk(picture, PREVIEW_SIDE)
        self.size, self.preview = picture.size, np.array(picture)
        self.file_bytes = self.path.stat().st_size

    def sample(self, side: int) -> np.ndarray:
        """A square picture of randomly chosen pixels; the preview itself if that is no larger."""
        pixels = self.preview.reshape(-1, 3)
        if len(pixels) <= side * side:
            return self.preview
        chosen = np.random.RandomState(0).permutation(len(pixels))[: side * side]
        return pixels[chosen.reshape(side, side)]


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

    @property
    def as_saved(self) -> tuple[np.ndarray, np.ndarray]:
        """The palette and indices that saveImage would find: the colours in use, in order."""
        used = np.bincount(self.indices.ravel(), minlength=len(self.palette)) > 0
        colours, places = np.unique(self.palette[used], axis=0, return_inverse=True)
        renumbered = np.zeros(len(self.palette), np.uint8)
        renumbered[used] = places.ravel()
        return colours, renumbered[self.indices]

    @cached_property
    def png_bytes(self) -> int:
        return len(palette_png(*self.as_saved))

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
    """By SciPy's quantizer, for speed. It is a toolbox: your own functions may not use it."""
    from scipy.cluster.vq import vq  # only when needed: a loaded toolbox slows the self-checks

    codes = palette.astype(float)
    rows = [vq(row.astype(float), codes, check_finite=False)[0].astype(np.uint8) for row in image]
    return Compressed(image, palette, np.array(rows))


def save(photo: Photo, shown: Compressed, suffix: str, folder: Path) -> str:
    """Write the whole photo under a new name, and say what was written."""
    if photo.size != photo.full_size:
        shown = apply_palette(readImage(photo.path), shown.palette)
    stem = f"{photo.path.stem}_{len(shown.palette)}_colours"
    paths = (folder / f"{stem}{f'_{n}' if n > 1 else ''}{suffix}" for n in count(1))
    path = next(path for path in paths if not path.exists())
    size = savePaletteImage(path, *shown.as_saved)
    return (
        f"Saved {path.name}: {photo.full_size[0]}×{photo.full_size[1]} pixels, {size:,} bytes, "
        f"PSNR {shown.quality:.1f} dB. {photo.path.name} has {photo.file_bytes:,} bytes."
    )
