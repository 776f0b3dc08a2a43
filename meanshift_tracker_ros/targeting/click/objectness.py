"""How much each of many boxes around a click looks like the box of one whole object.

The candidates of a patch pair each span down with each span across. A table with a row for
each span, saying how much of each cell it covers, thus sums an image over all of them at once.
"""

from collections.abc import Sequence

import numpy as np

from ...imaging.box import Box
from .patch import SIDE, Patch

# Log-odds for one unit of each cue, fitted to annotated footage and rounded.
CONTRAST, CLOSURE, FILLED_CORNERS, DETAIL, OUTSIDE = 12.0, 18.0, -10.0, 3.0, -20.0
# What is expected before looking. Size is a share of the frame's shorter side; it and the aspect
# (height by width) spread in natural logarithms, the click's offset in shares of the box.
USUAL_SIZE, SIZE_SPREAD = 0.2, 0.7
USUAL_ASPECT, ASPECT_SPREAD = 1.5, 0.8
OFFSET_SPREAD = 0.11

# The gradient that counts as none.
FAINT = 0.5
_VOTERS = 200
_CELLS = SIDE // 2
_CELL_OF_PIXEL = np.add.outer(np.arange(SIDE) // 2 * _CELLS, np.arange(SIDE) // 2)

# Spans are in shares of the window: three octaves of length, each centred and to either side.
_LENGTH = np.repeat(0.625 * 2 ** (-np.arange(9) / 3), 3)
_OFFSET = np.tile([-0.13, 0.0, 0.13], 9)
_CENTRE = 0.5 + _LENGTH * _OFFSET
_WIDTH, _HEIGHT = np.meshgrid(_LENGTH, _LENGTH)
_LEFT, _TOP = np.meshgrid(*[_CENTRE - _LENGTH / 2] * 2)
# The cells' edges, where a span runs from -1 to 1.
_EDGES = (np.linspace(0, 1, _CELLS + 1) - _CENTRE[:, None]) / (_LENGTH[:, None] / 2)


def _cover(reach: float, *, tapered: bool = False) -> np.ndarray:
    """Each span's share of each cell, out to `reach`; `tapered` is Epanechnikov's `1 - u²`."""
    u = _EDGES.clip(-reach, reach)
    return (np.diff(u - tapered * u**3 / 3) / np.diff(_EDGES)).astype(np.float32)


_CORE, _BOX, _NEAR, _FAR = _cover(1, tapered=True), _cover(1), _cover(1.6), _cover(2.4)


def likeliest_box(patches: Sequence[Patch], frame_side: float) -> tuple[Box, float]:
    """The mean of the likely candidates that overlap the others most, and the best log-odds."""
    corners, scores = map(
        np.concatenate, zip(*(_candidates(each, frame_side) for each in patches), strict=True)
    )
    best = np.argsort(-scores, kind="stable")[:_VOTERS]
    corners, odds = corners[best], np.exp(scores[best] - scores[best[0]])
    overlaps = _overlaps(corners)
    votes = odds * overlaps[np.argmax(overlaps @ odds)] ** 4
    return Box.bounding(np.average(corners, axis=0, weights=votes)), float(scores.max())


def _candidates(patch: Patch, frame_side: float) -> tuple[np.ndarray, np.ndarray]:
    """Each candidate's top left and bottom right corner in the frame, and its log-odds."""
    x, y, side, _ = patch.window
    seen = _pooled(patch.visible)
    share_seen = _sums(seen, _BOX)[0] / (_WIDTH * _HEIGHT * SIDE**2)
    closure, corners_filled = _closure(patch, seen)
    scores = (
        _expectation(side / frame_side)
        + CONTRAST * _contrast(patch)
        + CLOSURE * closure
        + FILLED_CORNERS * corners_filled
        + DETAIL * _detail(patch, seen)
        + OUTSIDE * (1 - share_seen)
    )
    # Smaller boxes are left to the next patch, which is half as wide.
    kept = np.maximum(_WIDTH, _HEIGHT) > 0.51 * _LENGTH[0]
    corners = np.dstack([_LEFT, _TOP, _LEFT + _WIDTH, _TOP + _HEIGHT])[kept].reshape(-1, 2, 2)
    return corners * side + (x, y), scores[kept]


def _expectation(window_size: float) -> np.ndarray:
    size = np.log(window_size * np.sqrt(_WIDTH * _HEIGHT) / USUAL_SIZE) / SIZE_SPREAD
    aspect = np.log(_HEIGHT / _WIDTH / USUAL_ASPECT) / ASPECT_SPREAD
    offset = _OFFSET / OFFSET_SPREAD
    return -(size**2 + aspect**2 + np.add.outer(offset**2, offset**2)) / 2


def _contrast(patch: Patch) -> np.ndarray:
    """One minus the Bhattacharyya coefficient of the box's colours and those around it."""
    counts = _pooled(patch.visible, patch.colours)
    inside, around = _sums(counts, _CORE), _ring(counts, _FAR)
    norms = np.sqrt(inside.sum(axis=0) * around.sum(axis=0))
    return 1 - _ratio(np.sqrt(inside * around).sum(axis=0), norms)


def _closure(patch: Patch, seen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How much of a pixel's segment lies in the box: the mean at its core, and over all of it."""
    counts = _pooled(patch.visible, patch.labels)
    inside = _sums(counts, _BOX)
    enclosed = _ratio(inside, counts.sum(axis=(1, 2), keepdims=True))
    at_core = _ratio((_sums(counts, _CORE) * enclosed).sum(axis=0), _sums(seen, _CORE)[0])
    return at_core, _ratio((inside * enclosed).sum(axis=0), _sums(seen, _BOX)[0])


def _detail(patch: Patch, seen: np.ndarray) -> np.ndarray:
    """The log of how much stronger gradients are in the box than just outside it."""
    strength = _pooled(patch.gradient * patch.visible)
    inside = _ratio(_sums(strength, _BOX), _sums(seen, _BOX))
    around = _ratio(_ring(strength, _NEAR), _ring(seen, _NEAR))
    return np.log((inside + FAINT) / (around + FAINT))[0]


def _pooled(values: np.ndarray, labels: np.ndarray | int = 0) -> np.ndarray:
    """For each label, the sum of its pixels' values in each cell."""
    places = labels * _CELLS**2 + _CELL_OF_PIXEL
    sums = np.bincount(places.ravel(), values.ravel(), (np.max(labels) + 1) * _CELLS**2)
    return sums.astype(np.float32).reshape(-1, _CELLS, _CELLS)


def _sums(images: np.ndarray, cover: np.ndarray) -> np.ndarray:
    return cover @ (images @ np.ascontiguousarray(cover.T))


def _ring(images: np.ndarray, cover: np.ndarray) -> np.ndarray:
    return np.maximum(_sums(images, cover) - _sums(images, _BOX), 0)


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / (whole + 0.01)


def _overlaps(corners: np.ndarray) -> np.ndarray:
    """The IoU of each pair of boxes."""
    lows, highs = corners.transpose(1, 2, 0)
    width, height = (
        np.maximum(np.minimum.outer(high, high) - np.maximum.outer(low, low), 0)
        for low, high in zip(lows, highs, strict=True)
    )
    shared = width * height
    return shared / (np.add.outer(shared.diagonal(), shared.diagonal()) - shared)
