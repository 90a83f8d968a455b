"""The JSON files in a course's records/ folder."""

import json
from pathlib import Path
from typing import Any

from .course import CourseError
from .files import write_whole

FORMAT = 1  # stored in each file, so that a later version can tell what it is reading


def write_record(path: Path, record: dict[str, Any]) -> None:
    write_whole(path, json.dumps({"format": FORMAT, **record}))


def read_record(path: Path) -> dict[str, Any]:
    """What was written there; empty if nothing was."""
    record = json.loads(path.read_bytes()) if path.exists() else {}
    if record.get("format", FORMAT) > FORMAT:
        raise CourseError(f"{path} was written by a later kmeans-course. Install that version.")
    return {key: value for key, value in record.items() if key != "format"}
