"""Linux, as any user: Landlock guards the files, and seccomp everything else."""

from collections.abc import Iterator
from pathlib import Path

import landlockpy
from landlockpy import AccessFS, Ruleset

from . import Enter, libraries, set_limits
from .syscalls import system_call_filter

READ = AccessFS.READ_FILE | AccessFS.READ_DIR
WRITE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.REFER
WRITE |= AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR


def prepare(secrets: list[Path], scratch_root: Path) -> Enter:
    if not landlockpy.supported():
        raise OSError("this kernel has no Landlock, or has it switched off")
    trees, system_calls = libraries(), system_call_filter()

    def rules(readable: list[Path], writable: Path) -> Ruleset:
        allowed = Ruleset()
        for path in readable:
            allowed.allow_path(path, READ if path.is_dir() else AccessFS.READ_FILE)
        for tree in filter(Path.is_dir, trees):
            allowed.allow_path(tree, AccessFS.READ_DIR)  # importing lists the folders
        allowed.allow_path("/dev/null", AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        allowed.allow_path(writable, READ | WRITE)
        return allowed

    shared = rules([part for tree in trees for part in _without(tree, secrets)], scratch_root)

    def enter(scratch: Path) -> None:
        set_limits()
        # A path must pass both sets. The first is long and so is made once; the second is short,
        # and shuts out other workers' scratch folders.
        for ruleset in (shared, rules(trees, scratch)):
            with ruleset:
                ruleset.restrict()
        system_calls.load()

    return enter


def _without(tree: Path, secrets: list[Path]) -> Iterator[Path]:
    """Paths that cover the tree but not the secrets, since Landlock can only allow."""
    if tree in secrets or tree.is_symlink():
        return
    if any(secret.is_relative_to(tree) for secret in secrets):
        for child in tree.iterdir():
            yield from _without(child, secrets)
    else:
        yield tree
