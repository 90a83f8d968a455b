"""Messages between the grader and a worker.

The grader sends pickles. A worker is not trusted, so it sends JSON that holds only plain values.
"""

import base64
import json
import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import IO, Any

import numpy as np

from kmeanslab.checks.distances import DISTANCES

MAX_MEGABYTES = 16
NUMERIC = "biuf"  # NumPy's kinds: bool, signed, unsigned, float
# Both sides have these, under the first numbers, so a stand-in need not call back for each pair.
SHARED_FUNCTIONS = list(DISTANCES.values())


@dataclass(frozen=True)
class Opaque:
    """Stands for a result that is not made of plain values."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8) + message)
    pipe.flush()


def receive(pipe: IO[bytes], limit: float = MAX_MEGABYTES * 2**20) -> bytes:
    size = int.from_bytes(pipe.read(8))
    if size > limit:
        raise ValueError("the message is too large")
    if not size or len(message := pipe.read(size)) < size:
        raise EOFError
    return message


def encode(value: Any, name_of: Callable[[Any], int]) -> bytes:
    """Plain values as JSON. A function stays behind, and is sent as the number `name_of` gives."""

    def plain(item: Any) -> Any:
        if isinstance(item, np.generic) and item.dtype.kind in NUMERIC:
            return float(item) if item.dtype.kind == "f" else item.item()  # type: ignore[arg-type]
        if item is None or isinstance(item, bool | int | float | str):
            return item
        if isinstance(item, numbers.Real | Decimal):
            return float(item)
        if isinstance(item, tuple):
            return {"tuple": [plain(part) for part in item]}
        if isinstance(item, Sequence):
            return [plain(part) for part in item]
        if isinstance(item, Mapping):
            return {"dict": [[plain(key), plain(part)] for key, part in item.items()]}
        if callable(item):
            return {"function": name_of(item)}
        is_array = hasattr(item, "__array__") or hasattr(item, "__array_interface__")
        if not is_array or isinstance(item, np.generic):
            return {"opaque": type(item).__name__}
        array = np.asarray(item)
        if array.dtype.kind not in NUMERIC:
            return plain(array.tolist())
        return {"array": [array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]}

    return json.dumps(plain(value)).encode()


def decode(message: bytes, function_named: Callable[[int], Any]) -> Any:
    """The values that `encode` wrote. Anything else is a ValueError."""

    def restore(tagged: dict[str, Any]) -> Any:
        match tagged:
            case {"tuple": list(parts)}:
                return tuple(parts)
            case {"dict": list(pairs)}:
                return dict(pairs)
            case {"function": int(number)}:
                return function_named(number)
            case {"opaque": str(kind)}:
                return Opaque(kind[:40])
            case {"array": [str(dtype), list(shape), str(content)]} if (
                len(dtype) <= 4 and dtype[1:2] in NUMERIC and dtype[2:].isdigit()
            ):
                return np.frombuffer(base64.b64decode(content), dtype).reshape(shape).copy()
        raise ValueError("not a plain value")

    try:
        return json.loads(message, object_hook=restore)
    except (TypeError, OverflowError, RecursionError, SyntaxError) as error:
        raise ValueError("not a plain value") from error
