"""Copying the written answers of Parts I and II into the report."""

from pathlib import Path
from urllib.parse import quote

from .answers import answer_text, is_answered, written_answers
from .notebooks import Cell, UnreadableNotebook, read_cells, text_of
from .tables import show_markdown


def showAnswers(notebook: str) -> None:
    """The written answers in a notebook as it was last saved, each under its question's title."""
    try:
        cells = read_cells(Path(notebook))
    except UnreadableNotebook as error:
        show_markdown(f"*{error}, so its answers cannot be shown.*")
        return
    titles = {cell.id: cell.source.partition("\n")[0].strip("# ") for cell in cells}
    for name, answer in written_answers(cells).items():
        title = titles.get(name.replace("results_", "question_"), name)
        text = _with_pictures(answer) if is_answered(answer) else "*Not answered, or not saved.*"
        show_markdown(f"**{title}**\n\n{text}")


def _with_pictures(answer: list[Cell]) -> str:
    """A pasted picture is attached to its own cell, so a copy of the text has to embed it."""
    parts = []
    for cell in answer:
        text = answer_text([cell])
        for name, formats in cell.attachments.items():
            for kind, content in formats.items():
                address = f"data:{kind};base64,{''.join(text_of(content).split())}"
                for spelling in (name, quote(name)):
                    text = text.replace(f"attachment:{spelling}", address)
        parts.append(text)
    return "\n\n".join(parts)
