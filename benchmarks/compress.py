"""The tuned k-means against scikit-learn, faiss, SciPy and libimagequant, as Markdown tables.

    python benchmarks/compress.py [PHOTO ...]

It needs the `benchmark` extra, on Linux. Each photo is cropped and scaled to 128² and 538², and to
12 megapixels if it has that many, which takes about a minute. If none has, the first is enlarged.
The default photos are scikit-learn's two samples. Figures that miss their goal are in bold.

Every k-means gets the same start and 50 iterations (fewer if it has converged). A rival is timed in
its fastest set-up: algorithm, float type, and one thread or all. Ours has one thread, and is also
charged for labelling every pixel, which scikit-learn on distinct colours is spared.
"""

import subprocess
import sys
import sysconfig
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib.resources import files
from itertools import product
from pathlib import Path

import faiss
import imagequant
import numpy as np
from PIL import Image, ImageOps
from scipy.cluster.vq import kmeans2
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

import kmeansref
from kmeanslab import initialMeans, readImage
from kmeanslab.provided.images import psnr

SMALL, MEDIUM, LARGE = (128, 128), (538, 538), (4000, 3000)
QUALITY_KS = (2, 4, 8, 16, 32, 64, 256)
TRIAL_ROWS = 150_000
Rival = Callable[[np.ndarray, np.ndarray | None, np.ndarray, int], object]

# The command's job done with scikit-learn at its best: IMAGE OUT.
SKLEARN_SCRIPT = """
import sys, numpy as np
from sklearn.cluster import KMeans
from kmeanslab.images import as_bytes, psnr, readImage, savePaletteImage
image = readImage(sys.argv[1])
codes = image[..., 0].astype("u4") << 16 | image[..., 1].astype("u4") << 8 | image[..., 2]
found, counts = np.unique(codes, return_counts=True)
colours = np.column_stack([found >> 16, found >> 8 & 255, found & 255]).astype("f4")
fit = KMeans(16, n_init=1, max_iter=50, tol=0, random_state=0).fit(colours, sample_weight=counts)
labels = np.empty(2**24, "u1")
labels[found] = fit.labels_
palette, indices = as_bytes(fit.cluster_centers_), labels[codes]
print(savePaletteImage(sys.argv[2], palette, indices), psnr(image, palette[indices]))
"""
# Started from this big process, a command would inherit its peak memory.
PEAK_SCRIPT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(job: Callable[[], object], budget: float = 0.6) -> float:
    """The best time of as many runs as start within the budget."""
    times: list[float] = []
    while sum(times) < budget:
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return min(times)


def with_sklearn(algorithm: str) -> Rival:
    return lambda data, weights, start, iterations: KMeans(
        len(start), init=start, n_init=1, max_iter=iterations, tol=0, algorithm=algorithm
    ).fit(data, sample_weight=weights)


def with_faiss(data: np.ndarray, _: object, start: np.ndarray, iterations: int) -> object:
    learner = faiss.Kmeans(3, len(start), niter=iterations, max_points_per_centroid=len(data))
    return learner.train(data, init_centroids=start)


def with_scipy(data: np.ndarray, _: object, start: np.ndarray, iterations: int) -> object:
    return kmeans2(data, start, iterations, minit="matrix", check_finite=False)


SKLEARN = [
    ("scikit-learn", with_sklearn(algorithm), dtype)
    for algorithm, dtype in product(("lloyd", "elkan"), ("f4", "f8"))
]
ALL_RIVALS = [*SKLEARN, ("faiss", with_faiss, "f4"), ("SciPy", with_scipy, "f4")]


def fastest(
    rivals: list, rgb: np.ndarray, weights: np.ndarray | None, start: np.ndarray, iterations: int
) -> tuple[float, str]:
    """The time and name of the set-up that wins a trial on an even sample of the rows."""

    def run(setup: tuple, step: int, budget: float) -> float:
        (_, rival, dtype), threads = setup
        data, means = (rgb[::step] / 255).astype(dtype), start.astype(dtype)
        counts = None if weights is None else weights[::step].astype(dtype)
        with threadpool_limits(threads):
            return seconds(partial(rival, data, counts, means, iterations), budget)

    step = max(1, len(rgb) // TRIAL_ROWS)
    trials = {setup: run(setup, step, 0.06) for setup in product(rivals, (1, None))}
    winner = min(trials, key=trials.__getitem__)
    # A trial on every row is a timing too, and the rival keeps its best.
    return min(run(winner, 1, 0.6), trials[winner] if step == 1 else np.inf), winner[0][0]


def distinct_colours(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    codes = pixels[:, 0].astype("u4") << 16 | pixels[:, 1].astype("u4") << 8 | pixels[:, 2]
    found, counts = np.unique(codes, return_counts=True)
    return np.column_stack([found >> 16, found >> 8 & 255, found & 255]), counts


def mark(figure: str, met: bool) -> str:
    return figure if met else f"**{figure}**"


def speed(image: np.ndarray, k: int) -> list[str]:
    pixels = image.reshape(-1, 3)
    start = initialMeans(pixels, k, seed=0) / 255
    run = partial(kmeansref.kmeans, image, start, tol=1e-12, max_iter=50)
    iterations, ours = run().iterations, seconds(run)
    best, _ = fastest(SKLEARN, *distinct_colours(pixels), start, iterations)
    best += seconds(partial(distinct_colours, pixels), 0.1)
    plain, name = fastest(ALL_RIVALS, pixels, None, start, iterations)
    return [
        f"{k}",
        f"{ours * 1000:.1f}",
        mark(f"{best / ours:.1f}×", best >= 2 * ours),
        mark(f"{plain / ours:.0f}× {name}", plain >= 5 * ours or image.shape[:2] == SMALL),
        f"{seconds(partial(kmeansref.compress, image, k)) * 1000:.0f}",
    ]


def gain(image: np.ndarray, k: int) -> str:
    """Our PSNR less libimagequant's, without dithering."""
    height, width, _ = image.shape
    rgba = Image.fromarray(image).convert("RGBA").tobytes()
    labels, colours = imagequant.quantize_raw_rgba_bytes(rgba, width, height, 0.0, k)
    theirs = np.array(colours, np.uint8).reshape(-1, 4)[np.frombuffer(labels, np.uint8), :3]
    palette, indices, _ = kmeansref.compress(image, k)
    more = psnr(image, palette[indices]) - psnr(image, theirs.reshape(image.shape))
    return mark(f"{more:+.2f}", more >= 0.2)


def whole_command(image: np.ndarray) -> list[str]:
    """Seconds and peak megabytes from file to file at k = 16: ours, then scikit-learn's."""
    cells = []
    with tempfile.TemporaryDirectory() as folder:
        source, out = f"{folder}/in.png", f"{folder}/out.png"
        Image.fromarray(image).save(source, compress_level=1)
        ours = [f"{sysconfig.get_path('scripts')}/kmeans-course", "compress", source, "-k16", "-o"]
        for command in ([*ours, out], [sys.executable, "-c", SKLEARN_SCRIPT, source, out]):
            peak = int(subprocess.check_output([sys.executable, "-c", PEAK_SCRIPT, *command]))
            taken = seconds(partial(subprocess.check_output, command), 2)
            cells += [f"{taken:.2f}", f"{peak * 1024 / 1e6:.0f}"]
    return cells


def cases(photos: list[Path]) -> Iterator[tuple[str, np.ndarray]]:
    pictures = [(photo.stem[:16], Image.fromarray(readImage(photo))) for photo in photos]
    large = [(name, p) for name, p in pictures if p.width * p.height >= LARGE[0] * LARGE[1]]
    large = large or [(f"{pictures[0][0]} (enlarged)", pictures[0][1])]
    sizes = [(SMALL, "128²", pictures), (MEDIUM, "538²", pictures), (LARGE, "12 MP", large)]
    for size, label, chosen in sizes:
        for name, picture in chosen:
            yield (
                f"{name}, {label}",
                np.array(ImageOps.fit(picture, size, Image.Resampling.LANCZOS)),
            )


def table(title: str, heads: list[str], rows: Iterator[list[str]]) -> None:
    print(f"\n{title}\n\n| Photo | {' | '.join(heads)} |\n|---{'|--:' * len(heads)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def main() -> None:
    warnings.simplefilter("ignore")  # SciPy warns of each empty cluster
    samples = files("sklearn.datasets.images")
    photos = sys.argv[1:] or [str(samples / name) for name in ("china.jpg", "flower.jpg")]
    images = list(cases([Path(photo) for photo in photos]))
    kmeansref.compress(images[0][1], 16)  # Numba compiles, or loads its cache
    table(
        "k-means from the same start: our time, and how many times as long the rivals take",
        ["k", "ms", "scikit-learn at its best", "Fastest on all pixels", "`compress`, ms"],
        ([name, *speed(image, k)] for name, image in images for k in (16, 32)),
    )
    table(
        "PSNR above libimagequant's, in dB",
        [f"k = {k}" for k in QUALITY_KS],
        ([name, *(gain(image, k) for k in QUALITY_KS)] for name, image in images),
    )
    one_of_each_size = {image.shape: (name, image) for name, image in images}.values()
    table(
        "The whole command at k = 16, PNG to PNG",
        ["s", "MB", "scikit-learn script, s", "MB"],
        ([name, *whole_command(image)] for name, image in one_of_each_size),
    )


if __name__ == "__main__":
    main()
