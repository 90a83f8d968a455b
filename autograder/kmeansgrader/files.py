"""Writing, zipping and fingerprinting files."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def write_whole(path: Path, content: str | bytes) -> None:
    """Write a file so that a run killed midway leaves the old one or the new one, never half."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    draft.replace(path)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip of these files, by path. The same files always give the same bytes."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            archive.writestr(ZipInfo(path), content, ZIP_DEFLATED)
    return buffer.getvalue()


def zipped_folder(folder: Path) -> bytes:
    """A zip that keeps the files' dates. shutil.make_archive fails on a date before 1980."""
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(folder.rglob("*")):
            if path.is_file():
                archive.write(path, path.relative_to(folder))
    return buffer.getvalue()


def digest_of(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def digest(parts: Iterable[str | bytes]) -> str:
    """Changes with any part, and with where one ends and the next begins."""
    return digest_of("".join(map(digest_of, parts)))
