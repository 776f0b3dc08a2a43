"""What a patch looks like in cells of 2x2 pixels: edge directions, brightness and chroma.

The edges are a histogram of oriented gradients (Dalal and Triggs, 2005). Every feature is relative
to the patch's own contrast or brightness, so that a change of exposure leaves it as it is.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ....imaging.box import Box
from ....imaging.frame import Frame
from ..parameters import FeatureParameters

DIRECTIONS = 8
# The planes are four directions of edge and any edge; then brightness, and two of chroma.
EDGE_PLANES = 5
_ANGLES = np.arange(DIRECTIONS // 2) * 2 * np.pi / DIRECTIONS
_AXES = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1).astype(np.float32)
# An edge along one direction projects this much on the next, where it should no longer count.
_OVERLAP = math.cos(2 * math.pi / DIRECTIONS)
_NEIGHBOURHOOD = 5, 5
_OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -1, 1], [1, -0.5, -0.5]], np.float32)
# Sensor noise, in grey levels, is not to be amplified where there is little else.
_NOISE = 5.0


class Cells(NamedTuple):
    """`edges` has a plane for each direction; `planes` has all features, with zero mean."""

    edges: np.ndarray
    planes: np.ndarray


def halved(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def centred(rows: np.ndarray) -> np.ndarray:
    """Each row less its mean, in place."""
    return np.subtract(rows, cv2.reduce(rows, 1, cv2.REDUCE_AVG), rows)


def unit(values: np.ndarray) -> np.ndarray:
    return values * (1 / (math.sqrt(values @ values) + 1e-6))


def cells_of(patch: np.ndarray, parameters: FeatureParameters, *, signed: bool) -> Cells:
    """If `signed`, `edges` tell dark-to-light from light-to-dark. `planes` never do."""
    height, width = patch.shape[:2]
    shape = -1, height // 2, width // 2
    grey, gradient = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY), np.empty((2, height, width), "f4")
    cv2.Sobel(grey, cv2.CV_32F, 1, 0, gradient[0], 1)
    cv2.Sobel(grey, cv2.CV_32F, 0, 1, gradient[1], 1)
    along = _AXES @ gradient.reshape(2, -1)
    sizes = abs(along)
    strength = sizes.max(axis=0)
    votes = np.concatenate([along, -along]) if signed else sizes
    votes -= _OVERLAP * strength
    cv2.threshold(votes, 0, 0, cv2.THRESH_TOZERO, votes)

    strength = halved(strength.reshape(height, width))
    nearby = cv2.blur(strength, _NEIGHBOURHOOD)
    nearby += parameters.edge_floor * cv2.mean(strength)[0] + 1
    edges = halved(votes.reshape(-1, width)).reshape(shape)
    edges *= 1 / (1 - _OVERLAP) / nearby

    planes = np.empty((8, *strength.shape), np.float32)
    np.sqrt(edges[:4] + edges[4:] if signed else edges, planes[:4])
    np.divide(strength * _OVERLAP, nearby, planes[4])
    flat = planes.reshape(len(planes), -1)
    np.matmul(_OPPONENTS, halved(patch).reshape(-1, 3).astype(np.float32).T, flat[5:])
    level, spread = cv2.meanStdDev(planes[5])
    flat[5] *= parameters.brightness_weight / (spread.item() + _NOISE)
    flat[6:] *= parameters.chroma_weight / (level.item() + 4 * _NOISE)
    return Cells(edges, centred(flat).reshape(planes.shape))


def blank_outside(samples: np.ndarray, window: Box, frame: Frame, blank: int = 0) -> np.ndarray:
    """Overwrite those samples of `window` that lie beyond the image's edge."""
    x, y, w, h = window
    if x < 0 or y < 0 or x + w > frame.width or y + h > frame.height:
        rows, columns = samples.shape[-2:]
        left, right = (max(round((edge - x) * columns / w), 0) for edge in (0, frame.width))
        top, bottom = (max(round((edge - y) * rows / h), 0) for edge in (0, frame.height))
        samples[..., :left] = samples[..., right:] = blank
        samples[..., :top, :] = samples[..., bottom:, :] = blank
    return samples


def cells_under(box: Box, window: Box, shape: tuple[int, ...]) -> tuple[slice, slice]:
    """The rows and columns that `box` touches, of a grid of that `shape` over `window`."""
    across, down = shape[1] / max(window.w, 1), shape[0] / max(window.h, 1)
    x, y, w, h = box.relative_to(window).rescaled(across, down)
    top, bottom, left, right = (
        max(edge, 0) for edge in (int(y), math.ceil(y + h), int(x), math.ceil(x + w))
    )
    return slice(top, bottom), slice(left, right)
