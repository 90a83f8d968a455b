"""What each folder in submitted/ holds, however it came there. Only changed ones are read again."""

from dataclasses import dataclass, field
from zlib import crc32

from kmeanslab.notebook.cells import MAX_MEGABYTES

from ..collect import archives
from ..collect.downloads import timestamp_in
from ..collect.intake import Intake
from ..collect.latest import UNOPENED
from ..collect.picking import is_called, pick_notebook
from ..collect.store import Folder
from ..collect.uploads import Upload
from ..course import ASSIGNMENT, TIMESTAMP
from ..files import digest, digest_of
from ..lms.records import Address
from ..names import printable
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
    work: set[int] = field(default_factory=set)  # a fuller hand-in has all these numbers
    pins: list[str] = field(default_factory=list)  # the `file` lines that found their notebook
    notes: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


@dataclass
class Submitted:
    """One folder of submitted/."""

    name: str
    uploads: list[Upload]  # oldest first
    counts: Upload  # the newest that any of its files is from
    last: str  # the label of the newest that collecting has looked at
    hand_in: HandIn = field(default_factory=HandIn)


def submitted_folders(intake: Intake, cache: dict[str, HandIn]) -> list[Submitted]:
    """Those that are someone's. One that came by the exchange or by hand is its own upload."""
    store, folders = intake.store, []
    known = {upload.label: upload for upload in store.uploads}
    for path in sorted(intake.course.root.glob(f"submitted/*/{ASSIGNMENT}/")):
        name, record = path.parent.name, store.folders.get(path.parent.name)
        if record and known.keys() >= set(record.uploads):
            uploads = [known[label] for label in record.uploads]
            folders.append(Submitted(name, uploads, known[record.choice.counts], record.last))
        elif any(path.iterdir()):
            own = Upload(Address("", name, printable(name)), printable(name))
            folders.append(Submitted(name, [own], own, own.label))
    intake.find_owners(list(dict.fromkeys([*store.uploads, *(f.counts for f in folders)])))
    folders = [folder for folder in folders if intake.owners[folder.counts]]
    for folder in folders:
        folder.hand_in = _read(intake, folder, cache.get(folder.name))
    return folders


def _read(intake: Intake, folder: Submitted, cached: HandIn | None) -> HandIn:
    name, store, handout = folder.name, intake.store, intake.handout
    student, record = intake.owners[folder.counts][0], store.folders.get(name, Folder())
    pins = intake.pins(student, [name, *(upload.label for upload in folder.uploads)])
    entries = [e for e in archives.folder_entries(intake.course.submitted(name)) if e.open]
    moved = sorted(path.name for path in store.displaced(name).glob("*"))
    stamp = digest(
        [archives.stamp_of(entries), student, handout.stamp, record.stamp, *pins, *moved]
    )
    if cached and cached.stamp == stamp:
        return cached

    choice, found, digests, others = record.choice, {}, {}, {}
    hand_in = HandIn(stamp, notes=[*choice.notes], pins=[*choice.pins])
    for entry in entries:
        path, ending = "/".join(entry.parts), entry.ending
        is_document = ending in (".py", *archives.DOCUMENTS) and path == entry.parts[0]
        if path == TIMESTAMP:
            hand_in.timestamp = timestamp_in(entry)
        elif ending in archives.NOTEBOOK_ENDINGS and entry.size <= MAX_MEGABYTES * 2**20:
            if archives.may_be_notebook(entry, content := entry.read()):
                found[path], digests[path] = handout.read(content, path), digest_of(content)
        elif is_document or (ending in archives.PICTURES and entry.parts[0] != "data"):
            others[entry.path] = file = digest_of(entry.read())
            if is_document and file not in handout.digests:
                # A partner's PDF of the same report has other bytes, so only its name is compared.
                hand_in.work.add(crc32((file if ending == ".py" else entry.path).encode()))
    hand_in.pins += [pin for pin in pins if any(is_called(f"{name}/{p}", pin) for p in found)]
    written: dict[str, str] = {}
    for notebook in handout.shape.notebooks:
        if copy := pick_notebook(notebook, found, name, student, pins):
            # One file may have been collected under two names.
            path = notebook if digests.get(notebook) == digests[copy.path] else copy.path
            hand_in.notebooks[notebook] = path
            hand_in.notes += copy.notes if path != notebook else []
            hand_in.problems += copy.problems
            hand_in.work |= found[path].work
            written |= {c: text[:MAX_CHARACTERS] for c, text in found[path].written.items()}
    counted = {notebook: digests[path] for notebook, path in hand_in.notebooks.items()}
    hand_in.files = digest(part for pair in sorted((others | counted).items()) for part in pair)
    hand_in.reflections = {c: text for c, text in written.items() if c.startswith("reflection_")}
    hand_in.team = written.get("team", "")
    for earlier in choice.replaced.get(handout.shape.notebook_of("team"), []):
        if not hand_in.team and (older := store.read(earlier)):  # so that no partner is lost
            hand_in.team = handout.read(older, "").written.get("team", "")[:MAX_CHARACTERS]

    is_mended = not set(counted.values()) <= {*choice.files.values(), *record.older}
    hand_in.problems += [p for p in choice.problems if not (p.kind == UNOPENED and is_mended)]
    packed = [e.path for e in entries if e.ending in (".zip", *archives.OTHER_ARCHIVES)]
    if packed and len(counted) < len(handout.shape.notebooks):
        text = f"submitted/{name}/kmeans lacks a notebook, but holds {some(packed)}"
        hand_in.problems.append(Problem(UNOPENED, text, "Unpack that where it is."))
    if moved:
        text = f"An upload took the place of {some(moved)}, which someone had put in submitted/"
        remedy = f"Move back what should count from records/displaced/{name}, and delete the rest."
        hand_in.problems.append(Problem("displaced", text, remedy))
    return hand_in
