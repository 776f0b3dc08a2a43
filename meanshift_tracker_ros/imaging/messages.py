"""Frames from image messages, whether rclpy or rosbags made them."""

import re
from typing import Any

from .encodings import UnsupportedFormatError
from .frame import Frame
from .pictures import UndecodableError, decode

NANOSECONDS = 1_000_000_000
REPUBLISH = (
    "use the camera's raw or JPEG topic, or republish it as raw images with its transport's "
    "plugin (ros2 run image_transport republish)"
)
# As in "rgb8; jpeg compressed bgr8": the camera's encoding, and the one that was compressed.
_FORMAT = re.compile(r"\s*(?P<camera>\w*)\s*;(?:.*compressed\s+(?P<payload>\w+))?")
_PICTURE_CODECS = re.compile(r"jpe?g|png|tif|bmp|webp|^\s*$")


def stamp_of(header: Any) -> int:
    """A header's stamp in nanoseconds."""
    return int(header.stamp.sec) * NANOSECONDS + int(header.stamp.nanosec)


def frame_from_message(message: Any) -> Frame:
    """The frame in a sensor_msgs Image or CompressedImage; refuses a bad one with the reason."""
    if hasattr(message, "format"):
        return _decompress(message.data, message.format)
    return Frame.from_buffer(
        message.data,
        message.width,
        message.height,
        message.encoding,
        message.step,
        bool(message.is_bigendian),
    )


def _decompress(data: Any, format_name: str) -> Frame:
    """Any picture is decoded, whatever codec `format` names: publishers often get that wrong."""
    name = format_name.lower()
    stated = _FORMAT.match(name)
    try:
        return decode(data, (stated["payload"] or stated["camera"]) if stated else "")
    except UndecodableError:
        if "compresseddepth" in name:
            raise UnsupportedFormatError(
                f"format {format_name!r} holds depth, which is not tracked: "
                "use the camera's colour topic"
            ) from None
        if _PICTURE_CODECS.search(name):
            raise
        raise UnsupportedFormatError(
            f"format {format_name!r} is not decoded: {REPUBLISH}"
        ) from None
