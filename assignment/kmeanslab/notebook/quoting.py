"""Copying the written answers of Parts I and II into the report."""

from pathlib import Path
from urllib.parse import quote

from ..provided.tables import show_markdown
from .answers import answer_text, find_answers, is_answered
from .cells import Cell, UnreadableNotebook, data_address, read_cells


def showAnswers(notebook: str) -> None:
    """The written answers in a notebook as it was last saved, each under its question's title."""
    try:
        cells = read_cells(Path(notebook))
    except UnreadableNotebook as error:
        show_markdown(f"*{error}, so its answers cannot be shown.*")
        return
    found = find_answers(cells)
    for name, answer in found.answers.items():
        title = found.questions[name].source.partition("\n")[0].strip("# ")
        text = _with_pictures(answer) if is_answered(answer) else "*Not answered, or not saved.*"
        show_markdown(f"**{title}**\n\n{text}")


def _with_pictures(answer: list[Cell]) -> str:
    """A pasted picture is attached to its own cell, so a copy of the text has to embed it."""
    parts = []
    for cell in answer:
        text = answer_text([cell])
        for name, bundle in cell.attachments.items():
            for spelling in (name, quote(name)):
                text = text.replace(f"attachment:{spelling}", data_address(bundle))
        parts.append(text)
    return "\n\n".join(parts)
