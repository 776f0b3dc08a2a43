"""Outgoing messages. Incoming ones are read by `imaging.messages` and `targeting.messages`."""

from array import array
from dataclasses import is_dataclass
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point32, Polygon, PolygonStamped
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from ...imaging.box import Box
from ...imaging.messages import NANOSECONDS


def header_at(stamp: int, frame_id: str) -> Header:
    """A header from a stamp in nanoseconds."""
    seconds, nanoseconds = divmod(stamp, NANOSECONDS)
    return Header(stamp=Time(sec=seconds, nanosec=nanoseconds), frame_id=frame_id)


def polygon_message(header: Header, box: Box | None) -> PolygonStamped:
    """The box's four corners, or no points without a box."""
    points = [Point32(x=float(x), y=float(y)) for x, y in (box.corners if box else [])]
    return PolygonStamped(header=header, polygon=Polygon(points=points))


def byte_array(data: np.ndarray) -> array:
    """The one type that a message's `data` takes without checking each byte."""
    packed = array("B")
    packed.frombytes(np.ascontiguousarray(data).reshape(-1).view(np.uint8).data)
    return packed


def image_message(header: Header, image: np.ndarray, encoding: str) -> Image:
    height, width = image.shape[:2]
    return Image(
        header=header,
        height=height,
        width=width,
        encoding=encoding,
        step=image[0].nbytes,
        data=byte_array(image),
    )


def compressed_message(header: Header, payload: np.ndarray, format_name: str) -> CompressedImage:
    return CompressedImage(header=header, format=format_name, data=byte_array(payload))


def from_bag(content: Any, message_type: type) -> Any:
    """A message that rosbags read, of plain fields and arrays, as rclpy's."""
    message = message_type()
    for name in message.get_fields_and_field_types():
        # ROS 1 has CameraInfo's matrices in capitals.
        value = getattr(content, name if hasattr(content, name) else name.upper())
        if isinstance(value, np.ndarray):
            value = byte_array(value) if value.dtype == np.uint8 else value.tolist()
        elif is_dataclass(value):
            value = from_bag(value, type(getattr(message, name)))
        setattr(message, name, value)
    return message
