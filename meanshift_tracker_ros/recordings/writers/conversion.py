"""A recording's frames and ground truth as the messages of a bag."""

from collections.abc import Iterator
from typing import Any

import cv2

from ...imaging.frame import Frame
from ..labels.otb import Labels
from ..message_types import IMAGE
from ..sources.stream import BagMessage, StoredImage
from .bag_writer import compressed_message, header_of, image_message, message, polygon_message

TRUTH_TOPIC = "/ground_truth"
JPEG_QUALITY = 95
_PICTURE_FORMATS = {".jpg": "jpeg", ".jpeg": "jpeg", ".png": "png"}


def messages_for(
    image: StoredImage, frame: Frame, labels: Labels, image_topic: str, compressed: bool
) -> Iterator[BagMessage]:
    image = image.stamped_for_ros()
    head = header_of(image)
    convert = _compressed if compressed else _raw
    yield BagMessage(image_topic, image.time, convert(head, image, frame))
    if image.index in labels:
        yield BagMessage(TRUTH_TOPIC, image.time, polygon_message(head, labels[image.index]))


def _raw(head: Any, image: StoredImage, frame: Frame) -> Any:
    if layout := image.layout:
        return message(IMAGE, header=head, data=image.message.data, **layout)
    return image_message(head, frame.bgr())


def _compressed(head: Any, image: StoredImage, frame: Frame) -> Any:
    """What is compressed already goes in as it is."""
    if hasattr(image.message, "format"):
        return compressed_message(head, image.message.data, image.message.format)
    if image.file and (kind := _PICTURE_FORMATS.get(image.file.suffix.lower())):
        return compressed_message(head, image.file.read_bytes(), kind)
    _, jpeg = cv2.imencode(".jpg", frame.bgr(), (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))
    return compressed_message(head, jpeg)
