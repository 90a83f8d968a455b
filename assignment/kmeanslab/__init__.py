"""Everything that the k-means project provides. It lies beside the notebooks: no install needed."""

from importlib import import_module
from typing import Any

# Each name loads on first use, so a missing plotting or PDF library stops only what needs it.
_HOMES = {
    "initialMeans": "basics",
    "euclidean": "basics",
    "manhattan": "basics",
    "chebyshev": "basics",
    "pairwiseDistances": "basics",
    "mapLabels": "basics",
    "accuracy": "basics",
    "loadDataset": "datasets",
    "readImage": "images",
    "saveImage": "images",
    "psnr": "images",
    "plotDataPoints": "plots",
    "showRun": "experiments",
    "showAccuracyTable": "experiments",
    "decompress": "pictures",
    "solutionPalette": "pictures",
    "showPictures": "pictures",
    "showSizes": "pictures",
    "showSavedPicture": "pictures",
    "showSolutionPictures": "pictures",
    "showAnswers": "quoting",
    "check": "checks",
    "allowOtherSpellings": "spelling",
    "loadFunctions": "saved",
    "showProgress": "progress",
    "exploreSteps": "widgets.steps",
    "exploreSweep": "widgets.sweep",
    "exploreCompression": "widgets.compression",
    "showKeptRuns": "widgets.report",
    "showRecordedRuns": "widgets.report",
    "submit": "handin",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"kmeanslab has nothing called {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
