import json
import os
import shutil
import sys
import time
import zipfile
from pathlib import Path

import nbformat
import openpyxl
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from kmeanslab.handin import review, steps, submit
from kmeanslab.handin.checklist import Checklist, Item
from kmeanslab.handin.rerun import Notebook, rerun
from kmeanslab.handin.worksheet import SECTIONS
from kmeanslab.project import FUNCTIONS, NOTEBOOKS, PART1, PART2, REPORT, WORKSHEET
from samples import ANSWERS

PDFS = {"part2_image_compression.pdf", "report.pdf"}
SETUP = "import numpy as np\nfrom kmeanslab import euclidean, initialMeans, pairwiseDistances"
SLOW = "while True:\n    pass"


def code(source, saved=None):
    outputs = [new_output("stream", text=saved)] if saved else []
    return new_code_cell(source, outputs=outputs)


def answer(name, text):
    question = new_markdown_cell(f"#### Question on {name}", id=f"question_{name}")
    return [question, new_markdown_cell(text, id=name, metadata={"nbgrader": {"grade_id": name}})]


def save(path, cells):
    nbformat.write(new_notebook(cells=cells), path)


def save_project(folder, **functions):
    for notebook in (PART1, PART2):
        sources = [
            functions.get(name) or (ANSWERS / name / "right_plain.py").read_text(encoding="utf-8")
            for name, home in FUNCTIONS.items()
            if home == notebook
        ]
        last = code("print(6 * 7)", saved="stale")
        save(folder / notebook, [code(SETUP), *map(code, sources), last])
    report = [
        *answer("team", "- Zoë Example (zexample)\n- Bo Sample (bsample)"),
        *answer("results_summary", "It worked."),
        *answer("reflection_1", "Written by: Zoë\n\nLoops are slow."),
        *answer("reflection_2", "Written by: Bo\n\nSeeds matter."),
        *answer("reflection_3", "Written by:\n\nYOUR ANSWER HERE"),
        code("import kmeanslab\ngo = kmeanslab.submit\ngo()"),
        code("open('ran.txt', 'w')\nsubmit()", saved="an earlier checklist"),
    ]
    save(folder / REPORT, report)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "Zoë's project"
    folder.mkdir()
    save_project(folder)
    shutil.copy(Path(__file__).parents[2] / "assignment" / WORKSHEET, folder)
    return folder


def interrupt_at(words):
    def say(step):
        if words in step:
            raise KeyboardInterrupt

    return say


def zipped(checklist):
    with zipfile.ZipFile(checklist.zip_path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def todo(checklist):
    return {item.subject: item.text for item in checklist.todo()}


def printed(content):
    cells = json.loads(content)["cells"]
    return ["".join("".join(o.get("text", "")) for o in cell["outputs"]) for cell in cells]


def test_finished_work_gives_a_whole_zip_and_a_clean_checklist(folder, monkeypatch, capsys):
    book = openpyxl.load_workbook(folder / WORKSHEET)
    for cell in book.active["A"]:
        if cell.value in {section.title for section in SECTIONS}:
            book.active.cell(cell.row + 3, 2, "filled")
    book.save(folder / WORKSHEET)
    (folder / "helpers.py").write_text("x = 1")
    (folder / "report.pdf").write_bytes(b"written in Word")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    monkeypatch.chdir(folder)
    submit()
    said = capsys.readouterr().out
    assert "nothing on the checklist is missing" in said and "Nothing is handed in yet" in said
    assert "Zoë Example (zexample); Bo Sample (bsample)" in said
    assert said.count("passes its self-check") == 5 and said.count("Last saved") == 3
    files = zipped(Checklist(zip_path=str(folder / steps.ZIP)))
    assert set(files) == {*NOTEBOOKS, *PDFS, WORKSHEET, "helpers.py", "own_report.pdf"}
    assert all(files[name].startswith(b"%PDF") for name in PDFS)
    assert printed(files[PART1])[-1] == "42\n"
    assert b"an earlier checklist" not in files[REPORT]
    nbformat.validate(json.loads(files[PART2]))
    assert {path: path.read_bytes() for path in before} == before
    assert not (folder / "ran.txt").exists()


def test_unfinished_work_and_an_endless_loop_still_give_a_zip(folder, monkeypatch):
    save_project(
        folder,
        kMeansCompute="def kMeansCompute(data, k, f, tol, maxIter, seed=None):\n while True: pass",
        recolorImage="def recolorImage(image, palette):\n    raise NotImplementedError()",
        compressionRatio="import os\ndef compressionRatio(height, width, k):\n    os._exit(1)",
    )
    notebook = nbformat.read(folder / PART1, 4)
    save(folder / PART1, [*notebook.cells, code(SLOW, saved="kept"), code(SLOW)])
    save(folder / REPORT, [*answer("team", "Zoë"), *answer("results_bits", "YOUR ANSWER HERE")])
    monkeypatch.setattr(steps, "ENDLESS_SECONDS", 4)
    checklist = steps.hand_in(folder, None, lambda step: None)
    missing = todo(checklist)
    assert "labelKMeans" not in missing and "kMeansCompute" in missing
    assert "so does your kMeansCompute" in missing["imageCompress"]
    assert "not written" in missing["recolorImage"] and "quit" in missing["compressionRatio"]
    assert "limit after 4 s" in missing[PART1] and "Question on results_bits" in missing[REPORT]
    assert "no username" in missing["Members"] and "untouched" in missing[WORKSHEET]
    assert set(zipped(checklist)) == {*NOTEBOOKS, *PDFS, WORKSHEET}
    assert printed(zipped(checklist)[PART1])[-2] == "kept"


def test_an_unwritten_function_is_not_blamed_on_its_caller(folder):
    stub = "def kMeansCompute(data, k, f, tol, maxIter, seed=None):\n raise NotImplementedError()"
    save_project(folder, kMeansCompute=stub)
    missing = todo(steps.hand_in(folder, None, interrupt_at(f"Starting {PART1}")))
    assert "not written yet" in missing["kMeansCompute"]
    assert "so does your kMeansCompute" in missing["imageCompress"]


def test_an_interrupt_and_a_missing_library_still_give_a_zip(folder, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("kmeanslab.handin.pdf")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "pypandoc", None)
    (folder / PART1).write_text('{"cells": [')
    (folder / "report.pdf").write_bytes(b"printed from the browser")
    checklist = steps.hand_in(folder, None, interrupt_at("Starting"))
    assert "%pip install pypandoc_binary" in todo(checklist)["part2_image_compression.pdf"]
    assert "cut off" in todo(checklist)[PART1] and "not run again" in todo(checklist)[PART2]
    saved = (*NOTEBOOKS, WORKSHEET, "report.pdf")
    assert zipped(checklist) == {name: (folder / name).read_bytes() for name in saved}


def test_a_zip_that_cannot_be_replaced_gets_another_name(tmp_path):
    (tmp_path / steps.ZIP).mkdir()
    (tmp_path / "helpers.py").write_text("x = 1")
    checklist = steps.hand_in(tmp_path, None, interrupt_at("Starting"))
    assert Path(checklist.zip_path).parent == tmp_path
    assert list(zipped(checklist)) == ["helpers.py"]
    assert all("is missing" in todo(checklist)[name] for name in NOTEBOOKS)


def test_a_fresh_run_survives_errors_floods_input_and_a_crash(tmp_path):
    widget = "{'application/vnd.jupyter.widget-view+json': {}, 'text/plain': 'still'}"
    cells = [
        code("print(forgotten)", saved="as it was"),
        code("input()"),
        code("for n in range(200_000): print(n)"),
        code("line = display('busy', display_id=True); line.update('done')"),
        code(f"display({widget}, raw=True)"),
        code("import os; os._exit(1)", saved="before the crash"),
        code("print('new')", saved="after the crash"),
    ]
    save(tmp_path / PART1, cells)
    notebook = Notebook.of(tmp_path / PART1)
    rerun(notebook, tmp_path, 300, 300, lambda step: None)
    texts = printed(notebook.current_bytes())
    assert texts[0] == "as it was" and texts[-2:] == ["before the crash", "after the crash"]
    assert len(texts[2]) < 101_000 and texts[2].endswith("left out ...\n")
    assert [notebook.fresh[n][0]["data"] for n in (3, 4)] == [
        {"text/plain": "'done'"},
        {"text/plain": "still"},
    ]
    assert len(notebook.errors) == 2 and "NameError" in notebook.errors[0]
    assert "os._exit(1)” made Python quit" in notebook.stopped


def test_work_that_the_zip_may_lack_is_warned_of(folder):
    report = Notebook.of(folder / REPORT)
    assert review.looks_unsaved(report) == review.newer_work(report, folder) == []
    os.utime(folder / REPORT, (0, time.time() - 7300))
    assert "2 hours ago" in review.looks_unsaved(Notebook.of(folder / REPORT))[0]
    shutil.copy(folder / REPORT, folder / "report (1).ipynb")
    assert "report (1).ipynb is newer" in review.newer_work(report, folder)[0]
    save(folder / REPORT, answer("team", "typed since"))
    assert "too late for this zip" in review.newer_work(report, folder)[0]


@pytest.mark.parametrize(
    ("second", "expected"),
    [("Written by:\n\nYOUR ANSWER HERE", "1 of 2"), ("Written by:\n\nIt was fun.", "not signed")],
)
def test_each_member_needs_a_signed_reflection(tmp_path, second, expected):
    cells = [*answer("team", "Ada Example and Bo Sample"), *answer("reflection_2", second)]
    save(tmp_path / REPORT, [*cells, *answer("reflection_1", "Written by: Ada\n\nIt was fun.")])
    report = Notebook.of(tmp_path / REPORT)
    item = review.answer_items(report, review.team_of(report))[-1]
    assert item.mark == "todo" and expected in item.text


def test_students_text_stays_text_in_the_checklist():
    page = Checklist({"Team": [Item("done", "<i>", "<script>")]}, ["<img>"], "<u>").html()
    assert all(f"&lt;{tag}&gt;" in page for tag in ("i", "script", "img", "u"))


def test_nothing_happens_when_nbgrader_validates_the_notebook(tmp_path, monkeypatch):
    from nbgrader.validator import Validator

    import kmeanslab

    monkeypatch.setenv("PYTHONPATH", str(Path(kmeanslab.__file__).parents[1]))
    save(tmp_path / REPORT, [code("from kmeanslab import submit\nsubmit()\nopen('ran.txt', 'w')")])
    Validator().validate(str(tmp_path / REPORT))
    assert {path.name for path in tmp_path.iterdir()} == {REPORT, "ran.txt"}
