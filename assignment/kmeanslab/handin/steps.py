"""The steps of submit(). Whatever goes wrong in one, the zip is still written."""

import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from threading import Event

from ..notebook.answers import answer_text, find_answers
from ..notebook.cells import UnreadableNotebook
from ..notebook.team import read_team
from ..project import PART1, PART2, REPORT
from ..shape import Shape
from . import review
from .checklist import Checklist, Item
from .contents import own_files, write_zip
from .copies import add_copies
from .kernel import fresh_kernel
from .printing import add_pdf
from .rerun import Notebook
from .saving import save_open_notebooks
from .selfchecks import SelfChecks

MINUTES = {PART1: 5, PART2: 10, REPORT: 3}  # loops may need 5 for Part II; some laptops are slow
ENDLESS_SECONDS = 15  # for each cell, once a self-check has met an endless loop

Say = Callable[[str], None]


def hand_in(
    folder: Path, shape: Shape, minutes: float | None = None, say: Say = lambda steps: None
) -> Checklist:
    """Write the zip in `folder`. `say` is told twice a second what is being done."""
    saved = save_open_notebooks(folder)
    notebooks, unreadable = _read_notebooks(folder, shape)
    found = {n.name: find_answers(n.cells, shape.cells[n.name]) for n in notebooks}
    answers = {name: cells for f in found.values() for name, cells in f.answers.items()}
    team = read_team(answer_text(answers.get("team", [])))
    authors = ", ".join(member.name for member in team.members)

    checks = SelfChecks(shape.functions)
    pdfs: dict[str, bytes] = {}
    print_out = partial(add_pdf, pdfs, shape=shape, folder=folder, authors=authors)
    printed = _run_and_print(notebooks, checks, print_out, folder, minutes, say)

    files, left_out = own_files(folder, shape, [cell for n in notebooks for cell in n.cells])
    files |= {notebook.name: notebook.current_bytes() for notebook in notebooks} | pdfs
    written = [item for name in found for item in review.answer_items(name, found[name])]
    if "reflection" in shape.items:
        written.append(review.reflection_item(answers, team.members))
    teamwork = [review.team_item(team)] if shape.in_teams else []
    if "teamwork" in shape.items:
        teamwork.append(review.worksheet_item(folder, team.members))
    sections = {
        "Is all your work in it?": [
            *review.saving_items(saved, notebooks, folder),
            *unreadable,
            *add_copies(files, folder, shape),
            *left_out,
        ],
        "Fresh runs": list(map(review.run_item, notebooks)),
        "Self-checks": checks.items(),
        "Written answers": written,
        "Team": teamwork,
        "The zip": [*printed, Item("note", "It holds", ", ".join(sorted(files)))],
    }
    sections = {title: items for title, items in sections.items() if items}
    return Checklist(sections, write_zip(files, folder), shape)


def _read_notebooks(folder: Path, shape: Shape) -> tuple[list[Notebook], list[Item]]:
    notebooks, unreadable = [], []
    for name in shape.notebooks:
        try:
            notebooks.append(Notebook.of(folder / name))
        except (UnreadableNotebook, OSError) as error:
            text = f"{error}. Your work must be saved under exactly this name, in {folder}."
            unreadable.append(Item("todo", name, text))
    return notebooks, unreadable


def _run_and_print(
    notebooks: list[Notebook],
    checks: SelfChecks,
    print_out: Callable[[Notebook], list[Item]],
    folder: Path,
    minutes: float | None,
    say: Say,
) -> list[Item]:
    """Do both side by side, and return the items on the PDFs. An interrupt ends only the runs."""
    stop, ran = Event(), {notebook.name: Event() for notebook in notebooks}

    def job(notebook: Notebook) -> list[Item]:
        def cell_seconds() -> float:
            return ENDLESS_SECONDS if checks.endless(notebook.name) else math.inf

        try:
            with fresh_kernel(folder, stop) as kernel:
                if notebook.name == REPORT:  # it shows files that the others save
                    for name in ran.keys() - {REPORT}:
                        ran[name].wait()
                notebook.rerun(kernel, 60 * (minutes or MINUTES[notebook.name]), cell_seconds)
        except Exception as error:
            notebook.stopped = f"It could not be run again ({error}), so it goes in as saved."
        ran[notebook.name].set()
        notebook.step = "making its PDF"
        items = [] if notebook.name == PART1 else print_out(notebook)
        notebook.step = "done"
        return items

    with ThreadPoolExecutor(len(notebooks) + 1) as pool:
        jobs = [pool.submit(job, notebook) for notebook in notebooks]
        waiting: set[Future] = {pool.submit(checks.run, folder, stop), *jobs}
        while waiting:
            try:
                waiting = wait(waiting, timeout=0.5).not_done
                say("\n".join(f"{notebook.name}: {notebook.step}" for notebook in notebooks))
            except KeyboardInterrupt:
                stop.set()
    return [item for done in jobs for item in done.result()]
