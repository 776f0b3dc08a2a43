"""A close look at one box: all that judging, sizing and learning need to know of it."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ...imaging.box import Box
from ...imaging.frame import Frame
from ...meanshift.histograms import bhattacharyya_coefficient
from .colour import Colour
from .features import EDGE_CHANNELS, GREY_CHANNELS, blank_outside, describe, halved
from .outline import Outline
from .palette import BOX_SAMPLES, CLOSE_SAMPLES, IN_BOX, Palette
from .size import POOLS, series, strips

# What is not of the target's colours still has this much weight in its structure.
BACKGROUND_WEIGHT = 0.45
# A sensor's noise, summed over B, G and R, which says nothing of roughness.
NOISE = 10


def unit(values: np.ndarray) -> np.ndarray:
    return values * (1 / (math.sqrt(values @ values) + 1e-6))


def share_cut_off(box: Box, frame: Frame) -> float:
    return 1 - box.intersection(frame.bounds).area / box.area


class Look(NamedTuple):
    """What is kept of a close-up, which itself would keep its whole frame alive."""

    pattern: np.ndarray
    histogram: np.ndarray

    def resemblance(self, other: "Look") -> float:
        same_colours = bhattacharyya_coefficient(self.histogram, other.histogram)
        return (float(self.pattern @ other.pattern) + same_colours) / 2


class CloseUp:
    """Without a `colour` model, it makes one of what it sees.

    `pattern` is the target's edges and brightness part by part, and `silhouette` the shape that
    its colours make, and `edges` the edges in and around the box. All three are unit vectors.
    `roughness` is the logarithm of the box's contrast.
    """

    def __init__(self, frame: Frame, box: Box, palette: Palette, colour: Colour | None) -> None:
        self.box, self._frame, self._palette = box, frame, palette
        self.cut_off = share_cut_off(box, frame)
        window = box.grown(CLOSE_SAMPLES / BOX_SAMPLES)
        patch = frame.sample(window, (CLOSE_SAMPLES, CLOSE_SAMPLES))
        level, spread = map(np.ndarray.sum, cv2.meanStdDev(patch[IN_BOX, IN_BOX]))
        self.roughness = math.log((spread + NOISE) / (level + 3 * NOISE))

        bins = palette.bins(patch, window, frame)
        self.candidate, self.ring = palette.candidate(bins[IN_BOX, IN_BOX]), palette.ring(bins)
        self.colour = colour or Colour(self.candidate, self.surroundings())
        weights = self.colour.weights.take(bins)
        self.outline = Outline.of(weights)
        weights = halved(weights)
        silhouette = halved(weights)
        self.silhouette = unit(silhouette.ravel() - cv2.mean(silhouette)[0])

        features = blank_outside(describe(patch), window, frame)
        self.edges = unit(features[:EDGE_CHANNELS].ravel())
        features *= weights + BACKGROUND_WEIGHT
        pooled = strips(features)
        self.sizes = series(pooled)
        parts = pooled[0, :GREY_CHANNELS].reshape(-1, len(weights)) @ POOLS.T
        parts = parts.reshape(GREY_CHANNELS, -1)
        self.pattern = unit((parts - parts.sum(axis=1, keepdims=True) / parts.shape[1]).ravel())
        self.look = Look(self.pattern, self.candidate)

    def surroundings(self) -> np.ndarray:
        """Reads the frame again, so it serves only while that is the latest."""
        return (self.ring + self._palette.scene(self._frame, self.box)) * 0.5
