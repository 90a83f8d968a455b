"""What each folder in submitted/ holds, however it came there. Only changed ones are read again."""

import posixpath
from dataclasses import dataclass, field
from zlib import crc32

from kmeanslab.notebook.cells import MAX_MEGABYTES

from ..collect.archives import (
    DOCUMENTS,
    NOTEBOOK_ENDINGS,
    OTHER_ARCHIVES,
    PICTURES,
    Entry,
    folder_entries,
    stamp_of,
)
from ..collect.contents import Handout
from ..collect.downloads import TIMESTAMP, timestamp_in
from ..collect.latest import UNOPENED
from ..collect.picking import is_called, pick_notebook
from ..collect.store import Folder, Store, displaced
from ..files import digest, digest_of
from ..problems import Problem
from ..wording import some

MAX_CHARACTERS = 20_000  # kept of the team's list, and of each reflection


@dataclass
class HandIn:
    stamp: str = ""  # of all that the rest was read from
    files: str = ""  # changes with any file that counts
    timestamp: str = ""  # as written; empty if there is none
    notebooks: dict[str, str] = field(default_factory=dict)  # by proper name, each one's path
    team: str = ""  # the text of the `team` cell
    reflections: dict[str, str] = field(default_factory=dict)  # by grade_id
    work: list[int] = field(default_factory=list)  # a fuller hand-in has all these numbers
    pins: list[str] = field(default_factory=list)  # the `file` lines that found their notebook
    notes: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def read_hand_in(
    name: str, student: str, pins: list[str], store: Store, handout: Handout, cached: HandIn | None
) -> HandIn:
    """The folder of this name, with all that collecting it had to say."""
    course, record = store.course, store.folders.get(name, Folder())
    entries = [entry for entry in folder_entries(course.submitted(name)) if entry.open]
    moved = sorted(path.name for path in displaced(course, name).glob("*"))
    about = [student, handout.stamp, record.stamp or ascii(record), *pins, *moved]
    stamp = digest([stamp_of(entries), *about])
    if cached and cached.stamp == stamp:
        return cached
    choice = record.choice
    hand_in = HandIn(stamp, notes=[*choice.notes], pins=[*choice.pins])
    digests = _read_notebooks(hand_in, entries, name, student, pins, handout)
    for earlier in choice.replaced.get(handout.shape.notebook_of("team"), []):
        if not hand_in.team and (content := store.read(earlier)):  # so that no partner is lost
            hand_in.team = handout.read(content, "").written.get("team", "")[:MAX_CHARACTERS]
    is_mended = not set(digests.values()) <= set(choice.files.values())
    for entry in entries:
        is_document = entry.ending in (".py", *DOCUMENTS) and len(entry.parts) == 1
        if entry.parts == (TIMESTAMP,):
            hand_in.timestamp = timestamp_in(entry)
        elif is_document or (entry.ending in PICTURES and entry.parts[0] != "data"):
            digests[entry.path] = file = digest_of(entry.read())
            if is_document and file not in handout.digests:
                # A partner's PDF of the same report has other bytes, so only its name is compared.
                hand_in.work.append(crc32((file if entry.ending == ".py" else entry.path).encode()))
    hand_in.files = digest(part for pair in sorted(digests.items()) for part in pair)
    hand_in.problems += [p for p in choice.problems if not (p.kind == UNOPENED and is_mended)]
    packed = [entry.path for entry in entries if entry.ending in (".zip", *OTHER_ARCHIVES)]
    if packed and len(hand_in.notebooks) < len(handout.shape.notebooks):
        text = f"submitted/{name}/kmeans lacks a notebook, but holds {some(packed)}"
        hand_in.problems.append(Problem(UNOPENED, text, "Unpack that where it is."))
    if moved:
        text = f"An upload took the place of {some(moved)}, which someone had put in submitted/"
        remedy = f"Move back what should count from records/displaced/{name}, and delete the rest."
        hand_in.problems.append(Problem("displaced", text, remedy))
    return hand_in


def _read_notebooks(
    hand_in: HandIn,
    entries: list[Entry],
    name: str,
    student: str,
    pins: list[str],
    handout: Handout,
) -> dict[str, str]:
    """Fill in what the notebooks say. Returns their digests, by proper name."""
    found, digests = {}, {}
    for entry in entries:
        if entry.ending in NOTEBOOK_ENDINGS and entry.size <= MAX_MEGABYTES * 2**20:
            content, path = entry.read(), "/".join(entry.parts)
            if entry.ending == ".ipynb" or b'"cell_type"' in content:
                found[path] = handout.read(content, posixpath.basename(path))
                digests[path] = digest_of(content)
    hand_in.pins += [pin for pin in pins if any(is_called(f"{name}/{p}", pin) for p in found)]
    for notebook in handout.shape.notebooks:
        if not (copy := pick_notebook(notebook, found, name, student, pins)):
            continue
        # One file may have been collected under two names.
        path = notebook if digests.get(notebook) == digests[copy.path] else copy.path
        hand_in.notebooks[notebook] = path
        hand_in.notes += copy.notes if path != notebook else []
        hand_in.problems += copy.problems
        hand_in.work += found[path].work
        for cell, text in found[path].written.items():
            if cell == "team" and handout.shape.notebook_of(cell) == notebook:
                hand_in.team = text[:MAX_CHARACTERS]
            elif cell.startswith("reflection_") and handout.shape.notebook_of(cell) == notebook:
                hand_in.reflections[cell] = text[:MAX_CHARACTERS]
    return {notebook: digests[path] for notebook, path in hand_in.notebooks.items()}
