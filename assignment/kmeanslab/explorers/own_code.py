"""The student's functions as they are now, which may not be as they were passed in."""

import sys
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from ..calling.calls import Function


class OwnCode:
    """Follows each function by the name that it has in the notebook."""

    def __init__(self, **given: Function) -> None:
        self._notebook, self._given = vars(sys.modules["__main__"]), given
        self._names = {role: self._name_of(role, function) for role, function in given.items()}

    def _name_of(self, role: str, function: Function) -> str:
        names = (name for name in (role, *self._notebook) if not name.startswith("_"))
        return next((name for name in names if self._notebook.get(name) is function), "")

    def functions(self) -> dict[str, Function]:
        return {role: self._notebook.get(self._names[role], f) for role, f in self._given.items()}

    def version(self) -> list[Any]:
        """Differs once a function is edited, or a helper or a constant that it uses."""
        used = list(self.functions().values())
        for function in filter(_is_own, used):  # the list grows as it is read
            names = [name for name in _names_in(function.__code__) if name in function.__globals__]
            values = [function.__globals__[name] for name in names]
            used += [value for value in values if id(value) not in map(id, used)]
        return [_essence(value) for value in used]


def _is_own(value: Any) -> bool:
    return isinstance(value, FunctionType) and not value.__globals__.get("__package__")


def _essence(value: Any) -> Any:
    """What stays equal when a cell is run again unedited."""
    if _is_own(value) and not value.__closure__:
        return value.__code__, repr((value.__defaults__, value.__kwdefaults__))
    return value if isinstance(value, int | float | str) else id(value)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
