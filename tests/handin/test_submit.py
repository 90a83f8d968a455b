import base64
import io
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace
from threading import Event

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from nbgrader.validator import Validator
from PIL import Image

from kmeanslab.handin import steps
from kmeanslab.handin.checklist import Checklist, Item
from kmeanslab.handin.contents import ZIP
from kmeanslab.handin.kernel import fresh_kernel
from kmeanslab.handin.rerun import Notebook
from kmeanslab.handin.stills import stills
from kmeanslab.project import NOTEBOOKS, PART1, PART2, REPORT, STUDENT_FILES, WORKSHEET
from kmeanslab.provided.images import encode, psnr, readImage

PDFS = {"part2_image_compression.pdf", "report.pdf"}
UNSAVED = "Unsaved edits are left out"
SLOW = "while True:\n    pass"


def interrupt(steps):
    raise KeyboardInterrupt


def zipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def todo(checklist):
    return {item.subject: item.text for item in checklist.todo()}


def printed(content):
    cells = [cell for cell in json.loads(content)["cells"] if "outputs" in cell]
    return ["".join("".join(o.get("text", "")) for o in cell["outputs"]) for cell in cells]


def test_finished_work_gives_a_zip_to_go_on_working_from(project):
    folder = project.folder
    project.write(results_start="See ![plot](my%20plots/first.png)")
    project.add_code(PART2, "import time\ntime.sleep(1)\nopen('made.txt', 'w').write('42')")
    project.add_code(REPORT, "print(open('made.txt').read())", saved="stale")
    project.add_code(REPORT, "go = __import__('kmeanslab').submit\ngo()")
    project.add_code(REPORT, "open('ran', 'w')\nsubmit()", saved="an earlier checklist")
    (folder / "my plots").mkdir()
    Image.new("RGB", (4, 4)).save(folder / "my plots/first.png")
    for name in ("helpers.py", "report.pdf", "private.txt", *STUDENT_FILES):
        (folder / name).write_text("{}")
    before = {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    command = [sys.executable, "-Xutf8", "-c", "import kmeanslab; kmeanslab.submit()"]
    said = subprocess.check_output(command, cwd=folder, encoding="utf-8")
    assert "1 thing needs a look" in said and said.index(UNSAVED) < said.index(PART1)
    assert "Zoë Example (zexample); Bo Sample (bsample)" in said
    assert said.count("passes its self-check") == 5
    assert "to Moodle. It is due 5 May." in said
    files = zipped(folder / ZIP)
    own = {"helpers.py", "own_report.pdf", "my plots/first.png", "made.txt", *STUDENT_FILES}
    assert set(files) == {*NOTEBOOKS, *PDFS, WORKSHEET, *own}
    assert all(files[name].startswith(b"%PDF") for name in PDFS)
    assert printed(files[REPORT])[1:4] == ["", "", "42\n"]
    nbformat.validate(json.loads(files[PART2]))
    assert {path: path.read_bytes() for path in before} == before
    assert not (folder / "ran").exists()


def test_unfinished_work_and_an_endless_loop_still_give_a_zip(project, monkeypatch):
    project.write(
        kMeansCompute="def kMeansCompute(data, k, f, tol, maxIter, seed=None):\n while True: pass",
        recolorImage="def recolorImage(image, palette):\n    raise NotImplementedError()",
        compressionRatio="import os\ndef compressionRatio(height, width, k):\n    os._exit(1)",
        results_bits="YOUR ANSWER HERE",
    )
    project.add_code(PART1, "import time\ntime.sleep(999)", saved="kept")
    monkeypatch.setattr(steps, "ENDLESS_SECONDS", 4)
    checklist = steps.hand_in(project.folder, project.shape)
    missing = todo(checklist)
    assert "labelKMeans" not in missing and "kMeansCompute" in missing["imageCompress"]
    assert "not written" in missing["recolorImage"] and "quit" in missing["compressionRatio"]
    assert "limit after 4 s" in missing[PART1] and "On results_bits" in missing[PART2]
    assert set(zipped(checklist.zip_path)) == {*NOTEBOOKS, *PDFS, WORKSHEET}
    assert printed(zipped(checklist.zip_path)[PART1])[1] == "kept"


def test_an_interrupt_and_no_pandoc_still_give_a_zip(project, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("kmeanslab.handin.pdf")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "pypandoc", None)
    project.add_code(PART2, SLOW, saved="kept")
    (project.folder / PART1).write_text('{"cells": [')
    (project.folder / "report.pdf").write_bytes(b"printed from the browser")
    checklist = steps.hand_in(project.folder, project.shape, say=interrupt)
    assert "%pip install pypandoc_binary" in todo(checklist)["part2_image_compression.pdf"]
    assert "cut off" in todo(checklist)[PART1] and "stopped by you" in todo(checklist)[PART2]
    files = zipped(checklist.zip_path)
    assert set(files) == {*NOTEBOOKS, WORKSHEET, "report.pdf"}
    assert files[PART1] == b'{"cells": [' and files["report.pdf"] == b"printed from the browser"
    assert printed(files[PART2])[1] == "kept"


def test_a_one_notebook_lab_speaks_of_nothing_else(project):
    for name in (PART2, REPORT):
        (project.folder / name).unlink()
    shape = replace(project.shape, cells={PART1: project.shape.cells[PART1]})
    checklist = steps.hand_in(project.folder, shape)
    assert list(todo(checklist)) == [UNSAVED] and list(zipped(checklist.zip_path)) == [PART1]
    said = str(checklist).replace(str(project.folder), "").lower()
    for word in ("part2", "report", "team", "partner", "member", "worksheet", "image", "pdf"):
        assert word not in said


def test_a_zip_that_cannot_be_replaced_gets_another_name(project):
    for name in NOTEBOOKS:
        (project.folder / name).unlink()
    (project.folder / ZIP).mkdir()
    checklist = steps.hand_in(project.folder, project.shape, say=interrupt)
    assert checklist.zip_path.parent == project.folder
    assert list(zipped(checklist.zip_path)) == [WORKSHEET]
    assert all("is missing" in todo(checklist)[name] for name in NOTEBOOKS)


def test_a_fresh_run_survives_errors_floods_input_and_a_crash(tmp_path):
    widget = "{'application/vnd.jupyter.widget-view+json': {}, 'text/plain': 'still'}"
    saved = {
        "print(forgotten)": "as it was",
        "input()": "",
        "for n in range(200_000): print(n)": "",
        "line = display('busy', display_id=True); line.update('done')": "",
        f"display({widget}, raw=True)": "",
        "import os; os._exit(1)": "before the crash",
        "print('new')": "after the crash",
    }
    cells = [new_code_cell(c, outputs=[new_output("stream", text=saved[c])]) for c in saved]
    nbformat.write(new_notebook(cells=cells), tmp_path / PART1)
    notebook = Notebook.of(tmp_path / PART1)
    with fresh_kernel(tmp_path, Event()) as kernel:
        notebook.rerun(kernel, 300, lambda: 300)
    texts = printed(notebook.current_bytes())
    assert texts[0] == "as it was" and texts[-2:] == ["before the crash", "after the crash"]
    assert len(texts[2]) < 101_000 and texts[2].endswith("left out ...\n")
    assert [notebook.fresh[n][0]["data"] for n in (3, 4)] == [
        {"text/plain": "'done'"},
        {"text/plain": "still"},
    ]
    assert len(notebook.errors) == 2 and "NameError" in notebook.errors[0]
    assert "os._exit(1)” made Python quit" in notebook.stopped


@pytest.mark.parametrize(("kind", "most"), [("photo", 0.4), ("noise", 1), ("see-through", 1)])
def test_a_picture_shrinks_only_where_it_looks_the_same(kind, most):
    noise = np.random.RandomState(0).randint(0, 256, (60, 60, 4), dtype=np.uint8)
    pixels = {"photo": readImage("bird_large.tiff"), "noise": noise[..., :3]}.get(kind, noise)
    png = encode(Image.fromarray(pixels))
    output = {"data": {"image/png": base64.b64encode(png)}, "metadata": {"image/png": {"alt": "a"}}}
    ((mime, data),) = stills([output])[0]["data"].items()
    content = base64.b64decode(data)
    assert len(content) <= most * len(png) and output["metadata"] == {mime: {"alt": "a"}}
    assert psnr(pixels, Image.open(io.BytesIO(content))) >= 40


def test_students_text_stays_text_in_the_checklist(project):
    sections = {"Team": [Item("done", "<i>", "<script>")]}
    page = Checklist(sections, project.folder / "<u>", replace(project.shape, lms="<img>")).html()
    assert all(f"&lt;{tag}&gt;" in page for tag in ("i", "script", "img", "u"))


def test_nothing_happens_when_nbgrader_validates_the_notebook(project):
    cell = new_code_cell("from kmeanslab import submit\nsubmit()\nopen('ran', 'w')")
    nbformat.write(new_notebook(cells=[cell]), project.folder / REPORT)
    before = set(os.listdir(project.folder))
    Validator().validate(str(project.folder / REPORT))
    assert set(os.listdir(project.folder)) - before == {"ran"}
