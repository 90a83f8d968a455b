import io
import math
import struct
import tempfile
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageOps

from kmeanslab.provided.images import palette_png, psnr, readImage, saveImage, savePaletteImage

# Flat 16×16 blocks, which even JPEG keeps, in a layout that no turn or flip preserves.
COLOURS = np.array(
    [[(200, 30, 30), (30, 200, 30), (30, 30, 200)], [(0, 0, 0), (128, 128, 128), (250, 250, 0)]],
    dtype=np.uint8,
)
PICTURE = COLOURS.repeat(16, axis=0).repeat(16, axis=1)
GREY = PICTURE[..., 0]
FORMATS = ["png", "tiff", "jpeg", "webp", "gif", "bmp"]


def encoded(picture, kind, **options):
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def read(content, name="my phötø.png"):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content)
        return readImage(Path(folder, name))


def assert_shows(image, expected):
    assert (image.dtype, image.shape) == (np.uint8, expected.shape)
    assert image.flags.writeable
    np.testing.assert_allclose(image[8::16, 8::16].astype(int), expected[8::16, 8::16], atol=6)


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_is_read_whatever_the_file_is_called(kind):
    assert_shows(read(encoded(Image.fromarray(PICTURE), kind)), PICTURE)


@pytest.mark.parametrize("kind", ["jpeg", "tiff"])
def test_cmyk(kind):
    assert_shows(read(encoded(Image.fromarray(PICTURE).convert("CMYK"), kind)), PICTURE)


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (GREY, "png"),
        (GREY.astype("<u2") * 257, "png"),
        (GREY.astype("<u2") * 257, "tiff"),
        ((GREY.astype("u2") * 257).astype(">u2"), "tiff"),
        (GREY.astype(np.float32) / 255, "tiff"),
    ],
)
def test_grey_of_any_depth(values, kind):
    assert np.array_equal(read(encoded(Image.fromarray(values), kind)), np.dstack([GREY] * 3))


@pytest.mark.parametrize(
    "values", [GREY.astype("f4"), GREY.astype("i4"), GREY.astype("f4") / 255 - 1, GREY * np.nan]
)
def test_a_tiff_whose_white_is_unknown_is_refused(values):
    with pytest.raises(ValueError, match="no telling which is white"):
        read(encoded(Image.fromarray(values), "tiff"))


def png(width, height, depth, rows):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, depth, 2, 0, 0, 0)
    parts = (header, b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, parts))


def test_16_bit_colour():
    rows = [row.tobytes() for row in (PICTURE.astype("u2") * 257).astype(">u2")]
    assert np.array_equal(read(png(48, 32, 16, rows)), PICTURE)


@pytest.mark.parametrize(("mode", "kind"), [("RGBA", "png"), ("LA", "png"), ("RGBA", "gif")])
def test_transparent_parts_become_white(mode, kind):
    black_and_clear = np.array([[(0, 0, 0, 255), (0, 0, 0, 0)]], dtype=np.uint8)
    image = read(encoded(Image.fromarray(black_and_clear).convert(mode), kind))
    assert image.tolist() == [[[0, 0, 0], [255, 255, 255]]]


@pytest.mark.parametrize("kind", ["jpeg", "png", "tiff", "webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation_is_applied_once(kind, orientation):
    turned = PICTURE.transpose(1, 0, 2) if orientation > 4 else PICTURE
    down = -1 if orientation in (3, 4, 7, 8) else 1
    across = -1 if orientation in (2, 3, 6, 7) else 1
    exif = Image.Exif()
    exif[274] = orientation
    assert_shows(read(encoded(Image.fromarray(PICTURE), kind, exif=exif)), turned[::down, ::across])


@pytest.mark.parametrize("kind", FORMATS)
def test_a_cut_off_file_says_so(kind):
    content = encoded(Image.fromarray(readImage("bird_small.png")), kind)
    with pytest.raises(ValueError, match=r"cut off.*Copy"):
        read(content[: len(content) // 2])


@pytest.mark.skipif("HEIF" in Image.OPEN, reason="the plug-in is installed")
def test_heic_names_its_plug_in():
    with pytest.raises(ValueError, match="HEIC.*JPEG.*pillow-heif"):
        read(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(200), "IMG_0001.HEIC")


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_too_many_pixels_are_refused_before_decoding(side):
    with pytest.raises(ValueError, match="120 megapixels.*smaller"):
        read(png(side, side, 8, []))


def test_a_missing_file_says_where_it_looked():
    with pytest.raises(FileNotFoundError, match="no file called 'brid.png'"):
        readImage("brid.png")


@given(kind=st.sampled_from(FORMATS), place=st.floats(0, 1), byte=st.integers(0, 255))
def test_a_damaged_file_gives_a_picture_or_a_message(kind, place, byte):
    content = bytearray(encoded(ImageOps.contain(Image.fromarray(PICTURE), (6, 4)), kind))
    content[int(place * (len(content) - 1))] = byte
    try:
        image = read(content)
    except ValueError as error:
        assert str(error).startswith("my phötø.png is ")
    else:
        assert (image.dtype, image.ndim, image.shape[2]) == (np.uint8, 3, 3)


def test_psnr_by_hand():
    black = np.zeros((2, 2, 3), dtype=np.uint8)
    assert psnr(black, black + 255) == 0
    assert psnr(black, black + 51) == pytest.approx(20 * math.log10(5))
    assert psnr(black, black) == math.inf
    with pytest.raises(ValueError, match="differ in shape"):
        psnr(black, black[:1])


@given(
    image=arrays(np.uint8, st.tuples(st.integers(1, 9), st.integers(1, 9), st.just(3))),
    suffix=st.sampled_from([".png", ".tif", ".TIFF"]),
)
def test_a_saved_picture_is_a_palette_file_that_reads_back(image, suffix):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "out" + suffix)
        assert saveImage(file, image.tolist()) == file.stat().st_size
        assert np.array_equal(readImage(file), image)
        with Image.open(file) as saved:
            assert (saved.mode, saved.format) == ("P", "PNG" if suffix == ".png" else "TIFF")


def test_palette_png_is_the_saved_file(tmp_path):
    savePaletteImage(tmp_path / "a.png", COLOURS[0], [[0, 2.0, 1]])
    assert palette_png(COLOURS[0], [[0, 2, 1]]) == (tmp_path / "a.png").read_bytes()


@pytest.mark.parametrize(
    ("name", "palette", "indices", "message"),
    [
        ("a.jpg", COLOURS[0], [[0]], "must end in"),
        ("a.png", COLOURS[0], [[3]], "from 0 to 2"),
        ("a.png", COLOURS[0], [0, 1], "height × width"),
        ("a.png", [1, 2, 3], [[0]], "k × 3"),
        ("a.png", np.zeros((257, 3)), [[0]], "at most 256"),
    ],
)
def test_a_refused_save_leaves_the_old_file(tmp_path, name, palette, indices, message):
    (tmp_path / name).write_bytes(b"earlier work")
    with pytest.raises(ValueError, match=message):
        savePaletteImage(tmp_path / name, palette, indices)
    assert (tmp_path / name).read_bytes() == b"earlier work"
