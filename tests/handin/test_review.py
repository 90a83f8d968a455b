import json
import os
import shutil

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeanslab.handin import review
from kmeanslab.handin.contents import own_files
from kmeanslab.handin.copies import add_copies
from kmeanslab.handin.rerun import Notebook
from kmeanslab.notebook.cells import Cell
from kmeanslab.notebook.team import read_team
from kmeanslab.project import EXPLORER_SETTINGS, PART1, PART2, REPORT, WORKSHEET
from kmeanslab.shape import Shape, this_handout

TEAM = read_team("Ada Example (aexample)\nBo Sample (bsample)").members


def copies(project):
    files, _ = own_files(project.folder, project.shape, [])
    items = add_copies(files, project.folder, project.shape)
    return {item.subject: item.text for item in items}, files


@pytest.mark.parametrize("name", ["report (1).ipynb", "Bos version.ipynb", "from Bo/report.ipynb"])
def test_a_partners_copy_is_found_whatever_its_name_date_or_editor(project, name):
    project.write(reflection_2="Written by: Bo\n\nOnly in my copy.")
    book = nbformat.read(project.folder / REPORT, 4)
    for number, cell in enumerate(book.cells):
        cell.update(metadata={}, id=f"new{number}")
    (project.folder / name).parent.mkdir(exist_ok=True)
    nbformat.write(book, project.folder / name)
    os.utime(project.folder / name, (0, 1e9))
    project.write()
    (found,) = copies(project)[0].items()
    assert found[0] == name and f"{REPORT} lacks, such as “Only in my copy.”" in found[1]


def test_a_copy_with_nothing_more_and_other_files_are_passed_over(project):
    folder = project.folder
    project.write(results_bits="YOUR ANSWER HERE")
    shutil.copy(folder / PART2, folder / "earlier.ipynb")
    project.write(results_bits="a first try")
    (folder / ".ipynb_checkpoints").mkdir()
    shutil.copy(folder / PART2, folder / ".ipynb_checkpoints")
    project.write()
    shutil.copy(folder / WORKSHEET, folder / "same.xlsx")
    for name in ("damaged.ipynb", f"~${WORKSHEET}"):
        (folder / name).write_text("{")
    scratch = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 + 1")])
    nbformat.write(scratch, folder / "Untitled.ipynb")
    assert copies(project)[0] == {}
    scratch.cells[0].source = "def recolorImage(a, b):\n    return a"
    nbformat.write(scratch, folder / "Untitled.ipynb")
    assert f"{PART2} lacks" in copies(project)[0]["Untitled.ipynb"]


def test_a_renamed_notebook_or_worksheet_is_handed_in(project):
    (project.folder / PART1).rename(project.folder / "final.ipynb")
    (project.folder / WORKSHEET).rename(project.folder / "plan.xlsx")
    found, files = copies(project)
    assert set(found) == {"final.ipynb", "plan.xlsx"} < set(files)


def test_a_partners_worksheet_is_found(project):
    project.fill_worksheet("ours.xlsx", [0.6, 0.4])
    assert "60%" in copies(project)[0]["ours.xlsx"]


def test_the_files_that_notebooks_name_go_in_the_zip(tmp_path):
    folder = tmp_path / "project"
    own = ["plot (1).png", "a b.jpg", "figures/é.png", "data/me.jpg", "table.csv", "Zoë.jpg"]
    for name in [*own, "data/bird_small.png", "unnamed.png", "paper.pdf", "../outside.png"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("x")
    (folder / EXPLORER_SETTINGS).write_text(json.dumps({"explorer": {"picture": "Zoë.jpg"}}))
    text = "![](plot%20(1).png) ![x](<a b.jpg> 'title') <img src='./figures/é.png' width=9>"
    text += "\n![](../outside.png) ![](gone.png) ![](attachment:image.png)"
    code = """print("it's", 'table.csv'); f("me.jpg", "bird_small.png", "paper.pdf")"""
    files, items = own_files(folder, this_handout(), [Cell("markdown", text), Cell("code", code)])
    assert set(files) == {*own, EXPLORER_SETTINGS}
    assert [item.subject for item in items] == ["../outside.png", "gone.png"]


@given(st.lists(st.sampled_from([*"\"'()<>/\\.%\n\0 ~a", "![](", "src=", ".png", "..", "%00"])))
def test_no_text_names_a_file_outside_the_folder(tmp_path_factory, pieces):
    folder = tmp_path_factory.getbasetemp() / "names" / "project"
    folder.mkdir(parents=True, exist_ok=True)
    (folder.parent / "a.png").write_text("x")
    cells = [Cell(kind, "".join(pieces)) for kind in ("code", "markdown")]
    assert own_files(folder, Shape({}), cells)[0] == {}


def test_a_save_that_came_too_late_is_told(project):
    notebooks = [Notebook.of(project.folder / name) for name in (PART1, PART2, REPORT)]
    project.write(results_bits="typed since")
    items = review.saving_items([PART1, PART2], notebooks, project.folder)
    assert [item.mark for item in items] == ["done", "todo", "note"]
    (project.folder / f"~${WORKSHEET}").touch()
    assert [item.subject for item in review.saving_items([], [], project.folder)] == [WORKSHEET]


@pytest.mark.parametrize(
    ("listed", "fault"),
    [
        ("Ada Example (aexample)\nBo Sample", "“Bo Sample”"),
        ("Ada Example (aexample) and Bo Sample (bsample)", "“Ada Example (aexample) and"),
        ("Ada Example (aexample)\nBo Sample (AExample)", "aexample is there twice"),
        ("YOUR ANSWER HERE", "Nobody"),
    ],
)
def test_the_team_list_must_keep_its_form(listed, fault):
    item = review.team_item(read_team(listed))
    assert item.mark == "todo" and fault in item.text


@pytest.mark.parametrize(
    ("second", "mark", "told"),
    [
        ("Written by: Sample, Bo\n\nIt was fun.", "done", "Bo Sample"),
        ("Written by: Ada\n\nIt was fun.", "todo", "Bo Sample has none"),
        ("Written by: Bo\n\nYOUR ANSWER HERE", "todo", "Bo Sample has none"),
        ("Written by: Cy Other\n\nIt was fun.", "todo", "“Cy Other”"),
        ("Written by:\n\nYOUR ANSWER HERE\n\nIt was fun.", "todo", "Bo Sample has none"),
    ],
)
def test_each_member_needs_a_reflection_of_their_own(second, mark, told):
    texts = {"reflection_1": "Written by: Ada Example\n\nIt was hard.", "reflection_2": second}
    item = review.reflection_item({n: [Cell("markdown", t)] for n, t in texts.items()}, TEAM)
    assert item.mark == mark and told in item.text


@pytest.mark.parametrize(
    ("shares", "fault"),
    [
        ([0.5, 0.5], ""),
        ([0.33, 0.33, 0.33], ""),
        (["33,3 %", "66.7"], ""),
        ([0.6, 0.6], "120%"),
        ([1], "each member"),
        (["half", "half"], "percentage"),
    ],
)
def test_the_shares_must_add_up(project, shares, fault):
    project.fill_worksheet(WORKSHEET, shares)
    item = review.worksheet_item(project.folder, TEAM)
    assert item.mark == ("todo" if fault else "done") and fault in item.text
