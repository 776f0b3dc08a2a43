"""The ways to say what to track. A stamp is in nanoseconds; 0 means the latest frame."""

from typing import NamedTuple

from ..imaging.box import Box, Point


class BoxRequest(NamedTuple):
    box: Box
    stamp: int = 0


class PointRequest(NamedTuple):
    point: Point
    stamp: int = 0


class Detection(NamedTuple):
    """`classes` holds each way the detector names the class: a word, a number, or both."""

    box: Box
    score: float = 1.0
    classes: tuple[str, ...] = ()
    id: str = ""


class DetectionsRequest(NamedTuple):
    detections: tuple[Detection, ...]
    stamp: int = 0


Request = BoxRequest | PointRequest | DetectionsRequest

USE_PIXELS = "boxes are in pixels, so multiply by the image's width and height"


def is_normalised(box: Box) -> bool:
    """Whether it is in shares of the image, as many detectors and labelling tools write it."""
    return all(abs(value) <= 1 for value in box)


def box_in_pixels(box: Box) -> Box:
    """As `Box.checked`, and refuses a normalised box, which would track the corner pixel."""
    if is_normalised(box := Box.checked(box)):
        raise ValueError(f"box {box} looks normalised to 0..1: {USE_PIXELS}")
    return box
