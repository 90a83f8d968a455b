"""The steps of submit(), in order. Whatever goes wrong in one, the zip is still written."""

import math
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from ..notebook.cells import UnreadableNotebook
from ..project import NOTEBOOKS, PART1, PART2, REPORT, WORKSHEET
from . import review
from .checklist import Checklist, Item
from .rerun import Notebook, rerun
from .selfchecks import SelfChecks

ZIP = "kmeans_handin.zip"
PDF_FOLDER = "handin_pdfs"  # copies to look at, apart from any PDF of the student's own
MINUTES = {PART1: 5, PART2: 10, REPORT: 3}  # loops may need 5 for Part II; some laptops are slow
ENDLESS_SECONDS = 15  # for each cell, once a self-check has met an endless loop
PACKAGES = {"pypandoc": "pypandoc_binary"}  # where pip's name differs from the module's

Say = Callable[[str], None]


def hand_in(folder: Path, minutes: float | None, say: Say) -> Checklist:
    """Write the zip in `folder`. `say` is told each step as it starts."""
    notebooks, unreadable = _read_notebooks(folder)
    report = notebooks.get(REPORT)
    checklist = Checklist(alarms=review.looks_unsaved(report) if report else [])
    checks = _run_all(notebooks, folder, minutes, say)
    team = review.team_of(report) if report else None
    authors = ", ".join(name or username for name, username in team or [])
    files = _own_files(folder) | {name: book.current_bytes() for name, book in notebooks.items()}
    pdfs = [
        item
        for name in (PART2, REPORT)
        for item in _add_pdf(files, name, notebooks.get(name), folder, authors, say)
    ]
    checklist.zip_path = str(_write_zip(files, folder))
    checklist.sections = {
        "Notebooks (only what is saved goes in the zip)": [
            *unreadable,
            *map(review.notebook_item, notebooks.values()),
        ],
        "Self-checks": checks.items(),
        "Written answers": [i for n in notebooks.values() for i in review.answer_items(n, team)],
        "Team": [review.team_item(team), review.worksheet_item(folder)],
        "The zip": [*pdfs, Item("note", "It holds", ", ".join(sorted(files)))],
    }
    checklist.alarms += [text for n in notebooks.values() for text in review.newer_work(n, folder)]
    return checklist


def _read_notebooks(folder: Path) -> tuple[dict[str, Notebook], list[Item]]:
    notebooks, unreadable = {}, []
    for name in NOTEBOOKS:
        try:
            notebooks[name] = Notebook.of(folder / name)
        except (UnreadableNotebook, OSError) as error:
            text = f"{error}. Your work must be saved under exactly this name, in {folder}."
            unreadable.append(Item("todo", name, text))
    return notebooks, unreadable


def _run_all(
    notebooks: dict[str, Notebook], folder: Path, minutes: float | None, say: Say
) -> SelfChecks:
    """The self-checks go first, since they find an endless loop in seconds."""
    checks = SelfChecks()
    try:
        checks.run(folder, say)
        for name, notebook in notebooks.items():
            cell_seconds = ENDLESS_SECONDS if checks.endless(name) else math.inf
            rerun(notebook, folder, 60 * (minutes or MINUTES[name]), cell_seconds, say)
    except KeyboardInterrupt:
        pass  # each notebook says how far it got
    except Exception as error:
        for notebook in notebooks.values():
            if notebook.stopped:
                notebook.stopped = f"It could not be run again ({error}), so it goes in as saved."
    return checks


def _own_files(folder: Path) -> dict[str, bytes]:
    """The student's files as saved: even a damaged notebook may be worth having."""
    pdfs = [Path(name).with_suffix(".pdf").name for name in (PART2, REPORT)]
    paths = [*(folder / name for name in (*NOTEBOOKS, WORKSHEET, *pdfs)), *folder.glob("[!.]*.py")]
    files = {}
    for path in paths:
        try:
            files[path.name] = path.read_bytes()
        except OSError:
            continue  # the checklist says what is missing
    return files


def _add_pdf(
    files: dict[str, bytes],
    name: str,
    notebook: Notebook | None,
    folder: Path,
    authors: str,
    say: Say,
) -> list[Item]:
    """Add a notebook's PDF to `files`, and say how that went."""
    pdf_name = Path(name).with_suffix(".pdf").name
    say(f"Making {pdf_name}")
    try:
        pdf, flaws = _pdf(notebook, folder, authors)
    except BaseException as error:  # an interrupt, or a panic in Typst, costs only this PDF
        _keep_copy(None, folder / PDF_FOLDER / pdf_name)
        if pdf_name in files:
            return [Item("note", pdf_name, f"Your own file of this name is used. {_cause(error)}")]
        return [Item("todo", pdf_name, f"It is missing. {_cause(error)}")]
    if pdf_name in files:
        files[f"own_{pdf_name}"] = files[pdf_name]
    files[pdf_name] = pdf
    kept = _keep_copy(pdf, folder / PDF_FOLDER / pdf_name)
    text = f"Made. Read it over in the folder {PDF_FOLDER}." if kept else "Made. It is in the zip."
    return [Item("done", pdf_name, text), *(Item("todo", "", flaw) for flaw in flaws[:5])]


def _pdf(notebook: Notebook | None, folder: Path, authors: str) -> tuple[bytes, list[str]]:
    from .pdf import make_pdf  # here, so that a missing library costs only the PDFs

    if notebook is None:
        raise UnreadableNotebook("its notebook could not be read")
    return make_pdf(notebook.current_cells(), folder, authors, with_code=notebook.name != REPORT)


def _cause(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "You stopped it being made."
    if isinstance(error, ModuleNotFoundError) and error.name:
        package = PACKAGES.get(error.name, error.name)
        return f"To make it, run %pip install {package} in a new cell, and then submit() again."
    return (
        f"It could not be made: {str(error)[:200]}. You can print the notebook to a PDF from your "
        "browser, save that here under this name, and run submit() again."
    )


def _keep_copy(pdf: bytes | None, path: Path) -> bool:
    """Replace or remove the last copy. Windows does not allow it while a viewer has it open."""
    try:
        path.unlink(missing_ok=True)
        if pdf is not None:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(pdf)
    except OSError:
        return False
    return True


def _write_zip(files: dict[str, bytes], folder: Path) -> Path:
    """Never half a zip. If the last one is locked, as in a viewer on Windows, write another."""
    draft = folder / f".{ZIP}.part"
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in sorted(files):
            archive.writestr(name, files[name])
    try:
        return draft.replace(folder / ZIP)
    except OSError:
        return draft.replace(folder / ZIP.replace(".", time.strftime("_%H%M%S.")))
