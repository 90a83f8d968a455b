"""Finding work that lies in a copy, such as a partner's, and so would not be handed in."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..notebook.cells import Cell, UnreadableNotebook, read_cells
from ..project import WORKSHEET
from ..shape import Shape
from .checklist import Item
from .worksheet import SECTIONS, UnreadableWorksheet, filled_rows

MAX_FILES = 50  # of each kind that are opened


def add_copies(files: dict[str, bytes], folder: Path, shape: Shape) -> list[Item]:
    """An item on each copy, whatever its name or date, with text that the handed-in file lacks.

    Where that file is missing altogether, the copy is added to `files`.
    """
    copies = list(_notebook_copies(folder, shape))
    copies += _worksheet_copies(folder) if "teamwork" in shape.items else []
    items = []
    for path, name, extra in (copy for copy in copies if copy[2]):
        own_name = path.relative_to(folder).as_posix()
        if name in files:
            text = (
                f"It is not in the zip, and has work that {name} lacks, such as “{extra[0][:60]}”. "
                f"Copy what you need into {name}, then move it out of this folder."
            )
        else:
            files[own_name] = path.read_bytes()
            text = f"It looks like your {name}, so it is in the zip. Give it that name, here."
        items.append(Item("todo", own_name, text))
    return items


def _notebook_copies(folder: Path, shape: Shape) -> Iterator[tuple[Path, str, list[str]]]:
    """Each copy, the notebook that it is a copy of, and the lines that only the copy has."""
    given = {name: set(_lines(cells)) for name, cells in shape.cells.items()}
    starts = tuple(f"def {function}(" for function in shape.functions)
    for path in _nearby(folder, ".ipynb"):
        lines = _saved_lines(path)
        defined = [line[4:].partition("(")[0] for line in lines if line.startswith(starts)]
        name = max(given, key=lambda name: len(given[name].intersection(lines)))
        if len(given[name].intersection(lines)) < len(given[name]) / 4:
            name = shape.notebook_of(defined[0]) if defined else ""
        if name:
            known = given[name].union(_saved_lines(folder / name))
            yield path, name, [line for line in lines if line not in known]


def _worksheet_copies(folder: Path) -> Iterator[tuple[Path, str, list[str]]]:
    known = set(_entries(folder / WORKSHEET))
    for path in _nearby(folder, ".xlsx"):
        yield path, WORKSHEET, [entry for entry in _entries(path) if entry not in known]


def _nearby(folder: Path, suffix: str) -> Iterator[Path]:
    """Such files in the folder and two levels below it, but for hidden ones like checkpoints."""
    for above in ("", "[!.]*/", "[!.]*/[!.]*/"):
        yield from islice(sorted(folder.glob(f"{above}[!.]*{suffix}")), MAX_FILES)


def _lines(cells: list[Cell]) -> list[str]:
    lines = (" ".join(line.split()) for cell in cells for line in cell.source.splitlines())
    return [line for line in lines if line and "](data:" not in line]


def _saved_lines(path: Path) -> list[str]:
    with suppress(UnreadableNotebook, OSError):
        return _lines(read_cells(path))
    return []


def _entries(path: Path) -> list[str]:
    """What was written in a worksheet: each entry, after the first of its row."""
    with suppress(UnreadableWorksheet):
        tables = filled_rows(path)
        rows = [row for section in SECTIONS for row in tables.get(section.title, [])[1:]]
        return [f"{row[0]}: {text}" for row in rows for text in row[1:] if text]
    return []
