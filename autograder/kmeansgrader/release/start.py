"""What a new course starts with: the project's files or an earlier course's, and its settings."""

import re
import secrets
from pathlib import Path

import numpy as np

from .. import materials
from ..course import Course, CourseError, KMeans
from . import handout
from .datasets import fresh_datasets
from .masters import Masters

NOT_CARRIED = {"seed", "due"}  # last year's deadline would make everyone late
# Of nbgrader's own settings only these are carried: others name last year's gradebook or exchange.
NOTEBOOK_SETTINGS = ("ClearSolutions", "ClearHiddenTests", "ClearMarkScheme", "LockCells")


def first_files(masters: Masters, earlier: Course | None, fresh_data: bool) -> dict[str, bytes]:
    """What goes into source/ beside these masters, by path."""
    paths = {name: _in_project(name) for name in handout.KNOWN}
    if earlier:
        own = {*handout.KNOWN, *earlier.settings.handout_files}
        present = handout.files_in(earlier.source)
        paths |= {n: earlier.source / n for n in present if n in own or n.startswith("data/")}
    files = {name: path.read_bytes() for name, path in paths.items()}
    if fresh_data:
        if "figures.lucky_seed" not in str(masters):
            raise CourseError(
                "These masters have the numbers of their data typed in, so --fresh-data would "
                "make them wrong. Leave out --from, and copy your edits into the new masters."
            )
        stale = [materials.DATA, *([earlier.source / "data"] if earlier else [])]
        drawn = fresh_datasets(np.random.RandomState(secrets.randbelow(2**32)), stale)
        files |= {f"data/{name}": content for name, content in drawn.items()}
    return files


def _in_project(name: str) -> Path:
    if name.startswith("data/"):
        return materials.DATA.parent / name
    return (materials.MASTERS if name == handout.GUIDE else materials.HANDOUT) / name


def first_config(earlier: Course | None) -> str:
    """The text of nbgrader_config.py, with a new seed and the earlier course's settings."""
    text = materials.CONFIG_TEMPLATE.read_text(encoding="utf-8")
    settings: dict[str, object] = {"KMeans.seed": secrets.randbelow(10**9)}
    if earlier:
        names = set(KMeans.class_trait_names(config=True)) & set(earlier.config.KMeans)
        for name in sorted(names - NOT_CARRIED):
            settings[f"KMeans.{name}"] = getattr(earlier.settings, name)
        for section in NOTEBOOK_SETTINGS:
            for name, value in earlier.config[section].items():
                settings[f"{section}.{name}"] = value
    for name, value in settings.items():
        line, old = f"c.{name} = {value!r}", re.search(rf"^c\.{name} = .*", text, re.MULTILINE)
        text = text.replace(old[0], line) if old else f"{text}{line}\n"
    return text
