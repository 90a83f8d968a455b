"""The model-written sample answers, one answer cell per file."""

from pathlib import Path

import numpy as np

import kmeanslab
from kmeanslab.project import FUNCTIONS

ANSWERS = Path(__file__).parent / "answers"


def model_answers():
    names = {name: getattr(kmeanslab, name) for name in ("initialMeans", "euclidean", "pairwiseDistances")}
    names["np"] = np
    for function in FUNCTIONS:
        exec((ANSWERS / function / "right_plain.py").read_text(encoding="utf-8"), names)
    return {function: names[function] for function in FUNCTIONS}
