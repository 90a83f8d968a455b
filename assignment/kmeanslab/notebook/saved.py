"""Using the functions that are saved in the other notebooks."""

from pathlib import Path

from ..calling.calls import CallFailed, Function
from ..project import FUNCTIONS, OTHER_SPELLINGS
from .advice import NotReady
from .cells import UnreadableNotebook, read_cells
from .definitions import StudentCode


def loadFunctions(*names: str) -> Function | tuple[Function, ...]:
    """Your own functions, as last saved. The experiments in their notebooks are not run again."""
    functions, problems = [], []
    for name in names:
        try:
            functions.append(saved_function(name, Path()))
        except NotReady as problem:
            problems.append(str(problem))
    if problems:
        raise NotReady("\n".join(dict.fromkeys(problems)))
    return functions[0] if len(functions) == 1 else tuple(functions)


def saved_function(name: str, folder: Path) -> Function:
    """One of the five, from the notebooks in this folder."""
    name = OTHER_SPELLINGS.get(name, name)
    if name not in FUNCTIONS:
        raise NotReady(f"{name!r} is not one of the project's functions: {', '.join(FUNCTIONS)}.")
    home = FUNCTIONS[name]
    notebooks = {}
    for notebook in dict.fromkeys(FUNCTIONS.values()):
        try:
            notebooks[notebook] = read_cells(folder / notebook)
        except UnreadableNotebook as error:
            if notebook == home:
                raise NotReady(
                    f"{error}. Your work must be saved under exactly that name, "
                    f"in {folder.resolve()}."
                ) from None
    code = StudentCode(notebooks)
    versions = code.versions(name)
    if not versions:
        raise NotReady(
            f"No cell of {home} defines {name}. If you renamed it, change the name back, "
            "save that notebook, and run this cell again."
        )
    if versions[0].statement.is_stub:
        raise NotReady(
            f"{name} is not written yet in the saved copy of {home}. If you have written it, it is "
            "unsaved: go to that notebook, press Ctrl+S (Cmd+S on a Mac), and run this cell again."
        )
    try:
        return code.load(versions[0])
    except CallFailed as failure:
        line = f"\n    {failure.line}" if failure.line else ""
        raise NotReady(
            f"{name} is broken in the saved copy of {home}. {failure.message}{line}\n"
            "Mend it there, save, and run this cell again."
        ) from None
