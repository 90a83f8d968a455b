"""Across one student's uploads: the latest of each file, unless only an earlier has answers."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass, field

from kmeanslab.project import FUNCTIONS

from ..lms import SYSTEMS
from ..problems import Problem
from ..wording import some
from .archives import NOTEBOOK_ENDINGS, ending_of
from .contents import Contents, Handout
from .picking import Copy, is_called, pick_notebook, pick_others
from .uploads import Upload, count_lines

UNOPENED = "unopened"


@dataclass
class Choice:
    counts: str = ""  # the label of the newest upload that anything is taken from
    files: dict[str, str] = field(default_factory=dict)  # digests, by name in submitted/
    replaced: dict[str, list[str]] = field(default_factory=dict)  # of earlier copies, newest first
    pins: list[str] = field(default_factory=list)  # the `file` lines that found their notebook
    notes: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def choose(
    uploads: list[Upload],
    read: Callable[[str], bytes | None],
    handout: Handout,
    student: str,
    pins: list[str],
) -> Choice:
    """What counts out of these uploads, which are oldest first. `read` takes a file's digest."""
    choice, notebooks = Choice(), handout.shape.notebooks
    found = {upload: _notebooks(upload, read, handout) for upload in uploads}
    offers: dict[str, list[tuple[str, Upload, Copy]]] = {}  # by name in lower case
    for upload in uploads:
        picked = (pick_notebook(n, found[upload], upload.label, student, pins) for n in notebooks)
        copies = {name: copy for name, copy in zip(notebooks, picked, strict=True) if copy}
        home = next((posixpath.dirname(copy.path) for copy in copies.values()), "")
        for name, copy in (copies | pick_others(upload.files, handout.digests, home)).items():
            offers.setdefault(name.casefold(), []).append((name, upload, copy))
    paths = [f"{upload.label}/{path}" for upload in uploads for path in found[upload]]
    choice.pins = [pin for pin in pins if any(is_called(path, pin) for path in paths)]

    sources, answered = {}, []
    for offered in offers.values():
        name, upload, copy = max(offered[::-1], key=lambda o: (o[2].has_work, not o[2].stands_in))
        digests = [one.files[its.path] for _, one, its in offered]
        choice.files[name] = upload.files[copy.path]
        sources[name] = offered[digests.index(choice.files[name])][1]  # again is not later
        choice.notes += copy.notes
        choice.problems += copy.problems
        if name in notebooks:
            choice.replaced[name] = digests[-2::-1]
            answered += [uploads.index(upload)] if copy.has_work else []
            if upload is not uploads[-1]:
                choice.notes.append(f"{name} is from the earlier upload {upload.label}")
            versions = [(one, found[one][its.path]) for _, one, its in offered if not its.stands_in]
            choice.problems += _losses(name, upload, found[upload][copy.path], versions, student)
    choice.counts = max(sources.values(), key=uploads.index, default=uploads[-1]).label

    if _is_order_unsure(uploads):
        text = f"It is not certain which upload is the newest; {uploads[-1].label} is used for now"
        lines = count_lines(student, uploads[::-1])
        choice.problems.append(Problem("order", text, "Choose which counts.", lines))

    # What could not be used matters until later uploads have made up for it.
    is_whole = len(answered) == len(notebooks)
    for upload in uploads[min(answered) if is_whole else 0 :]:
        used = {copy.path for offered in offers.values() for _, u, copy in offered if u is upload}
        unused = {path: contents for path, contents in found[upload].items() if path not in used}
        _report_unused(choice, upload, unused, is_whole, student)
    return choice


def _notebooks(
    upload: Upload, read: Callable[[str], bytes | None], handout: Handout
) -> dict[str, Contents]:
    return {
        path: handout.read(content, path)
        for path, digest in upload.files.items()
        if ending_of(path) in NOTEBOOK_ENDINGS and (content := read(digest)) is not None
    }


def _losses(
    name: str, used: Upload, latest: Contents, versions: list[tuple[Upload, Contents]], student: str
) -> list[Problem]:
    """A resubmission that is broken, or the wrong file, must not cost marks unnoticed."""
    for upload, earlier in reversed(versions) if len(versions) > 1 else ():
        # Part II may have held a copy of Part I's functions.
        if lost := [
            cell for cell in earlier.answered - latest.answered if FUNCTIONS.get(cell, name) == name
        ]:
            text = f"The latest {name} lacks {some(sorted(lost))}, which {upload.label} has"
            return [
                Problem("order", text, "Choose which counts.", count_lines(student, [upload, used]))
            ]
    return []


def _is_order_unsure(uploads: list[Upload]) -> bool:
    """An undated upload is taken for the newest, but there may be signs against that."""
    if len(uploads) < 2:
        return False
    before, last = uploads[-2:]
    looks_older = 0 < last.modified < before.modified - 2  # a zip keeps times to two seconds
    undated = [upload for upload in uploads if not upload.address.time]
    is_unread = any(SYSTEMS[upload.address.lms].dates_uploads(None) for upload in undated)
    return is_unread or (looks_older and not (last.address.time or last.address.attempt))


def _report_unused(
    choice: Choice, upload: Upload, unused: dict[str, Contents], is_whole: bool, student: str
) -> None:
    causes = list(upload.problems)
    for path, contents in unused.items():
        if contents.unreadable and not (is_whole or contents.notebook):
            causes.append(f"{path} cannot be read ({contents.unreadable})")
    remedy = f"Unpack or mend it, and put its files into submitted/{student}/kmeans."
    for cause in causes[:5]:
        choice.problems.append(Problem(UNOPENED, f"In the upload {upload.label}, {cause}", remedy))
    # submit() packs the pictures that Part II saves, which nobody expects to be graded.
    if left_out := [path for path in [*unused, *upload.left_out] if "/bird_" not in path]:
        choice.notes.append(f"left out: {some(left_out, 5)}")
