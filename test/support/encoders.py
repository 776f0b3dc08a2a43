"""A BGR image as each kind of camera sends it, written without the code under test."""

from types import SimpleNamespace

import cv2
import numpy as np

_ORDERS = {
    "bgr8": "bgr",
    "8UC3": "bgr",
    "rgb8": "rgb",
    "bgra8": "bgra",
    "8UC4": "bgra",
    "rgba8": "rgba",
}
GREY = {"mono8", "8UC1", "mono16", "16UC1", "16SC1"}


def _yuv(bgr):
    """ITU-R BT.601 with studio range."""
    b, g, r = np.moveaxis(bgr / 255, 2, 0)
    y = 0.299 * r + 0.587 * g + 0.114 * b
    planes = 16 + 219 * y, 128 + 224 * (b - y) / 1.772, 128 + 224 * (r - y) / 1.402
    return (np.rint(plane).astype(np.uint8) for plane in planes)


def _rows(bgr, encoding, big_endian, bits):
    if "16" in encoding:
        shallow = _rows(bgr, encoding.replace("16", "8").replace("8S", "8U"), False, 8)
        bits = min(bits, 14) if encoding == "16SC1" else bits
        deep = np.rint(shallow * ((2**bits - 1) / 255))
        return deep.astype(">u2" if big_endian else "<u2").view(np.uint8)
    height = len(bgr)
    channels = dict(
        zip("bgr", np.moveaxis(bgr, 2, 0), strict=True), a=np.full_like(bgr[..., 0], 255)
    )
    grey = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    if encoding in _ORDERS:
        return np.dstack([channels[name] for name in _ORDERS[encoding]]).reshape(height, -1)
    if encoding in GREY:
        return grey
    if encoding.startswith("bayer_"):
        mosaic = np.empty_like(grey)
        for (row, column), name in zip(np.ndindex(2, 2), encoding[6:10], strict=True):
            mosaic[row::2, column::2] = channels[name][row::2, column::2]
        return mosaic
    y, u, v = _yuv(bgr)
    if encoding in ("nv12", "nv21"):
        chroma = np.dstack([u, v] if encoding == "nv12" else [v, u])[::2, ::2]
        return np.vstack([y, chroma.reshape(height // 2, -1)])
    chroma = np.dstack([u[:, ::2], v[:, ::2]]).reshape(height, -1)
    luma_first = encoding in ("yuyv", "yuv422_yuy2")
    return np.dstack([y, chroma] if luma_first else [chroma, y]).reshape(height, -1)


def encode(bgr, encoding, padding=0, big_endian=False, bits=16):
    """The fields of a sensor_msgs/Image."""
    rows = np.pad(
        _rows(bgr, encoding, big_endian, bits), ((0, 0), (0, padding)), constant_values=77
    )
    return SimpleNamespace(
        height=bgr.shape[0],
        width=bgr.shape[1],
        encoding=encoding,
        is_bigendian=int(big_endian),
        step=rows.shape[1],
        data=bytearray(rows.tobytes()),
    )
