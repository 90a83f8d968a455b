"""Writing what counts into submitted/. What others put or changed there is never lost."""

from contextlib import suppress
from dataclasses import replace

from ..files import digest_of, write_whole
from ..problems import Problem
from ..wording import some
from .store import Folder, Store


def follow_owners(store: Store, owned: dict[str, list[str]], enrolled: set[str]) -> None:
    """Rename a guest's folder when all its uploads have found their owner. `owned` has labels."""
    for old in store.folders.keys() - owned.keys() - enrolled:
        folder = store.folders[old]
        heirs = [new for new, labels in owned.items() if set(folder.uploads) & set(labels)]
        if len(heirs) != 1 or heirs[0] in store.folders:
            continue
        here, there = store.course.submitted(old), store.course.submitted(heirs[0])
        if here.exists() and not there.exists():
            there.parent.mkdir(exist_ok=True)
            here.replace(there)
            with suppress(OSError):  # it may hold other assignments
                here.parent.rmdir()
        if not here.exists():
            folder.earlier_ids.append(old)
            store.folders[heirs[0]] = store.folders.pop(old)
            vars(store).pop("placed", None)


def place(store: Store, wanted: dict[str, Folder]) -> None:
    """Make each folder as wanted. A run that is killed at any step can be repeated."""
    for student, folder in store.folders.items():
        files = wanted[student].choice.files if student in wanted else {}
        for name, digest in folder.choice.files.items():
            if files.get(name) != digest and store.is_unchanged(student, name):
                store.spares.mkdir(exist_ok=True)
                (store.course.submitted(student) / name).replace(store.spares / digest)
    for student in store.folders.keys() - wanted.keys():
        home = store.course.submitted(student)
        for empty in (*sorted(home.rglob("*"), reverse=True), home, home.parent):
            with suppress(OSError):
                empty.rmdir()
    for student, folder in wanted.items():
        _fill(store, student, folder)
    store.folders = wanted
    store.save()
    store.drop_second_copies()


def _fill(store: Store, student: str, folder: Folder) -> None:
    home, before = store.course.submitted(student), store.folders.get(student, Folder())
    if folder.uploads:
        home.mkdir(parents=True, exist_ok=True)
    for draft in home.glob(".*.part"):
        draft.unlink()
    lost = []
    for name, digest in folder.choice.files.items():
        path = home / name
        if path.exists() and before.choice.files.get(name) == digest:
            if name in before.seen:
                folder.seen[name] = before.seen[name]
            continue  # even if the instructor has mended it since
        if (content := store.read(digest)) is None:
            lost.append(name)
            continue
        if path.exists() and not (path.is_file() and digest_of(path.read_bytes()) == digest):
            store.displace(path, student)
        write_whole(path, content)
        folder.seen[name] = len(content), path.stat().st_mtime_ns
    if lost:
        text = f"{some(lost)} is no longer in the course folder"
        problem = Problem("lost", text, "Grade the download that holds it again.")
        problems = [*(p for p in folder.choice.problems if p.kind != "lost"), problem]
        folder.choice = replace(folder.choice, problems=problems)
