"""A filter whose response is 1 on the target and 0 on everything around it.

It is MOSSE (Bolme et al., 2010) on several planes, with taps on the target alone as in BACF (Kiani
Galoogahi, Fagg and Lucey, 2017), and learns by gradient descent. Planes are transformed in pairs,
as the real and imaginary parts of one. Cell `CELLS / 2` of a response is the window's centre.
"""

import math
from copy import copy

import cv2
import numpy as np

from ....imaging.box import Point
from ..parameters import FilterParameters

CELLS = 32
_AXIS = np.arange(CELLS) - (CELLS - 1) / 2
_TAPER = np.outer(*[np.cos(np.pi * _AXIS / CELLS)] * 2).astype(np.float32)
_FREQUENCIES = np.fft.fftfreq(CELLS)
_PHASES = (2j * np.pi * _FREQUENCIES).astype(np.complex64)
_OPPOSITE = np.add.outer(-np.arange(CELLS) % CELLS * CELLS, -np.arange(CELLS) % CELLS)
_INVERSE = cv2.DFT_INVERSE | cv2.DFT_SCALE
_FIRST_STEPS = 4


def _transform(planes: np.ndarray, flags: int = 0) -> np.ndarray:
    """The Fourier transform of each complex plane, in place."""
    for plane in planes.view(np.float32).reshape(*planes.shape, 2):
        cv2.dft(plane, plane, flags)
    return planes


def spectrum_of(planes: np.ndarray) -> np.ndarray:
    """A window of the filter's own size is tapered; a larger one is not."""
    side = planes.shape[-1]
    real, imaginary = (planes * _TAPER if side == CELLS else planes).reshape(2, -1, side)
    return _transform(cv2.merge((real, imaginary)).view(np.complex64).reshape(-1, side, side))


class CorrelationFilter:
    """`extent` is how many cells the target spans, across and down."""

    def __init__(self, spectrum: np.ndarray, extent: Point, parameters: FilterParameters) -> None:
        self._parameters = parameters
        width = parameters.peak_width * math.sqrt(extent[0] * extent[1])
        bell = math.sqrt(2 * math.pi) * width * np.exp(-2 * (np.pi * width * _FREQUENCIES) ** 2)
        centred_bell = bell * (-1) ** np.arange(CELLS)
        self._wanted = np.outer(centred_bell, centred_bell).astype(np.complex64)
        t = np.add.outer((2 * _AXIS / extent[1]) ** 2, (2 * _AXIS / extent[0]) ** 2)
        freedom = np.exp(-parameters.edge_penalty * np.maximum(t - 0.4, 0)) * (t < 2.5)
        self._freedom = np.fft.fftshift(freedom).astype(np.complex64)
        self._taps, self._power = np.zeros_like(spectrum), np.zeros((CELLS, CELLS), np.float32)
        self._kernels = {CELLS: self._taps}
        for _ in range(_FIRST_STEPS):
            self._learn(spectrum, 1)

    def response(self, spectrum: np.ndarray) -> np.ndarray:
        """At each cell of a window, which may be larger than the filter's own."""
        side = spectrum.shape[-1]
        if side not in self._kernels:
            taps, middle = np.zeros_like(spectrum), slice((side - CELLS) // 2, (side + CELLS) // 2)
            taps[:, middle, middle] = np.fft.fftshift(self._taps, (1, 2))
            self._kernels[side] = _transform(np.fft.fftshift(taps, (1, 2))).conj()
        product = (self._kernels[side] * spectrum).sum(axis=0, keepdims=True)
        return _transform(product, _INVERSE)[0].real

    def updated(self, spectrum: np.ndarray, offset: Point, rate: float) -> "CorrelationFilter":
        """After a window in which the target was `offset` cells from the centre."""
        across, down = np.exp(_PHASES * np.array(offset, np.float32)[:, None])
        new = copy(self)
        new._learn(spectrum * (down[:, None] * across), rate)
        return new

    def _learn(self, spectrum: np.ndarray, rate: float) -> None:
        # Only the real part of the response counts, so each frequency shares with its opposite.
        power = (spectrum * spectrum.conj()).sum(axis=0).real
        power = power + power.take(_OPPOSITE)
        self._power = cv2.addWeighted(self._power, 1 - rate, power, rate / 2, 0)
        given = (self._kernels[CELLS] * spectrum).sum(axis=0)
        error = self._wanted - (given.conj() + given.take(_OPPOSITE)) * 0.5
        damping = self._parameters.regularisation * cv2.mean(self._power)[0] + 1e-3
        error *= min(self._parameters.step * rate, 1) / (self._power + damping)
        self._taps = self._taps + _transform(spectrum * error, _INVERSE) * self._freedom
        self._kernels = {CELLS: _transform(self._taps.copy()).conj()}
