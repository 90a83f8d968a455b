"""Listing folders and zips, and taking an upload's files out of them within fixed limits.

Nothing is ever unpacked under the name it came with, so no archive can write anywhere.
"""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from bs4 import UnicodeDammit

from kmeanslab.notebook.cells import UnreadableNotebook, parse_cells
from kmeanslab.project import STUDENT_FILES

from ..files import digest_of
from ..names import printable

MAX_FILE_MEGABYTES = 200
MAX_UPLOAD_MEGABYTES = 500
MAX_ENTRIES = 50_000  # a zipped Python environment has some 20,000
MAX_FILES = 200  # of the kinds that are kept
MAX_NESTING = 4

DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".xlsx", ".xls", ".ods", ".numbers")
NOTEBOOK_ENDINGS = (".ipynb", ".json", ".txt", "")  # browsers add, change and drop endings
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg")
OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zipx")
# The handout's own package, Python environments, and what editors and systems leave about.
CLUTTER = re.compile(
    r"kmeanslab|site-packages|venv|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini|~\$.*"
    r"|\.(?!\.?$|ipynb_checkpoints$).*",
    re.DOTALL,
)
# What zipfile raises for damage, for a password, and for a method or version it does not know.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
    OverflowError,
)


class Refused(Exception):
    """An upload is past a limit. The message says which."""


@dataclass
class Entry:
    """A file in a folder or a zip; or, with no `open`, a folder or a link."""

    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None = None
    size: int = 0
    modified: float = 0
    stamp: int = 0  # changes when the content does

    @property
    def path(self) -> str:
        return printable("/".join(self.parts))[-300:]

    @property
    def ending(self) -> str:
        return ending_of(self.parts[-1]) if self.parts else ""

    def read(self) -> bytes:
        with self.open() if self.open else io.BytesIO() as stream:
            return stream.read(self.size + 1)  # with no size given, a lying zip could fill memory


def ending_of(path: str) -> str:
    return os.path.splitext(path.strip())[1].lower()


def folder_entries(root: Path | str, but: str = "", at: tuple[str, ...] = ()) -> list[Entry]:
    """Everything under root but one folder. Links are not followed: they could lead anywhere."""
    entries = []
    try:
        with os.scandir(root) as listing:
            children = [(c.name, c.path, c.stat(follow_symlinks=False)) for c in listing]
    except OSError:
        return [Entry((*at, "*"), partial(io.FileIO, root))]  # reading it reports the cause
    for name, path, status in sorted(child for child in children if child[1] != but):
        parts = (*at, name)
        if stat.S_ISREG(status.st_mode):
            stamp = hash((status.st_mtime_ns, status.st_ctime_ns))
            opener = partial(io.FileIO, path)
            entries.append(Entry(parts, opener, status.st_size, status.st_mtime, stamp))
            continue
        entries.append(Entry(parts))
        if stat.S_ISDIR(status.st_mode) and not CLUTTER.fullmatch(name) and len(at) < 100:
            entries += folder_entries(path, but, parts)
    return entries


def stamp_of(entries: list[Entry]) -> str:
    """The same for as long as none of these files changes. It reads none of them."""
    return digest_of(ascii([(entry.parts, entry.size, entry.stamp) for entry in entries]))


def zip_entries(archive: zipfile.ZipFile) -> list[Entry]:
    entries = []
    for info in archive.infolist():
        # A Mac writes names in UTF-8 without setting the flag that says so.
        raw = info.orig_filename.encode("utf-8" if info.flag_bits & 0x800 else "cp437")
        name, modified = UnicodeDammit(raw, ["utf-8", "cp437"]).unicode_markup or "", 0.0
        with suppress(ValueError, OverflowError):  # 1980 is a zip's way to give no time
            modified = datetime(*info.date_time).timestamp() if info.date_time[0] > 1980 else 0
        parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", ".", ".."))
        is_file = not name.endswith(("/", "\\")) and not stat.S_ISLNK(info.external_attr >> 16)
        opener = partial(_open_member, archive, info) if is_file else None
        if parts:
            entries.append(Entry(parts, opener, info.file_size, modified, info.CRC))
    return entries


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise ValueError("it is locked with a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is packed by an unusual method")  # these unpack with no bound
    return archive.open(info)


@dataclass
class Unpacking:
    """One upload being taken apart."""

    problems: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    entries: int = 0
    size: int = 0
    kept: int = 0
    links: str = ""  # the lines of the notebooks so far that show a picture, in lower case

    def files(self, entries: list[Entry]) -> Iterator[tuple[str, bytes]]:
        """The path and content of each file worth keeping, one at a time."""
        try:
            yield from self._walk(entries, 0)
        except Refused as limit:
            self.problems.append(f"reading stopped at the limit of {limit}")

    def _walk(self, entries: list[Entry], depth: int) -> Iterator[tuple[str, bytes]]:
        if len(entries) > MAX_ENTRIES:
            raise Refused(f"{MAX_ENTRIES} zipped files")
        # Zips after the files beside them, which a refusal then spares. Pictures after notebooks.
        wanted = list(filter(self._is_wanted, entries))
        wanted.sort(key=lambda e: (e.ending in PICTURES, e.ending == ".zip", e.parts))
        self._spend(sum(entry.size for entry in wanted if entry.ending not in PICTURES))
        for entry in wanted:
            if entry.ending in PICTURES:
                if entry.parts[-1].casefold() not in self.links:
                    self.left_out.append(entry.path)
                    continue
                self._spend(entry.size)
            try:
                content = entry.read()
                if entry.ending == ".zip":
                    yield from self._walk(self._inside(entry, content, depth + 1), depth + 1)
                elif entry.ending in NOTEBOOK_ENDINGS and not may_be_notebook(entry, content):
                    self.left_out.append(entry.path)
                elif self.kept == MAX_FILES:
                    raise Refused(f"{MAX_FILES} files")
                else:
                    self.kept += 1
                    self.links += _links(content) if entry.ending in NOTEBOOK_ENDINGS else ""
                    yield entry.path, content
            except DAMAGE as error:
                self.problems.append(f"{entry.path} cannot be read ({printable(str(error))[:200]})")

    def _spend(self, size: int) -> None:
        self.size += size
        if self.size > MAX_UPLOAD_MEGABYTES * 2**20:
            raise Refused(f"{MAX_UPLOAD_MEGABYTES} MB unpacked")

    def _is_wanted(self, entry: Entry) -> bool:
        if "__MACOSX" in entry.parts and "__MACOSX" not in self.left_out:
            self.left_out.insert(0, "__MACOSX")
        is_clutter = any(map(CLUTTER.fullmatch, entry.parts)) or entry.parts[-1] in STUDENT_FILES
        if is_clutter or not entry.open:
            return False
        if entry.ending in OTHER_ARCHIVES:
            self.problems.append(f"{entry.path} is not a zip, so it was not opened")
        elif entry.ending not in (".zip", ".py", *NOTEBOOK_ENDINGS, *DOCUMENTS, *PICTURES):
            self.left_out.append(entry.path)
        elif entry.size > MAX_FILE_MEGABYTES * 2**20:
            self.problems.append(f"{entry.path} is over {MAX_FILE_MEGABYTES} MB a file")
        else:
            return True
        return False

    def _inside(self, entry: Entry, content: bytes, depth: int) -> list[Entry]:
        if depth > MAX_NESTING:
            raise Refused(f"{MAX_NESTING} zips inside one another")
        self.entries += content.count(b"PK\x01\x02")  # counted before zipfile lists them all
        if self.entries > MAX_ENTRIES:
            raise Refused(f"{MAX_ENTRIES} zipped files")
        inside = zip_entries(zipfile.ZipFile(io.BytesIO(content)))
        return [replace(inner, parts=entry.parts + inner.parts) for inner in inside]


def may_be_notebook(entry: Entry, content: bytes) -> bool:
    return entry.ending == ".ipynb" or b'"cell_type"' in content


def _links(notebook: bytes) -> str:
    with suppress(UnreadableNotebook):
        lines = (line for cell in parse_cells(notebook, "") for line in cell.source.splitlines())
        shown = (line for line in lines if "](" in line or "src=" in line)
        return unquote("\n".join(shown)).casefold()
    return ""
