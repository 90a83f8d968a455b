import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

import kmeanslab as lab
from kmeanslab.notebook.advice import NotReady
from kmeanslab.provided import outputs


@pytest.fixture
def shown(monkeypatch, tmp_path):
    """The Markdown that is displayed, in an empty working folder."""
    texts = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(outputs, "display", lambda data, raw: texts.append(data["text/markdown"]))
    return texts


def drawn():
    return {marks.get_label(): marks.get_offsets().tolist() for marks in plt.gca().collections}


def titles():
    return [ax.get_title() for ax in plt.gcf().axes if ax.get_title()]


def test_the_scatter_plot_has_each_label_the_means_and_the_mistakes():
    data = [[0, 0, 9], [1, 1, 9], [2, 2, 9]]
    lab.plotDataPoints(data, [[5], [7], [7]], [[0.5, 0.5, 9]], trueLabels=[5, 5, 7])
    assert drawn() == {
        "5": [[0, 0]],
        "7": [[1, 1], [2, 2]],
        "wrong": [[1, 1]],
        "mean": [[0.5, 0.5]],
    }


def test_one_column_of_data_lies_along_the_axis():
    lab.plotDataPoints([[3], [4]], [1, 1])
    assert drawn() == {"1": [[3, 0], [4, 0]]}


def test_labels_must_match_the_points():
    with pytest.raises(ValueError, match="1 labels for 2 points"):
        lab.plotDataPoints([[0, 0], [1, 1]], [1])
    with pytest.raises(ValueError, match="1 predicted labels for 2 points"):
        lab.accuracy([1], [1, 1])


@given(st.lists(st.tuples(st.integers(1, 3), st.integers(1, 3)), min_size=1))
def test_a_column_of_labels_is_not_broadcast(pairs):
    expected = 100 * sum(a == b for a, b in pairs) / len(pairs)
    table = np.array(pairs)
    assert lab.accuracy(table[:, :1].astype(float), table[:, 1]) == pytest.approx(expected)


def test_experiments_take_another_data_set_and_any_containers(shown, model):
    def in_lists(*args):
        means, clusters, count = model["kMeansCompute"](*args)
        return means.tolist(), clusters[:, None].astype(float), float(count)

    savemat("own.mat", {"dataTrain": [[0], [2], [10], [12]], "labelsTrain": [4, 4, 9, 9]})
    lab.showRun(in_lists, model["labelKMeans"], "own", seed=4)
    assert titles() == ["True labels", "100.0% after 3 iterations, cost 1.00"]
    lab.showAccuracyTable(in_lists, model["labelKMeans"], 0, [1, 5], seed=4, datasets=["own"])
    assert shown[0].splitlines() == [
        "| maxIter | tol |               own, seed 4 |",
        "| ------: | --: | ------------------------: |",
        "|       1 |   0 |  100.0% after 1 iteration |",
        "|       5 |   0 | 100.0% after 5 iterations |",
    ]


def test_pictures_are_titled_with_their_colours_and_psnr():
    original = np.array([[(0, 0, 0), (102, 102, 102)]], dtype=np.uint8)
    lab.showPictures(original, {"Grey": lab.decompress([[51.0] * 3, [9] * 3], [[0.0, 0.0]])})
    assert titles() == ["Original\n2 colours", "Grey\n1 colour, PSNR 14.0 dB"]
    assert plt.gcf().axes[-1].images[0].get_array().tolist() == [[[51, 51, 51]]]


def test_sizes_are_those_of_the_real_files(shown):
    size = lab.saveImage("mine.png", np.zeros((128, 128, 3)))
    lab.showSizes(8000, "bird_small.png", "mine.png")
    rows = [[cell.strip() for cell in line.split("|")[2:4]] for line in shown[0].splitlines()]
    assert rows[2:4] == [["49,152", "1.00"], ["1,000", "49.15"]]
    assert rows[5][0] == f"{size:,}"


def test_a_stuck_student_gets_the_solutions_pictures_labelled(shown):
    lab.showSavedPicture("bird_large.tiff", "bird_kmeans.tiff")
    assert "no `bird_kmeans.tiff` yet" in shown[0]
    lab.showSolutionPictures()
    assert "not our own\n16 colours" in titles()[1]
    assert (lab.solutionPalette().shape, lab.solutionPalette().dtype) == ((16, 3), np.uint8)


def test_each_plot_says_in_words_what_it_shows():
    lab.plotDataPoints([[0, 0], [1, 1], [2, 2]], [5, 7, 7], title="Mine", trueLabels=[5, 5, 7])
    assert plt.gcf().findings == (
        "Mine: label 5 has 1 point around (0, 0); label 7 has 2 points around (1.5, 1.5); "
        "1 point ringed as wrong.",
    )
    lab.showPictures([[(0, 0, 0), (102, 102, 102)]], {"Grey": [[(51, 51, 51)] * 2]})
    assert plt.gcf().findings == ("Original: 2 colours.", "Grey: 1 colour, PSNR 14.0 dB.")


def test_numbers_may_be_written_in_any_way(shown, model):
    functions = model["kMeansCompute"], model["labelKMeans"]
    lab.showRun(*functions, "dataset2", maxIter=1000, seed=17)
    expected = plt.gcf().findings
    lab.showRun(*functions, 2, maxIter=1e3, seed=np.float64(17))
    assert plt.gcf().findings[1:] == expected[1:]
    lab.showAccuracyTable(*functions, 0, [2, 4], datasets=["dataset1"])
    lab.showAccuracyTable(*functions, 0.0, np.linspace(2, 4, 2), datasets="dataset1")
    assert shown[0] == shown[1]


@pytest.mark.parametrize("name", ["maxIter", "tol", "seed", "dataset"])
@pytest.mark.parametrize("value", [-1, float("nan"), [1, 2]])
def test_a_wrong_argument_is_named_and_the_code_is_not_blamed(model, name, value):
    with pytest.raises(NotReady, match=f"^{name} must be"):
        lab.showRun(model["kMeansCompute"], model["labelKMeans"], **{"dataset": 1, name: value})


def test_swapped_functions_are_not_blamed(model):
    with pytest.raises(NotReady, match="labelKMeans was passed where kMeansCompute belongs"):
        lab.showRun(model["labelKMeans"], model["kMeansCompute"], 1)
