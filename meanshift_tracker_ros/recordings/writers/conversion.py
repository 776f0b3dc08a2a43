"""A recording's frames and ground truth as a bag."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cv2

from ...imaging.frame import Frame
from ..labels.boxes import Objects
from ..message_types import IMAGE
from ..sources.stream import StoredImage
from .bag_writer import (
    compressed_message,
    detections_message,
    header_of,
    image_message,
    message,
    new_bag,
    polygon_message,
)
from .frames import WriteFrame

TRUTH_TOPIC = "/ground_truth"
JPEG_QUALITY = 95
_PICTURE_FORMATS = {".jpg": "jpeg", ".jpeg": "jpeg", ".png": "png"}


@contextmanager
def image_bag(
    path: Path, storage: str, topic: str, compressed: bool, truth: Objects
) -> Iterator[WriteFrame]:
    """The labels of one target are polygons, and those of several are detections."""
    convert = _compressed if compressed else _raw
    several = any(len(found) > 1 for found in truth.values())

    def write(image: StoredImage, frame: Frame) -> None:
        image = image.stamped_for_ros()
        head = header_of(image)
        add(topic, image.time, convert(head, image, frame))
        if (found := truth.get(image.index)) is None:
            return
        if several:
            add(TRUTH_TOPIC, image.time, detections_message(head, found))
        else:
            add(TRUTH_TOPIC, image.time, polygon_message(head, found[0].box if found else None))

    with new_bag(path, storage) as add:
        yield write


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
