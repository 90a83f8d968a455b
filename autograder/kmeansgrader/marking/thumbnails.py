"""A marking page's pictures: each once, and small enough together for the page to be sent."""

from base64 import b64decode, b64encode
from io import BytesIO

from PIL import Image, ImageOps

from ..files import digest_of

MOST_SIDE = 1200
MOST_SVG_BYTES = 50_000
PASTED_WEIGHT = 5  # a pasted picture may be handwriting, so it gets more room than a figure


class Pictures:
    def __init__(self) -> None:
        self._kept: dict[str, tuple[str, bytes, int]] = {}  # by key: its format, bytes and weight

    def add(self, address: str, weight: int = 1) -> str:
        """The key for the picture in this data: address; empty if it cannot be shown."""
        if not address:
            return ""
        key = "#" + digest_of(address)[:16]
        if key not in self._kept:
            try:
                kind, _, content = address.partition(";base64,")
                if kind.endswith("svg+xml") and len(content) < MOST_SVG_BYTES:
                    self._kept[key] = "svg+xml", b64decode(content), weight
                else:
                    self._kept[key] = "webp", _shrunk(b64decode(content), 1), weight
            except Exception:  # Pillow raises whatever its decoders do
                return ""
        return key

    def addresses(self, keys: set[str], characters: int) -> dict[str, str]:
        """These pictures as data: addresses. The largest shrink until all fit the characters."""
        kept = {key: self._kept[key] for key in keys if key in self._kept}
        room = characters * 3 / 4  # base64 adds a third
        weights, found = sum(weight for *_, weight in kept.values()), {}
        for key in sorted(kept, key=lambda key: (len(kept[key][1]) / kept[key][2], key)):
            kind, content, weight = kept[key]
            allowed = max(room * weight / weights, 1000)
            while kind == "webp" and len(content) > allowed:
                content = _shrunk(content, 0.9 * (allowed / len(content)) ** 0.7)
            room, weights = room - len(content), weights - weight
            found[key] = f"data:image/{kind};base64,{b64encode(content).decode()}"
        return found


def _shrunk(content: bytes, scale: float) -> bytes:
    opened = Image.open(BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP", "BMP"])
    side = max(1, min(MOST_SIDE, int(max(opened.size) * scale)))
    opened.thumbnail((side, side))
    picture = ImageOps.exif_transpose(opened).convert("RGBA")
    flat, saved = (
        Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture),
        BytesIO(),
    )
    flat.convert("RGB").save(saved, "WEBP", quality=70, method=2)
    return saved.getvalue()
