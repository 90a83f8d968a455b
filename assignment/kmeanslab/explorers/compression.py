"""exploreCompression: what k, the iterations and the tolerance do to a photo."""

import time
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path

import ipywidgets as widgets
import numpy as np

from ..calling.calls import Function
from .compression_scene import CompressionScene
from .controls import labelled, menu, row, tolerance_box, with_slider
from .explorer import Explorer
from .photos import SEED, Photo, compress, save
from .student import ask_palette

PICTURES = ("bird_small.png", "bird_large.tiff")
ON_THE_CURVE = (2, 4, 8, 16, 32)
SAMPLE_SIDES = (32, 64, 128)
USUAL_K, USUAL_LIMIT, USUAL_TOLERANCE = 16, 20, 0.001
PATIENCE = 0.75  # seconds that one run at the usual settings should take at most


def exploreCompression(imageCompress: Function, picture: str | Path = PICTURES[0]) -> Explorer:
    """Compress the project's photo, or one of your own, with your own imageCompress."""
    return Compression(imageCompress, str(picture))


class Compression(Explorer):
    def __init__(self, imageCompress: Function, picture: str) -> None:
        super().__init__(f"compression of {picture}", imageCompress=imageCompress)
        self.photo, self.timed = cache(Photo), "side" in self.left_at
        names = [*PICTURES, picture]
        with suppress(KeyError, TypeError, ValueError, OSError):  # it may be a partner's photo
            self.photo(self.left_at["picture"])
            names.append(self.left_at["picture"])
        samples = [(f"{side * side:,} pixels", side) for side in SAMPLE_SIDES]
        on_release = {"continuous_update": False}
        self.controls = {
            "picture": menu("Picture", list(dict.fromkeys(names)), picture, 240),
            "side": menu("Learn from", samples, SAMPLE_SIDES[-1], 210),
            "k": widgets.IntSlider(USUAL_K, 2, 32, **on_release, **labelled("k", 270)),
            "limit": widgets.IntSlider(
                USUAL_LIMIT, 1, 100, **on_release, **labelled("Iterations", 300)
            ),
            "tol": tolerance_box(USUAL_TOLERANCE, largest_stop=0.3),
        }
        hint = {"placeholder": "its file name, then Enter"}
        self.own = widgets.Text(**hint, **on_release, **labelled("Own photo", 300))
        self.own.observe(lambda _: self.act(self._add_photo), "value")
        pictures, sample, k, limit, tol = self.controls.values()
        png = self.button("Save as PNG", partial(self._save, ".png"))
        tiff = self.button("Save as TIFF", partial(self._save, ".tiff"))
        above = [row(pictures, self.own, sample), row(k, limit, with_slider(tol))]
        self.start(above, [row(png, tiff, self.status)])

    def use(self, **own: Function) -> None:
        self.result = lru_cache(200)(partial(compress, own["imageCompress"]))

    def scene(self) -> CompressionScene:
        if not self.timed:
            self.controls["side"].value = _affordable_side(**self.code.functions())
            self.timed = True
        name, side, k, limit, tol = self.values().values()
        photo = self.photo(name)
        curve = [self.result(photo, side, n, USUAL_LIMIT, USUAL_TOLERANCE) for n in ON_THE_CURVE]
        pixels = "all" if photo.preview[..., 0].size <= side * side else f"{side * side:,}"
        source = f"Learnt from {pixels} pixels, with tol {tol:g}, maxIter {limit} and seed {SEED}."
        return CompressionScene(photo, self.result(photo, side, k, limit, tol), curve, source)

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
    side, limit, times = SAMPLE_SIDES[0], 6, []
    noise = np.random.RandomState(0).randint(0, 256, (side, side, 3), dtype=np.uint8)
    for _ in range(3):
        start = time.perf_counter()
        ask_palette(imageCompress, noise, USUAL_K, 0.0, limit, SEED)
        times.append(time.perf_counter() - start)
    per_pixel = min(times) * USUAL_LIMIT / limit / side**2
    return max([side, *(s for s in SAMPLE_SIDES if per_pixel * s**2 <= PATIENCE)])
