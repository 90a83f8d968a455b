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
    run_own = Runner(own, grace=0)

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        with suppress(TypeError, ValueError):
            bound = inspect.signature(own).bind(*args, **kwargs)
            bound.apply_defaults()
            args, kwargs = bound.args, {}
        right = model(*args[: len(TASKS[name].parameters)], **kwargs)
        return _in_the_form_of(run_own(args).result, right) if in_own_form else right

    return stand_in


def _in_the_form_of(own: Any, right: Any) -> Any:
    """The right values, in the order, shapes, containers and numbering of the student's result."""
    if not isinstance(right, tuple):
        return right if own is None else _like(own, right) if _fits(own, right) else right
    if not isinstance(own, tuple | list):
        return next((_like(own, part) for part in right if _fits(own, part)), right)
    unused, parts = list(right), []
    for part in own:
        place = next((n for n, other in enumerate(unused) if _fits(part, other)), None)
        parts.append(part if place is None else _like(part, unused.pop(place)))
    return tuple(parts)


def _fits(own: Any, right: Any) -> bool:
    return sorted(numbers(own).squeeze().shape) == sorted(np.squeeze(right).shape)


def _like(own: Any, right: Any) -> Any:
    shown, right = numbers(own), np.asarray(right)
    if right.dtype.kind == "i" and right.ndim:  # positions, which may count from 1 or be floats
        right = (right + (shown.min() == right.min() + 1)).astype(np.asarray(own).dtype)
    right = right.T if shown.shape != right.shape else right
    right = right.reshape(shown.shape)
    return right if isinstance(own, np.ndarray) else right.tolist()
