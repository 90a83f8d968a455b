"""Reading a saved notebook, whichever editor wrote it."""

import base64
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MAX_MEGABYTES = 100
MAX_CELLS = 5000
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/svg+xml")


class UnreadableNotebook(Exception):
    """The message names the file and the cause."""


@dataclass
class Cell:
    kind: str  # "code", "markdown" or "raw"
    source: str
    grade_id: str = ""  # nbgrader's name for the cell, if its metadata survived
    id: str = ""  # Jupyter's own cell id
    outputs: list[Any] = field(default_factory=list)  # as saved: neither checked nor cleaned
    attachments: dict[str, Any] = field(default_factory=dict)
    role: str = ""  # what nbgrader calls it: "solution", "test" or "task"; else empty


def read_cells(path: Path) -> list[Cell]:
    """The cells of a notebook file of format 3 or 4."""
    if not path.is_file():
        raise UnreadableNotebook(f"{path.name} is missing")
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise UnreadableNotebook(f"{path.name} is over the limit of {MAX_MEGABYTES} MB")
    return parse_cells(path.read_bytes(), path.name)


def parse_cells(content: bytes, name: str) -> list[Cell]:
    """The cells in a notebook's bytes; `name` is for messages."""
    if not content.strip():
        raise UnreadableNotebook(f"{name} is empty")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError) as error:
        if isinstance(error, UnicodeDecodeError) and content.rstrip().endswith(b"}"):
            raise UnreadableNotebook(
                f"{name} is not saved as UTF-8: open it in a text editor, and save it as UTF-8"
            ) from None
        raise UnreadableNotebook(f"{name} is cut off or is not a notebook") from None
    sheets = _part(notebook, "worksheets", list) or [notebook]
    cells = [cell for sheet in sheets for cell in _part(sheet, "cells", list)]
    if not cells:
        raise UnreadableNotebook(f"{name} has no cells")
    if len(cells) > MAX_CELLS:
        raise UnreadableNotebook(f"{name} is over the limit of {MAX_CELLS} cells")
    return [_cell(cell) for cell in cells if isinstance(cell, dict)]


def text_of(value: Any) -> str:
    """Notebooks store text either whole or as a list of lines."""
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


def data_address(bundle: Any) -> str:
    """The picture in an output's or an attachment's {MIME type: data}, or "" if it has none."""
    for kind in PICTURES:
        if isinstance(bundle, dict) and (data := text_of(bundle.get(kind))):
            encoded = base64.b64encode(data.encode()).decode() if "<svg" in data else data
            return f"data:{kind};base64,{''.join(encoded.split())}"
    return ""


def _cell(saved: dict[str, Any]) -> Cell:
    kind = _part(saved, "cell_type", str)
    nbgrader = _part(_part(saved, "metadata", dict), "nbgrader", dict)
    roles = {"solution": "solution", "task": "task", "grade": "test"}
    return Cell(
        role=next((role for flag, role in roles.items() if nbgrader.get(flag)), ""),
        kind=kind if kind in ("code", "raw") else "markdown",
        source=text_of(saved.get("source", saved.get("input"))),
        grade_id=_part(nbgrader, "grade_id", str),
        id=_part(saved, "id", str),
        outputs=_part(saved, "outputs", list),
        attachments=_part(saved, "attachments", dict),
    )


def _part(parent: Any, key: str, kind: type) -> Any:
    """parent[key], or an empty one where a damaged file holds something else."""
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, kind) else kind()
