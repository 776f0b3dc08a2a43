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
