"""The explorers without a browser: what they say, reuse and save."""

import re
import sys
import threading
from pathlib import Path
from types import FunctionType, ModuleType

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from kmeanslab import euclidean, exploreCompression, exploreSteps, exploreSweep, readImage, showRun
from kmeanslab.explorers import student
from kmeanslab.explorers.painter import Painter
from kmeanslab.explorers.photos import Compressed, apply_palette
from kmeanslab.notebook.advice import NotReady
from kmeanslab.project import find_data
from kmeanslab.provided.images import palette_png, psnr, saveImage, split_colours
from kmeanslab.shape import this_handout

STUCK_SEED = this_handout().stuck_seed


def move(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].value = value
    return explorer.caption


def press(explorer, label):
    rows = [row for row in explorer.children if hasattr(row, "children")]
    next(b for r in rows for b in r.children if getattr(b, "description", "") == label).click()
    return explorer.status.value


@pytest.fixture
def sweep(model):
    return exploreSweep(model["kMeansCompute"], model["labelKMeans"])


def test_steps_alternate_and_stop_at_the_tolerance(model):
    steps = exploreSteps(model["kMeansCompute"])
    assert steps.caption.startswith("Start: 3 of the points")
    assert move(steps, step=1).startswith("Iteration 1, assign")
    assert "not below the tolerance 0.01: go on" in move(steps, step=2)
    assert "is below the tolerance 0.01: stop" in move(steps, step=steps.step.max)
    assert "is below the tolerance 10: stop" in move(steps, tol=10)
    assert steps.step.max == 2


def test_steps_stop_where_the_function_does(model):
    def acts_on(tolerance):
        return lambda data, k, f, tol, *rest: model["kMeansCompute"](data, k, f, tolerance, *rest)

    hasty, endless = exploreSteps(acts_on(np.inf)), exploreSteps(acts_on(0))
    assert (hasty.step.max, endless.step.max) == (2, 60)
    assert "not below the tolerance 0.01, but your function stops here" in move(hasty, step=2)
    assert "is below the tolerance 0.01, but your function goes on" in move(endless, step=20)
    sweep = exploreSweep(acts_on(np.inf), model["labelKMeans"])
    assert "1 of 5.\nYour function stopped early" in sweep.caption


def test_an_open_explorer_follows_a_mended_function_or_helper(model, monkeypatch):
    notebook = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", notebook)
    notebook.right = model["kMeansCompute"]
    exec("def mine(*args): raise NotImplementedError", vars(notebook))
    steps, drawn = exploreSteps(notebook.mine), []
    steps.scenes = lambda scenes=steps.scenes: drawn.append(1) or scenes()

    def run_cell(source):
        exec(source, vars(notebook))
        steps.follow_code()

    mended = "def mine(data, k, f, tol, *rest): return right(data, k, f, helper(tol), *rest)"
    run_cell(f"def helper(tol): return 99\n{mended}")
    assert steps.step.max == 2 and "does not pass" in steps.warning.value
    run_cell("def helper(tol): return tol")
    assert steps.step.max == 10 and steps.warning.value == ""
    run_cell("def helper(tol): return tol\nscratch = 1")
    assert len(drawn) == 2


def test_an_explorer_reopens_as_it_was_left(model):
    Image.radial_gradient("L").save("mine.png")
    photo = exploreCompression(model["imageCompress"])
    assert not Path("explorer_settings.json").exists()
    photo.own.value = "mine.png"
    left = move(photo, k=5, tol=0.02, side=32)
    assert exploreCompression(model["imageCompress"]).caption == left
    Path("mine.png").unlink()
    assert re.match(r"5 colours.*\nbird_small", exploreCompression(model["imageCompress"]).caption)
    left = move(exploreSteps(), dataset=2, step=3)
    assert exploreSteps().caption == left


@pytest.mark.parametrize("saved", ["", "[1]", "{%s: 1}", '{%s: {"k": [], "tol": NaN}}'])
def test_damaged_settings_are_ignored(saved):
    opening = exploreSteps()
    Path("explorer_settings.json").write_text(saved.replace("%s", f'"{opening.name}"'))
    assert exploreSteps().caption == opening.caption


def test_a_data_set_is_named_in_any_way_or_refused_in_one_line():
    assert exploreSteps(dataset="dataset2").values()["dataset"] == 2
    with pytest.raises(NotReady, match="dataset must be 1 or 2, not 3"):
        exploreSteps(dataset=3)


def test_a_new_k_shows_its_run_before_the_other_seeds_are_tried(sweep):
    views = []
    sweep.view.observe(lambda change: views.append(change.new), "value")
    headline = move(sweep, k=4).partition("\n")[0]
    move(sweep, k=3)
    assert ["Trying the other seeds" in view for view in views] == [True, False, False]
    assert headline in views[0]


def test_recorded_steps_tell_the_same_story_and_say_that_they_are_recorded(model):
    own, played = exploreSteps(model["kMeansCompute"]), exploreSteps()
    settings = {"dataset": 2, "k": 4, "distance": "chebyshev", "seed": 3, "step": 4}
    expected = move(own, **settings).replace("your kMeansCompute", "a recorded run")
    assert move(played, **settings) == expected


def test_a_stuck_start_is_found_only_where_there_is_one():
    steps = exploreSteps()
    assert f"Seed {STUCK_SEED} ends" in press(steps, "Find a stuck start")
    assert steps.values()["seed"] == STUCK_SEED
    move(steps, dataset=2)
    assert "much the same cost" in press(steps, "Find a stuck start")


def test_the_sweep_says_why_the_run_stopped(sweep):
    assert "5 of 5.\nIt stopped at the limit, with the means still moving" in sweep.caption
    assert "stopped because no mean moved as much as the tolerance" in move(sweep, limit=30)
    used = sweep.scene().outcome.iterations
    assert "at the limit, and no mean moved" in move(sweep, limit=used)
    assert move(sweep, dataset=1).startswith("Accuracy 100.0%, with 0 of")


def test_a_reused_backdrop_gives_the_same_picture_as_a_fresh_one(model, sweep):
    steps, photo = exploreSteps(), exploreCompression(model["imageCompress"])
    move(steps, seed=7, step=9, k=4, tol=0.1)
    move(sweep, limit=12, seed=2, tol=0.3)
    move(photo, k=32, limit=2)
    move(photo, k=3)
    for explorer in (steps, sweep, photo):
        assert explorer.picture.tobytes() == Painter().paint(explorer.scene()).tobytes()
    assert plt.get_fignums() == []


def test_results_are_reused_but_not_by_the_next_explorer(model):
    calls = []

    def counted(*args):
        calls.append(args)
        return model["kMeansCompute"](*args)

    sweep = exploreSweep(counted, model["labelKMeans"])
    opening = len(calls)
    move(sweep, limit=9)
    move(sweep, limit=5)
    move(sweep, limit=9)
    Path("explorer_settings.json").unlink()
    assert len(calls) == opening + 1
    exploreSweep(counted, model["labelKMeans"])
    assert len(calls) == 2 * opening + 1


def test_a_long_wait_shows_progress(model):
    ticked, slow = threading.Event(), []

    def waits(*args):
        assert not slow or ticked.wait(60)
        return model["kMeansCompute"](*args)

    steps, lines = exploreSteps(waits), []
    steps.progress.observe(lambda change: (lines.append(change.new), ticked.set()), "value")
    slow.append(True)
    move(steps, seed=1)
    assert "Running your code" in lines[0] and lines[-1] == ""
    assert steps.picture


def unwritten(*args):
    raise NotImplementedError


def crashes(data, *args):
    return data["<b>"]


def endless(*args):
    while True:
        pass


def interrupted(*args):
    raise KeyboardInterrupt


def gives(means=((0, 0),) * 3, clusters=(0,) * 300, count=1):
    return lambda *args: (means, clusters, count)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (unwritten, "is not written yet"),
        (FunctionType(crashes.__code__, {}), 'The line was: return data["<b>"]'),
        (endless, "still running"),
        (interrupted, "Stopped"),
        ("kMeansCompute", "without quotes"),
        (lambda *args: None, "returned nothing"),
        (lambda *args: (1, 2), "should return 3 things"),
        (gives(means=np.zeros((2, 3))), "means with shape (2, 3), not (3, 2)"),
        (gives(means=np.full((3, 2), np.nan)), "NaN"),
        (gives(means=[[0, 0], [0]]), "not an array of numbers"),
        (gives(clusters=[3] * 300), "returned 3 in clusters"),
        (gives(count=0), "returned 0 in numIter"),
    ],
)
def test_a_broken_function_gets_a_message_and_no_picture(function, words, monkeypatch):
    monkeypatch.setattr(student, "SECONDS_PER_CALL", 0.2 if function is endless else 60)
    steps = exploreSteps(function)
    assert words in steps.caption
    assert "<img" not in steps.view.value and "<b>" not in steps.view.value


def test_a_subtle_mistake_gets_a_warning_that_follows_the_run_into_the_report(model, sweep):
    def ignores_the_distance(data, k, distFunc, *rest):
        return model["kMeansCompute"](data, k, euclidean, *rest)

    wrong = exploreSweep(ignores_the_distance, model["labelKMeans"])
    assert wrong.picture and "kMeansCompute does not pass its self-check" in wrong.warning.value
    press(wrong, "Keep this run")
    assert "self-check failed" in wrong.table.value
    press(sweep, "Keep this run")  # the same settings, with the mistake mended
    assert sweep.warning.value == "" and "self-check failed" not in sweep.table.value


def test_an_experiment_on_unwritten_code_shows_one_line_and_no_traceback(model):
    def unwritten(*args):
        raise NotImplementedError

    with pytest.raises(ValueError) as problem:
        showRun(unwritten, model["labelKMeans"], "dataset1")
    (line,) = problem.value._render_traceback_()
    assert line.startswith("kMeansCompute is not written yet")


def test_plots_and_prints_in_a_function_are_not_shown(model, capsys):
    def chatty(*args):
        print("here")
        plt.figure("my plot")
        return model["kMeansCompute"](*args)

    assert exploreSteps(chatty).picture
    assert plt.get_fignums() == [] and "here" not in capsys.readouterr().out


def test_the_other_explorers_name_the_function_at_fault(model):
    sweep = exploreSweep(model["kMeansCompute"], lambda *args: [1, 2])
    assert sweep.caption.startswith("labelKMeans returned dataLabels with shape (2,)")
    assert "no run to keep" in press(sweep, "Keep this run")
    photo = exploreCompression(lambda image, k, *args: (np.full((k, 3), 0.5), image[..., 0]))
    assert photo.caption.startswith("imageCompress returned 0.5 in palette")
    assert "no picture to save" in press(photo, "Save as PNG")
    assert not Path("kept_runs.json").exists() and not list(Path().glob("*.png"))


def test_compression_reports_the_students_own_result(model):
    explorer, bird = exploreCompression(model["imageCompress"]), readImage("bird_small.png")
    move(explorer, side=128, k=32)
    palette, indices = model["imageCompress"](bird, 32, 0.001, 20, 15)
    assert "82,688 bits instead of 393,216" in explorer.caption
    assert f"PSNR {psnr(bird, palette[indices]):.1f} dB" in explorer.caption
    for label in ("Save as PNG", "Save as TIFF", "Save as PNG"):
        press(explorer, label)
    for ending in (".png", ".tiff", "_2.png"):
        with Image.open(f"bird_small_32_colours{ending}") as saved:
            assert saved.mode == "P"
            assert (np.array(saved.convert("RGB")) == palette[indices]).all()
    size = saveImage("mine.png", palette[indices])
    assert Path("bird_small_32_colours.png").read_bytes() == Path("mine.png").read_bytes()
    assert f"has {find_data('bird_small.png').stat().st_size:,} bytes" in explorer.caption
    assert f"the result shown has {size:,}" in explorer.caption


@given(st.integers(1, 40), st.integers(1, 40), st.integers(2, 256))
def test_counted_bits_agree_with_the_formula(model, height, width, k):
    result = Compressed(None, np.zeros((k, 3), np.uint8), np.zeros((height, width), np.uint8))
    assert result.bits == model["compressionRatio"](height, width, k)[0]


@given(st.integers(0, 999), st.sampled_from([4, 30, 256]), st.integers(1, 32))
def test_applying_a_palette_is_recolouring_however_dark_the_photo(model, seed, levels, k):
    random = np.random.RandomState(seed)
    photo, palette = (random.randint(0, levels, shape, np.uint8) for shape in [(9, 7, 3), (k, 3)])
    result, expected = apply_palette(photo, palette), model["recolorImage"](photo, palette)
    assert np.array_equal(result.image, expected)
    assert result.png_bytes == len(palette_png(*split_colours(expected)))


def test_a_phone_photo_is_saved_upright_at_full_size(model):
    exif = Image.Exif()
    exif[0x0112] = 6  # taken with the phone held upright
    Image.fromarray(readImage("bird_small.png")).resize((4000, 3000)).save("mé $1.jpg", exif=exif)
    explorer = exploreCompression(model["imageCompress"])
    explorer.own.value = '"mé $1.jpg" '
    assert "mé $1.jpg, 450×600 pixels (a preview; it is saved at 3000×4000)" in explorer.caption
    assert "3000×4000" in press(explorer, "Save as TIFF")
    with Image.open("mé $1_16_colours.tiff") as saved:
        assert (saved.mode, saved.size) == ("P", (3000, 4000))
        assert len(saved.getcolors()) <= 16


@pytest.mark.parametrize("size", [(1, 1), (2000, 2)])
def test_odd_pictures_work(model, size):
    Image.new("L", size, 90).save("grey.png")
    assert "No loss" in exploreCompression(model["imageCompress"], "grey.png").caption


def test_an_unreadable_photo_is_reported_and_can_be_tried_again(model):
    explorer = exploreCompression(model["imageCompress"])
    explorer.own.value = "me.png"
    assert "no file called" in explorer.status.value
    Path("me.png").write_bytes(b"not a picture")
    explorer.own.value = "me.png"
    assert "me.png is cut off" in explorer.status.value
    assert "bird_small.png" in explorer.caption
    for size in (8, 9):
        Image.new("RGB", (size, size)).save("me.png")
        explorer.own.value = "me.png"
        assert f"me.png, {size}×{size}" in explorer.caption


def test_kept_runs_outlive_the_explorer(model, sweep):
    for limit in (2, 3, 2, 20):
        move(sweep, limit=limit)
        press(sweep, "Keep this run")
    assert "Forgot run 3" in press(sweep, "Forget the last")
    later = exploreSweep(model["kMeansCompute"], model["labelKMeans"])
    assert later.table.value == sweep.table.value
    assert later.table.value.count("<tr>") == 3
    assert move(later, limit=3).split()[1].rstrip(",") in later.table.value


def test_a_damaged_list_of_runs_is_never_overwritten(sweep):
    Path("kept_runs.json").write_bytes(b'{"format": 1, "ru')
    for label in ("Keep this run", "Forget the last"):
        assert "kept_runs.json cannot be read" in press(sweep, label)
    assert Path("kept_runs.json").read_bytes() == b'{"format": 1, "ru'
