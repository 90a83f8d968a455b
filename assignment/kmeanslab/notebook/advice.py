"""Saying what to do, in place of a traceback, when a cell meets work that is not done yet."""

import ast
import traceback
from typing import Any

from ..project import FUNCTIONS


class NotReady(ValueError):
    """Something that the student has to write or mend first. The message says what to do."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # Jupyter shows this in place of a traceback through our code


def not_written(name: str) -> NotReady:
    return NotReady(
        f"{name} is not written yet. Put your code in place of its line "
        "`raise NotImplementedError()`, run its cell, and try again."
    )


def explain_stubs(shell: Any) -> None:
    """From now on, advise the cells that call a stub, and those that need their results."""
    never_set: set[str] = set()

    def advice(error: BaseException | None) -> NotReady | None:
        if error is None or isinstance(error, NotReady) or not error.__traceback__:
            return error if isinstance(error, NotReady) else None
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        where = frame.f_code.co_name
        if isinstance(error, NotImplementedError) and not frame.f_globals.get("__package__"):
            return not_written(where) if where.isidentifier() and not error.args else None
        # Inside a function, any other unknown name is the student's own slip.
        expected = never_set & set(FUNCTIONS) if where.isidentifier() else never_set
        if isinstance(error, NameError) and error.name in expected:
            return NotReady(
                f"{error.name} does not exist yet, because the cell that makes it stopped early. "
                "Run that cell again and do what it says, or skip this one for now."
            )
        return None

    def show(_: Any, kind: type, error: BaseException, trace: Any, tb_offset: Any = None) -> None:
        plain = advice(error)
        shell.showtraceback((NotReady, plain, None) if plain else (kind, error, trace))

    def note_stopped_cell(result: Any) -> None:
        if result and advice(result.error_in_exec):
            for node in ast.walk(ast.parse(shell.transform_cell(result.info.raw_cell))):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    never_set.add(node.id)

    shell.set_custom_exc((NotImplementedError, NameError), show)
    shell.events.register("post_run_cell", note_stopped_cell)
