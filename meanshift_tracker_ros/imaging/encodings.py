"""The encodings of sensor_msgs/Image: those that cameras stream are read in place."""

import subprocess
import sys
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from .layouts import Mono16, Mosaic, Packed, Pixels

# Bytes a pixel, and the conversion to BGR.
_PACKED = {
    "bgr8": (3, None),
    "8UC3": (3, None),
    "rgb8": (3, cv2.COLOR_RGB2BGR),
    "bgra8": (4, cv2.COLOR_BGRA2BGR),
    "8UC4": (4, cv2.COLOR_BGRA2BGR),
    "rgba8": (4, cv2.COLOR_RGBA2BGR),
    "mono8": (1, cv2.COLOR_GRAY2BGR),
    "8UC1": (1, cv2.COLOR_GRAY2BGR),
}
_YUV422 = {
    "yuyv": cv2.COLOR_YUV2BGR_YUY2,
    "yuv422_yuy2": cv2.COLOR_YUV2BGR_YUY2,
    "uyvy": cv2.COLOR_YUV2BGR_UYVY,
    "yuv422": cv2.COLOR_YUV2BGR_UYVY,
}
_YUV420 = {"nv12": cv2.COLOR_YUV2BGR_NV12, "nv21": cv2.COLOR_YUV2BGR_NV21}
# OpenCV names a pattern from the second pixel of its second row.
_BAYER = {
    "bayer_rggb8": cv2.COLOR_BayerBG2BGR,
    "bayer_bggr8": cv2.COLOR_BayerRG2BGR,
    "bayer_gbrg8": cv2.COLOR_BayerGR2BGR,
    "bayer_grbg8": cv2.COLOR_BayerGB2BGR,
}
READ_IN_PLACE = (*_PACKED, "mono16", *_YUV422, *_YUV420, *_BAYER)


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
        encoding, height = self.encoding, self.height
        if encoding in _PACKED:
            channels, conversion = _PACKED[encoding]
            return Packed(self._rows(channels).reshape(height, -1, channels), conversion)
        if encoding == "mono16":
            return Mono16(self._rows(2).reshape(height, -1, 2), self.is_bigendian)
        if encoding in _YUV422:
            self._require_even(self.width)
            return Mosaic([_cells(self._rows(2), 1, np.uint32)], _YUV422[encoding])
        if encoding in _YUV420:
            self._require_even(self.width, height)
            rows = self._rows(1, height * 3 // 2)
            luma, chroma = _cells(rows[:height], 2, np.uint16), _cells(rows[height:], 1, np.uint16)
            return Mosaic([luma, chroma], _YUV420[encoding])
        if encoding in _BAYER:
            if self.width % 2 or height % 2:  # cells do not tile it
                return Packed(cv2.cvtColor(self._rows(1), _BAYER[encoding]), None)
            return Mosaic([_cells(self._rows(1), 2, np.uint16)], _BAYER[encoding])
        return Packed(self._through_cv_bridge(), None)

    def _rows(self, bytes_per_pixel: int, count: int | None = None) -> np.ndarray:
        count, length = count or self.height, self.width * bytes_per_pixel
        name = f"{self.width}x{self.height} {self.encoding} image"
        if self.step < length:
            raise ValueError(f"step is {self.step}, but a row of a {name} takes {length} bytes")
        if self.data.size < self.step * count:
            raise ValueError(
                f"the {name} is truncated: it has {self.data.size} of {self.step * count} bytes"
            )
        if self.data.size >= self.step * (count + max(count // 4, 1)):
            # A little spare memory is alignment; this much is another size or encoding.
            raise ValueError(f"the {name} has {self.data.size} bytes, not {self.step * count}")
        return self.data[: self.step * count].reshape(count, self.step)[:, :length]

    def _require_even(self, *sides: int) -> None:
        if any(side % 2 for side in sides):
            raise ValueError(f"{self.encoding} needs an even size, not {self.width}x{self.height}")

    def _through_cv_bridge(self) -> np.ndarray:
        try:
            from cv_bridge import CvBridge
        except ImportError:
            raise ValueError(
                f"encoding {self.encoding!r} needs cv_bridge, which is not installed; "
                f"these need nothing: {', '.join(READ_IN_PLACE)}"
            ) from None
        try:
            bridge = CvBridge()
            number, channels = bridge.encoding_to_dtype_with_channels(self.encoding)
            if cv_bridge_crashes():
                raise ValueError(
                    f"encoding {self.encoding!r} needs cv_bridge, which crashes under NumPy "
                    f"{np.__version__}: install 'numpy<2', or a cv_bridge built for this NumPy"
                )
            # cv_bridge would take padding for pixels, and cannot swap bytes under NumPy 2.
            sent = np.dtype(number).newbyteorder(">" if self.is_bigendian else "<")
            rows = np.ascontiguousarray(self._rows(sent.itemsize * channels))
            data = rows.view(sent).astype(number, copy=False).reshape(-1).view(np.uint8)
            plain = self._replace(data=data, step=rows.shape[1], is_bigendian=not np.little_endian)
            return np.asarray(bridge.imgmsg_to_cv2(plain, "bgr8"))
        except TypeError as error:  # CvBridgeError is one
            raise ValueError(f"cv_bridge cannot read encoding {self.encoding!r}: {error}") from None


@cache
def cv_bridge_crashes() -> bool:
    """Built for NumPy 1, it imports under NumPy 2 and then segfaults, so a child tries first."""
    if np.__version__.startswith("1."):
        return False
    trial = (
        "import numpy; from cv_bridge.boost.cv_bridge_boost import cvtColor2; "
        "cvtColor2(numpy.zeros((2, 2), 'uint8'), 'mono8', 'bgr8')"
    )
    return subprocess.run([sys.executable, "-c", trial], capture_output=True).returncode < 0


def _cells(rows: np.ndarray, cell_height: int, line_type: type) -> np.ndarray:
    """`rows` as a plane for `Mosaic`: one number for each line of a cell, which copies quickly."""
    step, size = rows.strides[0], np.dtype(line_type).itemsize
    shape = len(rows) // cell_height, cell_height, rows.shape[1] // size
    first: np.ndarray = rows[0].view(line_type)
    return np.lib.stride_tricks.as_strided(first, shape, (cell_height * step, step, size))
