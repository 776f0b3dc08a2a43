"""One depth image as a laser scan: in each direction, the nearest thing that is not floor.

Places are complex numbers, in metres from the camera along the base's axes. Heights are in metres
above the camera.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from .floor import HIGH_CAMERA
from .jumps import NEAR

REACH = 6.0  # metres
_SECTORS, _BANDS = 180, 128  # of the view: all around, and from below to above
_BAND = 0.04  # of slope
_DEPTH = 0.3  # metres from the front of one thing to its back
_BREADTH = 0.35  # metres within which a hand or a foot belongs to a body
_PROBE_HEIGHT = -0.1  # is in view from near by, and has the floor behind it, not the sky


class Scan(NamedTuple):
    places: np.ndarray
    probes: np.ndarray  # for each, the height at which to look whether it is still there
    nearest: np.ndarray  # range by sector
    measured: np.ndarray  # by sector and band, whether any depth came from there
    lowest_slope: float  # of the view's lower edge
    highest_slope: float

    @classmethod
    def of(cls, points: np.ndarray, floor: float | None, top: float, pitch: float) -> Scan:
        """From 3 x N level points. What is between the heights `floor` and `top` is an obstacle."""
        x, y, z = points
        ranges = np.maximum(np.sqrt(x * x + y * y), 1e-3)
        sectors, slopes = _sector(cv2.phase(-x, -y).ravel()), z / ranges
        measured = np.zeros(_SECTORS * _BANDS, bool)
        measured[sectors * _BANDS + _band(slopes)] = True
        solid = (z < top) & (ranges < REACH)
        if floor is None:  # too little of it shows, but it is no higher than the lowest point
            floor = min(z[solid].min(initial=0), -HIGH_CAMERA)
        solid &= z > floor + 0.04 + 0.02 * ranges  # depth and the floor's fit worsen with range
        chosen = np.flatnonzero(solid)
        nearest, low, high = _nearest_things(sectors[chosen], ranges[chosen], z[chosen])
        taken = np.flatnonzero(nearest < REACH)
        places = nearest[taken] * np.exp(1j * ((taken + 0.5) * math.tau / _SECTORS - math.pi))
        together = np.abs(places - places[:, None]) < _BREADTH
        low = np.where(together, low[taken], np.inf).min(1, initial=np.inf)
        high = np.where(together, high[taken], -np.inf).max(1, initial=-np.inf)
        probes, lowest = np.clip(_PROBE_HEIGHT, low, high), float(slopes.min())
        # The view reaches as far above the camera's axis as below it; less so toward its corners.
        highest = 0.8 * math.tan(min(-2 * pitch - math.atan(lowest), 1.0))
        return cls(places, probes, nearest, measured, lowest, highest)

    @property
    def looks_ahead(self) -> bool:
        """Whether any depth came from straight ahead, as none does with the head turned away."""
        middle = _SECTORS // 2 * _BANDS
        return bool(self.measured[middle - _BANDS : middle + _BANDS].any())

    def shows(self, places: np.ndarray, probes: np.ndarray) -> np.ndarray:
        """Whether a thing at each place would be in this scan: in view, in range and uncovered."""
        ranges, sectors = np.maximum(np.abs(places), 1e-3), _sector(np.angle(places) + math.pi)
        cells = sectors * _BANDS + _band(slopes := probes / ranges)
        in_view = self.measured[cells - 1] & self.measured[cells] & self.measured[cells + 1]
        # Where a hand has been, the sky may be behind it, which has no depth.
        is_aloft = (slopes > 0) & (slopes < self.highest_slope) & (ranges > NEAR)
        if is_aloft.any():
            in_view |= is_aloft & self.measured.reshape(_SECTORS, -1)[sectors].any(axis=1)
        return np.asarray(in_view & (ranges < self.nearest[sectors] + _DEPTH))

    def shown_beyond(self, probes: np.ndarray) -> np.ndarray:
        """The range under which a low thing sinks out of what `shows` can judge."""
        return np.asarray(np.maximum(probes / min(self.lowest_slope + 2.5 * _BAND, -0.2), 0))


def _nearest_things(
    sectors: np.ndarray, ranges: np.ndarray, heights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By sector, the range of the nearest thing, and the heights of its foot and its top."""
    nearest, low, high = np.full((3, _SECTORS), np.inf, np.float32)
    np.minimum.at(nearest, sectors, ranges)
    front = np.flatnonzero(ranges < nearest[sectors] + _DEPTH)
    sectors, heights = sectors[front], heights[front]
    np.minimum.at(low, sectors, heights)
    np.minimum.at(high, sectors, -heights)
    nearest[np.bincount(sectors, minlength=_SECTORS) < 2] = np.inf  # one point is noise
    return nearest, low, -high


def _sector(angles: np.ndarray) -> np.ndarray:
    """For angles anticlockwise from straight behind."""
    return np.asarray((angles * (_SECTORS / math.tau - 1e-4)).astype(np.intp))


def _band(slopes: np.ndarray) -> np.ndarray:
    return np.asarray((slopes * (1 / _BAND) + _BANDS / 2).clip(1, _BANDS - 2).astype(np.intp))
