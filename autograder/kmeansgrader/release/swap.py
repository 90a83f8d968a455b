"""Replacing several files and folders, all or none."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Swap:
    scratch: Path  # a folder in which to build
    _undo: ExitStack

    def move(self, new: Path, target: Path) -> None:
        target.parent.mkdir(exist_ok=True)
        aside = Path(tempfile.mkdtemp(dir=self.scratch))
        if target.exists():
            shutil.move(target, aside / "old")
            self._undo.callback(shutil.move, aside / "old", target)
        shutil.move(new, target)
        self._undo.callback(shutil.move, target, aside / "new")

    def write(self, target: Path, content: bytes) -> None:
        (self.scratch / "file").write_bytes(content)
        self.move(self.scratch / "file", target)


@contextmanager
def all_or_nothing(root: Path) -> Iterator[Swap]:
    """A Swap that puts the old files back if the block fails."""
    scratch = tempfile.TemporaryDirectory(dir=root, prefix=".release-", ignore_cleanup_errors=True)
    with scratch, ExitStack() as undo:
        yield Swap(Path(scratch.name), undo)
        undo.pop_all()
