"""Where each explorer's controls were left, so that it reopens there, and is handed in so."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..project import EXPLORER_SETTINGS


def last_settings(folder: Path, explorer: str) -> dict[str, Any]:
    """Its controls' values by name; none if the file is missing or damaged."""
    values = _read(folder).get(explorer)
    return values if isinstance(values, dict) else {}


def save_settings(folder: Path, explorer: str, values: dict[str, Any]) -> None:
    with suppress(OSError):  # a folder that is read-only can still be explored
        write_json(folder / EXPLORER_SETTINGS, _read(folder) | {explorer: values})


def write_json(path: Path, value: Any) -> None:
    draft = path.with_suffix(".draft")  # so that a crash cannot leave half a file
    draft.write_text(json.dumps(value, indent=1), encoding="utf-8")
    draft.replace(path)


def _read(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / EXPLORER_SETTINGS).read_bytes(), parse_constant=int))
    except (OSError, ValueError, TypeError, RecursionError):
        return {}
