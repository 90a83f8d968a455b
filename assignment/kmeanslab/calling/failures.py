"""A call that gave no result, and the student's own line in it."""

import linecache
import re
import sys
import traceback
from types import FrameType
from typing import Any, Literal, NoReturn

# "unavailable" is what may work on the student's computer: a library, a file, the network.
Kind = Literal["unwritten", "toolbox", "endless", "syntax", "unknown name", "unavailable", "crash"]

_KINDS: dict[type[BaseException], Kind] = {
    NotImplementedError: "unwritten",
    NameError: "unknown name",
    ModuleNotFoundError: "unavailable",
    OSError: "unavailable",
}
_LONGEST_MESSAGE = 500


class CallFailed(Exception):
    """A call gave no result. `line` is the student's own line, `inside` the function it is in."""

    def __init__(self, kind: Kind, message: str, line: str = "", inside: str = "") -> None:
        super().__init__(kind, message, line, inside)
        self.kind, self.message, self.line, self.inside = kind, message, line, inside

    def __str__(self) -> str:
        return self.message

    @classmethod
    def of(cls, error: BaseException) -> "CallFailed":
        """The failure that this error, raised by a student's code, amounts to."""
        kinds = [kind for type_, kind in _KINDS.items() if isinstance(error, type_)]
        message = f"{type(error).__name__}: {error}"[:_LONGEST_MESSAGE]
        return cls(kinds[0] if kinds else "crash", message, *own_line(error))


class Unreadable:
    """Stands for a function whose def could not be run. Calling it reports why."""

    def __init__(self, name: str, text: str, space: dict[str, Any], failure: CallFailed) -> None:
        self.__name__, self.text, self.__globals__, self._failure = name, text, space, failure

    @property
    def words(self) -> list[str]:
        return re.findall(r"\w+", self.text)

    def __call__(self, *args: Any, **options: Any) -> NoReturn:
        failure = self._failure
        raise CallFailed(failure.kind, failure.message, failure.line, self.__name__)


def is_own(frame: FrameType) -> bool:
    """Is this the student's code? Theirs is in no package, and neither Python's nor installed."""
    names, file = frame.f_globals, frame.f_code.co_filename
    if names.get("__package__") or names.get("__name__") in sys.stdlib_module_names:
        return False
    return "site-packages" not in file and "dist-packages" not in file


def own_line(error: BaseException) -> tuple[str, str]:
    """The last of the student's lines on the way to this error, and the function it is in."""
    frames = list(traceback.walk_tb(error.__traceback__))
    if isinstance(error, RecursionError):
        frames = frames[: len(frames) // 2]  # the deepest call may not have got past its def line
    return next((place(*entry) for entry in reversed(frames) if is_own(entry[0])), ("", ""))


def place(frame: FrameType, number: int | None) -> tuple[str, str]:
    """The text of this line, and the name of the function that it is in."""
    line = linecache.getline(frame.f_code.co_filename, number or 0)
    return line.strip(), frame.f_code.co_qualname.partition(".")[0]
