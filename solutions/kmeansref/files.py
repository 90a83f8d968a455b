"""Compressing one picture file into another, and saying what that gained and lost."""

import math
from dataclasses import dataclass
from pathlib import Path

from kmeanslab.project import find_data
from kmeanslab.provided.images import psnr, readImage, savePaletteImage

from .pictures import compress


@dataclass(frozen=True)
class Report:
    """The figures of one compression. str() gives them as the command prints them."""

    out: Path
    width: int
    height: int
    k: int  # as asked for
    colours: int  # in the palette: fewer than k if there were no more to learn from
    iterations: int
    original_bytes: int
    file_bytes: int
    psnr: float

    @property
    def index_bits(self) -> int:
        return math.ceil(math.log2(self.colours))

    @property
    def bits(self) -> int:
        return 24 * self.colours + self.height * self.width * self.index_bits

    @property
    def ratio(self) -> float:
        return 24 * self.height * self.width / self.bits

    def __str__(self) -> str:
        fewer = f" (not {self.k}: there are no more to learn)" if self.colours < self.k else ""
        working = f"24*{self.colours} + {self.height}*{self.width}*{self.index_bits}"
        quality = f"{self.psnr:.2f} dB" if math.isfinite(self.psnr) else "infinite (nothing lost)"
        lines = {
            "Wrote": f"{self.out} ({self.width} x {self.height} pixels)",
            "Colours": f"{self.colours}{fewer}",
            "Iterations": self.iterations,
            "Bits": f"{self.bits:,} by the formula, {working}",
            "Ratio": f"{self.ratio:.3f} against 24 bits a pixel",
            "Bytes": f"{self.file_bytes:,} on disk (the original file has {self.original_bytes:,})",
            "PSNR": quality,
        }
        return "\n".join(f"{name:<12}{value}" for name, value in lines.items())


def compress_file(
    image: str | Path, k: int, out: str | Path, train: str | Path | None = None
) -> Report:
    """Write the picture in k colours as a palette PNG or TIFF; `train` is a file to learn from."""
    image, out = find_data(image), Path(out).expanduser()
    train = None if train is None else find_data(train)
    if not out.parent.is_dir():
        raise ValueError(f"Cannot write {out}: there is no folder {out.parent}. Make it first.")
    for source in (image, train):
        if source and out.exists() and out.samefile(source):
            raise ValueError(f"Writing {out} would overwrite {source}. Choose another output name.")
    original = readImage(image)
    palette, indices, iterations = compress(original, k, readImage(train) if train else None)
    return Report(
        out,
        width=original.shape[1],
        height=original.shape[0],
        k=k,
        colours=len(palette),
        iterations=iterations,
        original_bytes=image.stat().st_size,
        file_bytes=savePaletteImage(out, palette, indices),
        psnr=psnr(original, palette[indices]),
    )
