"""A correlation filter that answers 1 on the target and 0 on everything around it.

Feature planes are transformed in pairs, as the real and imaginary parts of one complex plane.
Answers are indexed from the window's corner: cell `CELLS / 2` is its centre.
"""

import math
from copy import copy

import cv2
import numpy as np

from ...imaging.box import Point

CELLS = 32
# The width of the wanted answer, and the reach of the filter, as shares of the target's sides.
SPREAD, REACH = 0.095, 1.15
# How fast the filter's freedom falls towards the target's edge, where the background is.
EDGE_FALL = 2.6
# The filter takes steps this many times the learning rate.
STEP = 6.0
_AXIS = np.arange(CELLS) - (CELLS - 1) / 2
_TAPER = np.outer(*[np.cos(np.pi * _AXIS / CELLS)] * 2).astype(np.float32)
_FREQUENCIES = np.fft.fftfreq(CELLS)
_PHASES = (2j * np.pi * _FREQUENCIES).astype(np.complex64)
_OPPOSITE = np.add.outer(-np.arange(CELLS) % CELLS * CELLS, -np.arange(CELLS) % CELLS)
_INVERSE = cv2.DFT_INVERSE | cv2.DFT_SCALE


def _transform(planes: np.ndarray, flags: int = 0) -> np.ndarray:
    """The Fourier transform of each complex plane, in place."""
    for plane in planes.view(np.float32).reshape(*planes.shape, 2):
        cv2.dft(plane, plane, flags)
    return planes


def spectrum(features: np.ndarray, *, tapered: bool = True) -> np.ndarray:
    side = features.shape[-1]
    real, imaginary = (features * _TAPER if tapered else features).reshape(2, -1, side)
    return _transform(cv2.merge((real, imaginary)).view(np.complex64).reshape(-1, side, side))


def answer(kernel: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """What a filter's `kernel` answers at each cell of a window with the spectrum `seen`."""
    return _transform((kernel * seen).sum(axis=0, keepdims=True), _INVERSE)[0].real


class Structure:
    """Learns by least mean squares, with taps on the target alone. `extent` is in cells."""

    def __init__(self, seen: np.ndarray, extent: Point) -> None:
        spread = SPREAD * math.sqrt(extent[0] * extent[1])
        bell = math.sqrt(2 * math.pi) * spread * np.exp(-2 * (np.pi * spread * _FREQUENCIES) ** 2)
        centred_bell = bell * (-1) ** np.arange(CELLS)
        self._wanted = np.outer(centred_bell, centred_bell).astype(np.complex64)
        across, down = (np.clip(REACH * side / 2 + 0.5 - abs(_AXIS), 0, 1) for side in extent)
        t = np.add.outer((2 * _AXIS / extent[1]) ** 2, (2 * _AXIS / extent[0]) ** 2)
        freedom = np.outer(down, across) * np.exp(-EDGE_FALL * np.maximum(t - 0.4, 0))
        self._freedom = np.fft.fftshift(freedom).astype(np.complex64)
        self._taps = self.kernel = np.zeros_like(seen)
        self._power = np.zeros((CELLS, CELLS), np.float32)
        for _ in range(4):
            self._learn(seen, 1)

    def learned(self, seen: np.ndarray, offset: Point, rate: float) -> "Structure":
        """After a window in which the target was `offset` cells from the centre."""
        across, down = np.exp(_PHASES * np.array(offset, np.float32)[:, None])
        new = copy(self)
        new._learn(seen * (down[:, None] * across), rate)
        return new

    def kernel_for(self, cells: int) -> np.ndarray:
        """The kernel for a larger window."""
        margin = (cells - CELLS) // 2
        taps = np.pad(np.fft.fftshift(self._taps, (1, 2)), ((0,), (margin,), (margin,)))
        return _transform(np.fft.fftshift(taps, (1, 2))).conj()

    def _learn(self, seen: np.ndarray, rate: float) -> None:
        # Only the real part of the answer counts, so each frequency shares with its opposite.
        power = (seen * seen.conj()).sum(axis=0).real
        power = power + power.take(_OPPOSITE)
        self._power = cv2.addWeighted(self._power, 1 - rate, power, rate / 2, 0)
        given = (self.kernel * seen).sum(axis=0)
        error = self._wanted - (given.conj() + given.take(_OPPOSITE)) * 0.5
        error *= min(STEP * rate, 1) / (self._power + (0.012 * cv2.mean(self._power)[0] + 1e-3))
        self._taps = self._taps + _transform(seen * error, _INVERSE) * self._freedom
        self.kernel = _transform(self._taps.copy()).conj()
