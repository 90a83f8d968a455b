"""The runs that a student keeps for the report, in a small file beside the notebooks."""

import json
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, fields
from pathlib import Path
from typing import Any

from ..notebook.cells import UnreadableNotebook, read_cells
from ..project import KEPT_RUNS, NOTEBOOKS
from .settings import write_json

FORMAT = 1
MAX_RUNS = 200
MAX_KILOBYTES = 500
STOPS = {"tolerance": "tol", "limit": "maxIter", "both": "both", "neither": "neither"}


@dataclass
class KeptRun:
    dataset: int
    k: int
    seed: int
    limit: int
    tol: float
    iterations: int
    stopped_by: str
    accuracy: float
    checked: bool  # did the code pass its self-checks?

    @property
    def settings(self) -> tuple[Any, ...]:
        return astuple(self)[:5]


def read(folder: Path) -> list[KeptRun]:
    """The runs in the folder's file or, if that is lost, those that a saved notebook shows."""
    path = folder / KEPT_RUNS
    if not path.exists():
        return last_shown(folder)
    try:
        if path.stat().st_size > MAX_KILOBYTES * 1024:
            raise ValueError(f"it is over the limit of {MAX_KILOBYTES} kB")
        return _parse(json.loads(path.read_bytes()))
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"{path.name} cannot be read ({error}). It was left as it is. "
            "Rename or delete it to go on from the runs that your notebooks show."
        ) from None


def last_shown(folder: Path) -> list[KeptRun]:
    """The runs that showKeptRuns left in a saved notebook, beside its table."""
    for name in reversed(NOTEBOOKS):
        with suppress(UnreadableNotebook):
            for output in (output for cell in read_cells(folder / name) for output in cell.outputs):
                with suppress(KeyError, TypeError, ValueError):
                    return _parse(output["metadata"][KEPT_RUNS])
    return []


def write(folder: Path, runs: list[KeptRun]) -> list[KeptRun]:
    if len(runs) > MAX_RUNS:
        raise ValueError(f"At most {MAX_RUNS} runs can be kept. Forget some first.")
    write_json(folder / KEPT_RUNS, as_saved(runs))
    return runs


def as_saved(runs: list[KeptRun]) -> dict[str, Any]:
    return {"format": FORMAT, "runs": [asdict(run) for run in runs]}


def table(runs: list[KeptRun]) -> tuple[list[str], list[list[str]]]:
    """A header, and a row for each run."""
    header = ["Run", "Data set", "k", "Seed", "maxIter", "tol", "Iterations used", "Stopped by"]
    rows = [
        [
            *(f"{value:.10g}" for value in (number, *run.settings, run.iterations)),
            STOPS[run.stopped_by],
            f"{run.accuracy:.1f}%" + ("" if run.checked else " (self-check failed)"),
        ]
        for number, run in enumerate(runs, 1)
    ]
    return [*header, "Accuracy"], rows


def _parse(saved: Any) -> list[KeptRun]:
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise ValueError(f"it is not a list of kept runs in format {FORMAT}")
    if not isinstance(saved.get("runs"), list) or len(saved["runs"]) > MAX_RUNS:
        raise ValueError(f"its runs are not a list of at most {MAX_RUNS}")
    for number, run in enumerate(saved["runs"], 1):
        for field in fields(KeptRun):
            if not isinstance(run, dict) or not _fits(run.get(field.name), field.type):
                raise ValueError(f"run {number} has no valid '{field.name}'")
    return [KeptRun(*(run[field.name] for field in fields(KeptRun))) for run in saved["runs"]]


def _fits(value: Any, kind: Any) -> bool:
    if kind is str:
        return value in list(STOPS)
    if kind is bool:
        return isinstance(value, bool)
    return type(value) in (int, kind) and 0 <= value < 2**32
