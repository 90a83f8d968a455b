"""The result is the same on any number of cores, also after a fork and from several callers."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from kmeanslab import initialMeans, readImage

pytest.importorskip("numba")
from kmeansref import compress, kmeans  # noqa: E402


def results(_=None):
    image = readImage("bird_large.tiff")
    start = initialMeans(image.reshape(-1, 3) / 255, 16, seed=1)
    return [*kmeans(image, start, max_iter=20), *compress(image, 8)]


@pytest.fixture(scope="module")
def on_one_core():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kmeansref.threads.CORES", 1)
        return results()


@pytest.fixture
def use_cores(monkeypatch):
    monkeypatch.setattr("kmeansref.colours.PIXELS_PER_THREAD", 1000)
    return lambda cores: monkeypatch.setattr("kmeansref.threads.CORES", cores)


@pytest.mark.parametrize("cores", [2, 3, 7])
def test_any_number_of_cores(on_one_core, use_cores, cores):
    use_cores(cores)
    np.testing.assert_equal(results(), on_one_core)


def test_several_callers_at_once(on_one_core, use_cores):
    use_cores(2)
    with ThreadPoolExecutor(3) as pool:
        np.testing.assert_equal(list(pool.map(results, range(3))), [on_one_core] * 3)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_child(on_one_core, use_cores):
    use_cores(2)
    results()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_equal(pool.apply_async(results).get(timeout=120), on_one_core)
