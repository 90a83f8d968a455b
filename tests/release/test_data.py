"""What depends on the data follows the data, this year and the next."""

import json
import runpy
import subprocess
import sys
from contextlib import chdir

import numpy as np
import pytest
import scipy.io
from PIL import Image
from scipy.cluster.vq import kmeans2

from kmeansgrader import materials
from kmeansgrader.course import CourseError
from kmeansgrader.release.datasets import fresh_datasets
from kmeansgrader.release.figures import Figures
from kmeansgrader.release.masters import filled_masters
from kmeansgrader.release.stage import init, release
from kmeanslab import euclidean, initialMeans, loadDataset, psnr, readImage
from kmeanslab.project import PART1, PART2
from masters import cells_of, configured, handout_of, replace_in, words_of
from samples import answer, write_files


def save_groups(path, centres, spread):
    labels = np.repeat(np.arange(len(centres)), 40)
    data = np.random.RandomState(1).normal(np.array(centres)[labels], spread)
    scipy.io.savemat(path, {"dataTrain": data, "labelsTrain": labels[:, None] + 1})


def by_scipy(path, seed):
    """The accuracy of a converged run, as the notes write it."""
    data, labels = loadDataset(path)
    start = initialMeans(data, len(set(labels)), seed)
    _, clusters = kmeans2(data, start, iter=100, minit="matrix")
    right = sum(np.bincount(labels[clusters == j]).max() for j in set(clusters))
    return f"{right / len(data):.1%}"


def notes_of(course):
    return next(c.source for c in filled_masters(course)[PART1] if c.grade_id == "results")


def test_the_seeds_k_and_the_notes_follow_your_own_data(lab, monkeypatch):
    monkeypatch.undo()  # this one looks at the recorded runs
    first, second = (lab.source / "data" / f"dataset{n}.mat" for n in (1, 2))
    save_groups(first, [(0, 0), (9, 0), (0, 9), (9, 9)], 0.7)
    save_groups(second, [(0, 0, 0), (3, 0, 0), (0, 3, 0), (0, 0, 3), (3, 3, 3)], 1)
    before = handout_of(lab)
    assert "The data changed, and so do the right numbers." in release(lab)
    after = handout_of(lab)
    shape = json.loads(after["kmeanslab/handout.json"])
    lucky, stuck = shape["lucky_seed"], shape["stuck_seed"]
    assert by_scipy(first, lucky) == "100.0%" != by_scipy(first, stuck)
    assert f"seed {stuck} gives {by_scipy(first, stuck)}" in notes_of(lab)
    assert f"| {by_scipy(second, lucky)}, or near it" in notes_of(lab)
    cells = cells_of(lab)
    assert f"seed={stuck})" in cells[PART1, "demo_stuck"]
    assert "$k = 4$" in cells[PART1, "dataset1"] and "$k = 5$" in cells[PART1, "question_overlap"]
    runs = next(name for name in after if "recorded_runs" in name)
    assert after[runs] != before[runs]

    first_cell = next(c.source for c in lab.shape.cells[PART1] if c.id == "figures")
    program = f"{first_cell}\nfrom kmeanslab.explorers import runs\nprint(runs.SEED)"
    in_a_master = subprocess.check_output([sys.executable, "-c", program], cwd=lab.source)
    assert int(in_a_master) == lucky != 17


def test_release_names_the_cells_that_the_data_cannot_serve(lab):
    save_groups(lab.source / "data" / "dataset2.mat", [(0, 0), (9, 0), (0, 9)], 0.1)
    with pytest.raises(CourseError, match="cell question_overlap: it needs groups that overlap"):
        release(lab)
    save_groups(lab.source / "data" / "dataset1.mat", [(0, 0), (90, 0)], 0.1)
    with pytest.raises(CourseError, match="cell question_start: it needs a start that gets stuck"):
        release(lab)


def test_a_photo_of_any_size_makes_all_the_pictures(course, tmp_path, quick, model):
    turned = Image.open(materials.DATA / "bird.png").convert("RGB").rotate(90).resize((900, 300))
    turned.save(tmp_path / "wide.jpg")
    replace_in(course, "tradeoff", "**Predict.**", "A kingfisher dives. **Predict.**", PART2)
    lines = release(course, photo=tmp_path / "wide.jpg")
    assert [line for line in lines if "reread" in line] == [
        f"The course lacks the kingfisher, so reread {PART2}, cell tradeoff ('kingfisher')."
    ]
    assert "data/CREDITS.md" not in handout_of(course) and "Frank" not in words_of(course)
    seed = json.loads(handout_of(course)["kmeanslab/handout.json"])["picture_seed"]
    assert f"seed={seed}" in cells_of(course)[PART2, "demo_16_colours"]

    own = {"np": np, "initialMeans": initialMeans, "euclidean": euclidean}
    exec(answer("kMeansCompute", "right_cdist_bincount") + "\n" + answer("imageCompress"), own)
    with chdir(course.release):
        small, large, solution = map(
            readImage, ["bird_small.tiff", "bird_large.tiff", "bird_solution.png"]
        )
    palette, _ = own["imageCompress"](small, 16, 0.001, 100, seed)
    assert large.shape == (538, 538, 3)
    assert np.array_equal(model["recolorImage"](large, np.uint8(palette)), solution)
    model_answer = next(c for c in filled_masters(course)[PART2] if c.id == "results_picture")
    assert f"the PSNR is {psnr(large, solution):.1f} dB" in model_answer.source


def test_a_photo_that_cannot_serve_leaves_the_old_one(course, tmp_path):
    before = (course.source / "data" / "bird_small.png").read_bytes()
    Image.new("RGB", (1, 1), "red").save(tmp_path / "dot.png")
    with pytest.raises(CourseError, match="32 colours or fewer"):
        release(course, photo=tmp_path / "dot.png")
    assert (course.source / "data" / "bird_small.png").read_bytes() == before


def test_fresh_data_teaches_the_same_with_other_numbers(tmp_path):
    write_files(tmp_path, fresh_datasets(np.random.RandomState(0), [materials.DATA]))
    figures = Figures(tmp_path)
    assert by_scipy(tmp_path / "dataset1.mat", figures.lucky_seed) == "100.0%"
    assert by_scipy(tmp_path / "dataset1.mat", figures.stuck_seed) not in ("100.0%", "66.7%")
    assert 84 < figures.run(2).percent < 96 and figures.run(2).accuracy != "90.3%"
    assert figures.run(2, tol=0.1).percent < 85


def test_next_year_has_the_masters_and_settings_and_nothing_of_the_class(lab, tmp_path):
    replace_in(lab, "question_tools", "If you used none", "Chatbots are banned. If you used none")
    write_files(lab.source, {"notes.txt": b"Room 12", "ada.ipynb": b"{}"})
    write_files(lab.submitted("ada"), {PART1: b"{}"})
    old = configured(
        lab,
        "c.KMeans.late_percent_per_day = 5",
        'c.KMeans.handout_files = ["notes.txt"]',
        'c.KMeans.due = "2026-10-05 23:59"',
        'c.ClearSolutions.text_stub = "Your words"',
        f"c.CourseDirectory.db_url = {'sqlite:///' + (lab.root / 'gradebook.db').as_posix()!r}",
    )
    new = init(tmp_path / "next", earlier=old.root, fresh_data=True)
    assert new.shape.items == old.shape.items and new.shape.notebooks == [PART1]
    assert (new.settings.late_percent_per_day, new.settings.due) == (5, "")
    assert new.settings.seed != old.settings.seed and new.gradebook_url != old.gradebook_url
    assert "Chatbots are banned" in words_of(new) and "Your words" in words_of(new)
    assert "notes.txt" in handout_of(new) and not list(new.root.rglob("*ada*"))
    assert "90.3%, or near it" in notes_of(old) and "90.3%, or near it" not in notes_of(new)


def test_the_data_folder_is_what_its_script_makes(tmp_path):
    runpy.run_path(str(materials.DATA / "make_data.py"))["make_all"](tmp_path)
    assert len(list(tmp_path.iterdir())) == 7
    for made in tmp_path.iterdir():
        kept = materials.DATA / made.name
        if made.suffix == ".mat":
            np.testing.assert_equal(loadDataset(made), loadDataset(kept))
        elif made.name == "bird_solution_32.png":  # a few tied pixels may round another way
            assert psnr(readImage(made), readImage(kept)) > 35
        else:
            assert np.array_equal(readImage(made), readImage(kept))
