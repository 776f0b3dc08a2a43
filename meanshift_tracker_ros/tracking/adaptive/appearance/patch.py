"""The pixels in and just around one box, at a fixed size, whatever the box's."""

from functools import cached_property

import numpy as np

from ....imaging.box import Box
from ....imaging.frame import Frame
from ....meanshift.histograms import colour_bins
from ..parameters import Configuration
from .features import blank_outside, cells_of

# Samples along each side of the box, and of the patch that has the box in its middle.
BOX_SAMPLES, PATCH_SAMPLES = 28, 48
IN_BOX = slice((PATCH_SAMPLES - BOX_SAMPLES) // 2, (PATCH_SAMPLES + BOX_SAMPLES) // 2)


def axis(samples: int) -> np.ndarray:
    """The centres of so many samples across a patch, where the box's edges are at -1 and 1."""
    return (2 * np.arange(samples) + 1 - samples) / samples * PATCH_SAMPLES / BOX_SAMPLES


def pooling(parts: int, reach: float, shift: float = 0.0) -> np.ndarray:
    """Each cell's share in each of so many parts, which span `reach` of the box about `shift`."""
    part = 2 * reach / parts
    centres = part * (np.arange(parts) - (parts - 1) / 2) + 2 * shift
    away = (axis(PATCH_SAMPLES // 2) - centres[:, None]) / (0.45 * part)
    shares = np.exp(-0.5 * away**2) * (abs(away) < 5)
    return (shares / shares.sum(axis=1, keepdims=True)).astype(np.float32)


def bins_of(pixels: np.ndarray, window: Box, frame: Frame, bins: int) -> np.ndarray:
    """The colour bin of each pixel of a window. What lies beyond the image has one more bin."""
    return blank_outside(colour_bins(pixels, bins), window, frame, bins**3)


class BoxPatch:
    """It refers to its frame, so it serves only while that is the latest."""

    def __init__(self, frame: Frame, box: Box, config: Configuration) -> None:
        self.frame, self.box, self.settings = frame, box, config.settings
        self.window = window = box.grown(PATCH_SAMPLES / BOX_SAMPLES)
        self.visible = box.intersection(frame.bounds).area / box.area
        # Enlarged pixels have edges of their own, which would tie the box to their grid.
        is_small = min(box.w, box.h) < BOX_SAMPLES
        self.pixels = frame.sample(window, (PATCH_SAMPLES, PATCH_SAMPLES), smooth=is_small)
        edges, planes = cells_of(self.pixels, config.parameters.features, signed=True)
        self.edges, self.planes = edges, blank_outside(planes, window, frame)

    @cached_property
    def bins(self) -> np.ndarray:
        return bins_of(self.pixels, self.window, self.frame, self.settings.bins)

    @property
    def is_at_the_edge(self) -> bool:
        """Such a box may show only a part of its object."""
        x, y, w, h = self.box
        return min(x, y, self.frame.width - x - w, self.frame.height - y - h) < 1
