import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from kmeanslab import chebyshev, euclidean, initialMeans, manhattan, mapLabels, pairwiseDistances

TABLES = arrays(np.uint8, st.tuples(st.integers(1, 9), st.just(3)))


def test_a_seed_picks_these_rows_on_every_numpy():
    assert initialMeans(np.arange(10)[:, None], 3, 0).ravel().tolist() == [2, 8, 4]


@given(TABLES, st.data())
def test_initial_means_are_rows_and_as_distinct_as_can_be(data, draw):
    k = draw.draw(st.integers(1, len(data)))
    means, rows = initialMeans(data, k, 1), set(map(tuple, data))
    assert means.shape == (k, 3) and means.dtype == float
    assert set(map(tuple, means)) <= rows
    assert len(set(map(tuple, means))) == min(k, len(rows))


@given(TABLES, TABLES, st.sampled_from([euclidean, manhattan, chebyshev]))
def test_the_compiled_table_equals_the_loops(data, means, distance):
    expected = [[distance(row, mean) for mean in means] for row in data]
    assert pairwiseDistances(data, means, distance).tolist() == expected
    assert pairwiseDistances(data, means, lambda a, b: distance(a, b)).tolist() == expected


@given(st.integers(0, 999))
def test_loops_and_the_table_break_ties_between_colours_alike(seed):
    pixels = np.random.RandomState(seed).randint(0, 256, (12, 3)) / 255
    expected = [[euclidean(a, b) for b in pixels] for a in pixels]
    assert pairwiseDistances(pixels, pixels, euclidean).tolist() == expected


@pytest.mark.parametrize("shape", [list, tuple, np.float32, np.vstack, np.atleast_2d])
def test_any_vector_of_three_will_do(shape):
    assert euclidean(shape(np.array([1, 2, 3])), shape(np.array([3, 5, 9]))) == 7
    assert euclidean(shape(np.array([2, 3, 6])), 0) == 7


def test_bytes_do_not_wrap_round():
    assert euclidean(np.uint8([0, 0]), np.uint8([30, 40])) == 50


def test_an_empty_cluster_takes_its_neighbours_label():
    assert mapLabels([[0], [9], [10]], [0, 0, 0, 2], [5, 7, 7, 3]).tolist() == [7, 3, 3]


def test_clusters_from_one_are_explained():
    with pytest.raises(ValueError, match="from 0 to 1"):
        mapLabels([[0], [1]], [1, 2], [1, 2])
