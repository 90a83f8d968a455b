"""What the explorers piece together must be what the student's function really gives."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat

import kmeanslab
from kmeanslab.explorers import recorded
from kmeanslab.explorers.runs import (
    DISTANCES,
    MAX_ITERATIONS,
    SEEDS,
    TOLERANCES,
    Dataset,
    OwnRuns,
    Run,
    classify,
    load_datasets,
)
from kmeanslab.explorers.steps_scene import Film
from kmeanslab.project import find_data
from kmeanslab.shape import this_handout

USUAL = this_handout().lucky_seed, this_handout().stuck_seed
DATASETS = load_datasets()
datasets, seeds = st.sampled_from(list(DATASETS.values())), st.sampled_from(SEEDS)
limits, tolerances = st.integers(1, MAX_ITERATIONS), st.sampled_from(TOLERANCES)


# Each turns the tolerance that a function is given into the one that it acts on.
STOPPING = [lambda tol: tol, lambda tol: 0, lambda tol: np.inf, lambda tol: tol**0.5]


@settings(max_examples=30)
@given(datasets, st.integers(2, 6), seeds, tolerances, limits, st.sampled_from(STOPPING))
def test_a_run_agrees_with_a_direct_call_however_it_stops(
    model, dataset, k, seed, tol, limit, stopping
):
    def kMeansCompute(data, k, distFunc, tol, *rest):
        return model["kMeansCompute"](data, k, distFunc, stopping(tol), *rest)

    functions = kMeansCompute, model["labelKMeans"]
    run = OwnRuns(*functions).run(dataset, k, "euclidean", seed, tol)
    direct = classify(*functions, dataset, k, seed, tol, limit)
    assert min(limit, len(run.moves)) == direct.iterations
    assert np.array_equal(run.means[direct.iterations], direct.means)
    assert run.accuracy_by_limit[limit - 1] == direct.accuracy(dataset)


@settings(max_examples=25)
@given(datasets, st.integers(2, 6), st.sampled_from(list(DISTANCES)), seeds, st.integers(1, 2))
def test_the_regions_hold_the_points_that_kmeans_assigns(model, dataset, k, distance, seed, limit):
    run = OwnRuns(model["kMeansCompute"]).run(dataset, k, distance, seed, TOLERANCES[0])
    film = Film(dataset, run, distance)
    _, clusters, _ = model["kMeansCompute"](dataset.data, k, DISTANCES[distance], 0, limit, seed)
    assert (film.members[limit - 1] == (clusters == np.arange(k)[:, None])).all()
    if distance == "euclidean":
        assert (np.diff(film.costs) <= 1e-12).all()


def test_costs_and_moves_of_a_case_worked_by_hand():
    dataset = Dataset(1, np.array([[0.0], [2.0], [4.0]]), np.array([1, 1, 2]))
    run = Run(np.array([[[0.0], [4.0]], [[1.0], [4.0]]]), np.empty(0))
    assert run.moves.tolist() == [1]
    # The middle point is a tie, and counts once.
    assert Film(dataset, run, "euclidean").costs == pytest.approx([4 / 3, 2 / 3])


def test_the_recorded_file_is_up_to_date(model):
    recorded.write_recorded(model, find_data("dataset1.mat").parent, Path("runs.json"), *USUAL)
    fresh, stored = (
        json.loads(p.read_bytes()) for p in (Path("runs.json"), recorded.RECORDED_FILE)
    )
    assert fresh == stored


def test_recording_loads_no_drawing_library():
    code = "import sys, kmeanslab.explorers.recorded; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "kmeanslab.explorers.recorded" in loaded.split()
    assert not {"matplotlib", "ipywidgets"} & set(loaded.split())


def test_an_instructors_own_data_drops_in(model, monkeypatch, capsys):
    random = np.random.RandomState(0)
    for number, (columns, names) in enumerate([(1, [0, 7]), (4, [-1, 2, 3, 10, 11])], 1):
        groups = np.arange(20) % len(names)
        data = 100.0 * groups[:, None] + random.randint(0, 9, (20, columns))
        labels = np.array(names)[groups, None]
        savemat(f"dataset{number}.mat", {"dataTrain": data, "labelsTrain": labels})
    assert "no recorded run" in kmeanslab.exploreSteps().caption

    monkeypatch.setattr(recorded, "RECORDED_FILE", Path("runs.json"))
    recorded.write_recorded(model, Path(), Path("runs.json"), *USUAL)
    for number, k in ((1, 2), (2, 5)):
        steps = kmeanslab.exploreSteps(dataset=number)
        assert steps.picture and steps.caption.startswith(f"Start: {k} of")
    sweep = kmeanslab.exploreSweep(model["kMeansCompute"], model["labelKMeans"], dataset=1)
    assert sweep.caption.startswith("Accuracy 100.0%")
    kmeanslab.showRecordedRuns()
    assert "100.0% after" in capsys.readouterr().out
