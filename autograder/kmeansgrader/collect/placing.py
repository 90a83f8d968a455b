"""Writing what counts into submitted/. What others put or changed there is never lost."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..files import digest_of, write_whole
from ..names import unused_name
from .store import Folder, Store
from .uploads import Upload


def follow_owners(store: Store, owned: Mapping[str, list[Upload]], enrolled: set[str]) -> None:
    """Rename a guest's folder when its uploads have found their owner."""
    for old in store.folders.keys() - owned.keys() - enrolled:
        labels = store.folders[old].uploads
        heirs = [new for new in owned if any(upload.label in labels for upload in owned[new])]
        if len(heirs) != 1 or heirs[0] in store.folders:
            continue
        here, there = store.course.submitted(old), store.course.submitted(heirs[0])
        if here.exists() and not there.exists():
            there.parent.mkdir(exist_ok=True)
            here.replace(there)
        if not here.exists():
            remove_if_empty(here)
            store.folders[heirs[0]] = store.folders.pop(old)
            store.folders[heirs[0]].earlier_ids.append(old)
    store.look_again()


def place(store: Store, wanted: dict[str, Folder]) -> None:
    """Make each folder as wanted. A run that is killed at any step can be repeated."""
    for student, folder in store.folders.items():
        home, files = store.course.submitted(student), wanted.get(student, Folder()).choice.files
        for name, digest in folder.choice.files.items():
            if files.get(name) != digest and store.is_unchanged(student, name):
                (home / name).replace(store.spares / digest)
        if student not in wanted:
            remove_if_empty(home)
    for student, folder in wanted.items():
        _fill(store, student, folder)
    store.folders = wanted
    store.save()
    store.look_again()
    for digest in store.placed:
        (store.spares / digest).unlink(missing_ok=True)


def remove_if_empty(home: Path) -> None:
    for empty in (*sorted(home.rglob("*"), reverse=True), home, home.parent):
        with suppress(OSError):
            empty.rmdir()


def _fill(store: Store, student: str, folder: Folder) -> None:
    home, before = store.course.submitted(student), store.folders.get(student, Folder())
    home.mkdir(parents=True, exist_ok=True)
    for draft in home.rglob(".*.part"):
        draft.unlink()
    for name, digest in folder.choice.files.items():
        path = home / name
        if path.exists() and before.choice.files.get(name) == digest:
            continue  # even if the instructor has mended it since
        if (content := store.read(digest)) is None:
            continue
        if path.exists() and not (path.is_file() and digest_of(path.read_bytes()) == digest):
            shelf = store.displaced(student)
            shelf.mkdir(parents=True, exist_ok=True)
            taken = {kept.name.casefold() for kept in shelf.iterdir()}
            path.replace(shelf / unused_name(path.stem, taken, path.suffix))
        write_whole(path, content)
        folder.seen[name] = len(content), path.stat().st_mtime_ns
