"""The tuned k-means against scikit-learn for speed, and against libimagequant for quality.

    python benchmarks/compress.py [PHOTO ...]

It needs the `benchmark` extra. Each photo is cropped and scaled to 538², and to 12 megapixels if
it has that many. The default photos are scikit-learn's two samples. A missed goal is in bold.

Both k-means get the same start, 50 iterations (fewer if ours converges) and all cores. scikit-learn
is at its best: on the distinct colours with `sample_weight`, in its fastest set-up of algorithm,
float type and threads. Both are charged for finding the colours, and ours for labelling each pixel.
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.resources import files
from itertools import product
from pathlib import Path

import imagequant
import numpy as np
from PIL import Image, ImageOps
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

import kmeansref
from kmeanslab import initialMeans, readImage
from kmeanslab.provided.images import psnr

SIZES = {"538²": (538, 538), "12 MP": (4000, 3000)}
SPEED_KS, SPEED_GOAL = (16, 32), 6
QUALITY_KS, QUALITY_GOAL = (4, 8, 16, 32, 64, 256), 0.2
SETUPS = list(product(("lloyd", "elkan"), ("f4", "f8"), (1, None)))


def seconds(job: Callable[[], object], budget: float = 0.6) -> float:
    """The best time of as many runs as start within the budget."""
    times: list[float] = []
    while sum(times) < budget:
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return min(times)


def distinct_colours(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    codes = pixels[:, 0].astype("u4") << 16 | pixels[:, 1].astype("u4") << 8 | pixels[:, 2]
    found, counts = np.unique(codes, return_counts=True)
    return np.column_stack([found >> 16, found >> 8 & 255, found & 255]), counts


def speed(image: np.ndarray, k: int) -> tuple[float, float]:
    """Our seconds, and how many times as long scikit-learn takes."""
    pixels = image.reshape(-1, 3)
    start = initialMeans(pixels, k, seed=0) / 255
    run = partial(kmeansref.kmeans, image, start, tol=1e-12, max_iter=50)
    iterations, ours = run().iterations, seconds(run)
    rgb, counts = distinct_colours(pixels)

    def theirs(setup: tuple, budget: float = 0.05) -> float:
        algorithm, dtype, threads = setup
        model = KMeans(k, init=start, n_init=1, max_iter=iterations, tol=0, algorithm=algorithm)
        fit = partial(model.fit, (rgb / 255).astype(dtype), sample_weight=counts.astype(dtype))
        with threadpool_limits(threads):
            return seconds(fit, budget)

    trials = {setup: theirs(setup) for setup in SETUPS}
    best = min(*trials.values(), theirs(min(trials, key=trials.__getitem__), 0.6))
    return ours, (best + seconds(partial(distinct_colours, pixels), 0.2)) / ours


def gain(image: np.ndarray, k: int) -> float:
    """Our PSNR less libimagequant's, without dithering."""
    height, width, _ = image.shape
    rgba = Image.fromarray(image).convert("RGBA").tobytes()
    labels, colours = imagequant.quantize_raw_rgba_bytes(rgba, width, height, 0.0, k)
    theirs = np.array(colours, np.uint8).reshape(-1, 4)[np.frombuffer(labels, np.uint8), :3]
    palette, indices, _ = kmeansref.compress(image, k)
    return psnr(image, palette[indices]) - psnr(image, theirs.reshape(image.shape))


def cases(photos: list[Path]) -> Iterator[tuple[str, np.ndarray]]:
    for (label, size), photo in product(SIZES.items(), photos):
        picture = Image.fromarray(readImage(photo))
        if label == "538²" or picture.width * picture.height >= size[0] * size[1]:
            fitted = ImageOps.fit(picture, size, Image.Resampling.LANCZOS)
            yield f"{photo.stem.partition('_')[0]}, {label}", np.array(fitted)


def mark(figure: str, met: bool) -> str:
    return figure if met else f"**{figure}**"


def main() -> None:
    samples = files("sklearn.datasets.images")
    photos = sys.argv[1:] or [str(samples / name) for name in ("china.jpg", "flower.jpg")]
    heads = [*(f"Speed, k = {k}" for k in SPEED_KS), "Mean gain, dB", "Least gain, dB"]
    print(f"| Photo | {' | '.join(heads)} |\n|---{'|--:' * len(heads)}|")
    all_ratios, all_gains = [], []
    for name, image in cases([Path(photo) for photo in photos]):
        speeds = [speed(image, k) for k in SPEED_KS]
        gains = [gain(image, k) for k in QUALITY_KS]
        row = [mark(f"{r:.1f}× ({s * 1000:.1f} ms)", r >= SPEED_GOAL) for s, r in speeds]
        row += [f"{np.mean(gains):+.2f}", mark(f"{min(gains):+.2f}", min(gains) >= 0)]
        print(f"| {name} | {' | '.join(row)} |", flush=True)
        all_ratios += [ratio for _, ratio in speeds]
        all_gains += gains
    worst, mean = min(all_ratios), np.mean(all_gains)
    print(f"\nAt worst {mark(f'{worst:.1f}×', worst >= SPEED_GOAL)} scikit-learn's speed.")
    print(f"On average {mark(f'{mean:+.2f} dB', mean >= QUALITY_GOAL)} over libimagequant.")


if __name__ == "__main__":
    main()
