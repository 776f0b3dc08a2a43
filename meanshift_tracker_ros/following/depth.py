"""Depth images, read in place from their messages (REP 117 and 118)."""

import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import cv2
import numpy as np

from ..imaging.encodings import RawImage
from ..imaging.frame import check_size

# A format number and two quantisation constants, then the PNG's signature and its size.
_COMPRESSED_HEADER = struct.Struct("<iff")
_PNG_HEADER = struct.Struct(">16xII")
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def _from_millimetres(values: np.ndarray) -> np.ndarray:
    # Drivers saturate where they mean "too far".
    return np.asarray(cv2.threshold(values, 0xFFFE, 0, cv2.THRESH_TOZERO_INV)[1] / 1000)


_ENCODINGS: dict[str, tuple[str, Callable[[np.ndarray], np.ndarray]]] = {
    "16UC1": ("u2", _from_millimetres),
    "mono16": ("u2", _from_millimetres),
    "32FC1": ("f4", np.asarray),
}


class DepthImage(NamedTuple):
    values: np.ndarray
    to_metres: Callable[[np.ndarray], np.ndarray] = _from_millimetres

    @property
    def is_blank(self) -> bool:
        return not np.any(self.values[::16, ::16] > 0)

    def sample(self, pixels: np.ndarray) -> np.ndarray:
        """Metres at a grid of int16 (x, y) pairs, with NaN wherever the camera measured nothing."""
        values = cv2.remap(self.values, pixels, None, cv2.INTER_NEAREST).astype(np.float32)
        with np.errstate(all="ignore"):
            metres = np.maximum(self.to_metres(values), 0)
            return np.asarray(metres * (metres / metres))  # 0 and infinity become NaN


def grid(columns: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The pixels where they cross, for `DepthImage.sample`."""
    pixels = np.empty((len(rows), len(columns), 2), np.int16)
    pixels[..., 0], pixels[..., 1] = columns, rows[:, None]
    return pixels


def depth_from_message(message: Any) -> DepthImage:
    """The depth in a sensor_msgs Image or compressedDepth; refuses a bad one with the reason."""
    if hasattr(message, "format"):
        return _decompress(message.format, message.data)
    kind, to_metres = _encoding(message.encoding)
    check_size(message.width, message.height)
    layout = message.width, message.height, message.encoding, message.step
    raw = RawImage(np.frombuffer(message.data, np.uint8), *layout, bool(message.is_bigendian))
    return DepthImage(raw.rows(kind, 1), to_metres)


def _encoding(name: str) -> tuple[str, Callable[[np.ndarray], np.ndarray]]:
    if name not in _ENCODINGS:
        raise ValueError(f"depth must be 16UC1 or 32FC1, not {name!r}")
    return _ENCODINGS[name]


def _decompress(format_name: str, data: Any) -> DepthImage:
    kind, _ = _encoding(format_name.partition(";")[0].strip())
    png = np.frombuffer(data, np.uint8)[_COMPRESSED_HEADER.size :]
    if png.size < _PNG_HEADER.size or png[:8].tobytes() != _PNG_SIGNATURE:
        raise ValueError(f"depth in format {format_name!r} holds no PNG: set the format to png")
    check_size(*_PNG_HEADER.unpack_from(png.data))
    values = cv2.imdecode(png, cv2.IMREAD_UNCHANGED)
    if values is None or values.dtype != np.uint16 or values.ndim != 2:
        raise ValueError(f"depth in format {format_name!r} is corrupt, or not a 16-bit PNG")
    if kind == "u2":
        return DepthImage(values)
    _, scale, offset = _COMPRESSED_HEADER.unpack_from(data)
    return DepthImage(values, lambda inverse: np.where(inverse > 0, scale / (inverse - offset), 0))
