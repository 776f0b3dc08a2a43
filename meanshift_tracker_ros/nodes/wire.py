"""Each frame's image and box in their serialised form, CDR, as rosbag2 takes and sends them.

rclpy's conversion of these two messages costs a tenth of the node's time. In CDR each number
starts at a multiple of its size, and a string or a sequence has its length first.
"""

import struct
from typing import NamedTuple

from builtin_interfaces.msg import Time
from std_msgs.msg import Header

from ..imaging.box import Box

_LITTLE_ENDIAN = b"\0\1\0\0"


class ImageView(NamedTuple):
    """A sensor_msgs/Image whose `data` stays in the bytes that brought it."""

    header: Header
    height: int
    width: int
    encoding: str
    is_bigendian: int
    step: int
    data: memoryview


def view_image(cdr: bytes) -> ImageView:
    try:
        order = "<" if cdr[1] & 1 else ">"
        sec, nanosec, length = struct.unpack_from(f"{order}iII", cdr, 4)
        frame_id, at = _text(cdr, 16, length), _aligned(16 + length)
        height, width, length = struct.unpack_from(f"{order}III", cdr, at)
        encoding, at = _text(cdr, at + 12, length), at + 12 + length
        is_bigendian, at = cdr[at], _aligned(at + 1)
        step, length = struct.unpack_from(f"{order}II", cdr, at)
    except (IndexError, struct.error):
        raise ValueError(f"the message of {len(cdr)} bytes ends before its pixels") from None
    header = Header(stamp=Time(sec=sec, nanosec=nanosec), frame_id=frame_id)
    data = memoryview(cdr)[at + 8 : at + 8 + length]
    return ImageView(header, height, width, encoding, is_bigendian, step, data)


def serialised_polygon(header: Header, box: Box | None) -> bytes:
    """A geometry_msgs/PolygonStamped of the box's four corners, or of no points without a box."""
    stamp, name, corners = header.stamp, header.frame_id.encode(), box.corners if box else []
    numbers = [each for x, y in corners for each in (x, y, 0)]
    layout = f"<iII{_aligned(len(name) + 1)}sI{len(numbers)}f"
    fields = stamp.sec, stamp.nanosec, len(name) + 1, name, len(corners), *numbers
    return _LITTLE_ENDIAN + struct.pack(layout, *fields)


def _text(cdr: bytes, start: int, length: int) -> str:
    return cdr[start : start + length].partition(b"\0")[0].decode(errors="replace")


def _aligned(offset: int) -> int:
    return (offset + 3) // 4 * 4
