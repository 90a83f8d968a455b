"""A notebook's PDF for the zip, or what to do where it cannot be made."""

from contextlib import suppress
from pathlib import Path

from ..project import REPORT
from ..shape import Shape
from .checklist import Item
from .colab import PACKAGES
from .rerun import Notebook

PDF_FOLDER = "handin_pdfs"  # copies to look at, apart from any PDF of the student's own


def add_pdf(
    files: dict[str, bytes], notebook: Notebook, shape: Shape, folder: Path, authors: str
) -> list[Item]:
    """Add the PDF to `files`, beside any of that name that the student made. Says how it went."""
    name = Path(notebook.name).with_suffix(".pdf").name
    copy = folder / PDF_FOLDER / name
    with suppress(OSError):  # Windows does not allow it while a viewer has the last copy open
        copy.unlink()
    with suppress(OSError):
        files[name] = (folder / name).read_bytes()
    try:
        from .pdf import make_pdf  # here, so that a missing library costs only the PDFs

        cells, released = notebook.current_cells(), shape.cells[notebook.name]
        pdf, flaws = make_pdf(cells, released, folder, authors, with_code=notebook.name != REPORT)
    except BaseException as error:  # a panic in Typst is no Exception
        if name in files:
            return [Item("note", name, "Ours could not be made, so your own file is used.")]
        return [Item("todo", name, _remedy(error))]
    if name in files:
        files[f"own_{name}"] = files[name]
    files[name], text = pdf, "Made. It is in the zip."
    with suppress(OSError):
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(pdf)
        text = f"Made. Read it over in the folder {PDF_FOLDER}."
    return [Item("done", name, text), *(Item("todo", name, flaw) for flaw in flaws[:5])]


def _remedy(error: BaseException) -> str:
    by_hand = "print the notebook to a PDF from your browser, and save it here under this name."
    if isinstance(error, ModuleNotFoundError) and error.name in PACKAGES:
        return (
            f"It is missing. Run %pip install {PACKAGES[error.name]} in a new cell. If that "
            f"fails, as it does on Windows on Arm, {by_hand}"
        )
    return f"It could not be made ({str(error)[:200]}). Instead, {by_hand}"
