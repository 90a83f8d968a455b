"""The explorers in a real kernel: headless, and in JupyterLab under Chromium."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image
from playwright.sync_api import expect

from browser import browser_page, jupyter_lab, lab_command, needs_browser, open_notebook, run_all

ROOT = Path(__file__).parents[2]
ANSWERS = [
    (ROOT / "tests" / "answers" / name / "right_plain.py").read_text(encoding="utf-8")
    for name in ("labelKMeans", "kMeansCompute", "imageCompress")
]
SET_UP = f"""
import sys; sys.path.insert(0, {str(ROOT / "assignment")!r})
import numpy as np
from kmeanslab import euclidean, initialMeans, pairwiseDistances
from kmeanslab import exploreCompression, exploreSteps, exploreSweep
"""
CELLS = [
    "\n".join([SET_UP, *ANSWERS]),
    "exploreSteps()",
    "exploreSweep(kMeansCompute, labelKMeans)",
    "exploreCompression(imageCompress)",
    "def mine(*args):\n    raise NotImplementedError\nexploreSteps(mine)",
]
MEND = "def mine(*args):\n    return kMeansCompute(*args)"


def notebook():
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def stills(cell):
    """What a PDF or formgrader can show of a cell: its PNGs and its plain text."""
    bundles = [output["data"] for output in cell.outputs]
    return sum("image/png" in data for data in bundles), "".join(d["text/plain"] for d in bundles)


def test_a_headless_run_leaves_one_still_picture_for_each_explorer():
    done = NotebookClient(notebook(), timeout=300, store_widget_state=False).execute()
    expected = [(1, "a recorded run"), (1, "Accuracy"), (1, "16 colours"), (0, "not written yet")]
    for cell, (pictures, words) in zip(done.cells[1:], expected, strict=True):
        count, text = stills(cell)
        assert count == pictures and words in text and "{" not in text
    assert len(nbformat.writes(done)) < 1_000_000


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    nbformat.write(notebook(), folder / "explorers.ipynb")
    return folder


class Panel:
    """One explorer on the page. Every action waits until the picture has changed."""

    def __init__(self, page, number):
        self.box = page.locator(".kmeans-explorer").nth(number)
        self.picture = self.box.locator("img")

    def control(self, label):
        name = self.box.page.locator("label", has_text=re.compile(f"^{label}$"))
        return self.box.locator(".widget-inline-hbox", has=name)

    def changes(self, action, words):
        before = self.picture.get_attribute("src")
        action()
        expect(self.picture).not_to_have_attribute("src", before)
        expect(self.picture).to_have_attribute("alt", re.compile(re.escape(words)))

    def choose(self, label, option, words):
        self.changes(lambda: self.control(label).locator("select").select_option(option), words)

    def nudge(self, label, key, words):
        boxed = label in ("Seed", "Tolerance")  # their sliders stand beside them
        holder = self.control(label).locator("..") if boxed else self.control(label)
        handle = holder.locator(".noUi-handle, .ui-slider-handle")  # versions 8 and 7
        self.changes(lambda: handle.press(key), words)

    def field(self, label):
        return self.control(label).locator("input, .widget-readout")

    def type(self, label, text, words):
        self.field(label).fill(text)
        self.changes(lambda: self.field(label).press("Enter"), words)

    def press(self, label):
        self.box.get_by_role("button", name=label).press("Enter")


def use_steps(steps):
    steps.nudge("Half-step", "ArrowRight", "Iteration 1, assign")
    steps.changes(lambda: steps.press("Next"), "Iteration 1, move")
    steps.nudge("Tolerance", "ArrowRight", "tolerance 0.03")
    steps.changes(lambda: steps.press("Back"), "Iteration 1, assign")
    steps.changes(lambda: steps.press("Find a stuck start"), "Start")
    expect(steps.field("Seed")).to_have_value("7")
    steps.nudge("Seed", "ArrowLeft", "Start")
    steps.type("Half-step", "3", "Iteration 2, assign")
    steps.type("Seed", "17", "Iteration 2, assign")
    steps.type("Tolerance", "50", "tolerance 10: stop")
    expect(steps.field("Tolerance")).to_have_value("10")
    steps.choose("Distance", "manhattan", "recorded")
    steps.choose("Data set", "2", "recorded")
    steps.choose("k", "4", "recorded")
    steps.type("Half-step", "0", "Start")
    steps.changes(steps.box.locator(".widget-play button").first.click, "10: stop")


def use_sweep(sweep, folder):
    sweep.type("Iterations", "99", "90.3%")
    expect(sweep.field("Iterations")).to_have_text("30")
    sweep.type("Tolerance", "0.1", "57.3%")
    sweep.type("Seed", "123", "tolerance 0.1")
    sweep.field("Tolerance").fill("0.05")  # with no Enter
    sweep.box.get_by_role("button", name="Keep this run").click()
    expect(sweep.box.locator("tr").last).to_contain_text(re.compile(r"123\s*30\s*0\.05"))
    sweep.press("Forget the last")
    expect(sweep.box.locator("tr")).to_have_count(0)
    sweep.type("Iterations", "5", "of 5")
    sweep.nudge("Iterations", "ArrowRight", "of 6")
    sweep.nudge("Tolerance", "End", "used: 1 of 6")
    sweep.nudge("Seed", "ArrowLeft", "tolerance 10")
    sweep.choose("Data set", "1", "Accuracy")
    sweep.choose("k", "2", "Accuracy 66.7%")
    sweep.press("Keep this run")
    expect(sweep.box.locator("tr").last).to_contain_text("66.7%")
    assert (folder / "kept_runs.json").exists()
    sweep.press("Forget the last")
    expect(sweep.box.locator("tr")).to_have_count(0)


def use_compression(photo, folder):
    photo.type("k", "14", "14 colours")
    photo.nudge("k", "ArrowRight", "15 colours")
    photo.type("Tolerance", "0.2", "tol 0.2,")
    photo.type("Tolerance", "0", "tol 0.0001,")
    photo.type("Iterations", "2", "maxIter 2 ")
    photo.nudge("Iterations", "Home", "15 colours")
    photo.nudge("Iterations", "End", "15 colours")
    photo.nudge("Tolerance", "End", "15 colours")
    side = photo.control("Learn from").locator("select").input_value()
    photo.choose("Learn from", "1,024 pixels" if "4,096" in side else "4,096 pixels", "15 colours")
    photo.choose("Picture", "bird_large.tiff", "538×538")
    Image.radial_gradient("L").save(folder / "my photo.jpg")
    field = photo.control("Own photo").locator("input")
    field.fill("my photo.jpg")
    photo.changes(lambda: field.press("Enter"), "my photo.jpg, 256×256")
    for kind in ("png", "tiff"):
        photo.press(f"Save as {kind.upper()}")
        expect(photo.box).to_contain_text(f"Saved my photo_15_colours.{kind}")
        assert (folder / f"my photo_15_colours.{kind}").exists()


@needs_browser
def test_every_control_in_jupyterlab(folder):
    with jupyter_lab(folder) as lab, browser_page() as page:
        open_notebook(page, lab, "explorers.ipynb")
        run_all(page)
        expect(Panel(page, 3).box).to_contain_text("is not written yet")
        pictures = page.locator(".jp-OutputArea img:visible")
        expect(pictures).to_have_count(3)
        use_steps(Panel(page, 0))
        use_sweep(Panel(page, 1), folder)
        use_compression(Panel(page, 2), folder)
        expect(pictures).to_have_count(3)
        script = "code => jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        page.evaluate(f"{script}.requestExecute({{code}}).done.then(() => 0)", MEND)
        expect(Panel(page, 3).picture).to_have_attribute("alt", re.compile("your kMeansCompute"))
        for box in page.locator(".kmeans-explorer").all():
            assert box.evaluate("box => box.scrollWidth <= box.clientWidth"), "wider than the page"

        # The next day: the kernel is gone, and the saved notebook shows still pictures.
        lab_command(page, "docmanager:save")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        assert "widgets" not in nbformat.read(folder / "explorers.ipynb", 4).metadata
        open_notebook(page, lab, "explorers.ipynb")
        expect(pictures).to_have_count(3)
        expect(page.locator(".jp-OutputArea .jupyter-widgets:visible")).to_have_count(0)
