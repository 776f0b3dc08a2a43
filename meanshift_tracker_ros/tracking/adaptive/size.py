"""Two one-dimensional correlation filters: one over the target's width, one over its height.

The close-up is pooled into parts as if the target were each of nine widths, and each of nine
heights. A change of size shifts that series, which shows in the phase of its low frequencies.
"""

from copy import copy

import numpy as np

from ...imaging.box import Point
from .palette import BOX_SAMPLES, CLOSE_SAMPLES

# The logarithm of the ratio between neighbouring sizes.
STEP = 0.068
PARTS, REACH = 10, 1.15
# The first sight keeps this much weight beside all that is learned later, against drift.
ANCHOR = 0.3
_CELLS = CLOSE_SAMPLES // 2
_STEPS = np.arange(-4, 5)
_FREQUENCIES = np.array([1, 2]) / len(_STEPS)
_CHANGES = np.linspace(-2.2, 2.2, 177)
# Nearest to no change first, which then wins a tie.
_CHANGES = _CHANGES[abs(_CHANGES).argsort(kind="stable")]
_SMOOTHING = np.exp(-2 * (1.2 * np.pi * _FREQUENCIES[:, None]) ** 2)
_TO_SCORES = (_SMOOTHING * np.exp(2j * np.pi * np.outer(_FREQUENCIES, _CHANGES))).astype("c8")


def _pools(step: int) -> np.ndarray:
    """Each part's share of each cell, along a side that is `step` sizes larger than the box's."""
    part = REACH * BOX_SAMPLES / 2 * np.exp(STEP * step) / PARTS
    centres = part * (np.arange(PARTS) - (PARTS - 1) / 2)
    away = (np.arange(_CELLS) - (_CELLS - 1) / 2 - centres[:, None]) / max(0.45 * part, 0.5)
    pools = np.exp(-0.5 * away**2) * (abs(away) < 5)
    return pools / pools.sum(axis=1, keepdims=True)


POOLS = _pools(0).astype(np.float32)
_TRANSFORM = np.exp(-2j * np.pi * np.outer(_FREQUENCIES, _STEPS)) * np.cos(np.pi * _STEPS / 10) ** 2
_POOL_AND_TRANSFORM = np.ascontiguousarray(
    np.einsum("fs,spc->fcp", _TRANSFORM, np.array([_pools(step) for step in _STEPS.tolist()])), "c8"
).view(np.float32)


def strips(features: np.ndarray) -> np.ndarray:
    """The features pooled into rows of parts, and into columns of parts."""
    pooled = np.empty((2, len(features), PARTS, _CELLS), np.float32)
    np.matmul(POOLS, features, pooled[0])
    np.matmul(POOLS, features.transpose(0, 2, 1), pooled[1])
    return pooled


def series(pooled: np.ndarray) -> np.ndarray:
    """By side, frequency and feature: the spectrum of `strips` over the sizes."""
    spectra = pooled.reshape(2, 1, -1, _CELLS) @ _POOL_AND_TRANSFORM
    return spectra.view(np.complex64).reshape(2, len(_FREQUENCIES), -1)


class Size:
    """Growth is the logarithm of the ratio of the true width, and height, to the box's."""

    def __init__(self, seen: np.ndarray) -> None:
        self._template, self._power = seen.conj(), (seen * seen.conj()).real.sum(axis=2)
        self._anchor = ANCHOR * self._template
        self._solve()

    def growth(self, seen: np.ndarray) -> Point:
        matches = (self._filter @ seen[..., None]).reshape(2, -1) * self._gain
        across, down = _CHANGES.take((matches @ _TO_SCORES).real.argmax(axis=1)).tolist()
        return STEP * across, STEP * down

    def learned(self, seen: np.ndarray, growth: Point, rate: float) -> "Size":
        shift = np.exp(np.multiply.outer(growth, _FREQUENCIES * (-2j * np.pi / STEP))) * rate
        new, mirrored = copy(self), seen.conj()
        new._template = self._template * (1 - rate) + mirrored * shift.astype("c8")[..., None]
        new._power = self._power * (1 - rate) + rate * (seen * mirrored).sum(axis=2).real
        new._solve()
        return new

    def _solve(self) -> None:
        self._filter = (self._template + self._anchor)[:, :, None]
        self._gain = 1 / (self._power + 1e-6)
