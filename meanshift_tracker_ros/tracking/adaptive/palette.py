"""Which pixels each histogram counts."""

from functools import cache

import numpy as np

from ...imaging.box import Box
from ...imaging.frame import Frame
from ...meanshift.grid import squared_distances
from ...meanshift.histograms import colour_bins, histogram
from ...meanshift.kernels import BOX_KERNELS
from ..settings import TrackerSettings
from .features import blank_outside, cells_under

# Samples along each side of the box, and of the close-up that has the box in its middle.
BOX_SAMPLES, CLOSE_SAMPLES = 26, 48
IN_BOX = slice((CLOSE_SAMPLES - BOX_SAMPLES) // 2, (CLOSE_SAMPLES + BOX_SAMPLES) // 2)
# Sample centres of the close-up, where the box's edges are at -1 and 1.
CLOSE_AXIS = (2 * np.arange(CLOSE_SAMPLES) + 1 - CLOSE_SAMPLES) / BOX_SAMPLES
_AROUND = np.flatnonzero(np.maximum.outer(abs(CLOSE_AXIS), abs(CLOSE_AXIS)) > 1)
# The scene is this many times the box's size.
SCENE, SCENE_SAMPLES = 8, 24


@cache
def _profile(kernel: str) -> np.ndarray:
    """The kernel's, squared: towards its edge a box is mostly background."""
    axis = CLOSE_AXIS[IN_BOX]
    return BOX_KERNELS[kernel].profile(squared_distances(axis, axis, (0, 0), (1, 1))) ** 2


class Palette:
    """Counts colours as the settings say. What lies beyond the image has one bin of its own."""

    def __init__(self, settings: TrackerSettings) -> None:
        self._bins, self._beyond = settings.bins, settings.bins**3
        self._profile = _profile(settings.kernel)

    def bins(self, patch: np.ndarray, window: Box, frame: Frame) -> np.ndarray:
        return blank_outside(colour_bins(patch, self._bins), window, frame, self._beyond)

    def candidate_at(self, frame: Frame, box: Box) -> np.ndarray:
        return self.candidate(self.bins(frame.sample(box, (BOX_SAMPLES, BOX_SAMPLES)), box, frame))

    def candidate(self, bins_in_box: np.ndarray) -> np.ndarray:
        return self._histogram(bins_in_box, self._profile)

    def ring(self, close_bins: np.ndarray) -> np.ndarray:
        """What lies just around the box."""
        return self._histogram(close_bins.take(_AROUND), None)

    def scene(self, frame: Frame, box: Box) -> np.ndarray:
        """What lies further around the box, which the target will move through."""
        scene = box.grown(SCENE).intersection(frame.bounds)
        far = colour_bins(frame.sample(scene, (SCENE_SAMPLES, SCENE_SAMPLES)), self._bins)
        far[cells_under(box, scene, far.shape)] = self._beyond
        return self._histogram(far, None)

    def _histogram(self, bins: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        shares = histogram(bins, self._beyond + 1, weights).astype(np.float32)
        if beyond := float(shares[-1]):
            shares *= 1 / max(1 - beyond, 1e-6)
            shares[-1] = 0
        return shares
