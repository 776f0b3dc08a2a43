"""Our reading and writing of CDR, beside rclpy's and rosbags'."""

import numpy as np
import pytest
from geometry_msgs.msg import PolygonStamped
from hypothesis import given
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import Image

from meanshift_tracker_ros import Box
from meanshift_tracker_ros.imaging.messages import frame_from_message
from meanshift_tracker_ros.nodes.support.conversions import header_at, image_message
from meanshift_tracker_ros.nodes.support.wire import serialised_polygon, view_image
from meanshift_tracker_ros.recordings import bag_writer
from meanshift_tracker_ros.recordings.message_types import IMAGE, standard_types

from support.rig import polygon_message

texts = st.text("ab/_ é猫", max_size=9)
headers = st.builds(header_at, st.integers(-(10**18), 2 * 10**18), texts)
sizes = st.integers(0, 2**32 - 1)
images = st.builds(
    Image,
    header=headers,
    height=sizes,
    width=sizes,
    encoding=texts,
    is_bigendian=st.integers(0, 1),
    step=sizes,
    data=st.binary(max_size=9),
)
quarters = st.integers(0, 32_000).map(lambda count: count / 4)
PIXELS = np.arange(2 * 5 * 3, dtype=np.uint8).reshape(2, 5, 3)
CDR = serialize_message(image_message(header_at(7, "camera"), PIXELS, "bgr8"))


@given(images)
def test_an_image_reads_as_rclpy_wrote_it(image):
    view = view_image(serialize_message(image))
    assert Image(**view._replace(data=bytes(view.data))._asdict()) == image


def test_an_image_from_a_big_endian_machine_reads_the_same():
    image = bag_writer.image_message(bag_writer.header(5_000_000_007), PIXELS)
    view = view_image(bytes(standard_types().serialize_cdr(image, IMAGE, little_endian=False)))
    assert (view.header.stamp.sec, view.header.stamp.nanosec) == (5, 7)
    assert np.array_equal(frame_from_message(view).bgr(), PIXELS)


def test_a_message_cut_anywhere_is_refused():
    for length in range(CDR.index(PIXELS.tobytes()) + PIXELS.size):
        with pytest.raises(ValueError, match=r"ends before its pixels|truncated"):
            frame_from_message(view_image(CDR[:length]))


def test_a_frame_id_that_is_not_utf8_does_not_cost_the_frame():
    view = view_image(CDR.replace(b"camera", b"cam\xe9ra"))
    assert view.header.frame_id == "cam\ufffdra"
    assert np.array_equal(frame_from_message(view).bgr(), PIXELS)


@given(headers, st.none() | st.builds(Box, quarters, quarters, quarters, quarters))
def test_rclpy_reads_a_polygon_as_it_was_meant(header, box):
    cdr = serialised_polygon(header, box)
    assert deserialize_message(cdr, PolygonStamped) == polygon_message(header, box)
    assert len(cdr) % 4 == 0  # Cyclone DDS drops other lengths
