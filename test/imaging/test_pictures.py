import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meanshift_tracker_ros.imaging.pictures import decode, read_picture

from support.scenes import walk

PICTURE = walk(0)[70:150, 10:110]


def encoded(suffix, image=PICTURE):
    return cv2.imencode(suffix, image)[1].tobytes()


def chunk(kind, content):
    checksum = zlib.crc32(kind + content)
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", checksum)


def blank_png(side):
    header = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    rows = zlib.compress(bytes((side // 8 + 1) * side))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    )


@pytest.mark.parametrize(
    "stored",
    [PICTURE, cv2.cvtColor(PICTURE, cv2.COLOR_BGR2BGRA), PICTURE.astype(np.uint16) * 257],
    ids=["bgr", "alpha", "16 bits"],
)
def test_a_png_is_exact(stored):
    assert np.array_equal(decode(encoded(".png", stored)).bgr(), PICTURE)


@pytest.mark.parametrize("suffix", [".png", ".tif", ".pnm"])
@pytest.mark.parametrize("picture", [PICTURE, np.dstack([PICTURE[..., 2]])], ids=["bgr", "grey"])
def test_a_twelve_bit_picture_is_not_black(picture, suffix):
    decoded = decode(encoded(suffix, picture.astype(np.uint16) * 16)).bgr()
    assert (decoded == picture).all()


def test_a_png_may_hold_any_amount_of_text():
    text = chunk(b"zTXt", b"workflow\0\0" + zlib.compress(b"a" * 3_000_000))
    png = encoded(".png")
    assert np.array_equal(decode(png[:33] + text + png[33:]).bgr(), PICTURE)


def planar_tiff():
    tags = {256: 2, 257: 2, 258: 16 << 16 | 16, 262: 1, 277: 2, 284: 2}
    entries = [struct.pack("<HHII", tag, 3, 1 + (tag == 258), value) for tag, value in tags.items()]
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + b"".join(entries) + bytes(4)


@pytest.mark.parametrize(
    ("payload", "name"),
    [
        (encoded(".tif", PICTURE[..., 0].astype(np.float32)), "float32"),
        (planar_tiff(), "a plane for each colour"),
        (encoded(".jpg").replace(b"\xff\xc0\0\x11\x08", b"\xff\xc1\0\x11\x0c"), "12-bit"),
        (b"\0\0\0\x18ftypheic" + bytes(99), "HEIC"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_kind_of_picture_that_is_not_read_is_named_and_not_called_corrupt(payload, name):
    with pytest.raises(ValueError, match=name) as refusal:
        decode(payload)
    assert "corrupt" not in str(refusal.value)


def test_a_jpeg_may_have_bytes_after_its_end():
    assert cv2.absdiff(decode(encoded(".jpg") + bytes(100)).bgr(), PICTURE).mean() < 3


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.9])
def test_a_cut_file_is_refused(suffix, share):
    payload = encoded(suffix)
    with pytest.raises(ValueError, match=r"truncated|corrupt"):
        decode(payload[: int(share * len(payload))])


@pytest.mark.parametrize("side", [8200, 30_000])
def test_a_small_file_of_a_huge_picture_is_refused_under_a_memory_cap(side, tmp_path):
    (tmp_path / "huge.png").write_bytes(blank_png(side))
    script = """
import pathlib, resource, sys
import PIL.PngImagePlugin
from meanshift_tracker_ros.imaging.pictures import read_picture
pages = int(pathlib.Path("/proc/self/statm").read_text().split()[0])
resource.setrlimit(resource.RLIMIT_AS, [pages * resource.getpagesize() + 40_000_000] * 2)
read_picture(pathlib.Path(sys.argv[1]))
"""
    command = [sys.executable, "-c", script, tmp_path / "huge.png"]
    assert (
        "past the limit of 8192x8192"
        in subprocess.run(command, capture_output=True, text=True).stderr
    )


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"gone\.png: No such file"):
        read_picture(tmp_path / "gone.png")


@given(
    suffix=st.sampled_from([".jpg", ".png", ".bmp"]),
    damage=st.dictionaries(st.integers(0, 700), st.integers(0, 255), min_size=1, max_size=6),
)
@settings(max_examples=300)
def test_a_damaged_file_gives_a_frame_or_a_reason(suffix, damage):
    payload = bytearray(encoded(suffix))
    for position, value in damage.items():
        payload[position] = value
    try:
        frame = decode(payload)
    except ValueError as error:
        assert any(word in str(error) for word in ("corrupt", "truncated", "limit", "empty"))
        return
    assert frame.bgr().shape == (frame.height, frame.width, 3)
