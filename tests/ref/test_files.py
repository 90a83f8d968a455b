"""Compressing files."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from kmeanslab import readImage

pytest.importorskip("numba")
from kmeansref import compress_file  # noqa: E402


@pytest.fixture
def photo(tmp_path):
    path = tmp_path / "mon été.png"
    Image.fromarray(readImage("bird_small.png")[:100]).save(path)
    return path


@pytest.mark.parametrize("name, kind", [("a.png", "PNG"), ("a.tif", "TIFF"), ("a.TIFF", "TIFF")])
@pytest.mark.parametrize("k", [2, 5, 256])
def test_the_report_describes_the_file_written(model, photo, tmp_path, name, kind, k):
    out = tmp_path / name
    report = compress_file(photo, k, out)
    with Image.open(out) as written:
        assert (written.format, written.mode, len(written.getcolors())) == (kind, "P", k)
    error = np.mean((readImage(out).astype(float) - readImage(photo)) ** 2)
    assert report.psnr == pytest.approx(10 * np.log10(255**2 / error))
    assert (report.bits, report.ratio) == pytest.approx(model["compressionRatio"](100, 128, k))
    assert (report.colours, report.file_bytes) == (k, out.stat().st_size)


def test_the_printed_figures(tmp_path):
    report = compress_file("bird_small.png", 32, tmp_path / "out.png")
    lines = dict(line.split(maxsplit=1) for line in str(report).splitlines())
    assert (lines["Colours"], lines["Iterations"]) == ("32", str(report.iterations))
    assert lines["Bits"].startswith("82,688") and lines["Ratio"].startswith("4.755")
    assert lines["Bytes"].startswith(f"{report.file_bytes:,}")
    assert lines["PSNR"] == f"{report.psnr:.2f} dB"


@pytest.mark.parametrize("name", ["out.png", "out.tiff"])
def test_a_picture_of_one_colour(tmp_path, name):
    Image.new("RGB", (5, 4), "teal").save(tmp_path / "flat.bmp")
    report = compress_file(tmp_path / "flat.bmp", 16, tmp_path / name)
    np.testing.assert_array_equal(readImage(report.out), readImage(tmp_path / "flat.bmp"))
    assert "1 (not 16" in str(report) and "nothing lost" in str(report)


def test_training_on_another_file(photo, tmp_path):
    Image.fromarray(np.array([[0, 255]], np.uint8)).save(tmp_path / "ink.png")
    compress_file(photo, 16, tmp_path / "out.png", train=tmp_path / "ink.png")
    assert np.unique(readImage(tmp_path / "out.png")).tolist() == [0, 255]


def python(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)


def test_another_process_writes_the_same_bytes(photo, tmp_path):
    compress_file(photo, 16, tmp_path / "a.png")
    code = "import sys, kmeansref; kmeansref.compress_file(sys.argv[1], 16, sys.argv[2])"
    python(code, photo, tmp_path / "b.png").check_returncode()
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()


def test_no_input_is_overwritten_under_any_name(photo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = photo.read_bytes()
    os.link(photo, "link.png")
    (tmp_path / "data").mkdir()
    os.link(photo, "data/found.png")
    for image, out, train in [
        (photo, photo.name, None),
        (photo, "link.png", None),
        ("bird_small.png", photo, photo),
        ("found.png", "data/found.png", None),  # readImage also looks in the data folder
    ]:
        with pytest.raises(ValueError, match="would overwrite"):
            compress_file(image, 4, out, train)
    assert photo.read_bytes() == before


@pytest.mark.parametrize("out, message", [("out.jpg", r"\.png"), ("no/out.png", "no folder")])
def test_a_bad_output_name_is_explained(photo, tmp_path, out, message):
    with pytest.raises(ValueError, match=message):
        compress_file(photo, 4, tmp_path / out)
    assert list(tmp_path.iterdir()) == [photo]


def test_a_failure_leaves_an_earlier_output_alone(photo, tmp_path):
    (tmp_path / "cut.png").write_bytes(photo.read_bytes()[:500])
    before = photo.read_bytes()
    with pytest.raises(ValueError, match="cut off"):
        compress_file(tmp_path / "cut.png", 4, photo)
    assert photo.read_bytes() == before


def test_only_compressing_needs_numba_and_says_how_to_get_it():
    code = (
        "import sys; sys.modules['numba'] = None; import kmeansref; print('in'); kmeansref.compress"
    )
    run = python(code)
    assert run.stdout == "in\n"
    assert 'pip install ".[compress]"' in run.stderr
