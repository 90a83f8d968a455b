"""Compressing arrays."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from kmeanslab import readImage
from kmeanslab.provided.images import psnr

pytest.importorskip("numba")
from kmeansref import compress  # noqa: E402
from kmeansref.colours import count_colours  # noqa: E402


def picture(colours, seed, side=30):
    """A picture of up to so many random colours."""
    random = np.random.RandomState(seed)
    palette = random.randint(random.choice([4, 16, 256]), size=(colours, 3)).astype(np.uint8)
    return palette[random.randint(colours, size=(side, side + 3))]


def distinct(image):
    return np.unique(image.reshape(-1, 3), axis=0)


def assert_nearest(image, palette, indices):
    nearest = cdist(image.reshape(-1, 3), palette, "sqeuclidean").argmin(axis=1)
    np.testing.assert_array_equal(indices, nearest.reshape(image.shape[:2]))


pictures = st.builds(picture, st.integers(1, 40) | st.integers(1, 3000), st.integers(0, 999))
ks = st.integers(2, 40) | st.just(256)


@given(pictures)
def test_colours_are_counted_as_numpy_counts_them(image):
    _, rgb, counts = count_colours(image.reshape(-1, 3))
    expected, expected_counts = np.unique(image.reshape(-1, 3), axis=0, return_counts=True)
    order = np.lexsort(rgb[::-1])
    np.testing.assert_array_equal(rgb.T[order], expected)
    np.testing.assert_array_equal(counts[order], expected_counts)


@given(pictures, ks)
def test_every_colour_allowed_is_used_and_each_pixel_gets_its_nearest(image, k):
    palette, indices, _ = compress(image, k)
    assert palette.dtype == indices.dtype == np.uint8
    assert len(palette) == len(distinct(palette[indices])) == min(k, len(distinct(image)))
    assert_nearest(image, palette, indices)


@pytest.mark.parametrize("colours", [1, 2, 16])
def test_a_picture_with_few_colours_loses_nothing(colours):
    image = picture(colours, seed=1)
    palette, indices, iterations = compress(image, 16)
    np.testing.assert_array_equal(palette[indices], image)
    assert iterations == 0


@given(pictures, pictures, st.integers(2, 20))
def test_the_palette_is_the_training_pictures_own(image, train, k):
    palette, indices, _ = compress(image, k, train)
    np.testing.assert_array_equal(palette, compress(train, k).palette)
    assert_nearest(image, palette, indices)


@pytest.mark.parametrize("k", [16, 32])
def test_it_beats_the_model_answers_random_starts(model, k):
    image = readImage("bird_small.png")
    runs = [model["imageCompress"](image, k, seed=seed) for seed in range(3)]
    palette, indices, _ = compress(image, k)
    assert psnr(image, palette[indices]) > 0.1 + max(psnr(image, p[i]) for p, i in runs)


def test_the_order_of_the_pixels_and_their_layout_in_memory_do_not_matter():
    image = readImage("bird_small.png")
    straight, turned = compress(image, 8), compress(np.rot90(image), 8)
    np.testing.assert_array_equal(turned.palette, straight.palette)
    np.testing.assert_array_equal(turned.indices, np.rot90(straight.indices))


@pytest.mark.parametrize("k", [1, 257, -3, 2.5])
def test_k_out_of_range_is_refused(k):
    with pytest.raises(ValueError, match="from 2 to 256"):
        compress(picture(5, 0), k)


@pytest.mark.parametrize(
    "shape, dtype", [((4, 4, 3), float), ((4, 3), "u1"), ((4, 4, 4), "u1"), ((0, 4, 3), "u1")]
)
def test_what_is_no_image_is_refused(shape, dtype):
    with pytest.raises(ValueError, match="H×W×3 uint8"):
        compress(np.zeros(shape, dtype), 4)
