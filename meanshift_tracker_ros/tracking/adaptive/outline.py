"""Where the target's colours end, relative to the box: a second opinion on size and centre."""

import math
from typing import NamedTuple

import numpy as np

from ...imaging.box import Point
from .palette import BOX_SAMPLES, CLOSE_AXIS

# The band that straddles an edge of the box reaches this far to either side, in half sides.
BAND = 0.42
# The outline expected of a target is mostly its first, and partly that of a typical object.
TYPICAL_SHARE, TYPICAL_SIZE = 0.2, 0.85


def _band(start: float, end: float) -> np.ndarray:
    inside = np.minimum(CLOSE_AXIS - start, end - CLOSE_AXIS) * BOX_SAMPLES / 2
    return np.clip(inside + 0.5, 0, 1)


def _masks() -> np.ndarray:
    """Averages over the core, either edge and the far outside: first across, then down."""
    far = _band(-9, -1 - BAND) + _band(1 + BAND, 9)
    bands = _band(BAND - 1, 1 - BAND), _band(-1 - BAND, BAND - 1), _band(1 - BAND, 1 + BAND), far
    across = [np.outer(_band(-1, 1), band) for band in bands]
    masks = [mask.ravel() / mask.sum() for mask in across + [each.T for each in across]]
    return np.array(masks, np.float32)


_MASKS = _masks()


class Outline(NamedTuple):
    """Growth is logarithmic and shift a share of the side."""

    growth: Point
    shift: Point

    @classmethod
    def of(cls, weights: np.ndarray) -> "Outline":
        """From the colour weights of a close-up."""
        means = (_MASKS @ weights.ravel()).tolist()
        growth, shift = zip(_along(*means[:4]), _along(*means[4:]), strict=True)
        return cls(growth, shift)

    def expected_later(self) -> "Outline":
        kept, typical = 1 - TYPICAL_SHARE, TYPICAL_SHARE * math.log(TYPICAL_SIZE)
        (w, h), (x, y) = self
        return Outline((kept * w + typical, kept * h + typical), (kept * x, kept * y))


def _along(core: float, before: float, after: float, far: float) -> tuple[float, float]:
    """Growth and shift along one axis, from how far each edge's band is filled."""
    scale = max(core - far, 0.1)
    before = min(max((before - far) / scale, 0.0), 1.2)
    after = min(max((after - far) / scale, 0.0), 1.2)
    return math.log(0.6 + 0.4 * (before + after)), 0.2 * (after - before)
