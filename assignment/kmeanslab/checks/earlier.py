"""What a function builds on: the student's helpers, and their earlier functions."""

import inspect
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any

from ..calling.failures import Unreadable
from ..project import FUNCTIONS, OTHER_SPELLINGS, may_call


def earlier_functions(name: str, function: Any) -> dict[str, Any]:
    """Those of the five that this one uses, itself or through helpers, in their order."""
    used = {OTHER_SPELLINGS.get(n, n): value for n, value in names_used(name, function).items()}
    return {earlier: used[earlier] for earlier in may_call(name) if callable(used.get(earlier))}


def names_used(name: str, function: Any) -> dict[str, Any]:
    """What the global names of this function and of its helpers stand for."""
    found: dict[str, Any] = {}
    waiting = [function]
    while waiting:
        reader = inspect.unwrap(waiting.pop())
        if not is_students(reader):
            continue
        words = reader.words if isinstance(reader, Unreadable) else list(_words(reader.__code__))
        spaces = [reader.__globals__]
        spaces += [vars(m) for m in map(spaces[0].get, words) if _is_students_module(m)]
        for word, space in ((w, s) for w in words for s in spaces if w in s and w not in found):
            found[word] = space[word]
            if callable(space[word]) and not is_another_task(word, name):
                waiting.append(space[word])
    return found


def is_another_task(word: str, name: str) -> bool:
    return OTHER_SPELLINGS.get(word, word) in FUNCTIONS.keys() - {name}


def is_students(function: Any) -> bool:
    """Is this a function that the student wrote? Theirs are in no package."""
    is_function = inspect.isfunction(function) or isinstance(function, Unreadable)
    return is_function and not function.__globals__.get("__package__")


def _is_students_module(value: Any) -> bool:
    return isinstance(value, ModuleType) and not value.__package__ and "__file__" in vars(value)


def _words(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _words(constant)
