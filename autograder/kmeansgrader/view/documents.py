"""The files of a hand-in that are not notebooks: its PDFs, Word files and worksheet."""

from html import escape
from pathlib import Path

from kmeanslab.handin.worksheet import UnreadableWorksheet, filled_rows
from kmeanslab.project import WORKSHEET

WORKSHEET_ITEM = "teamwork"
DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".xlsx")  # never a page that a browser would run


def documents_in(folder: Path) -> list[Path]:
    files = (path for path in folder.glob("*.*") if path.is_file() and not path.is_symlink())
    return sorted(path for path in files if path.suffix.lower() in DOCUMENTS)


def worksheet_html(folder: Path) -> str:
    """What the team wrote in its worksheet, as tables; or a sentence on why there is nothing.

    The teamwork item's digest is of this text, so change its look by CSS alone.
    """
    if not (folder / WORKSHEET).exists():
        return f"{WORKSHEET} was not handed in."
    try:
        sections = filled_rows(folder / WORKSHEET)
    except UnreadableWorksheet as error:
        return escape(str(error))
    html = ""
    for title, rows in sections.items():
        cells = ["".join(f"<td>{escape(text)}</td>" for text in row) for row in rows]
        cells[0] = cells[0].replace("td>", "th>")
        html += f"<h4>{escape(title)}</h4><table><tr>{'</tr><tr>'.join(cells)}</tr></table>"
    return html or f"{WORKSHEET} is untouched."
