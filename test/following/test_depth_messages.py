from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meanshift_tracker_ros.following.depth import depth_from_message, grid

from support.ranging import depth_fields, legs

PNG = "16UC1; compressedDepth"


def metres_in(**fields):
    image = depth_from_message(SimpleNamespace(**fields))
    return image.sample(grid(*map(np.arange, image.values.shape[::-1])))


@pytest.mark.parametrize("encoding", ["16UC1", "32FC1", PNG, "32FC1; compressedDepth png"])
def test_every_encoding_gives_metres_and_nan_for_no_measurement(encoding):
    metres = np.array([[0.5, 2.0, 7.25, np.nan, np.inf]], np.float32)
    expected = [[0.5, 2.0, 7.25, np.nan, np.nan]]
    np.testing.assert_allclose(metres_in(**depth_fields(metres, encoding)), expected, rtol=1e-3)


def test_zero_and_negative_floats_are_no_measurement():
    metres = np.array([[0, -1, -np.inf]], np.float32)
    assert np.isnan(metres_in(**depth_fields(metres, "32FC1"))).all()


def test_padded_big_endian_rows():
    data = np.array([[1000, 2000, 9], [3000, 65535, 9]], ">u2").tobytes()
    metres = metres_in(encoding="16UC1", width=2, height=2, step=6, is_bigendian=1, data=data)
    np.testing.assert_equal(metres, [[1, 2], [3, np.nan]])


@pytest.mark.parametrize(
    ("encoding", "change", "reason"),
    [
        ("16UC1", {"encoding": "rgb8"}, "not 'rgb8'"),
        ("16UC1", {"data": bytes(10)}, "10 bytes"),
        ("16UC1", {"step": 320}, "step is 320"),
        ("16UC1", {"width": 300, "step": 600}, "step, size or encoding is wrong"),
        (PNG, {"format": "16UC1; compressedDepth rvl", "data": bytes(99)}, "set the format to png"),
        (PNG, {"data": b""}, "no PNG"),
    ],
)
def test_bad_depth_is_refused_with_the_reason(encoding, change, reason):
    with pytest.raises(ValueError, match=reason):
        metres_in(**{**depth_fields(legs(2.0), encoding), **change})


@given(st.floats(0, 0.9))
def test_a_truncated_png_is_refused(share):
    data = depth_fields(legs(2.0), PNG)["data"]
    with pytest.raises(ValueError, match="PNG"):
        metres_in(format=PNG, data=data[: int(share * len(data))])
