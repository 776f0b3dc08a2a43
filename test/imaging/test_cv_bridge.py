"""Our pixels beside the real cv_bridge's, whether ROS 2's or Debian's."""

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros.imaging.encodings import ENCODINGS
from meanshift_tracker_ros.imaging.messages import frame_from_message

from support.bridge import cv_bridge_or_skip
from support.encoders import encode
from support.scenes import walk

BRIDGE = cv_bridge_or_skip()
# cv_bridge takes these for matrices, not for colours, so it only passes them through.
MATRICES = {"8UC1", "8UC3", "8UC4"}
# Each release of cv_bridge has its own names for these, or none.
NOT_IN_EVERY_RELEASE = {"yuyv", "uyvy", "yuv422_yuy2", "nv12", "nv21"}
SHALLOW = [each for each in ENCODINGS if "16" not in each]
DEEP = [each for each in ENCODINGS if each.endswith("16")]


def reference(message):
    if message.encoding in MATRICES:
        matrix = BRIDGE.imgmsg_to_cv2(message)
        return np.dstack([matrix] * 3) if matrix.ndim == 2 else matrix[..., :3]
    return BRIDGE.imgmsg_to_cv2(message, "bgr8")


def is_known(encoding):
    try:
        return reference(encode(walk(0), encoding)) is not None
    except (TypeError, RuntimeError):
        return False


@pytest.mark.parametrize("big_endian", [False, True])
@pytest.mark.parametrize(
    "encoding",
    [each for each in SHALLOW if each not in NOT_IN_EVERY_RELEASE or is_known(each)],
)
def test_the_pixels_are_cv_bridges(encoding, big_endian):
    ours = frame_from_message(encode(walk(0), encoding, padding=12, big_endian=big_endian)).bgr()
    # Unpadded, since cv_bridge's Python half ignores `step` in some releases.
    theirs = reference(encode(walk(0), encoding, big_endian=big_endian))
    assert np.array_equal(ours, theirs)


@pytest.mark.parametrize("encoding", DEEP)
def test_a_picture_that_fills_its_16_bits_has_cv_bridges_pixels(encoding):
    message = encode(cv2.normalize(walk(0), None, -100, 400, cv2.NORM_MINMAX), encoding)
    assert cv2.absdiff(frame_from_message(message).bgr(), reference(message)).max() <= 1
