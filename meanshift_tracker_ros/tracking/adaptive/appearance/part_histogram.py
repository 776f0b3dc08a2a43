"""A histogram that can tell objects apart: edge energy by part and direction, colours by stripe.

The edges and each stripe have a fixed mass, so the Bhattacharyya coefficient of two such histograms
is the weighted mean of theirs. A stripe beyond the image's edge has no weight.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ....meanshift.histograms import colour_bins
from .features import DIRECTIONS, blank_outside
from .patch import BOX_SAMPLES, IN_BOX, PATCH_SAMPLES, BoxPatch, axis, pooling

_PARTS, _STRIPES, _LEVELS = 6, 4, 6
# Towards its rim a box is mostly background, so parts and colours count less there.
_POOLING = pooling(_PARTS, 1) * np.exp(-2 * np.linspace([-1], [1], _PARTS, dtype="f4") ** 2)
_AXIS = axis(PATCH_SAMPLES)[IN_BOX]
_KERNEL = np.sqrt(np.maximum(1 - np.add.outer(_AXIS**2, _AXIS**2), 0)).ravel()
# One more bin in each part stands for the absence of edges.
_NO_EDGE = 0.01
_EDGE_BINS, _COLOUR_BINS = (DIRECTIONS + 1) * _PARTS**2, _LEVELS**3
_STRIPE_OFFSETS = np.repeat(np.arange(_STRIPES) * (_COLOUR_BINS + 1), BOX_SAMPLES**2 // _STRIPES)
# Colours count near one mean brightness. A fixed dither shares each between its nearest bins.
_BRIGHTNESS, _BIN_WIDTH = 110, 256 // _LEVELS
_DITHER = np.random.RandomState(0).randint(0, _BIN_WIDTH, (PATCH_SAMPLES,) * 2 + (3,), np.uint8)


class PartHistogram(NamedTuple):
    """`roots` of the shares; `weighted` by their masses; the `colours` alone, with all mass."""

    roots: np.ndarray
    weighted: np.ndarray
    colours: np.ndarray

    @classmethod
    def of(cls, patch: BoxPatch, edge_mass: float) -> "PartHistogram":
        edges, (counts, seen) = _edge_counts(patch), _colour_counts(patch)
        edges = np.sqrt(edges * (1 / (edges.sum() + 1e-9)))
        stripes = np.sqrt(counts / (counts.sum(axis=1, keepdims=True) + 1e-9))
        colours = (stripes * (seen * (1 / (seen.sum() + 1e-9)))[:, None]).ravel()
        weighted = np.concatenate([edges * edge_mass, colours * (1 - edge_mass)])
        return cls(np.concatenate([edges, stripes.ravel()]), weighted, colours)

    def coefficients(self, roots: np.ndarray) -> np.ndarray:
        """The Bhattacharyya coefficient with each histogram whose `roots` are a row."""
        return roots @ self.weighted

    def colour_coefficients(self, roots: np.ndarray) -> np.ndarray:
        return roots[:, _EDGE_BINS:] @ self.colours


def _edge_counts(patch: BoxPatch) -> np.ndarray:
    """Strong edges count for more than their strength: clutter has many faint ones."""
    cells = np.full((DIRECTIONS + 1, *patch.edges.shape[1:]), _NO_EDGE, np.float32)
    np.multiply(patch.edges, np.sqrt(patch.edges), cells[:-1])
    return (_POOLING @ blank_outside(cells, patch.window, patch.frame) @ _POOLING.T).ravel()


def _colour_counts(patch: BoxPatch) -> tuple[np.ndarray, np.ndarray]:
    """A colour counts as far as it is the box's own: the rest of a box is background."""
    gain = (_BRIGHTNESS / (sum(cv2.mean(patch.pixels[IN_BOX, IN_BOX])) / 3 + 5)) ** 0.75
    bins = colour_bins(cv2.addWeighted(patch.pixels, gain, _DITHER, 1, -_BIN_WIDTH / 2), _LEVELS)
    blank_outside(bins, patch.window, patch.frame, _COLOUR_BINS)
    inside = bins[IN_BOX, IN_BOX].ravel()
    own = np.bincount(inside, None, _COLOUR_BINS + 1)
    own = (own + 0.3) / (np.bincount(bins.ravel(), None, _COLOUR_BINS + 1) + 1)
    counts = np.bincount(inside + _STRIPE_OFFSETS, _KERNEL, _STRIPES * (_COLOUR_BINS + 1))
    counts = counts.reshape(_STRIPES, -1)[:, :-1]
    return (counts * own[:-1] ** 1.5).astype(np.float32), counts.sum(axis=1, dtype=np.float32)
