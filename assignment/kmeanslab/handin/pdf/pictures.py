"""Figures, pasted pictures and linked ones, copied to where Typst may read them."""

import base64
import io
from pathlib import Path
from urllib.parse import unquote

from PIL import Image, ImageOps

from ...provided.images import shrunk
from ..contents import MAX_MEGABYTES, file_in
from .engines import Typesetter

MAX_SIDE = 2000  # pixels: 300 to the inch across the page
POINTS_PER_PIXEL = 0.75  # as in a browser
ROOM = (470, 480)  # points


class Pictures:
    """Each picture gets a number of its own, since pasted ones are all called image.png."""

    def __init__(self, folder: Path, typesetter: Typesetter) -> None:
        self.folder, self.typesetter = folder, typesetter
        self.flaws: list[str] = []
        self._sources: dict[str, str] = {}

    def add(self, address: str) -> str:
        """Take in the picture at an <img>'s address, and return its name for `typst`."""
        name = f"picture{len(self._sources)}"
        try:
            self._sources[name] = self._place(self._content(unquote(address)), name)
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            shown = "in an output" if address.startswith("data:") else address[:80]
            self.flaws.append(f"The picture {shown} is left out: {error}.")
            self._sources[name] = "#missing-picture;"
        return name

    def typst(self, name: str) -> str:
        return self._sources.get(name, "#missing-picture;")

    def _content(self, address: str) -> bytes:
        if address.startswith("attachment:"):
            raise ValueError("it is no longer in its cell, so paste it again")
        if address.startswith("data:"):
            header, _, data = address.partition(",")
            return base64.b64decode(data) if header.endswith("base64") else data.encode()
        if not (path := file_in(self.folder, address)):
            raise ValueError("it is not in the project's folder, so paste it into the cell")
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise ValueError(f"it is over the limit of {MAX_MEGABYTES} MB")
        return path.read_bytes()

    def _place(self, content: bytes, name: str) -> str:
        """Save the picture, and return the Typst source that shows it."""
        path = self.typesetter.root / name
        if b"<svg" in content[:1000]:
            path.write_bytes(content)
            source = f'#box(image("{name}", format: "svg"));'
            if not self.typesetter.accepts(source):
                raise ValueError("it is damaged")
            return source
        try:
            opened = Image.open(io.BytesIO(content))
        except Image.UnidentifiedImageError:
            raise ValueError("it is not a PNG, JPEG or other common kind of picture") from None
        kind, mode = ("JPEG", "RGB") if opened.format in ("JPEG", "MPO") else ("PNG", "RGBA")
        picture = ImageOps.exif_transpose(opened).convert(mode)
        scale = min(POINTS_PER_PIXEL, ROOM[0] / picture.width, ROOM[1] / picture.height)
        width = scale * picture.width
        if kind == "JPEG" and max(picture.size) <= MAX_SIDE and not opened.getexif():
            path.write_bytes(content)  # encoding it again would lose more
        else:
            shrunk(picture, MAX_SIDE).save(path, kind, quality=90, icc_profile=None)
        return f'#box(image("{name}", width: {max(width, 1):.1f}pt));'
