"""The master notebooks: their model answers are right, and their text tells the truth."""

import io
import re
import runpy
import shutil
from contextlib import chdir, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbgrader.nbgraderformat import MetadataValidator
from scipy.cluster.vq import kmeans2

from kmeansgrader.release.masters import filled_masters
from kmeanslab import euclidean, initialMeans, loadDataset, readImage, solutionPalette
from kmeanslab.explorers.runs import SEEDS, Dataset, classify
from kmeanslab.notebook.saved import saved_function
from kmeanslab.project import FUNCTIONS, NOTEBOOKS, PART1, PART2
from kmeanslab.shape import Shape

ROOT = Path(__file__).parents[2]
MASTERS = {name: nbformat.read(ROOT / "solutions" / name, as_version=4) for name in NOTEBOOKS}
CELLS = [cell for master in MASTERS.values() for cell in master.cells]
MODEL = {name: saved_function(name, ROOT / "solutions") for name in FUNCTIONS}
SEED, STUCK_SEED, PICTURE_SEED = Shape.lucky_seed, Shape.stuck_seed, Shape.picture_seed
FIGURE = re.compile(
    r"\d+\.\d%(?: after \d+ iteration)?|\d+\.\d dB|cost \d+\.\d+|\b\d+,\d{3} bytes|4\.755|82,688"
)


def shown_by(master):
    """What each provided cell prints, tabulates, or writes in a figure, by cell id."""
    names, shown = {}, {}
    for cell in master.cells:
        if cell.cell_type == "code" and (
            cell.id in FUNCTIONS or {"setup", "demo"} & set(cell.metadata.get("tags", []))
        ):
            with (
                redirect_stdout(io.StringIO()) as out,
                patch(
                    "kmeanslab.provided.outputs.display",
                    lambda data, raw: print(data["text/plain"]),
                ),
                patch("kmeanslab.notebook.quoting.display", lambda html: print(html.data)),
            ):
                exec(cell.source, names)
            texts = [text for n in plt.get_fignums() for text in plt.figure(n).findings]
            shown[cell.id] = "\n".join([out.getvalue(), *texts])
            plt.close("all")
    return shown


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    folder = tmp_path_factory.mktemp("masters")
    for name in NOTEBOOKS:
        shutil.copy(ROOT / "solutions" / name, folder)
    with chdir(folder):
        return {name: shown_by(master) for name, master in MASTERS.items()}


def accuracy(name, seed, tol=0.01, limit=100):
    points = Dataset(0, *loadDataset(name))
    run = classify(MODEL["kMeansCompute"], MODEL["labelKMeans"], points, 3, seed, tol, limit)
    return run.accuracy(points)


@given(seed=st.integers(0, 999), d=st.integers(1, 5), k=st.integers(1, 6), limit=st.integers(1, 12))
@pytest.mark.filterwarnings("ignore:One of the clusters is empty")
def test_the_model_agrees_with_scipy_from_the_same_start(seed, d, k, limit):
    data = np.random.RandomState(seed).normal(size=(60, d))
    expected = kmeans2(data, initialMeans(data, k, seed), iter=limit, minit="matrix")
    means, clusters, count = MODEL["kMeansCompute"](data, k, euclidean, 0, limit, seed)
    np.testing.assert_allclose(means, expected[0], atol=1e-12)
    assert (clusters.tolist(), count) == (expected[1].tolist(), limit)


def test_data_set_1_is_solved_from_one_seed_and_stuck_from_the_other():
    assert accuracy("dataset1", SEED) == 100
    assert accuracy("dataset1", STUCK_SEED, tol=0) < 70


def test_data_set_2_depends_on_the_settings_and_tops_out_near_90():
    by_limit = [accuracy("dataset2", SEED, 0, limit) for limit in (1, 2, 3, 5, 10, 15)]
    assert by_limit == sorted(set(by_limit))
    assert accuracy("dataset2", SEED, tol=0.1) < 60
    assert all(89 < accuracy("dataset2", seed) < 91 for seed in SEEDS)
    assert sum(accuracy("dataset2", seed, limit=5) > 88 for seed in SEEDS) > len(SEEDS) / 2


@pytest.mark.parametrize("scale", [1, 3, 255, 1000])  # each rounds the tied distances differently
def test_the_16_colours_take_30_to_100_iterations_and_do_not_hang_on_rounding(scale):
    pixels = readImage("bird_small.tiff").reshape(-1, 3) / scale
    means, _, count = MODEL["kMeansCompute"](
        pixels, 16, euclidean, 0.255 / scale, 101, PICTURE_SEED
    )
    assert 30 <= count <= 100
    assert np.array_equal(np.unique(np.round(means * scale), axis=0), solutionPalette())


def test_model_answers_and_marking_notes_quote_what_the_cells_show(shown, pristine_course):
    output = "\n".join(text for name in (PART1, PART2) for text in shown[name].values())
    quoted = {
        figure
        for cells in filled_masters(pristine_course).values()
        for cell in cells
        if cell.id.startswith("results")
        for figure in FIGURE.findall(cell.source)
    }
    assert len(quoted) > 20
    assert {figure for figure in quoted if figure.removesuffix(" bytes") not in output} == set()


def test_the_cases_worked_by_hand(shown):
    assert shown[PART1]["demo_labelKMeans"].startswith("[7 9]")
    assert shown[PART1]["demo_kMeansCompute"].splitlines() == [
        "numIter 1: clusters [0 1 1 1], means [[1.0, 1.0], [7.0, 4.0]]",
        "numIter 2: clusters [0 0 1 1], means [[2.0, 1.0], [9.0, 5.5]]",
        *["numIter 3: clusters [0 0 1 1], means [[2.0, 1.0], [9.0, 5.5]]"] * 2,
    ]
    drawn = runpy.run_path(str(ROOT / "data" / "draw_figures.py"))
    palette, indices = MODEL["imageCompress"](drawn["TINY"].astype(np.uint8), 2, seed=0)
    assert np.array_equal(palette, drawn["PALETTE"])
    assert np.array_equal(indices, drawn["INDICES"])
    assert MODEL["recolorImage"](np.uint8([[(200, 81, 20)]]), palette).tolist() == [[[240, 51, 20]]]
    assert MODEL["compressionRatio"](4, 5, 3) == (112, 480 / 112)


def test_the_model_makes_the_solutions_picture(shown):
    assert shown[PART2]["demo_large"].startswith("100.0% of your pixels match")


def test_the_report_collects_the_results_of_both_parts(shown):
    report = shown["report.ipynb"]
    assert "Question 4: tolerance" in report["demo_answers_part1"]
    assert "768 + 81,920 = 82,688" in report["demo_answers_part2"]
    assert "16 colours, PSNR 26.5 dB" in report["demo_pictures"]


def test_a_jpeg_of_no_larger_a_size_beats_the_palette(shown):
    found = re.findall(r"([\d,]+) bytes: .* PSNR ([\d.]+) dB", shown[PART2]["demo_jpeg"])
    (our_size, ours), (its_size, its) = ([float(n.replace(",", "")) for n in f] for f in found)
    assert 0.9 * our_size < its_size <= our_size and its > ours + 1


def test_in_kilometres_the_usual_tolerance_ends_the_run_at_once():
    for name in ("dataset1", "dataset2"):
        data = loadDataset(name)[0] / 1000
        assert MODEL["kMeansCompute"](data, 3, euclidean, 0.01, 100, SEED)[2] == 1


@pytest.mark.parametrize("master", MASTERS.values(), ids=NOTEBOOKS)
def test_a_master_is_valid_and_clean(master):
    nbformat.validate(master)
    MetadataValidator().validate_nb(master)
    for cell in master.cells:
        assert not cell.get("outputs")
        pictures = re.findall(r"!\[.{40,}\]\(attachment:(.+)\)", cell.source)  # with alt text
        assert pictures == list(cell.get("attachments", []))


def test_the_points_are_those_promised():
    marks = {cell.id: cell.metadata.get("nbgrader", {}).get("points") for cell in CELLS}
    assert {name: points for name, points in marks.items() if points} == {
        **{f"test_{name}": points for name, points in zip(FUNCTIONS, (3, 5, 2, 1, 1), strict=True)},
        **{"results": 4, "applications": 4, "reflection": 4, "teamwork": 4, "discussion": 2},
    }
