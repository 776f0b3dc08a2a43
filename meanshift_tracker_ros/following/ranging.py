"""How far away the thing in a box is. Where that is in doubt, a `ValueError` says why."""

import math
from typing import NamedTuple, TypeVar

import cv2
import numpy as np

from ..imaging.box import Box
from .depth import DepthImage, grid
from .lens import Lens, Vector

SUBSTANTIAL = 0.12  # share of a box that a thing must fill
EDGE_MARGIN = 0.01  # share of the image; a box this close to an edge may be cut by it
_DEPTH_LIMITS = 0.02, 65.0  # metres; no depth camera measures outside them

_SAMPLES = 32
_EVEN = (np.arange(_SAMPLES) + 0.5) / _SAMPLES
# Quantiles of the Epanechnikov kernel, so that the middle of a box counts for more than its rim.
_CENTRED = 0.5 + np.sin(np.arcsin(2 * _EVEN - 1) / 3)
_FLANKS = np.concatenate([-_EVEN[::4], 1 + _EVEN[::4]])

Depths = TypeVar("Depths", float, np.ndarray)


class Reading(NamedTuple):
    depth: float  # metres along the optical axis
    flush: float  # the share of what is beside the box that is as near, as all of a wall is
    has_hole: bool = False  # whether part of the box is too near or too far to measure

    @property
    def stands_out(self) -> bool:
        return self.flush < 0.4


def from_height(box: Box, lens: Lens, height: float, clicked: bool) -> Reading:
    if not height:
        raise ValueError("neither depth_topic nor target_height is set")
    if clicked:  # a click on someone's head would put them seven times too far away
        raise ValueError(
            "a click's box may hold only a part of target_height: give a box around the whole "
            "target, or set the follower's keep_size"
        )
    _, top, _, bottom = _edges(box, lens)
    if min(top[2], bottom[2]) <= 0 or bottom[1] / bottom[2] <= top[1] / top[2]:
        raise ValueError(f"box {box} has no height in front of the camera")
    return Reading(height / (bottom[1] / bottom[2] - top[1] / top[2]), flush=0.0)


def angular_size(box: Box, lens: Lens) -> tuple[float, float]:
    """The box's width and height in radians."""
    left, top, right, bottom = _edges(box, lens)
    return 2 * math.asin(math.dist(left, right) / 2), 2 * math.asin(math.dist(top, bottom) / 2)


def _edges(box: Box, lens: Lens) -> list[Vector]:
    """Toward the middle of each side, clockwise from the left."""
    inner = lens.bounds.grown(1 - 2 * EDGE_MARGIN)
    if not all(map(inner.contains, box.corners)):
        raise ValueError("the image's edge cuts the box, so its height says nothing")
    x, y = box.centre
    return lens.rays([(box.x, y), (x, box.y), (box.x + box.w, y), (x, box.y + box.h)])


def from_depth(box: Box, lens: Lens, image: DepthImage) -> Reading:
    """The nearest substantial cluster of depths in the box."""
    inside, beside = _samples(box, lens, image)
    holes = np.isnan(inside)
    if holes.mean() > 0.5:
        raise ValueError("most of the box has no depth: the target may be too close to measure")
    if (depth := nearest_cluster(inside)) is None:
        raise ValueError("nothing solid fills enough of the box")
    if not _DEPTH_LIMITS[0] < depth < _DEPTH_LIMITS[1]:
        raise ValueError(
            f"a depth of {depth:.3g} m cannot be right: 32FC1 must be in metres, and 16UC1 in "
            "millimetres"
        )
    # Row by row, or a strip of floor would stand out against the floor beyond it.
    rows = (np.abs(inside - depth) <= thickness(depth)).sum(1)
    level = rows @ (beside < depth + thickness(depth)).sum(1)
    flush = level / (rows.sum() * beside.shape[1]) if beside.size else 1.0
    # Speckle is noise, but a solid hole may be the target itself.
    solid = cv2.morphologyEx(holes.view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 2), np.uint8))
    return Reading(depth, float(flush), bool(solid.mean() > SUBSTANTIAL))


def in_depth_pixels(box: Box, lens: Lens, image: DepthImage) -> Box:
    (height, width), (colour_width, colour_height) = image.values.shape, lens.size
    return box.intersection(lens.bounds).rescaled(width / colour_width, height / colour_height)


def _samples(box: Box, lens: Lens, image: DepthImage) -> tuple[np.ndarray, np.ndarray]:
    """Depths in the box, and in a strip as wide on either side."""
    box, width = in_depth_pixels(box, lens, image), image.values.shape[1]
    rows = box.y + box.h * _CENTRED
    columns = box.x + box.w * np.concatenate([_CENTRED, _FLANKS])
    metres = image.sample(grid(columns[(columns >= 0) & (columns < width)], rows))
    return metres[:, :_SAMPLES], metres[:, _SAMPLES:]


def thickness(depth: Depths) -> Depths:
    """How far the depths of one thing spread, through its shape and the camera's noise."""
    return 0.1 + 0.05 * depth


def nearest_cluster(depths: np.ndarray) -> float | None:
    """The depth of the nearest thing that has a substantial share of the samples."""
    ascending, count = np.sort(depths[~np.isnan(depths)]), round(SUBSTANTIAL * depths.size)
    near, far = ascending[:-count], ascending[count:]
    dense = np.flatnonzero(far - near <= thickness(near))
    if not dense.size:
        return None
    depth = ascending[dense[0] + count // 2]
    for _ in range(3):  # mean shift, from the cluster's near side to its mode
        depth = ascending[np.abs(ascending - depth) <= thickness(depth) / 2].mean()
    return float(depth)
