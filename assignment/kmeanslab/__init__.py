"""Everything that the k-means project provides. It lies beside the notebooks: no install needed."""

from importlib import import_module
from typing import Any

from .calling.quiet import in_ipython
from .notebook.advice import explain_stubs
from .notebook.spelling import follow_spellings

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
    "decompress": "provided.comparisons",
    "solutionPalette": "provided.comparisons",
    "showPictures": "provided.comparisons",
    "showJpeg": "provided.comparisons",
    "showSizes": "provided.comparisons",
    "showSavedPicture": "provided.comparisons",
    "showSolutionPictures": "provided.comparisons",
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


if in_ipython():
    _shell = import_module("IPython").get_ipython()
    explain_stubs(_shell)
    follow_spellings(_shell)
