"""The hues that only the target has. Light and shade barely move them, so their loss tells."""

from functools import cache

import cv2
import numpy as np

from .colour import SURROUNDINGS_SHARE, Colour

# Hues are counted on a square of so many steps, with grey in its middle.
STEPS = 17
# Added to B + G + R, since the hue of a dark pixel is mostly noise.
DARK = 60
# Hues that make up less of the target than this cannot be missed.
LEAST_SHARE = 0.03
# A hue rarer than this in target and surroundings is new.
RARE = 2e-4


@cache
def _hue_of_bin(length: int) -> np.ndarray:
    side = round(length ** (1 / 3))
    blue, green, red = (np.indices((side,) * 3).reshape(3, -1) + 0.5) * 256 / side
    opponents = np.array([1.7 * (red - green), red + green - 2 * blue])
    opponents /= blue + green + red + DARK
    # The root gives finer steps near grey, where most colours are.
    stretched = np.sign(opponents) * (np.sqrt(abs(opponents) + 0.04) - 0.2) / 0.8
    row, column = ((stretched + 1) * STEPS / 2).astype(int).clip(0, STEPS - 1)
    return row * STEPS + column


def _hues_in(histogram: np.ndarray) -> np.ndarray:
    (seen,) = (histogram[:-1] > 1e-6).nonzero()
    shares = np.bincount(_hue_of_bin(len(histogram) - 1)[seen], histogram[seen], STEPS * STEPS)
    return cv2.GaussianBlur(shares.astype(float).reshape(STEPS, STEPS), (5, 5), 1).ravel()


class Hues:
    """The hue histograms of the target and of its surroundings."""

    def __init__(self, target: np.ndarray, surroundings: np.ndarray) -> None:
        self._target, self._surroundings = target, surroundings
        known = target + SURROUNDINGS_SHARE * surroundings
        self._exclusive = (target / (known + 1e-5)) ** 4
        self._new = RARE / (known + RARE)
        self._share = float(target @ self._exclusive) + LEAST_SHARE

    @classmethod
    def of(cls, colour: Colour) -> "Hues":
        return cls(_hues_in(colour.target), _hues_in(colour.surroundings))

    def learned(self, colour: Colour, rate: float) -> "Hues":
        return Hues(
            self._target + rate * (_hues_in(colour.target) - self._target),
            self._surroundings + rate * (_hues_in(colour.surroundings) - self._surroundings),
        )

    def left_in(self, candidate: np.ndarray) -> float:
        """From 0 to 1. New hues count too: tinted light brings them, the background does not."""
        hues = _hues_in(candidate)
        left = np.minimum(hues, self._target) @ self._exclusive + hues @ self._new
        return min((float(left) + LEAST_SHARE) / self._share, 1.0)
