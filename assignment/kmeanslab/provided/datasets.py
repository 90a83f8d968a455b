"""The labelled data sets, stored as MATLAB files."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat

from ..project import find_data

MAX_MEGABYTES = 100


def loadDataset(name_or_path: str | Path) -> tuple[np.ndarray, np.ndarray]:
    """dataTrain (n×d floats) and labelsTrain (n whole numbers) from a .mat file."""
    path = find_data(name_or_path, ".mat")
    variables = _read_variables(path)
    data, labels = (_numbers(variables, name, path) for name in ("dataTrain", "labelsTrain"))
    if min(labels.shape) != 1 or (labels != labels.round()).any():
        raise ValueError(f"{path.name}: labelsTrain must be one column of whole numbers.")
    if labels.size != len(data):
        raise ValueError(
            f"{path.name}: dataTrain has {len(data)} rows but labelsTrain has {labels.size} "
            "labels. Each point must be one row of dataTrain, with one label."
        )
    return data, labels.ravel().astype(int)


def _read_variables(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise ValueError(f"{path.name} is over the limit of {MAX_MEGABYTES} MB.")
    try:
        return loadmat(path, appendmat=False)
    except Exception as error:  # SciPy raises many kinds, depending on where the file is damaged
        raise ValueError(
            f"{path.name} is damaged, or is not in MATLAB's version 7 format ({error}). "
            "In MATLAB, save it with: save('name.mat', 'dataTrain', 'labelsTrain', '-v7')"
        ) from None


def _numbers(variables: dict[str, Any], name: str, path: Path) -> np.ndarray:
    if name not in variables:
        found = ", ".join(key for key in variables if not key.startswith("__")) or "nothing"
        raise ValueError(f"{path.name} has no variable called {name}. It holds: {found}.")
    values = np.asarray(variables[name])
    if values.dtype.kind not in "biuf" or values.ndim != 2 or values.size == 0:
        raise ValueError(f"{path.name}: {name} must be a plain 2-D matrix of numbers.")
    if not np.isfinite(values).all():
        raise ValueError(f"{path.name}: {name} holds NaN or Inf. Remove those points first.")
    return np.ascontiguousarray(values, dtype=float)
