import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.io import loadmat, savemat
from scipy.sparse import csc_matrix

from kmeanslab import loadDataset
from kmeanslab.project import find_data
from kmeanslab.provided import datasets

DATA = np.array([[1.5, 2], [3, 4], [5, 6]])
LABELS = np.array([[1], [2], [2]])


@pytest.mark.parametrize("name", ["dataset1", "dataset2"])
def test_the_files_have_matlabs_shapes(name):
    stored = loadmat(find_data(name, ".mat"))
    assert stored["dataTrain"].shape == (300, 2)
    assert stored["labelsTrain"].shape == (300, 1)
    data, labels = loadDataset(name)
    assert np.array_equal(data, stored["dataTrain"])
    assert np.bincount(labels).tolist() == [0, 100, 100, 100]


@given(
    data=arrays(
        float, st.tuples(st.integers(1, 6), st.integers(1, 4)), elements=st.integers(0, 99)
    ),
    kind=st.sampled_from([float, np.float32, np.uint8, np.int64]),
    layout=st.sampled_from(["row", "column"]),
    compressed=st.booleans(),
)
def test_an_instructors_own_file_drops_in(data, kind, layout, compressed):
    labels = np.arange(len(data)) % 3
    variables = {"dataTrain": data.astype(kind), "labelsTrain": labels.astype(kind), "note": "hi"}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "données 3.mat")
        savemat(file, variables, oned_as=layout, do_compression=compressed)
        loaded = loadDataset(file)
    np.testing.assert_array_equal(loaded[0], data, strict=True)
    np.testing.assert_array_equal(loaded[1], labels, strict=True)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"X": DATA}, "no variable called dataTrain. It holds: X"),
        ({"dataTrain": DATA}, "no variable called labelsTrain"),
        ({"dataTrain": DATA.T, "labelsTrain": LABELS}, "2 rows but labelsTrain has 3"),
        ({"dataTrain": DATA, "labelsTrain": LABELS / 2}, "whole numbers"),
        ({"dataTrain": DATA, "labelsTrain": np.eye(3)}, "one column"),
        ({"dataTrain": DATA, "labelsTrain": ["a", "b", "b"]}, "matrix of numbers"),
        ({"dataTrain": csc_matrix(DATA), "labelsTrain": LABELS}, "matrix of numbers"),
        ({"dataTrain": DATA * np.nan, "labelsTrain": LABELS}, "NaN"),
    ],
)
def test_a_wrong_file_is_explained(tmp_path, variables, message):
    savemat(tmp_path / "own.mat", variables)
    with pytest.raises(ValueError, match=message):
        loadDataset(tmp_path / "own")


def test_version_7_3_gets_the_matlab_command(tmp_path):
    (tmp_path / "new.mat").write_bytes(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(400))
    with pytest.raises(ValueError, match="'-v7'"):
        loadDataset(tmp_path / "new.mat")


@given(place=st.integers(140, 2000), cut=st.booleans())
def test_a_cut_off_or_damaged_file_is_refused(place, cut):
    content = bytearray(find_data("dataset1.mat").read_bytes())
    content[place] ^= 0xFF
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "bad.mat")
        file.write_bytes(content[:place] if cut else content)
        with pytest.raises(ValueError, match="bad.mat"):
            loadDataset(file)


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(datasets, "MAX_MEGABYTES", 0)
    with pytest.raises(ValueError, match="over the limit"):
        loadDataset("dataset1")
