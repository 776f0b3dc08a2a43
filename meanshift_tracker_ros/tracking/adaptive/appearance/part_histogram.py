"""A histogram that can tell objects apart: edge directions in 6x6 parts, colours in 4 stripes.

Each part has a fixed mass, so the Bhattacharyya coefficient of two such histograms is the weighted
mean of their parts' coefficients. Parts beyond the image's edge have no weight.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ....meanshift.histograms import colour_bins
from .features import DIRECTIONS, blank_outside
from .patch import BOX_SAMPLES, IN_BOX, PATCH_SAMPLES, BoxPatch, axis, pooling

_PARTS, _STRIPES, _LEVELS = 6, 4, 8
# The parts reach a little past the box, since its outline says much about an object.
_POOLING = pooling(_PARTS, reach=1.25)
# One more bin in each part stands for the absence of edges.
_NO_EDGE = 0.1
_EDGE_BINS, _COLOUR_BINS = DIRECTIONS + 1, _LEVELS**3

_AXIS = axis(PATCH_SAMPLES)[IN_BOX]
_KERNEL = np.sqrt(np.maximum(1 - np.add.outer(_AXIS**2, _AXIS**2), 0)).ravel()
_STRIPE_OFFSETS = np.repeat(np.arange(_STRIPES) * (_COLOUR_BINS + 1), BOX_SAMPLES**2 // _STRIPES)
# Colours count at one mean brightness. A fixed dither shares each between its nearest bins.
_BRIGHTNESS, _BIN_WIDTH = 110, 256 // _LEVELS
_DITHER = np.random.RandomState(0).randint(
    0, _BIN_WIDTH, (PATCH_SAMPLES, PATCH_SAMPLES, 3), np.uint8
)


class PartHistogram(NamedTuple):
    """`roots` are the square roots of each part's shares; `weighted` has the parts' masses too."""

    roots: np.ndarray
    weighted: np.ndarray

    @classmethod
    def of(cls, patch: BoxPatch, edge_mass: float) -> "PartHistogram":
        roots, masses = [], []
        for count, mass in (_edge_counts, edge_mass), (_colour_counts, 1 - edge_mass):
            counts, seen = count(patch)
            roots.append(np.sqrt(counts / (counts.sum(axis=1, keepdims=True) + 1e-9)))
            masses.append(roots[-1] * (seen * (mass / (seen.sum() + 1e-9)))[:, None])
        return cls(np.concatenate(roots, axis=None), np.concatenate(masses, axis=None))

    def coefficients(self, roots: np.ndarray) -> np.ndarray:
        """The Bhattacharyya coefficient with each histogram whose `roots` are a row."""
        return roots @ self.weighted


def _edge_counts(patch: BoxPatch) -> tuple[np.ndarray, np.ndarray]:
    cells = np.empty((_EDGE_BINS, *patch.edges.shape[1:]), np.float32)
    cells[:-1], cells[-1] = patch.edges, _NO_EDGE
    blank_outside(cells, patch.window, patch.frame)
    counts = (_POOLING @ cells @ _POOLING.T).reshape(_EDGE_BINS, -1).T
    return counts, counts[:, -1]


def _colour_counts(patch: BoxPatch) -> tuple[np.ndarray, np.ndarray]:
    """A colour counts as far as it is the box's own: the rest of a box is background."""
    gain = _BRIGHTNESS / (sum(cv2.mean(patch.pixels[IN_BOX, IN_BOX])) / 3 + 5)
    bins = colour_bins(cv2.addWeighted(patch.pixels, gain, _DITHER, 1, -_BIN_WIDTH / 2), _LEVELS)
    blank_outside(bins, patch.window, patch.frame, _COLOUR_BINS)
    inside = bins[IN_BOX, IN_BOX].ravel()
    own = np.bincount(inside, None, _COLOUR_BINS + 1)
    own = (own + 0.3) / (np.bincount(bins.ravel(), None, _COLOUR_BINS + 1) + 1)
    counts = np.bincount(inside + _STRIPE_OFFSETS, _KERNEL, _STRIPES * (_COLOUR_BINS + 1))
    counts = counts.reshape(_STRIPES, -1)[:, :-1]
    return (counts * own[:-1] ** 2).astype(np.float32), counts.sum(axis=1, dtype=np.float32)
