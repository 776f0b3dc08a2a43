"""A recording's frames and ground truth as the messages of a bag."""

from collections.abc import Iterator
from typing import Any

import cv2

from ..imaging.frame import Frame
from .annotations import Labels
from .bag_writer import compressed_message, header_of, image_message, message, polygon_message
from .message_types import IMAGE
from .shot import Message, Shot

TRUTH_TOPIC = "/ground_truth"
JPEG_QUALITY = 95
_PICTURE_FORMATS = {".jpg": "jpeg", ".jpeg": "jpeg", ".png": "png"}


def messages_for(
    shot: Shot, frame: Frame, labels: Labels, image_topic: str, compressed: bool
) -> Iterator[Message]:
    shot = shot.stamped_for_ros()
    head = header_of(shot)
    image = _compressed(head, shot, frame) if compressed else _raw(head, shot, frame)
    yield Message(image_topic, shot.time, image)
    if shot.index in labels:
        yield Message(TRUTH_TOPIC, shot.time, polygon_message(head, labels[shot.index]))


def _raw(head: Any, shot: Shot, frame: Frame) -> Any:
    if layout := shot.layout:
        return message(IMAGE, header=head, data=shot.message.data, **layout)
    return image_message(head, frame.bgr())


def _compressed(head: Any, shot: Shot, frame: Frame) -> Any:
    """What is compressed already goes in as it is."""
    if hasattr(shot.message, "format"):
        return compressed_message(head, shot.message.data, shot.message.format)
    if shot.file and (kind := _PICTURE_FORMATS.get(shot.file.suffix.lower())):
        return compressed_message(head, shot.file.read_bytes(), kind)
    _, jpeg = cv2.imencode(".jpg", frame.bgr(), (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))
    return compressed_message(head, jpeg)
