"""A student's function as text that can be edited and run, apart from their notebook."""

import inspect
import linecache
from copy import deepcopy
from types import ModuleType
from typing import Any

import numpy as np

from ...calling.calls import CallFailed, Function, call, compiled
from ...calling.failures import Unreadable
from ..earlier import is_another_task, is_students, names_used
from ..tasks import TASKS

FILENAME = "<edited>"
MOST_CHARACTERS = 20_000


class Program:
    """The function and its helpers. `text` is empty where there is none to edit."""

    def __init__(self, name: str, function: Any) -> None:
        function = inspect.unwrap(function)
        self.name, self.task, self.text = name, TASKS[name], ""
        self.entry = getattr(function, "__name__", "")
        if not is_students(function) or not self.entry.isidentifier():
            return
        home, used = function.__globals__, names_used(name, function)
        own = [inspect.unwrap(f) for n, f in used.items() if not is_another_task(n, name)]
        own = [f for f in [*own, function] if is_students(f) and f.__globals__ is home]
        text = "".join(filter(None, map(_source, dict.fromkeys(own))))
        self.text = text if _source(function) and len(text) <= MOST_CHARACTERS else ""
        # Edited code must not reach the notebook's own arrays, which it could change.
        self._data = {n: v for n, v in used.items() if isinstance(v, np.ndarray | list | dict)}
        self.space = {n: v for n, v in home.items() if callable(v) or isinstance(v, ModuleType)}
        self.space |= used | dict.fromkeys(["print", "display", "plt"], _Ignored())
        self.space["__name__"] = "__main__"

    def function(self, text: str) -> Function:
        """The function that this version of the text defines, or one that fails as it does."""
        space: dict[str, Any] = self.space | deepcopy(self._data)
        try:
            call(exec, (compiled(text, FILENAME), space), toolboxes=True)
        except CallFailed as failure:
            return Unreadable(self.entry, text, space, failure)
        return space.get(self.entry, _Ignored())


def _source(function: Any) -> str:
    """The text of a def at the top level; empty for any other function."""
    if isinstance(function, Unreadable):
        return function.text.rstrip() + "\n"
    code = function.__code__
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    if not lines or not lines[0].startswith(("def ", "@")):
        return ""
    return "".join(inspect.getblock(lines)).rstrip() + "\n"


class _Ignored:
    """Takes the place of printing and plotting, which are slow and change no result."""

    def __call__(self, *args: Any, **options: Any) -> "_Ignored":
        return self

    def __getattr__(self, name: str) -> "_Ignored":
        return self
