"""A camera image read in place: only the pixels that are asked for become BGR."""

from __future__ import annotations

import math
from typing import Any

import cv2
import numpy as np

from .box import Box
from .encodings import RawImage
from .exposure import Exposure
from .layouts import Deep, Packed, Pixels

MAX_SIDE = 8192
_ARRAY_CONVERSIONS = {1: cv2.COLOR_GRAY2BGR, 3: None, 4: cv2.COLOR_BGRA2BGR}
_ARRAY_CHANNELS: dict[np.dtype, tuple[int, ...]] = {
    np.dtype("u1"): (1, 3, 4),
    np.dtype("u2"): (1, 3, 4),
    np.dtype("i2"): (1,),
}


def check_size(width: int, height: int) -> None:
    if width <= 0 or width * height <= 1:  # OpenCV 4.5 misreads a lone pixel
        raise ValueError(f"the image is empty or a single pixel ({width}x{height})")
    if max(width, height) > MAX_SIDE:
        raise ValueError(f"the image is {width}x{height}, past the limit of {MAX_SIDE}x{MAX_SIDE}")


class Frame:
    """A view of an image's memory, which must not change while the frame is in use."""

    def __init__(self, pixels: Pixels, width: int, height: int, nbytes: int) -> None:
        self._pixels = pixels
        self.width = width
        self.height = height
        self.nbytes = nbytes

    @classmethod
    def of(cls, image: Frame | np.ndarray) -> Frame:
        """A frame from a BGR, BGRA or grey array of 8 or 16 bits, as OpenCV gives it."""
        if isinstance(image, Frame):
            return image
        if not isinstance(image, np.ndarray):
            raise ValueError(f"a frame is a NumPy array, not {type(image).__name__}")
        channels = image.shape[2] if image.ndim == 3 else 1
        if image.ndim not in (2, 3) or channels not in _ARRAY_CHANNELS.get(image.dtype, ()):
            raise ValueError(
                f"a frame is uint8 or uint16 BGR or grey, not {image.dtype} {image.shape}"
            )
        height, width = image.shape[:2]
        check_size(width, height)
        if not image[0].flags.c_contiguous or image.strides[0] < image[0].nbytes:
            image = np.ascontiguousarray(image)  # else OpenCV would copy it at every sample
        pixels: Pixels = Packed(image, _ARRAY_CONVERSIONS[channels])
        if image.itemsize == 2:
            pixels = Deep(Packed(image, None) if channels == 1 else pixels, width, height)
        return cls(pixels, width, height, image.nbytes)

    @classmethod
    def from_buffer(
        cls,
        data: Any,
        width: int,
        height: int,
        encoding: str,
        step: int,
        is_bigendian: bool = False,
    ) -> Frame:
        """A frame from the fields of a sensor_msgs/Image; `step` is the row length in bytes."""
        check_size(width, height)
        buffer = np.frombuffer(data, np.uint8)
        pixels = RawImage(buffer, width, height, encoding, step, is_bigendian).pixels()
        return cls(pixels, width, height, buffer.size)

    @property
    def bounds(self) -> Box:
        return Box(0.0, 0.0, float(self.width), float(self.height))

    def expose(self, before: Exposure | None) -> Exposure | None:
        """Continue a 16-bit stream: pass what this returned for the previous frame.

        A frame's exposure is set once, by this or by the first reading of its pixels.
        """
        return self._pixels.expose(before) if isinstance(self._pixels, Deep) else None

    def bgr(self) -> np.ndarray:
        """The whole image. It may be the frame's own memory: copy it before drawing on it."""
        return self._pixels.bgr()

    def sample(self, window: Box, size: tuple[int, int], *, smooth: bool = False) -> np.ndarray:
        """`window` as a new BGR patch of `size` (columns, rows); the border repeats outside.

        Each patch pixel is the image's pixel under its centre, so no colour is invented, or
        with `smooth` a bilinear blend of the four nearest. The cost follows `size` alone.
        """
        return self._pixels.sample(window, size, smooth)

    def crop(self, window: Box) -> tuple[np.ndarray, Box]:
        """A BGR copy of the whole pixels that `window` touches, and the box that they fill."""
        inside = window.intersection(self.bounds)
        left = min(math.floor(inside.x), self.width - 1)
        top = min(math.floor(inside.y), self.height - 1)
        columns = max(min(math.ceil(inside.x + inside.w), self.width) - left, 1)
        rows = max(min(math.ceil(inside.y + inside.h), self.height) - top, 1)
        filled = Box(left, top, columns, rows)
        return self.sample(filled, (columns, rows)), filled
