"""Which 16-bit values become black and white.

No message says what part of its 16 bits a camera uses: a machine-vision sensor fills the low 10
or 12, and a thermal one a narrow band anywhere. The levels are fitted to a stream's first frame
and then held, because the tracker remembers the target by its grey values.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

# A value is no part of the scene, but a stove or a dead pixel, if it lies beyond the middle half
# by this many interquartile ranges and this many counts (20 K on a radiometric camera).
_OUTLIER_RANGES, _OUTLIER_COUNTS = 6, 2048
_TRIMMED_SHARE = 0.001
_HEADROOM = 0.1  # of the scene's range, at each end
_LEAST_SPAN = 256  # a narrower one would only amplify noise
_WELL_FILLED = 0.4  # a scene that spans this much of its bit depth is not stretched
# The levels drift when they clip this share of the scene, or it spans less than this of them.
_MOST_CLIPPED, _LEAST_FILLED = 0.01, 0.25
_DRIFT = 2 / 256  # of the span, in a frame
# They are replaced when they show less of a frame than this, until they show half again.
_LEAST_SHOWN, _SHOWN_AGAIN = 0.1, 0.5


class Levels(NamedTuple):
    """The range that is cut into 256 grey levels. `values` and `scene` are sorted samples."""

    black: float
    white: float

    @classmethod
    def fitted_to(cls, scene: np.ndarray) -> Levels:
        trimmed = int(len(scene) * _TRIMMED_SHARE)
        low, high = int(scene[trimmed]), int(scene[-1 - trimmed])
        full_scale = 2 ** max(2 * math.ceil(high.bit_length() / 2), 8)
        if low >= 0 and (high - low >= _WELL_FILLED * full_scale or full_scale == _LEAST_SPAN):
            return cls(0, full_scale)
        span = max((high - low) * (1 + 2 * _HEADROOM), _LEAST_SPAN)
        return cls((low + high - span) / 2, (low + high + span) / 2)

    @property
    def span(self) -> float:
        return self.white - self.black

    def shown(self, values: np.ndarray) -> np.ndarray:
        """The values that are not clipped."""
        return values[values.searchsorted(self.black) : values.searchsorted(self.white, "right")]

    def drifted_to(self, scene: np.ndarray) -> Levels:
        wanted = Levels.fitted_to(scene)
        clipped = 1 - len(self.shown(scene)) / len(scene)
        if clipped <= _MOST_CLIPPED and wanted.span >= _LEAST_FILLED * self.span:
            return self
        step = _DRIFT * self.span
        black = min(max(wanted.black, self.black - step), self.black + step)
        white = min(max(wanted.white, self.white - step), self.white + step)
        return Levels(black, white)

    def to_8_bits(self, pixels: np.ndarray) -> np.ndarray:
        gain = 256 / self.span
        # Rounds down, so that a whole bit depth just loses its low bits.
        offset = gain * (0.5 - self.black) - 0.5
        # convertScaleAbs would mirror what lies below black.
        return cv2.addWeighted(pixels, gain, pixels, 0, offset, dtype=cv2.CV_8U)


class Exposure(NamedTuple):
    """A stream's levels, and those to go back to after a glitch or a hand over the lens."""

    levels: Levels
    interrupted: Levels | None = None

    @classmethod
    def of(cls, sample: np.ndarray, before: Exposure | None) -> Exposure:
        """For the frame that `sample` is spread over, after one that had `before`."""
        values = np.sort(sample, axis=None, kind="stable").astype(float)  # a radix sort
        if before is None:
            return cls(Levels.fitted_to(_scene(values, values)))
        levels, interrupted = before
        if interrupted and len(interrupted.shown(values)) >= _SHOWN_AGAIN * len(values):
            return cls(interrupted)
        shown = levels.shown(values)
        if len(shown) < _LEAST_SHOWN * len(values):
            return cls(Levels.fitted_to(_scene(values, values)), interrupted=levels)
        return cls(levels.drifted_to(_scene(values, shown)), interrupted)


def _scene(values: np.ndarray, typical: np.ndarray) -> np.ndarray:
    """The values that are no outliers among the `typical` ones."""
    lower, upper = typical[len(typical) // 4], typical[len(typical) * 3 // 4]
    reach = max(_OUTLIER_RANGES * (upper - lower), _OUTLIER_COUNTS)
    return Levels(lower - reach, upper + reach).shown(values)
