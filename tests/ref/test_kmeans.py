"""The tuned k-means gives the model answer's means."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeanslab import euclidean, initialMeans, readImage

pytest.importorskip("numba")
from kmeansref import kmeans  # noqa: E402


@st.composite
def images(draw):
    """From one pixel to a few thousand, from a handful of colours to all different."""
    random = np.random.RandomState(draw(st.integers(0, 999)))
    shape = (draw(st.sampled_from([1, 2, 7, 40, 60])), draw(st.sampled_from([1, 3, 50])), 3)
    levels = draw(st.sampled_from([1, 2, 3, 8, 30, 256]))  # few levels make many exact ties
    step = draw(st.sampled_from([1, 255 // max(levels - 1, 1)]))
    lowest = draw(st.integers(0, 255 - step * (levels - 1)))
    return (lowest + step * random.randint(levels, size=shape)).astype(np.uint8)


def assert_as_model(model, image, k, tol, max_iter, seed, scale):
    pixels = image.reshape(-1, 3) / scale
    means, clusters, count = model["kMeansCompute"](pixels, k, euclidean, tol, max_iter, seed)
    result = kmeans(image, initialMeans(pixels, k, seed), tol, max_iter, scale)
    np.testing.assert_allclose(result.means, means, rtol=1e-11)
    np.testing.assert_array_equal(result.labels, clusters)
    assert result.iterations == count


ks = st.sampled_from([1, 2, 3, 5, 16, 32, 256])
seeds = st.integers(0, 99)


@given(images(), ks, st.sampled_from([0, 0.01, 0.5, 1, 4]), st.integers(1, 25), seeds)
def test_same_as_the_model_on_whole_numbers(model, image, k, tol, max_iter, seed):
    assert_as_model(model, image, min(k, image.size // 3), tol, max_iter, seed, scale=1)


@given(images(), ks, seeds)
def test_ties_with_the_start_fall_as_the_models_do_after_dividing_by_255(model, image, k, seed):
    assert_as_model(model, image, min(k, image.size // 3), 0, 1, seed, scale=255)


@pytest.mark.parametrize("k, seed", [(2, 0), (16, 1), (32, 2)])
def test_same_as_the_model_on_a_photo(model, k, seed):
    assert_as_model(model, readImage("bird_small.png"), k, 1e-3, 100, seed, scale=255)


def greys(*levels):
    return np.repeat(np.array(levels, np.uint8), 3).reshape(1, -1, 3)


def test_a_tie_goes_to_the_first_mean_and_an_empty_cluster_stays():
    means, labels, _ = kmeans(greys(0, 10, 20), greys(20, 0, 200)[0], max_iter=1, scale=1)
    assert labels.tolist() == [1, 0, 0]
    assert means[:, 0].tolist() == [15, 0, 200]


def test_a_lead_too_small_for_float32_still_decides():
    start = [[255, 255, 255], [255, 255, 255 - 1e-9]]
    assert kmeans(greys(0), start, max_iter=1, scale=1).labels.tolist() == [1]


@pytest.mark.parametrize("tol, iterations", [(5, 2), (5.001, 1), (0, 9)])
def test_it_stops_once_the_movement_is_below_tol(tol, iterations):
    image = np.array([[[0, 0, 0], [6, 8, 0]]], np.uint8)
    assert kmeans(image, [[0, 0, 0]], tol, max_iter=9, scale=1).iterations == iterations


def test_the_arguments_are_left_alone():
    image, start = greys(0, 10, 200), np.array([[0.0, 0, 0], [1, 1, 1]])
    kmeans(image, start)
    assert image.flags.writeable and np.array_equal(image, greys(0, 10, 200))
    assert start.tolist() == [[0, 0, 0], [1, 1, 1]]


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"start": [0, 0, 0]}, "k × 3"),
        ({"start": np.zeros((257, 3))}, "up to 256"),
        ({"start": [[200, 0, 0]]}, "from 0 to 1"),
        ({"start": [[np.nan, 0, 0]]}, "from 0 to 1"),
        ({"start": [[0, 0, 0]], "max_iter": 0}, "max_iter"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        kmeans(greys(1, 2), **arguments)
