"""JPEG, PNG and other picture files, decoded from their bytes."""

import io
import re
import struct
import warnings
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from .encodings import UnsupportedFormatError
from .frame import MAX_SIDE, Frame, check_size
from .memory import check_room_for_codec, raise_if_out_of_memory

_JPEG_START, _JPEG_SCAN, _JPEG_END = b"\xff\xd8", b"\xff\xda", b"\xff\xd9"
_PNG_START, _TIFF_STARTS = b"\x89PNG\r\n\x1a\n", (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_PNM_HEADER = re.compile(rb"P[1-6](?:\s|#.*\n)+(\d+)(?:\s|#.*\n)+(\d+)")
_TIFF_WIDTH, _TIFF_HEIGHT, _TIFF_BITS, _TIFF_PLANES = 256, 257, 258, 284
# How the kinds that we do not read begin, so that they are not taken for corrupt pictures.
_OTHER_KINDS = {
    "H.264 or H.265 video": rb"\0?\0\0\x01",
    "AVIF or HEIC": rb"....ftyp",
    "GIF": rb"GIF8",
    "JPEG 2000": rb"....jP  |\xff\x4f\xff\x51",
    "JPEG XL": rb"....JXL |\xff\x0a",
    "12-bit or lossless JPEG": rb"\xff\xd8.{0,999}\xff(\xc1\0.\x0c|\xc3\0)",
}


class UndecodableError(ValueError):
    """The bytes are no picture that OpenCV decodes."""


def read_picture(path: Path) -> Frame:
    """The frame in a picture file; refuses a bad one with its name and the reason."""
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def decode(data: Any, layout: str = "") -> Frame:
    """The frame in the bytes of a picture file; refuses a bad one with the reason.

    `layout` is the ROS encoding of the pixels that OpenCV's encoder was given, if that is known.
    """
    image = _pixels(bytes(data))
    if layout.startswith("bayer_" if image.ndim == 2 else "rgb"):
        # The depth is the payload's: a JPEG holds 8 bits, whatever the camera gave.
        name = layout.rstrip("168") if image.ndim == 2 else "rgb"
        height, width = image.shape[:2]
        encoding, step = f"{name}{8 * image.itemsize}", image.strides[0]
        return Frame.from_buffer(image, width, height, encoding, step, not np.little_endian)
    return Frame.of(image)


def _pixels(payload: bytes) -> np.ndarray:
    if not (size := _declared_size(payload)):
        raise _refusal(payload, f"the {len(payload)} bytes are corrupt, or no picture")
    check_size(*size)
    # OpenCV would fill the missing part with grey.
    if payload.startswith(_JPEG_START) and payload.find(_JPEG_END, payload.find(_JPEG_SCAN)) < 0:
        raise ValueError(f"the JPEG is truncated after {len(payload)} bytes")
    image: np.ndarray | None = cv2.imdecode(
        np.frombuffer(payload, np.uint8), cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH
    )
    if image is None:
        check_room_for_codec(size[0] * size[1])
        raise _refusal(payload, "the picture is corrupt")
    if image.dtype.kind == "f" or image.itemsize > 2:
        raise UnsupportedFormatError(
            f"the picture holds {image.dtype} values, which are not read: save it with 16 bits"
        )
    return image


def _refusal(payload: bytes, otherwise: str) -> UndecodableError:
    if payload.startswith(_TIFF_STARTS):
        return UndecodableError(
            f"OpenCV {cv2.__version__} cannot decode this TIFF: if it is whole, save it as PNG"
        )
    for kind, start in _OTHER_KINDS.items():
        if re.match(start, payload, re.DOTALL):
            return UndecodableError(f"it is {kind}, which is not decoded: use JPEG or PNG")
    return UndecodableError(otherwise)


def _declared_size(payload: bytes) -> tuple[int, int] | None:
    """Read from the header alone: a small file can decode to gigabytes.

    `Image.open` turns down many a PNG, PNM and TIFF that OpenCV reads, deep ones above all.
    """
    if payload.startswith(_PNG_START) and len(payload) >= 24:
        return struct.unpack_from(">II", payload, 16)
    if header := _PNM_HEADER.match(payload):
        return int(header[1]), int(header[2])
    from PIL import Image  # not loaded for cameras that send raw images

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if payload.startswith(_TIFF_STARTS):
                return _tiff_size(payload)
            return Image.open(io.BytesIO(payload), formats=("JPEG", "BMP", "WEBP")).size
    except Image.DecompressionBombError:
        raise ValueError(f"the picture is past the limit of {MAX_SIDE}x{MAX_SIDE}") from None
    except UnsupportedFormatError:
        raise
    except Exception as error:  # Pillow's parsers raise many kinds
        raise_if_out_of_memory(error)
        return None


def _tiff_size(payload: bytes) -> tuple[int, int]:
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    stream = io.BytesIO(payload)
    tags = ImageFileDirectory_v2(stream.read(16 if b"+" in payload[:4] else 8))
    stream.seek(tags.next)
    tags.load(stream)
    bits = tags.get(_TIFF_BITS, (1,))
    if tags.get(_TIFF_PLANES) == 2 and len(bits) > 1 and bits[0] > 8:  # OpenCV would garble it
        raise UnsupportedFormatError(
            "a 16-bit TIFF with a plane for each colour is not read: save it interleaved, or as PNG"
        )
    return int(tags[_TIFF_WIDTH]), int(tags[_TIFF_HEIGHT])
