"""Letting the notebook go on for a student who spells a function's name the other way."""

from typing import Any

from ..project import OTHER_SPELLINGS


def allowOtherSpellings(names: dict[str, Any]) -> None:
    """If you wrote labelsKMeans and no labelKMeans, make the second a name for the first."""
    for other, usual in OTHER_SPELLINGS.items():
        code = getattr(names.get(usual), "__code__", None)
        # The usual name may still stand for the stub, or for an earlier try under the other name.
        is_free = code is None or code.co_name == other or "NotImplementedError" in code.co_names
        if other in names and is_free:
            names[usual] = names[other]


def follow_spellings(shell: Any) -> None:
    """From now on, allow the other spellings after every cell of this notebook."""
    shell.events.register("post_execute", lambda: allowOtherSpellings(shell.user_ns))
