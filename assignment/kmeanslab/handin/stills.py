"""A cell's outputs as they are handed in: no live widgets, and pictures that take less room."""

import io
from base64 import b64decode, b64encode
from contextlib import suppress

import numpy as np
from PIL import Image

from ..provided.images import encode, psnr
from .kernel import Output

WIDGET = "application/vnd.jupyter.widget-view+json"
UNSEEN_LOSS = 40  # PSNR in dB, from which two pictures look the same


def stills(outputs: list[Output]) -> list[Output]:
    """Each widget as its still picture, once: there will be no kernel behind it."""
    for output in outputs:
        data, metadata = output.get("data", {}), output.get("metadata", {})
        data.pop(WIDGET, None)
        with suppress(KeyError, OSError, ValueError):  # no picture, or one best left alone
            kind, content = smallest(b64decode(data["image/png"]))
            del data["image/png"]
            data[kind], metadata[kind] = b64encode(content).decode(), metadata.pop("image/png", {})
    spare = [o for o in outputs if o.get("data", {}).keys() == {"text/html", "text/plain"}]
    return [o for o in outputs if o not in spare or o["data"]["text/plain"]]


def smallest(png: bytes) -> tuple[str, bytes]:
    """The MIME type and content of the smallest file that looks the same.

    That is usually 256 colours for a plot, and a fine JPEG for a photo.
    """
    picture = Image.open(io.BytesIO(png)).convert("RGBA")
    files = [("image/png", png)]
    if picture.getchannel("A").getextrema() == (255, 255):
        picture = picture.convert("RGB")
        for kind, content in (
            ("image/png", encode(picture.quantize(256, Image.Quantize.MAXCOVERAGE), "PNG")),
            ("image/jpeg", encode(picture, "JPEG", quality=93, subsampling=0, optimize=True)),
        ):
            shown = Image.open(io.BytesIO(content)).convert("RGB")
            if psnr(np.asarray(picture), np.asarray(shown)) >= UNSEEN_LOSS:
                files.append((kind, content))
    return min(files, key=lambda file: len(file[1]))
