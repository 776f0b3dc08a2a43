"""The encodings of sensor_msgs/Image, read in place."""

from typing import NamedTuple

import cv2
import numpy as np

from .layouts import Deep, Mosaic, Packed, Pixels

# The type of a value, values a pixel, and the conversion to BGR.
_PACKED = {
    "bgr8": ("u1", 3, None),
    "8UC3": ("u1", 3, None),
    "rgb8": ("u1", 3, cv2.COLOR_RGB2BGR),
    "bgra8": ("u1", 4, cv2.COLOR_BGRA2BGR),
    "8UC4": ("u1", 4, cv2.COLOR_BGRA2BGR),
    "rgba8": ("u1", 4, cv2.COLOR_RGBA2BGR),
    "mono8": ("u1", 1, cv2.COLOR_GRAY2BGR),
    "8UC1": ("u1", 1, cv2.COLOR_GRAY2BGR),
    "bgr16": ("u2", 3, None),
    "16UC3": ("u2", 3, None),
    "rgb16": ("u2", 3, cv2.COLOR_RGB2BGR),
    "bgra16": ("u2", 4, cv2.COLOR_BGRA2BGR),
    "16UC4": ("u2", 4, cv2.COLOR_BGRA2BGR),
    "rgba16": ("u2", 4, cv2.COLOR_RGBA2BGR),
    "mono16": ("u2", 1, None),
    "16UC1": ("u2", 1, None),
    "16SC1": ("i2", 1, None),
}
_YUV422 = {
    "yuyv": cv2.COLOR_YUV2BGR_YUY2,
    "yuv422_yuy2": cv2.COLOR_YUV2BGR_YUY2,
    "uyvy": cv2.COLOR_YUV2BGR_UYVY,
    "yuv422": cv2.COLOR_YUV2BGR_UYVY,
}
_YUV420 = {"nv12": cv2.COLOR_YUV2BGR_NV12, "nv21": cv2.COLOR_YUV2BGR_NV21}
# OpenCV names a pattern from the second pixel of its second row.
_PATTERNS = {
    "rggb": cv2.COLOR_BayerBG2BGR,
    "bggr": cv2.COLOR_BayerRG2BGR,
    "gbrg": cv2.COLOR_BayerGR2BGR,
    "grbg": cv2.COLOR_BayerGB2BGR,
}
_BAYER = {
    f"bayer_{pattern}{bits}": (f"u{bits // 8}", conversion)
    for pattern, conversion in _PATTERNS.items()
    for bits in (8, 16)
}
ENCODINGS = (*_PACKED, *_YUV422, *_YUV420, *_BAYER)
# RealSense's SDK writes "YUYV".
_SPELLINGS = {each.lower(): each for each in ENCODINGS}
_PAGE_BYTES, _BLOCK_ROWS = 4096, (16, 32)


class UnsupportedFormatError(ValueError):
    """The image may well be intact, but it is of a kind that we do not read."""


class RawImage(NamedTuple):
    """The fields of a sensor_msgs/Image, with `data` as a uint8 array."""

    data: np.ndarray
    width: int
    height: int
    encoding: str
    step: int
    is_bigendian: bool

    def pixels(self) -> Pixels:
        """A view of the data; refuses fields that contradict each other."""
        encoding, height = _SPELLINGS.get(self.encoding.lower()), self.height
        if encoding in _YUV422:
            self._require_even(self.width)
            return Mosaic([_cells(self.rows("u1", 2), 1, 4)], _YUV422[encoding])
        if encoding in _YUV420:
            self._require_even(self.width, height)
            rows = self.rows("u1", 1, height * 3 // 2)
            return Mosaic(
                [_cells(rows[:height], 2, 2), _cells(rows[height:], 1, 2)], _YUV420[encoding]
            )
        pixels: Pixels
        if encoding in _PACKED:
            kind, channels, conversion = _PACKED[encoding]
            pixels = Packed(self.rows(kind, channels).reshape(height, -1, channels), conversion)
        elif encoding in _BAYER:
            kind, conversion = _BAYER[encoding]
            rows = self.rows(kind, 1)
            if self.width % 2 or height % 2:  # cells do not tile it
                pixels = Packed(cv2.cvtColor(rows, conversion), None)
            else:
                pixels = Mosaic([_cells(rows, 2, 2)], conversion, rows.dtype)
        else:
            raise UnsupportedFormatError(_refusal(self.encoding))
        return pixels if kind == "u1" else Deep(pixels, self.width, height)

    def rows(self, kind: str, channels: int, count: int | None = None) -> np.ndarray:
        """The rows as values of a NumPy `kind`, without their padding; refuses a wrong step."""
        sent = np.dtype(kind).newbyteorder(">" if self.is_bigendian else "<")
        count, length = count or self.height, self.width * channels * sent.itemsize
        name = f"{self.width}x{self.height} {self.encoding} image"
        if self.step < length:
            raise ValueError(f"step is {self.step}, but a row of a {name} takes {length} bytes")
        if not self._fills(count):
            cause = "it is truncated, or " * (self.data.size < self.step * count)
            raise ValueError(
                f"the {name} has {self.data.size} bytes, not {self.step * count} ({count} rows "
                f"with a step of {self.step}): {cause}its step, size or encoding is wrong"
            )
        strides = self.step, sent.itemsize
        rows = np.ndarray((count, self.width * channels), sent, self.data, 0, strides)
        # OpenCV needs this machine's byte order and aligned values, which nearly all images have.
        return rows if sent.isnative and rows.flags.aligned else rows.astype(kind)

    def _fills(self, count: int) -> bool:
        """Whether `count` rows are all of the data, but for what drivers add to align a buffer."""
        size, needed = self.data.size, self.step * count
        if 0 <= size - needed < count:
            return True
        if size % count == 0:  # the rows are longer than `step` says, and would be read sheared
            return False
        aligned = [_rounded_up(needed, _PAGE_BYTES)]
        if count == self.height:  # else the spare rows may lie between the planes
            aligned += [self.step * _rounded_up(count, block) for block in _BLOCK_ROWS]
        return size in aligned

    def _require_even(self, *sides: int) -> None:
        if any(side % 2 for side in sides):
            raise ValueError(f"{self.encoding} needs an even size, not {self.width}x{self.height}")


def _refusal(encoding: str) -> str:
    if encoding.upper() in ("32FC1", "64FC1"):
        return (
            f"encoding {encoding!r} holds measurements, such as depth, and is not tracked: "
            "use the camera's colour topic, or publish them as mono16"
        )
    return f"encoding {encoding!r} is not read: set the camera to one of {', '.join(ENCODINGS)}"


def _rounded_up(number: int, multiple: int) -> int:
    return number + -number % multiple


def _cells(rows: np.ndarray, cell_height: int, line_values: int) -> np.ndarray:
    """`rows` as a plane for `Mosaic`: one number for each line of a cell, which copies quickly."""
    step, size = rows.strides[0], line_values * rows.itemsize
    shape = len(rows) // cell_height, cell_height, rows.shape[1] // line_values
    first: np.ndarray = rows[0].view(f"u{size}")
    return np.lib.stride_tricks.as_strided(first, shape, (cell_height * step, step, size))
