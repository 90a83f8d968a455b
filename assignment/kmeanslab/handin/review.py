"""What is done and what is missing in the saved files: the lines of the checklist."""

import re
import time
from pathlib import Path

from ..notebook.answers import Found, answer_text, is_answered
from ..notebook.cells import Cell, UnreadableNotebook, read_cells
from ..notebook.team import Member, TeamList, signature, writers
from ..project import WORKSHEET
from .checklist import Item
from .rerun import Notebook
from .worksheet import SECTIONS, SHARES, UnreadableWorksheet, filled_rows


def saving_items(saved: list[str] | None, notebooks: list[Notebook], folder: Path) -> list[Item]:
    """Whether the zip holds what is on the screen. `saved` is from `save_open_notebooks`."""
    items = []
    if saved is None:
        text = (
            "submit() could not save your notebooks here, so the zip holds them as saved at the "
            "times below. If you typed anything later, save each notebook and run this again."
        )
        items.append(Item("todo", "Unsaved edits are left out", text))
    for notebook in notebooks:
        last = f"Last saved {_when(notebook.saved_at)}."
        if _has_changed(notebook, folder):
            items.append(Item("todo", notebook.name, "It was changed too late for this zip."))
        elif saved is None:
            items.append(Item("note", notebook.name, last))
        elif notebook.name in saved:
            items.append(Item("done", notebook.name, "Saved for you just now."))
        else:
            text = f"{last} If it is open in another browser tab, save it there and run this again."
            items.append(Item("note", notebook.name, text))
    if any(folder.glob(f"*~*{WORKSHEET}*")):  # the lock file of Excel or LibreOffice
        text = "It seems to be open. If you changed it since saving, save it and run this again."
        items.append(Item("note", WORKSHEET, text))
    return items


def _has_changed(notebook: Notebook, folder: Path) -> bool:
    try:
        cells = read_cells(folder / notebook.name)
    except UnreadableNotebook:
        return False
    return [cell.source for cell in cells] != [cell.source for cell in notebook.cells]


def _when(moment: float) -> str:
    # With no time of day: a server's clock may be in another zone.
    for length, unit in ((86400, "day"), (3600, "hour"), (60, "minute"), (1, "second")):
        if (count := int(time.time() - moment) // length) > 0:
            return f"{count} {unit if count == 1 else unit + 's'} ago"
    return "just now"


def run_item(notebook: Notebook) -> Item:
    lines = [notebook.stopped]
    if errors := notebook.errors:
        cells = "1 cell failed:" if len(errors) == 1 else f"{len(errors)} cells failed. First was"
        lines.insert(0, f"{cells} {errors[0]}.")
    text = " ".join(lines).strip()
    return Item("todo" if text else "done", notebook.name, text or "It runs from top to bottom.")


def answer_items(notebook: str, found: Found) -> list[Item]:
    """The questions without an answer (but for the team and reflections), and text under none."""
    asked = [name for name in found.answers if not name.startswith(("team", "reflection_"))]
    blank = [
        _start(found.questions[name]) for name in asked if not is_answered(found.answers[name])
    ]
    items = [Item("done", notebook, "Every question has an answer.")]
    if blank:
        items = [Item("todo", notebook, f"{len(blank)} unanswered: {'; '.join(blank)}.")]
    if stray := "; ".join(f"“{_start(cell)}”" for cell in found.stray[:3]):
        items.append(
            Item("note", notebook, f"Under no question: {stray}. Move it, if it answers one.")
        )
    return items


def _start(cell: Cell) -> str:
    words = cell.source.strip().partition("\n")[0].translate(str.maketrans("", "", "#*`$")).split()
    return " ".join(words[:7]) + (" …" if len(words) > 7 else "")


def team_item(team: TeamList) -> Item:
    listed = "; ".join(f"{name} ({username})" for name, username in team.members)
    faults = [f"“{line[:60]}” is not in that form." for line in team.unread[:3]]
    usernames = [member.username.casefold() for member in team.members]
    faults += [f"{u} is there twice." for u in sorted(set(usernames)) if usernames.count(u) > 1]
    if listed and not faults:
        return Item("done", "Members", listed)
    form = "Write one person a line and nothing else, like Ada Example (aexample)."
    return Item("todo", "Members", " ".join([form, *(faults or ["Nobody is listed yet."])]))


def reflection_item(answers: dict[str, list[Cell]], members: list[Member]) -> Item:
    """Whether each member has a reflection that will be marked as theirs."""
    texts = {
        name: answer_text(cells)
        for name, cells in answers.items()
        if name.startswith("reflection_") and is_answered(cells)
    }
    if not members:
        return Item("done" if texts else "todo", "Reflection", "Written." if texts else "None yet.")
    whose = writers(texts, members)
    faults = [f"{member.name} has none." for member in members if member not in whose.values()]
    for name in (name for name in texts if name not in whose):
        signed = signature(texts[name])[:60]
        fault = f"“{signed}” is not exactly one of the members" if signed else "One is not signed"
        faults.append(f"{fault}: put the name from the list after “Written by:”.")
    text = " ".join(faults) or f"Written by {'; '.join(member.name for member in members)}."
    return Item("todo" if faults else "done", "Reflections", text)


def worksheet_item(folder: Path, members: list[Member]) -> Item:
    try:
        filled = filled_rows(folder / WORKSHEET)
    except UnreadableWorksheet as error:
        return Item("todo", WORKSHEET, f"{error}.")
    if not filled:
        return Item("todo", WORKSHEET, "It is untouched. Fill it in, and save it in this folder.")
    empty = "; ".join(section.title for section in SECTIONS if section.title not in filled)
    faults = [f"Still empty: {empty}."] if empty else []
    if SHARES.title in filled:
        faults += _share_faults(filled[SHARES.title], len(members))
    text = " ".join(faults) or "Every part is filled in, and the shares add up."
    return Item("todo" if faults else "done", WORKSHEET, text)


def _share_faults(table: list[list[str]], members: int) -> list[str]:
    column = table[0].index(SHARES.columns[1])
    shares = [row[column] for row in table[1:] if row[column]]
    numbers = [re.fullmatch(r"(\d+(?:[.,]\d+)?)\s*%?", share) for share in shares]
    if not all(numbers) or len(shares) < max(members, 1):
        return ["Give each member's share as a percentage, like 50%."]
    total = sum(float(number[1].replace(",", ".")) for number in numbers if number)
    is_whole = abs(total - 100) < 1.1  # three thirds may be 99%
    return [] if is_whole else [f"The shares add up to {total:g}%, not 100%."]
