"""Axis-aligned boxes in float pixels. Pixel edges lie on integers; the origin is top left."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

Point = tuple[float, float]
USE_PIXELS = "boxes are in pixels, so multiply by the image's width and height"


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, centre: Point, w: float, h: float) -> Box:
        return cls(centre[0] - w / 2, centre[1] - h / 2, w, h)

    @classmethod
    def bounding(cls, points: Iterable[Point]) -> Box:
        """The smallest box that holds the points; refuses none, and non-finite ones."""
        points = list(points)
        if not points:
            raise ValueError("the polygon has no points")
        xs, ys = ([float(value) for value in axis] for axis in zip(*points, strict=True))
        if not all(map(math.isfinite, xs + ys)):
            raise ValueError("the polygon has a point that is not finite")
        return cls(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    @classmethod
    def checked(cls, values: Iterable[float]) -> Box:
        """A user's `x, y, w, h` as a box; refuses empty and non-finite ones."""
        try:
            box = cls(*map(float, values))
        except (TypeError, ValueError, OverflowError):
            raise ValueError(f"a box is four numbers x, y, w, h, not {values!r}") from None
        if not all(map(math.isfinite, box)):
            raise ValueError(f"box {box} is not finite")
        if box.w <= 0 or box.h <= 0:
            raise ValueError(f"box {box} is empty: width and height must be positive")
        return box

    @property
    def centre(self) -> Point:
        return self.x + self.w / 2, self.y + self.h / 2

    @property
    def area(self) -> float:
        return self.w * self.h

    @property
    def corners(self) -> list[Point]:
        """Clockwise from the top left."""
        right, bottom = self.x + self.w, self.y + self.h
        return [(self.x, self.y), (right, self.y), (right, bottom), (self.x, bottom)]

    def contains(self, point: Point) -> bool:
        return self.x <= point[0] < self.x + self.w and self.y <= point[1] < self.y + self.h

    def grown(self, factor: float) -> Box:
        """The box `factor` times as wide and high, about the same centre."""
        return Box.around(self.centre, self.w * factor, self.h * factor)

    def relative_to(self, other: Box) -> Box:
        """With the origin at the top left corner of `other`."""
        return Box(self.x - other.x, self.y - other.y, self.w, self.h)

    def rescaled(self, x_scale: float, y_scale: float) -> Box:
        """The same part of an image that was resized by these factors."""
        return Box(self.x * x_scale, self.y * y_scale, self.w * x_scale, self.h * y_scale)

    def carried(self, old: Box, new: Box) -> Box:
        """The box after the shift and stretch that take `old` to `new`."""
        x, y, w, h = self.relative_to(old).rescaled(new.w / old.w, new.h / old.h)
        return Box(new.x + x, new.y + y, w, h)

    def intersection(self, other: Box) -> Box:
        """The shared part, which has no area if there is none."""
        left, top = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.w, other.x + other.w)
        bottom = min(self.y + self.h, other.y + other.h)
        return Box(left, top, max(right - left, 0.0), max(bottom - top, 0.0))

    def iou(self, other: Box) -> float:
        """Intersection over union."""
        shared = self.intersection(other).area
        return shared / (self.area + other.area - shared) if shared > 0 else 0.0

    def __str__(self) -> str:
        return f"({self.x:g}, {self.y:g}, {self.w:g}, {self.h:g})"


def is_normalised(box: Box) -> bool:
    """Whether it is in shares of the image, as many detectors and labelling tools write it."""
    return all(abs(value) <= 1 for value in box)


def box_in_pixels(values: Iterable[float]) -> Box:
    """As `Box.checked`, and refuses a normalised box, which would track the corner pixel."""
    if is_normalised(box := Box.checked(values)):
        raise ValueError(f"box {box} looks normalised to 0..1: {USE_PIXELS}")
    return box
