"""The tuned k-means behind `kmeans-course compress`. It never reaches the handout.

Read it in this order: colours, tree, lloyd, threads, start, pictures, files.
"""

from importlib import import_module
from typing import Any

# Each name loads on first use, so that nothing but compressing needs Numba.
_HOMES = {"kmeans": "pictures", "compress": "pictures", "compress_file": "files", "Report": "files"}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"kmeansref has nothing called {name!r}")
    try:
        import_module("numba")
    except ImportError as error:
        raise ImportError(
            f"Compressing needs Numba, which could not be loaded ({error}). "
            'In the project\'s folder, run: pip install ".[compress]"'
        ) from error
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
