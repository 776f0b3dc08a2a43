"""Histograms of the target and its surroundings, and each colour's chance of being the target's.

After Possegger, Mauthner and Bischof, "In defense of color-based model-free tracking" (2015).
"""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from ....imaging.box import Box
from ....imaging.frame import Frame
from ....meanshift.grid import squared_distances
from ....meanshift.histograms import colour_bins, histogram
from ....meanshift.kernels import BOX_KERNELS
from ..parameters import ColourParameters
from .features import cells_under, halved, unit
from .patch import IN_BOX, PATCH_SAMPLES, BoxPatch, axis

_AXIS = axis(PATCH_SAMPLES)
_RING = np.flatnonzero(np.maximum.outer(abs(_AXIS), abs(_AXIS)) > 1)
# The backdrop is this many sides across, and has this many samples along each.
_BACKDROP, _BACKDROP_SAMPLES = 8, 24
# A colour that neither histogram has shown weighs a third.
_UNSEEN = 1e-4
Colours = tuple[np.ndarray, np.ndarray]


class Backdrop(NamedTuple):
    """What lies far around a box, which the target will move through."""

    pixels: np.ndarray
    light: np.ndarray  # logarithms of some pixels' blue, green, red and saturation, clear of noise
    under_box: tuple[slice, slice]

    @classmethod
    def around(cls, frame: Frame, box: Box) -> "Backdrop":
        area = box.grown(_BACKDROP).intersection(frame.bounds)
        pixels = frame.sample(area, (_BACKDROP_SAMPLES, _BACKDROP_SAMPLES))
        levels = np.concatenate([few := halved(pixels), cv2.cvtColor(few, cv2.COLOR_BGR2HSV)], 2)
        light = np.log(levels.reshape(-1, 6).T[[0, 1, 2, 4]] + np.float32(8))
        return cls(pixels, light, cells_under(box, area, pixels.shape))

    def colours(self, bins: int) -> np.ndarray:
        indices = colour_bins(self.pixels, bins)
        indices[self.under_box] = bins**3
        return _shares(indices, bins)

    def correlation(self, other: "Backdrop") -> float:
        """Of their coarse layouts of light and dark."""
        ours, theirs = (halved(cv2.cvtColor(e.pixels, cv2.COLOR_BGR2GRAY)) for e in (self, other))
        return float(unit(np.ravel(ours - ours.mean())) @ unit(np.ravel(theirs - theirs.mean())))


class ColourModel:
    """Histograms have one bin more than the colours, which is empty: it is for beyond the image."""

    def __init__(
        self, target: np.ndarray, surroundings: np.ndarray, parameters: ColourParameters
    ) -> None:
        self.target, self.surroundings, self._parameters = target, surroundings, parameters
        own, rivals = target + _UNSEEN, parameters.surroundings_weight * surroundings + 2 * _UNSEEN
        self.weights = own / (own + rivals)
        self.weights[-1] = around = surroundings @ self.weights
        self.separation = float(target @ self.weights - around)

    def updated(self, colours: Colours, rate: float) -> "ColourModel":
        # The offset keeps unused bins from decaying into denormal numbers, which are slow.
        target, surroundings = (
            cv2.addWeighted(old, 1 - rate, new, rate, 1e-15).ravel()
            for old, new in zip((self.target, self.surroundings), colours, strict=True)
        )
        return ColourModel(target, surroundings, self._parameters)

    def back_projection_weights(self) -> np.ndarray:
        rivals = self._parameters.surroundings_weight * self.surroundings
        return (self.target / (self.target + rivals + _UNSEEN))[:-1]


def colours_in(patch: BoxPatch, backdrop: Backdrop | None = None) -> Colours:
    """The histograms of the box, and of its surroundings: half the ring, and half the backdrop."""
    backdrop, bins = backdrop or Backdrop.around(patch.frame, patch.box), patch.settings.bins
    ring = _shares(patch.bins.take(_RING), bins)
    return box_colours(patch), (ring + backdrop.colours(bins)) * 0.5


def box_colours(patch: BoxPatch) -> np.ndarray:
    settings = patch.settings
    return _shares(patch.bins[IN_BOX, IN_BOX], settings.bins, _profile(settings.kernel))


@cache
def _profile(kernel: str) -> np.ndarray:
    """The kernel's, squared: towards its edge a box is mostly background."""
    inside = _AXIS[IN_BOX]
    return BOX_KERNELS[kernel].profile(squared_distances(inside, inside, (0, 0), (1, 1))) ** 2


def _shares(indices: np.ndarray, bins: int, weights: np.ndarray | None = None) -> np.ndarray:
    shares = histogram(indices, bins**3 + 1, weights).astype(np.float32)
    if beyond := float(shares[-1]):
        shares *= 1 / max(1 - beyond, 1e-6)
        shares[-1] = 0
    return shares
