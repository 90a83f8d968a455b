"""Part II's pictures: the photo in two sizes, and what the model answers make of it."""

from contextlib import suppress
from functools import cache, cached_property
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from PIL.PngImagePlugin import PngInfo

from kmeanslab import euclidean, initialMeans, psnr, readImage
from kmeanslab.provided.images import encode, palette_png, split_colours
from kmeanslab.shape import Shape

from .. import materials
from ..files import digest

SMALL, LARGE = 128, 538
PHOTOS = ("bird_small.png", "bird_small.tiff", "bird_large.tiff")
SOLUTION, SOLUTION_32 = "bird_solution.png", "bird_solution_32.png"
SEEDS_TRIED = 40

model = cache(materials.model_functions)  # the project's own, since a course's may be slow


def photo_files(image: Path) -> dict[str, bytes]:
    """The three pictures, by name, from the middle square of a photo of any size."""
    whole = Image.fromarray(readImage(image.resolve()))
    large = ImageOps.fit(whole, (LARGE, LARGE), Image.Resampling.LANCZOS)
    small = large.resize((SMALL, SMALL), Image.Resampling.LANCZOS)
    contents = encode(small), encode(small, "TIFF"), encode(large, "TIFF")
    return dict(zip(PHOTOS, contents, strict=True))


class Photo:
    """The pictures in a data folder. Raises ValueError if they do not suit Part II."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def _pictures(self) -> list[np.ndarray]:
        return [readImage(self.folder / name) for name in PHOTOS]

    @property
    def small(self) -> np.ndarray:
        return self._pictures[0]

    @property
    def large(self) -> np.ndarray:
        return self._pictures[2]

    @property
    def is_kingfisher(self) -> bool:
        return np.array_equal(self.large, readImage(materials.DATA / PHOTOS[2]))

    @property
    def is_usual(self) -> bool:
        """Whether the three show one photo, in the sizes that Part II's sums use."""
        shapes = [picture.shape[:2] for picture in self._pictures]
        if shapes != [(SMALL, SMALL), (SMALL, SMALL), (LARGE, LARGE)]:
            return False
        shrunk = Image.fromarray(self.large).resize((SMALL, SMALL), Image.Resampling.LANCZOS)
        return all(psnr(shrunk, small) > 20 for small in self._pictures[:2])

    @property
    def seed(self) -> int:
        """The seed from which the solution's pictures were made."""
        return int(self._made_from().get("seed", Shape.picture_seed))

    def new_solutions(self, any_seed: bool) -> dict[str, bytes]:
        """The solution's two pictures, by name; nothing if those in the folder are up to date."""
        photo = digest(picture.tobytes() for picture in self._pictures)
        if self._made_from().get("photo") == photo:
            with suppress(ValueError, FileNotFoundError):
                readImage(self.folder / SOLUTION), readImage(self.folder / SOLUTION_32)
                return {}
        if len(split_colours(self.small)[0]) <= 32:
            raise ValueError("the photo has 32 colours or fewer, so there is nothing to compress.")
        seed = self._steady_seed() if any_seed else Shape.picture_seed
        compress, recolor = model()["imageCompress"], model()["recolorImage"]
        palette, indices = compress(self.small, 32, tol=0.01, seed=seed)
        small = palette_png(*split_colours(palette[indices]))
        palette, _ = compress(self._pictures[1], 16, tol=0.001, seed=seed)
        large = Image.open(BytesIO(palette_png(*split_colours(recolor(self.large, palette)))))
        note = PngInfo()
        note.add_text("photo", photo)
        note.add_text("seed", str(seed))
        return {SOLUTION: encode(large, pnginfo=note), SOLUTION_32: small}

    def _made_from(self) -> dict[str, str]:
        """The note that the solution's picture carries; empty if it is missing or damaged."""
        try:
            with Image.open(self.folder / SOLUTION) as picture:
                return {
                    key: str(picture.info.get(key))
                    for key in ("photo", "seed")
                    if key in picture.info
                }
        except OSError:
            return {}

    def _steady_seed(self) -> int:
        """A seed from which all right programs reach the same 16 colours.

        From most starts, rounding in a few tied pixels leads them to different palettes, and
        students could not compare pixel by pixel. Each scale here rounds differently.
        """

        def palette(seed: int, scale: int) -> bytes:
            pixels = self._pictures[1].reshape(-1, 3) / scale
            means, _, _ = model()["kMeansCompute"](pixels, 16, euclidean, 0.255 / scale, 100, seed)
            return np.round(means * scale).tobytes()

        for seed in [Shape.picture_seed, *range(SEEDS_TRIED)]:
            usual = palette(seed, 255)
            if all(palette(seed, scale) == usual for scale in (1, 3, 1000)):
                return seed
        return Shape.picture_seed

    @cached_property
    def decibels(self) -> dict[str, str]:
        """The PSNR of each picture that Part II shows."""
        recolor, solution = model()["recolorImage"], readImage(self.folder / SOLUTION)
        palettes = {
            "random_colours": np.random.RandomState(self.seed).randint(0, 256, (16, 3)),
            "random_pixels": initialMeans(self.small.reshape(-1, 3), 16, self.seed),
            "small16": split_colours(solution)[0],
        }
        values = {
            **{n: psnr(self.small, recolor(self.small, np.uint8(p))) for n, p in palettes.items()},
            "small32": psnr(self.small, readImage(self.folder / SOLUTION_32)),
            "large16": psnr(self.large, solution),
        }
        return {name: f"{value:.1f} dB" for name, value in values.items()}

    @property
    def kilobytes(self) -> list[float]:
        """The sizes of the small PNG, and of the same in 32 colours."""
        paths = self.folder / PHOTOS[0], self.folder / SOLUTION_32
        return [round(path.stat().st_size / 1000, 1) for path in paths]

    @property
    def file_ratio(self) -> float:
        whole, compressed = self.kilobytes
        return round(whole / compressed, 1)
