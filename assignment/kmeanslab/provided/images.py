"""Reading, comparing and saving pictures.

image: H×W×3 uint8.  palette: k×3 colours, from 0 to 255.  indices: H×W rows of the palette.
"""

import io
import math
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.TiffImagePlugin import BITSPERSAMPLE, PHOTOMETRIC_INTERPRETATION

from ..project import find_data

MAX_MEGAPIXELS = 120

with suppress(ImportError):
    from pillow_heif import register_heif_opener

    register_heif_opener()


class _UnknownWhite(Exception):
    """The file does not say what range its numbers span."""


def readImage(name_or_path: str | Path) -> np.ndarray:
    """The picture in a file, as an upright H×W×3 uint8 array. Transparent parts become white."""
    path = find_data(name_or_path)
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow warns of odd tags, and of sizes that we allow
        try:
            picture = Image.open(file)
            if picture.width * picture.height > MAX_MEGAPIXELS * 10**6:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(picture, in_place=True)
            return np.array(_as_rgb(picture))
        except Exception as error:  # each of Pillow's decoders fails in its own way
            raise ValueError(f"{path.name} {_cause_and_remedy(path, error)}") from None


def _as_rgb(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):  # convert() would clip these to white
        picture = Image.fromarray(as_bytes(255 * _brightness(picture)))
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    paper = Image.new("RGBA", picture.size, "white")
    return Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")


def _brightness(picture: Image.Image) -> np.ndarray:
    """A grey picture of more than 8 bits, from 0 for black to 1 for white."""
    tags = getattr(picture, "tag_v2", {})
    white = 1 if picture.mode == "F" else 2 ** tags.get(BITSPERSAMPLE, [16])[0] - 1
    levels = np.asarray(picture, np.float32) / white
    is_signed_or_32_bit = picture.mode == "I" and picture.format == "TIFF"
    if is_signed_or_32_bit or not -0.01 <= levels.min() <= levels.max() <= 1.01:
        raise _UnknownWhite
    return 1 - levels if tags.get(PHOTOMETRIC_INTERPRETATION) == 0 else levels


def _cause_and_remedy(path: Path, error: Exception) -> str:
    if isinstance(error, _UnknownWhite):
        return (
            "holds signed or 32-bit numbers, or floats outside 0 to 1, so there is no telling "
            "which is white. Export it with 8 bits a channel."
        )
    if isinstance(error, Image.DecompressionBombError):
        return f"is over the limit of {MAX_MEGAPIXELS} megapixels. Save a smaller copy of it."
    if not isinstance(error, UnidentifiedImageError):
        return f"is cut off or damaged ({error}). Copy or download it again."
    with path.open("rb") as file:
        if file.read(12)[4:] in (b"ftypheic", b"ftypheix", b"ftypmif1"):
            return (
                "is a HEIC photo, which needs a plug-in. Export it as a JPEG, or run "
                "%pip install pillow-heif and restart the kernel."
            )
    return (
        "is cut off, or is not a PNG, TIFF, JPEG, WebP, GIF or BMP picture of up to 16 bits a "
        "channel. Copy it again, or export it in one of those formats."
    )


def as_bytes(values: ArrayLike) -> np.ndarray:
    """Colour values from 0 to 255, in any container, as uint8."""
    return np.clip(np.rint(values), 0, 255).astype(np.uint8)


def shrunk(picture: Image.Image, side: int) -> Image.Image:
    """With neither side longer than this. Pillow's thumbnail can leave a thin picture no rows."""
    scale = min(1, side / max(picture.size))
    width, height = (max(1, round(scale * length)) for length in picture.size)
    return picture.resize((width, height), reducing_gap=2)


def psnr(original: ArrayLike, result: ArrayLike) -> float:
    """The peak signal-to-noise ratio in dB: higher is closer, and identical is infinite."""
    original, result = np.asarray(original), np.asarray(result)
    if original.shape != result.shape:
        raise ValueError(f"The pictures differ in shape: {original.shape} and {result.shape}.")
    # Row by row, so that a large photo is never held as floats.
    gaps = (np.subtract(a, b, dtype=float).ravel() for a, b in zip(original, result, strict=True))
    squared_error = sum(np.einsum("i,i", gap, gap) for gap in gaps)  # dot() would wake threads
    return 10 * math.log10(255**2 * original.size / squared_error) if squared_error else math.inf


def savePaletteImage(file: str | Path, palette: ArrayLike, indices: ArrayLike) -> int:
    """Write a palette PNG or TIFF, as the name's ending says. Returns its size in bytes."""
    path = Path(file)
    if path.suffix.lower() not in (".png", ".tif", ".tiff"):
        raise ValueError(f"Cannot save '{path.name}': the name must end in .png, .tif or .tiff.")
    picture = _palette_picture(palette, indices)
    if path.suffix.lower() == ".png":
        return path.write_bytes(encode(picture))
    return path.write_bytes(encode(picture, "TIFF", compression="tiff_adobe_deflate"))


def saveImage(file: str | Path, image: ArrayLike) -> int:
    """Write an image of at most 256 colours as a palette PNG or TIFF. Returns its size in bytes."""
    return savePaletteImage(file, *split_colours(image))


def split_colours(image: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The colours that occur in an image, and where each one is: palette, indices."""
    image = as_bytes(image)
    if image.ndim != 3 or image.shape[2] != 3:
        raise ValueError(f"An image must be height × width × 3, not shape {image.shape}.")
    codes = image @ np.array([1 << 16, 1 << 8, 1])
    _, firsts, indices = np.unique(codes, return_index=True, return_inverse=True)
    return image.reshape(-1, 3)[firsts], indices.reshape(codes.shape)


def palette_png(palette: ArrayLike, indices: ArrayLike) -> bytes:
    """The bytes of the PNG file that savePaletteImage would write."""
    return encode(_palette_picture(palette, indices))


def _palette_picture(palette: ArrayLike, indices: ArrayLike) -> Image.Image:
    colours, indices = as_bytes(palette), np.asarray(indices)
    if colours.ndim != 2 or colours.shape[1] != 3:
        raise ValueError(f"palette must be k × 3, not shape {colours.shape}.")
    if len(colours) > 256:
        raise ValueError(f"A palette file holds at most 256 colours, not {len(colours):,}.")
    if indices.ndim != 2 or not 0 <= indices.min() <= indices.max() < len(colours):
        raise ValueError(f"indices must be height × width, from 0 to {len(colours) - 1}.")
    picture = Image.fromarray(indices.astype(np.uint8))
    picture.putpalette(colours.tobytes())
    return picture


def encode(picture: Image.Image, kind: str = "PNG", **options: Any) -> bytes:
    """The bytes of a file of this kind."""
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()
