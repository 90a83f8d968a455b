"""Running a saved notebook afresh. Whatever cannot be run keeps its saved outputs."""

import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..notebook.cells import MAX_MEGABYTES, Cell, parse_cells, read_cells, text_of
from .kernel import Kernel, Output, Stopped
from .stills import stills

_SUBMIT = re.compile(r"^[ \t]*(\w+\s*=\s*)?(kmeanslab\.)?submit\(", re.MULTILINE)
_CHECK = re.compile(r"^check\(", re.MULTILINE)


@dataclass
class Notebook:
    name: str
    saved: bytes
    saved_at: float
    cells: list[Cell]  # as saved
    fresh: dict[int, list[Output]] = field(default_factory=dict)  # new outputs, by cell
    errors: list[str] = field(default_factory=list)  # met on the way
    stopped: str = "It was not run again, so its outputs are those that you last saved."
    step: str = "waiting"  # for the progress line

    @classmethod
    def of(cls, path: Path) -> "Notebook":
        read_cells(path)  # refuses a missing or huge file by name
        saved = path.read_bytes()
        cells = parse_cells(saved, path.name)
        # An earlier checklist would tell the marker of faults that have since been mended.
        fresh: dict[int, list[Output]] = {n: [] for n, c in enumerate(cells) if calls_submit(c)}
        return cls(path.name, saved, path.stat().st_mtime, cells, fresh)

    def current_cells(self) -> list[Cell]:
        """The cells with their newest outputs, less the one that calls submit()."""
        return [
            replace(cell, outputs=self.fresh.get(n, cell.outputs))
            for n, cell in enumerate(self.cells)
            if not calls_submit(cell)
        ]

    def current_bytes(self) -> bytes:
        """The saved file with the new outputs in it, and nothing else changed."""
        notebook = json.loads(self.saved)
        if not self.fresh or notebook.get("worksheets"):  # format 3 stores outputs another way
            return self.saved
        cells = [cell for cell in notebook["cells"] if isinstance(cell, dict)]
        for count, n in enumerate(sorted(self.fresh), 1):
            cells[n].update(outputs=self.fresh[n], execution_count=count)
        content = json.dumps(notebook, indent=1).encode()
        return content if len(content) < MAX_MEGABYTES * 2**20 else self.saved

    def rerun(self, kernel: Kernel, seconds: float, cell_seconds: Callable[[], float]) -> None:
        """Run its code, until a cell passes either time limit. Errors do not stop it."""
        code = [
            (n, cell)
            for n, cell in enumerate(self.cells)
            if cell.kind == "code" and cell.source.strip() and not calls_submit(cell)
        ]
        deadline = time.monotonic() + seconds
        for count, (n, cell) in enumerate(code, 1):
            self.step = f"running code cell {count} of {len(code)}"
            left = deadline - time.monotonic()
            try:
                outputs = kernel.run(cell.source, lambda: min(cell_seconds(), left))  # noqa: B023
            except Stopped as cause:
                kept = "From there on, the outputs are those that you last saved."
                self.stopped = f"The {_described(cell)} {cause}. {kept}"
                return
            self.fresh[n] = stills(outputs)
            if (error := _error(outputs)) and not _CHECK.search(cell.source):
                self.errors.append(f"the {_described(cell)}, with {error}")
                self.fresh[n] += _saved_instead(cell)
        self.stopped = ""


def calls_submit(cell: Cell) -> bool:
    return cell.kind == "code" and bool(_SUBMIT.search(cell.source))


def _described(cell: Cell) -> str:
    lines = [line.strip() for line in cell.source.splitlines() if line.strip()]
    first = next((line for line in lines if not line.startswith("#")), lines[0])
    return f"cell that starts “{first[:60]}”"


def _error(outputs: list[Output]) -> str:
    for output in outputs:
        if isinstance(output, dict) and output.get("output_type") == "error":
            reason = text_of(output.get("evalue")).partition("\n")[0][:200]
            return f"{output.get('ename')}: {reason}".strip(": .")
    return ""


def _saved_instead(cell: Cell) -> list[Output]:
    """What a cell that now fails showed when it was saved, if it worked then."""
    if not cell.outputs or _error(cell.outputs):
        return []
    note = {"text/plain": "When the notebook was last saved, this cell showed:"}
    return [{"output_type": "display_data", "data": note, "metadata": {}}, *cell.outputs]
