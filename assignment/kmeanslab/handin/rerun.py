"""Running a saved notebook afresh. Whatever cannot be run keeps its saved outputs."""

import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..notebook.cells import MAX_MEGABYTES, Cell, parse_cells, read_cells, text_of
from .kernel import Output, Stopped, fresh_kernel

WIDGET = "application/vnd.jupyter.widget-view+json"
KEPT = "From there on, the outputs are those that you last saved."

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

    @classmethod
    def of(cls, path: Path) -> "Notebook":
        read_cells(path)  # refuses a missing or huge file by name
        saved = path.read_bytes()
        return cls(path.name, saved, path.stat().st_mtime, parse_cells(saved, path.name))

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
        for count, (n, outputs) in enumerate(self.fresh.items(), 1):
            cells[n].update(outputs=outputs, execution_count=count)
        content = json.dumps(notebook, indent=1).encode()
        return content if len(content) < MAX_MEGABYTES * 2**20 else self.saved


def calls_submit(cell: Cell) -> bool:
    return cell.kind == "code" and bool(_SUBMIT.search(cell.source))


def rerun(
    notebook: Notebook,
    folder: Path,
    seconds: float,
    cell_seconds: float,
    say: Callable[[str], None],
) -> None:
    """Run its code in `folder`, until a cell passes either time limit. Errors do not stop it."""
    code = [
        (n, cell)
        for n, cell in enumerate(notebook.cells)
        if cell.kind == "code" and cell.source.strip() and not calls_submit(cell)
    ]
    say(f"Starting {notebook.name}")
    with fresh_kernel(folder) as kernel:
        deadline = time.monotonic() + seconds
        for count, (n, cell) in enumerate(code, 1):
            say(f"Running {notebook.name}, code cell {count} of {len(code)}")
            notebook.stopped = f"You stopped the run at the {_described(cell)}. {KEPT}"
            try:
                outputs = kernel.run(cell.source, min(cell_seconds, deadline - time.monotonic()))
            except Stopped as cause:
                notebook.stopped = f"The {_described(cell)} {cause}. {KEPT}"
                return
            outputs = _still(outputs)
            if (error := _error(outputs)) and not _CHECK.search(cell.source):
                notebook.errors.append(f"the {_described(cell)}, with {error}")
                outputs += _saved_instead(cell)
            notebook.fresh[n] = outputs
    # An earlier checklist would tell the marker of faults that have since been mended.
    notebook.fresh |= {n: [] for n, cell in enumerate(notebook.cells) if calls_submit(cell)}
    notebook.stopped = ""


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


def _still(outputs: list[Output]) -> list[Output]:
    """Each widget as its still picture, once: there will be no kernel behind it."""
    for output in outputs:
        output.get("data", {}).pop(WIDGET, None)
    spare = [o for o in outputs if o.get("data", {}).keys() == {"text/html", "text/plain"}]
    return [o for o in outputs if o not in spare or o["data"]["text/plain"]]
