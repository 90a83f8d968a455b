"""Make the data sets and pictures in this folder: python data/make_data.py"""

from pathlib import Path

import numpy as np

from kmeansgrader.release.datasets import RECIPES, dataset_file
from kmeansgrader.release.figures import DATASETS
from kmeansgrader.release.photo import SOLUTION, Photo, photo_files

HERE = Path(__file__).resolve().parent
DRAWS = (4, 25)  # a seed for each data set


def make_all(folder: Path) -> None:
    files = photo_files(HERE / "bird.png")
    for name, seed, recipe in zip(DATASETS, DRAWS, RECIPES, strict=True):
        files[name] = dataset_file(np.random.RandomState(seed), *recipe, [100, 100, 100])
    for name, content in files.items():
        (folder / name).write_bytes(content)
    (folder / SOLUTION).unlink(missing_ok=True)
    for name, content in Photo(folder).new_solutions(any_seed=True).items():
        (folder / name).write_bytes(content)


if __name__ == "__main__":
    make_all(HERE)
