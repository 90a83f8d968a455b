"""Copying the written answers of Parts I and II into the report."""

from pathlib import Path

from IPython.display import HTML, display

from ..provided.outputs import show_markdown
from ..shape import this_handout
from .answers import find_answers, is_answered
from .cells import UnreadableNotebook, read_cells


def showAnswers(notebook: str) -> None:
    """The written answers in a notebook as it was last saved, each under its question's title."""
    # Imported here, so that Parts I and II run without the renderer's libraries.
    from .markdown import cells_html, to_html

    handed_out = this_handout().cells
    if (name := Path(notebook).name) not in handed_out:
        return show_markdown(f"*`showAnswers` takes one of these: {', '.join(handed_out)}.*")
    try:
        found = find_answers(read_cells(Path(notebook)), handed_out[name])
    except UnreadableNotebook as error:
        return show_markdown(f"*{error}, so its answers cannot be shown.*")
    for grade_id, cells in found.answers.items():
        title = found.questions[grade_id].source.partition("\n")[0].strip("# ")
        answer = cells_html(cells, picture=str)  # Jupyter finds a linked picture by itself
        missing = to_html("*Not answered, or not saved.*")
        display(HTML(to_html(f"**{title}**") + (answer if is_answered(cells) else missing)))
