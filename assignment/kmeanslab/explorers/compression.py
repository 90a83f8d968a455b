"""exploreCompression: what k, the iterations and the tolerance do to a photo."""

import time
from functools import cache, lru_cache, partial
from pathlib import Path

import ipywidgets as widgets
import numpy as np

from ..calling.calls import Function
from ..provided.datasets import SEED
from .compression_scene import CompressionScene
from .explorer import Explorer, labelled, menu, row, slider
from .photos import Photo, compress, save
from .runs import TOLERANCES
from .student import ask_palette

BIRDS = ("bird_small.png", "bird_large.tiff")
SIZES_OF_PALETTE = range(2, 33)
ON_THE_CURVE = (2, 4, 8, 16, 32)
LIMITS = (1, 2, 3, 5, 10, 20, 30, 50, 100)
SAMPLE_SIDES = (32, 64, 128)
USUAL_K, USUAL_LIMIT, USUAL_TOLERANCE = 16, 20, 0.001
PATIENCE = 1.5  # seconds that one run at the usual settings should take at most


def exploreCompression(imageCompress: Function, picture: str | Path = BIRDS[0]) -> Explorer:
    """Compress the bird, or a photo of your own, with your own imageCompress."""
    return Compression(imageCompress, str(picture))


class Compression(Explorer):
    def __init__(self, imageCompress: Function, picture: str) -> None:
        super().__init__()
        self.functions, self.folder = {"imageCompress": imageCompress}, Path.cwd()
        self.photo = cache(Photo)
        self.result = lru_cache(200)(partial(compress, imageCompress))
        self.timed = False
        samples = [(f"{side * side:,} pixels", side) for side in SAMPLE_SIDES]
        self.controls = {
            "picture": menu("Picture", list(dict.fromkeys([*BIRDS, picture])), picture, 240),
            "side": menu("Learn from", samples, SAMPLE_SIDES[-1], 210),
            "k": slider("k", SIZES_OF_PALETTE, USUAL_K, live=False),
            "limit": slider("Iterations", LIMITS, USUAL_LIMIT, live=False),
            "tol": slider("Tolerance", TOLERANCES[:8], USUAL_TOLERANCE, live=False),
        }
        hint = "its file name, then Enter"
        self.own = widgets.Text(
            placeholder=hint, continuous_update=False, **labelled("Own photo", 300)
        )
        self.own.observe(lambda _: self.act(self._add_photo), "value")
        pictures, sample, *sliders = self.controls.values()
        png = self.button("Save as PNG", partial(self._save, ".png"))
        tiff = self.button("Save as TIFF", partial(self._save, ".tiff"))
        self.start([row(pictures, self.own, sample), row(*sliders)], [row(png, tiff, self.status)])

    def scene(self) -> CompressionScene:
        if not self.timed:
            self.controls["side"].value = _affordable_side(self.functions["imageCompress"])
            self.timed = True
        name, side, k, limit, tol = self.values().values()
        photo = self.photo(name)
        curve = [self.result(photo, side, n, USUAL_LIMIT, USUAL_TOLERANCE) for n in ON_THE_CURVE]
        return CompressionScene(photo, side, self.result(photo, side, k, limit, tol), curve)

    def _add_photo(self) -> str:
        name = self.own.value.strip().strip('"')  # Windows copies a path with quotes around it
        self.own.value = ""  # or Enter would do nothing on a second try with the same name
        if not name:
            return ""
        self.photo.cache_clear()  # the name may now be another picture's
        self.photo(name)
        pictures = self.controls["picture"]
        pictures.options = list(dict.fromkeys([*pictures.options, name]))
        pictures.value = name
        return ""

    def _save(self, suffix: str) -> str:
        if self.picture is None:
            return "There is no picture to save yet."
        scene = self.scene()
        return save(scene.photo, scene.result, suffix, self.folder)


def _affordable_side(imageCompress: Function) -> int:
    """Time a tiny run, so that an answer with loops learns from fewer pixels."""
    side, limit, times = SAMPLE_SIDES[0], 2, []
    noise = np.random.RandomState(0).randint(0, 256, (side, side, 3), dtype=np.uint8)
    for _ in range(3):
        start = time.perf_counter()
        ask_palette(imageCompress, noise, USUAL_K, 0.0, limit, SEED)
        times.append(time.perf_counter() - start)
    per_pixel = min(times) * USUAL_LIMIT / limit / side**2
    return max([side, *(s for s in SAMPLE_SIDES if per_pixel * s**2 <= PATIENCE)])
