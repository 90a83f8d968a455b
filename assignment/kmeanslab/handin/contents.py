"""The student's own files that go in the zip, and writing it."""

import json
import re
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from ..notebook.cells import Cell
from ..project import EXPLORER_SETTINGS, STUDENT_FILES, WORKSHEET
from ..shape import Shape
from .checklist import Item

ZIP = "kmeans_handin.zip"
MAX_MEGABYTES = 20  # of a file that goes in because a notebook names it
NOT_BY_NAME = (".ipynb", ".pdf", ".xlsx", ".zip")  # a marker would take these for the work itself

_PICTURE = re.compile(r"""(?:!\[[^\]\n]{0,999}\]\(<?|\bsrc=["']?)([^"<>\n]{1,200}?\.\w{3,4})\b""")
_QUOTED = re.compile(r"""(?=["']([^"'\n]{1,200}\.\w{1,5})["'])""")


def own_files(folder: Path, shape: Shape, cells: list[Cell]) -> tuple[dict[str, bytes], list[Item]]:
    """The files to go on working from, by path in the zip, and an item on each that is left out.

    Even a damaged notebook may be worth having.
    """
    names = [*shape.notebooks, *STUDENT_FILES, *(path.name for path in folder.glob("[!.]*.py"))]
    names += [WORKSHEET] if "teamwork" in shape.items else []
    texts = [cell.source for cell in cells if cell.kind == "code"]
    with suppress(OSError, ValueError):  # which names the photo that an explorer was left on
        texts.append(
            json.dumps(json.loads((folder / EXPLORER_SETTINGS).read_bytes()), ensure_ascii=False)
        )
    pictures = _linked_pictures(cells)
    items = []
    for name in sorted(pictures.union(*map(_QUOTED.findall, texts))):
        path = file_in(folder, name) or file_in(folder, f"data/{name}")
        if not path:
            if name in pictures:
                text = "This linked picture is not in the project's folder. Paste it into the cell."
                items.append(Item("todo", name, text))
        elif path.suffix.lower() in NOT_BY_NAME or _is_provided(path, shape):
            continue
        elif path.stat().st_size > MAX_MEGABYTES * 2**20:
            text = f"It is left out, as it is over the limit of {MAX_MEGABYTES} MB."
            items.append(Item("todo" if name in pictures else "note", name, text))
        else:
            names.append(path.relative_to(folder.resolve()).as_posix())
    files = {}
    for name in names:
        with suppress(OSError):  # the checklist says what is missing
            files[name] = (folder / name).read_bytes()
    return files, items


def file_in(folder: Path, name: str) -> Path | None:
    """The file at this address, if there is one inside the folder."""
    with suppress(OSError, ValueError):
        if not name.startswith(("//", "\\\\")):  # Windows would ask another computer
            path = (folder / name).resolve()
            return path if path.is_relative_to(folder.resolve()) and path.is_file() else None
    return None


def _is_provided(path: Path, shape: Shape) -> bool:
    """Whether it is one of the data files that the handout names."""
    names = (f'"{path.stem}"', f'"{path.name}"')
    sources = (cell.source for cells in shape.cells.values() for cell in cells)
    return path.parent.name == "data" and any(name in text for text in sources for name in names)


def _linked_pictures(cells: list[Cell]) -> set[str]:
    found = (_PICTURE.findall(cell.source) for cell in cells if cell.kind == "markdown")
    names = {unquote(name) for names in found for name in names}
    return {name for name in names if not name.startswith(("attachment:", "data:"))}


def write_zip(files: dict[str, bytes], folder: Path) -> Path:
    """Never half a zip. If the last one is locked, as in a viewer on Windows, write another."""
    draft = folder / f".{ZIP}.part"
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in sorted(files):
            archive.writestr(name, files[name])
    try:
        return draft.replace(folder / ZIP)
    except OSError:
        return draft.replace(folder / ZIP.replace(".", time.strftime("_%H%M%S.")))
