"""Our pixels beside the real cv_bridge's, whether ROS 2's or Debian's."""

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros.imaging.encodings import READ_IN_PLACE, cv_bridge_crashes
from meanshift_tracker_ros.imaging.messages import frame_from_message

from support.encoders import encode
from support.scenes import walk

cv_bridge = pytest.importorskip("cv_bridge")
if cv_bridge_crashes():
    pytest.skip("cv_bridge was built for another NumPy", allow_module_level=True)

# cv_bridge takes these for matrices, not for colours, so it only passes them through.
MATRICES = {"8UC1", "8UC3", "8UC4"}
# Each release of cv_bridge has its own names for these, or none.
NOT_IN_EVERY_RELEASE = {"yuyv", "uyvy", "yuv422_yuy2", "nv12", "nv21"}
DEEP = ["bgr16", "rgb16", "bgra16", "rgba16"]
DEEP += [f"bayer_{pattern}16" for pattern in ("rggb", "bggr", "gbrg", "grbg")]


def reference(message):
    bridge = cv_bridge.CvBridge()
    if message.encoding in MATRICES:
        matrix = bridge.imgmsg_to_cv2(message)
        return np.dstack([matrix] * 3) if matrix.ndim == 2 else matrix[..., :3]
    return bridge.imgmsg_to_cv2(message, "bgr8")


def is_known(encoding):
    try:
        return reference(encode(walk(0), encoding)) is not None
    except (TypeError, RuntimeError):
        return False


@pytest.mark.parametrize("big_endian", [False, True])
@pytest.mark.parametrize(
    "encoding",
    [each for each in READ_IN_PLACE if each not in NOT_IN_EVERY_RELEASE or is_known(each)],
)
def test_the_pixels_are_cv_bridges(encoding, big_endian):
    ours = frame_from_message(encode(walk(0), encoding, padding=12, big_endian=big_endian)).bgr()
    # Unpadded, since cv_bridge's Python half ignores `step` in some releases.
    theirs = reference(encode(walk(0), encoding, big_endian=big_endian))
    assert np.array_equal(ours, theirs)


@pytest.mark.parametrize("padding", [0, 12])
@pytest.mark.parametrize("big_endian", [False, True])
@pytest.mark.parametrize("encoding", DEEP)
def test_other_encodings_go_through_cv_bridge(encoding, big_endian, padding):
    shallow = encode(walk(0), encoding.replace("16", "8"), padding, big_endian)
    expected = frame_from_message(shallow).bgr()
    # The two bytes differ, so that the wrong order shows.
    deep = np.frombuffer(shallow.data, np.uint8).astype(int) * 256 + 128
    shallow.data = bytearray(deep.astype(">u2" if big_endian else "<u2").tobytes())
    shallow.encoding, shallow.step = encoding, shallow.step * 2
    assert cv2.absdiff(frame_from_message(shallow).bgr(), expected).max() <= 1


def test_an_encoding_without_colours_gets_one_clear_message():
    message = encode(walk(0), "bgra8")
    message.encoding = "32FC1"
    with pytest.raises(ValueError, match="cv_bridge cannot read encoding '32FC1'"):
        frame_from_message(message)
