"""Make the data sets and pictures in this folder: python data/make_data.py"""

import io
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.io import savemat

from kmeanslab.notebook.saved import saved_function
from kmeanslab.provided.images import readImage, saveImage

HERE = Path(__file__).resolve().parent
MASTERS = HERE.parent / "solutions"
POINTS_PER_GROUP = 100
# Part II's seed. From most starts, rounding in a few tied pixels leads right programs to different
# palettes; from this one they reach the same 16 colours, so students can compare pixel by pixel.
PICTURE_SEED = 15

# name: seed, centres, standard deviation. The notebooks' text depends on these very draws.
DATASETS: dict[str, tuple[int, list, float]] = {
    "dataset1": (4, [(2, 2), (4, 7), (8.5, 3)], 0.6),
    "dataset2": (25, [(3, 3), (4.6, 5.7), (6.6, 3.4)], 1.0),
}


def make_dataset(file: Path, seed: int, centres: list, spread: float) -> None:
    """Round groups in shuffled order, in MATLAB's shapes: n×2 points, n×1 labels from 1."""
    random = np.random.RandomState(seed)
    data = np.vstack([random.normal(centre, spread, (POINTS_PER_GROUP, 2)) for centre in centres])
    labels = np.repeat(np.arange(1.0, len(centres) + 1), POINTS_PER_GROUP)
    order = random.permutation(len(data))
    content = io.BytesIO()
    variables = {"dataTrain": data[order].round(3), "labelsTrain": labels[order, None]}
    savemat(content, variables, do_compression=True)  # as MATLAB does; its checksum shows damage
    # The header's free text holds the time of day; without it, a rerun gives the same bytes.
    file.write_bytes(b"MATLAB 5.0 MAT-file".ljust(116) + content.getvalue()[116:])


def make_pictures(folder: Path) -> None:
    """The photo in both sizes, and what the model answers make of it in Part II."""
    large = Image.fromarray(readImage(HERE / "bird.png"))
    small = large.resize((128, 128), Image.Resampling.LANCZOS)
    small.save(folder / "bird_small.png")
    small.save(folder / "bird_small.tiff")
    large.save(folder / "bird_large.tiff")
    compress = saved_function("imageCompress", MASTERS)
    palette, indices = compress(np.array(small), 32, tol=0.01, seed=PICTURE_SEED)
    saveImage(folder / "bird_solution_32.png", palette[indices])
    palette, _ = compress(np.array(small), 16, tol=0.001, seed=PICTURE_SEED)
    recoloured = saved_function("recolorImage", MASTERS)(np.array(large), palette)
    saveImage(folder / "bird_solution.png", recoloured)


def make_all(folder: Path) -> None:
    for name, recipe in DATASETS.items():
        make_dataset(folder / f"{name}.mat", *recipe)
    make_pictures(folder)


if __name__ == "__main__":
    make_all(HERE)
