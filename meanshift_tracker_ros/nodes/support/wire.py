"""Each frame's image and box in their serialised form, CDR, as rosbag2 takes and sends them.

rclpy's conversion of these two messages costs a tenth of the node's time. In CDR each number
starts at a multiple of its size, and a string or a sequence has its length first.
"""

import struct
from typing import NamedTuple

from builtin_interfaces.msg import Time
from std_msgs.msg import Header

from ...imaging.box import Box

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
        reader = _Reader(cdr)
        (sec, nanosec), frame_id = reader.numbers("iI"), reader.text()
        (height, width), encoding = reader.numbers("II"), reader.text()
        (is_bigendian,), (step,), data = reader.take(1), reader.numbers("I"), reader.sequence()
    except (IndexError, ValueError, struct.error):
        raise ValueError(f"the message of {len(cdr)} bytes ends before its pixels") from None
    header = Header(stamp=Time(sec=sec, nanosec=nanosec), frame_id=frame_id)
    return ImageView(header, height, width, encoding, is_bigendian, step, data)


def serialised_polygon(header: Header, box: Box | None) -> bytes:
    """A geometry_msgs/PolygonStamped of the box's four corners, or of no points without a box."""
    stamp, name, corners = header.stamp, header.frame_id.encode(), box.corners if box else []
    numbers = [each for x, y in corners for each in (x, y, 0)]
    layout = f"<iII{_aligned(len(name) + 1)}sI{len(numbers)}f"
    fields = stamp.sec, stamp.nanosec, len(name) + 1, name, len(corners), *numbers
    return _LITTLE_ENDIAN + struct.pack(layout, *fields)


class _Reader:
    def __init__(self, cdr: bytes) -> None:
        self._cdr, self._at = memoryview(cdr), len(_LITTLE_ENDIAN)
        self._order = "<" if cdr[1] & 1 else ">"

    def take(self, count: int) -> memoryview:
        self._at += count
        return self._cdr[self._at - count : self._at]

    def numbers(self, formats: str) -> tuple[int, ...]:
        """Of four bytes each."""
        self._at = _aligned(self._at)
        return struct.unpack(self._order + formats, self.take(4 * len(formats)))

    def sequence(self) -> memoryview:
        return self.take(*self.numbers("I"))

    def text(self) -> str:
        return bytes(self.sequence()).partition(b"\0")[0].decode(errors="replace")


def _aligned(offset: int) -> int:
    return (offset + 3) // 4 * 4
