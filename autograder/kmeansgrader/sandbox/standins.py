"""Putting the model's functions in the place of a student's earlier ones, inside a worker."""

import inspect
import re
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from kmeanslab.calling.calls import CallFailed, Function, call
from kmeanslab.checks.outcomes import Runner
from kmeanslab.checks.tasks import TASKS
from kmeanslab.checks.values import numbers
from kmeanslab.notebook.definitions import StudentCode
from kmeanslab.notebook.versions import SPELLINGS


def put_in(
    code: StudentCode, models: Mapping[str, Function], in_own_form: bool
) -> dict[str, Function]:
    """The stand-ins for the notebooks' functions. Those of helper modules are replaced here."""
    given = {}
    for name, model in models.items():
        try:
            given[name] = _stand_in(name, code.function(name), model, in_own_form)
        except CallFailed:
            given[name] = model
    for path in sorted(Path().glob("*.py")) if models else []:
        for spelling in re.findall(r"(?m)^def (\w+)", path.read_text(errors="replace")):
            if (name := SPELLINGS.get(spelling, "")) in models:
                with suppress(CallFailed, AttributeError):
                    module = call(import_module, [path.stem])
                    own = getattr(module, spelling)
                    setattr(module, spelling, _stand_in(name, own, models[name], in_own_form))
    return given


def _stand_in(name: str, own: Function, model: Function, in_own_form: bool) -> Function:
    """It takes the parameters of the student's own function, and gives the model's values."""
    form: Function | None = None

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        nonlocal form
        with suppress(TypeError, ValueError):
            bound = inspect.signature(own).bind(*args, **kwargs)
            bound.apply_defaults()
            args, kwargs = bound.args, {}
        right = model(*args[: len(TASKS[name].parameters)], **kwargs)
        if in_own_form and not form:  # the first call is on ordinary data, which shows it best
            form = _form_of(Runner(own, grace=0)(args).result, right)
        return form(right) if form else right

    return stand_in


def _form_of(own: Any, right: Any) -> Function:
    """What puts right results in the order, shapes, containers and numbering of the student's."""
    if not isinstance(right, tuple):
        return _like(own, right) if _fits(own, right) else lambda result: result
    is_several = isinstance(own, tuple | list) and not any(_fits(own, part) for part in right)
    parts = own if is_several else [own]
    places = [next((n for n, r in enumerate(right) if _fits(part, r)), None) for part in parts]
    forms = [n is not None and _like(part, right[n]) for part, n in zip(parts, places, strict=True)]

    def in_form(result: Any) -> Any:
        each = zip(parts, places, forms, strict=True)
        shaped = tuple(form(result[place]) if form else extra for extra, place, form in each)
        return shaped if is_several else shaped[0]

    return in_form


def _fits(own: Any, right: Any) -> bool:
    return sorted(numbers(own).squeeze().shape) == sorted(np.squeeze(right).shape)


def _like(own: Any, right: Any) -> Function:
    """As `_form_of`, for one array."""
    shown, right = numbers(own), np.asarray(right)
    are_positions = right.dtype.kind == "i" and right.ndim == 1
    offset = int(are_positions and shown.min() == right.min() + 1)

    def in_form(result: Any) -> Any:
        array = np.asarray(result)
        if are_positions:
            array = (array + offset).astype(np.asarray(own).dtype)
            array = array.reshape([1 if length == 1 else -1 for length in shown.shape])
        elif shown.shape != right.shape:
            array = array.T
        return array if isinstance(own, np.ndarray) else array.tolist()

    return in_form
