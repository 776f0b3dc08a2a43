"""How pixels lie in memory, and how a window of each layout becomes BGR."""

import math
from typing import Protocol

import cv2
import numpy as np
from numpy.typing import DTypeLike

from .box import Box
from .exposure import Exposure

Size = tuple[int, int]


class Pixels(Protocol):
    def bgr(self) -> np.ndarray: ...

    def sample(self, window: Box, size: Size, smooth: bool) -> np.ndarray: ...


def _resample(plane: np.ndarray, window: Box, size: Size, smooth: bool) -> np.ndarray:
    x_step, y_step = window.w / size[0], window.h / size[1]
    # OpenCV puts pixel centres on integers, half a pixel from ours.
    left, top = window.x + (x_step - 1) / 2, window.y + (y_step - 1) / 2
    to_plane = np.array([[x_step, 0.0, left], [0.0, y_step, top]])
    flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_LINEAR if smooth else cv2.INTER_NEAREST)
    return cv2.warpAffine(plane, to_plane, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


class Packed:
    """Each pixel holds its whole colour, so pixels are picked first and converted after."""

    def __init__(self, array: np.ndarray, conversion: int | None) -> None:
        self._array = array
        self._conversion = conversion

    def bgr(self) -> np.ndarray:
        return self._to_bgr(self._array)

    def sample(self, window: Box, size: Size, smooth: bool) -> np.ndarray:
        return self._to_bgr(_resample(self._array, window, size, smooth))

    def _to_bgr(self, array: np.ndarray) -> np.ndarray:
        return array if self._conversion is None else cv2.cvtColor(array, self._conversion)


class Mosaic:
    """Cells two pixels wide share their colour: YUV 4:2:2, NV12 and Bayer.

    Each plane is indexed by cell row, line within the cell, and cell column. A regular choice of
    cells is a smaller image of the same layout, so only that is converted.
    """

    # Demosaicing and blending read neighbouring cells.
    _MARGIN = 2

    def __init__(
        self, planes: list[np.ndarray], conversion: int, kind: DTypeLike = np.uint8
    ) -> None:
        self._planes = planes
        self._kind = kind
        self._conversion = conversion

    def bgr(self) -> np.ndarray:
        return self._convert(slice(None), slice(None))

    def sample(self, window: Box, size: Size, smooth: bool) -> np.ndarray:
        cell_rows, cell_height, cell_columns = self._planes[0].shape
        columns, x, w = self._choose(window.x, window.w, size[0], 2, cell_columns)
        rows, y, h = self._choose(window.y, window.h, size[1], cell_height, cell_rows)
        return _resample(self._convert(rows, columns), Box(x, y, w, h), size, smooth)

    def _choose(
        self, start: float, length: float, samples: int, cell: int, cells: int
    ) -> tuple[slice, float, float]:
        """Along one axis: at least a cell for each sample, and the window among those cells."""
        stride = max(int(length / samples / cell), 1)
        # Two cells at least, even for a window beyond the border: one demosaics to black.
        first = max(min(math.floor(start / cell) - self._MARGIN, cells - stride - 1), 0)
        last = max(math.ceil((start + length) / cell) + self._MARGIN, first + stride + 1)
        start_among_chosen = (start - (first + 0.5) * cell) / stride + cell / 2
        return slice(first, last, stride), start_among_chosen, length / stride

    def _convert(self, rows: slice, columns: slice) -> np.ndarray:
        chosen = [np.ascontiguousarray(plane[rows, :, columns]) for plane in self._planes]
        lines = [plane.reshape(-1, plane.shape[2]) for plane in chosen]
        stacked = lines[0] if len(lines) == 1 else np.concatenate(lines)
        image = stacked.view(self._kind).reshape(len(stacked), 2 * stacked.shape[1], -1)
        return cv2.cvtColor(image, self._conversion)


class Deep:
    """Grey or BGR of 16 bits a value, brought to 8 by the levels of an exposure."""

    _SAMPLE_SIZE = 64, 48

    def __init__(self, pixels: Pixels, width: int, height: int) -> None:
        self._pixels = pixels
        self._bounds = Box(0, 0, width, height)
        self._exposure: Exposure | None = None

    def expose(self, before: Exposure | None) -> Exposure:
        if self._exposure is None:
            sample = self._pixels.sample(self._bounds, self._SAMPLE_SIZE, smooth=False)
            self._exposure = Exposure.of(sample, before)
        return self._exposure

    def bgr(self) -> np.ndarray:
        return self._to_bgr(self._pixels.bgr())

    def sample(self, window: Box, size: Size, smooth: bool) -> np.ndarray:
        return self._to_bgr(self._pixels.sample(window, size, smooth))

    def _to_bgr(self, values: np.ndarray) -> np.ndarray:
        image = self.expose(None).levels.to_8_bits(values)
        return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) if image.ndim == 2 else image
