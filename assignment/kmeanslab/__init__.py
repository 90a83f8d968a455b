"""Everything that the k-means project provides. It lies beside the notebooks: no install needed."""

from importlib import import_module
from typing import Any

# Each name loads on first use, so a missing plotting or PDF library stops only what needs it.
_HOMES = {
    "initialMeans": "provided.basics",
    "euclidean": "provided.basics",
    "manhattan": "provided.basics",
    "chebyshev": "provided.basics",
    "pairwiseDistances": "provided.basics",
    "mapLabels": "provided.basics",
    "accuracy": "provided.basics",
    "loadDataset": "provided.datasets",
    "readImage": "provided.images",
    "saveImage": "provided.images",
    "psnr": "provided.images",
    "plotDataPoints": "provided.plots",
    "showRun": "provided.experiments",
    "showAccuracyTable": "provided.experiments",
    "decompress": "provided.pictures",
    "solutionPalette": "provided.pictures",
    "showPictures": "provided.pictures",
    "showSizes": "provided.pictures",
    "showSavedPicture": "provided.pictures",
    "showSolutionPictures": "provided.pictures",
    "showAnswers": "notebook.quoting",
    "check": "checks",
    "allowOtherSpellings": "notebook.spelling",
    "loadFunctions": "notebook.saved",
    "showProgress": "provided.progress",
    "exploreSteps": "explorers.steps",
    "exploreSweep": "explorers.sweep",
    "exploreCompression": "explorers.compression",
    "showKeptRuns": "explorers.report",
    "showRecordedRuns": "explorers.report",
    "submit": "handin",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"kmeanslab has nothing called {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
