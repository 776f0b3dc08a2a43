"""Two one-dimensional correlation filters, over the target's width and over its height.

After DSST (Danelljan et al., 2014). A patch is pooled into parts as if the target were each of nine
widths, and each of nine heights. A change of size shifts that series, which shows in the phase of
its low frequencies. Growth is the logarithm of the true width, and height, over the box's.
The estimate is damped, to about a quarter of the true growth, so the box takes a few frames.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ....imaging.box import Point
from .patch import BoxPatch, pooling

PARTS, REACH = 10, 1.1
POOLING = pooling(PARTS, REACH)
_STEPS = np.arange(-4, 5)
_FREQUENCIES = np.array([1, 2]) / len(_STEPS)
# The shifts to choose from, in steps. Those nearest to none come first, and so win a tie.
_SHIFTS = np.array(sorted(np.linspace(-2.2, 2.2, 441), key=abs))
_SMOOTHING = np.exp(-2 * (1.2 * np.pi * _FREQUENCIES[:, None]) ** 2)
_TO_RESPONSE = (_SMOOTHING * np.exp(2j * np.pi * np.outer(_FREQUENCIES, _SHIFTS))).astype("c8")


@cache
def _pool_and_transform(step: float) -> np.ndarray:
    taper = np.cos(np.pi * _STEPS / (len(_STEPS) + 1)) ** 2
    transform = np.exp(-2j * np.pi * np.outer(_FREQUENCIES, _STEPS)) * taper
    poolings = np.array([pooling(PARTS, REACH * np.exp(step * each)) for each in _STEPS])
    return np.ascontiguousarray(np.einsum("fs,spc->fcp", transform, poolings), "c8").view("f4")


def _spectrum(planes: np.ndarray, step: float) -> np.ndarray:
    """By side, frequency and feature: the spectrum of a patch's planes over the sizes."""
    channels, cells, _ = planes.shape
    strips = np.empty((2, channels, PARTS, cells), np.float32)
    np.matmul(POOLING, planes, strips[0])
    np.matmul(POOLING, planes.transpose(0, 2, 1), strips[1])
    spectra = strips.reshape(2, 1, -1, cells) @ _pool_and_transform(step)
    return spectra.view(np.complex64).reshape(2, len(_FREQUENCIES), -1)


class ScaleFilter(NamedTuple):
    template: np.ndarray
    power: np.ndarray
    step: float

    @classmethod
    def of(cls, patch: BoxPatch, step: float) -> "ScaleFilter":
        spectrum = _spectrum(patch.planes, step)
        return cls(spectrum.conj(), (spectrum * spectrum.conj()).real.sum(axis=2), step)

    def growth(self, patch: BoxPatch) -> Point:
        matches = self.template[:, :, None] @ _spectrum(patch.planes, self.step)[..., None]
        responses = (matches.reshape(2, -1) / (self.power + 1e-6) @ _TO_RESPONSE).real
        across, down = _SHIFTS.take(responses.argmax(axis=1)).tolist()
        return self.step * across, self.step * down

    def updated(self, patch: BoxPatch, growth: Point, rate: float) -> "ScaleFilter":
        seen = ScaleFilter.of(patch, self.step)
        shift = np.exp(np.multiply.outer(growth, _FREQUENCIES * (-2j * np.pi / self.step))) * rate
        template = self.template * (1 - rate) + seen.template * shift.astype("c8")[..., None]
        return ScaleFilter(template, self.power + rate * (seen.power - self.power), self.step)
