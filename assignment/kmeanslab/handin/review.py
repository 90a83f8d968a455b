"""What is done and what is missing in the saved files: the lines of the checklist."""

import time
from pathlib import Path

from ..notebook.answers import PLACEHOLDER, answer_text, find_answers, is_answered, written_answers
from ..notebook.cells import Cell, UnreadableNotebook, read_cells
from ..notebook.team import Member, members, writer
from ..project import REPORT, WORKSHEET
from .checklist import Item
from .rerun import Notebook
from .worksheet import SECTIONS, UnreadableWorksheet, filled_rows

JUST_SAVED = 30  # seconds


def notebook_item(notebook: Notebook) -> Item:
    """When it was saved, and how its fresh run went."""
    lines = [f"Last saved {_when(notebook.saved_at)}."]
    if errors := notebook.errors:
        cells = "1 cell failed:" if len(errors) == 1 else f"{len(errors)} cells failed. First was"
        lines.append(f"{cells} {errors[0]}.")
    lines.append(notebook.stopped or ("" if errors else "It runs from top to bottom."))
    text = " ".join(filter(None, lines))
    return Item("todo" if errors or notebook.stopped else "done", notebook.name, text)


def looks_unsaved(report: Notebook) -> list[str]:
    """Python cannot see the editor, so all it can tell is that the report was not just saved."""
    if time.time() - report.saved_at < JUST_SAVED:
        return []
    return [
        f"{REPORT} may be unsaved: it was last saved {_when(report.saved_at)}. Anything typed "
        "since is not in the zip. To be sure, press Ctrl+S (Cmd+S on a Mac) and run submit() again."
    ]


def newer_work(notebook: Notebook, folder: Path) -> list[str]:
    """Warnings that there is later work than the zip holds: a save meanwhile, or a copy."""
    path = folder / notebook.name
    try:
        changed = [c.source for c in read_cells(path)] != [c.source for c in notebook.cells]
    except UnreadableNotebook:
        return []
    if changed:
        return [f"{path.name} was saved with changes too late for this zip. Run submit() again."]
    return [
        f"{copy.name} is newer than {path.name}, but only {path.name} goes in the zip. If your "
        f"work is in the copy, rename it to {path.name} and run submit() again."
        for copy in sorted(folder.glob(f"{path.stem}?*.ipynb"))
        if copy.stat().st_mtime > path.stat().st_mtime
    ]


def team_of(report: Notebook) -> list[Member] | None:
    """The members that the report lists, or None if its `team` cell cannot be told."""
    answers = written_answers(report.cells)
    return members(answer_text(answers["team"])) if "team" in answers else None


def team_item(team: list[Member] | None) -> Item:
    if team is None:
        return Item("note", "Members", f"The list was not found. Look at the top of {REPORT}.")
    if not team:
        return Item("todo", "Members", f"Nobody is listed. Put each name and username in {REPORT}.")
    listed = "; ".join(
        f"{name or 'no name'} ({account or 'no username'})" for name, account in team
    )
    if all(map(all, team)):
        return Item("done", "Members", listed)
    return Item("todo", "Members", f"{listed}. Write one a line, like Ada Example (aexample).")


def answer_items(notebook: Notebook, team: list[Member] | None) -> list[Item]:
    """The questions without an answer, and in the report whether everyone has reflected."""
    found = find_answers(notebook.cells)
    answers = found.answers
    answers.pop("team", None)
    reflections = [answers.pop(name) for name in list(answers) if name.startswith("reflection_")]
    blank = [found.questions[name] for name, cells in answers.items() if not is_answered(cells)]
    if blank:
        places = "; ".join(map(_title, blank))
        items = [Item("todo", notebook.name, f"{len(blank)} unanswered: {places}.")]
    elif answers:
        items = [Item("done", notebook.name, "Every question has an answer.")]
    else:
        items = [Item("done", notebook.name, f"No {PLACEHOLDER} is left.")]
    return items + ([_reflection_item(reflections, team or [])] if reflections else [])


def _reflection_item(reflections: list[list[Cell]], team: list[Member]) -> Item:
    writers = [writer(answer_text(cells)) for cells in reflections if is_answered(cells)]
    signed = list(dict.fromkeys(filter(None, writers)))
    text = f"Written by {'; '.join(signed)}." if signed else ""
    if "" in writers:
        text += " One is not signed: put the name after “Written by:”."
    elif len(signed) < max(len(team), 1):
        text += f" Each member writes their own: {len(signed)} of {max(len(team), 1)} so far."
    else:
        return Item("done", "Reflections", text)
    return Item("todo", "Reflections", text.strip())


def _title(question: Cell) -> str:
    words = question.source.partition("\n")[0].translate(str.maketrans("", "", "#*`$")).split()
    return " ".join(words[:7]) + (" …" if len(words) > 7 else "")


def worksheet_item(folder: Path) -> Item:
    try:
        filled = filled_rows(folder / WORKSHEET)
    except UnreadableWorksheet as error:
        return Item("todo", WORKSHEET, f"{error}.")
    except ModuleNotFoundError:
        return Item("note", WORKSHEET, "It was not looked at: that needs %pip install openpyxl.")
    if not filled:
        return Item("todo", WORKSHEET, "It is untouched. Fill it in, and save it in this folder.")
    if empty := [section.title for section in SECTIONS if section.title not in filled]:
        return Item("todo", WORKSHEET, f"Still empty: {'; '.join(empty)}.")
    return Item("done", WORKSHEET, "Every part has something in it.")


def _when(moment: float) -> str:
    seconds = int(time.time() - moment)
    clock = time.strftime("%d %b at %H:%M", time.localtime(moment)).lstrip("0")
    for length, unit in ((86400, "day"), (3600, "hour"), (60, "minute"), (1, "second")):
        if (count := seconds // length) > 0:
            return f"{clock} ({count} {unit}{'s' * (count > 1)} ago)"
    return f"{clock} (just now)"
