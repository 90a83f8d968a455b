"""The JSON files in a course's records/ folder. Each holds one dataclass, and a format number."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec

from .course import FORMAT, CourseError
from .files import write_whole

Record = TypeVar("Record")


def write_record(path: Path, record: object) -> None:
    write_whole(path, msgspec.json.encode({"format": FORMAT, **msgspec.to_builtins(record)}))


def read_record(path: Path, kind: Any = dict) -> Any:
    """The record of this type that was written there; None if there is no file."""
    if not path.exists():
        return {} if kind is dict else None
    try:
        fields = msgspec.json.decode(path.read_bytes(), type=dict)
        fields.pop("format", None)
        return msgspec.convert(fields, kind)
    except (msgspec.MsgspecError, UnicodeDecodeError) as error:
        raise CourseError(f"{path} is damaged ({error}). Put back a copy, or delete it.") from None


def read_cache(path: Path, kind: type[Record]) -> Record | None:
    """A record that can be made again; None if it is missing or damaged."""
    try:
        return read_record(path, kind)
    except CourseError:
        return None
