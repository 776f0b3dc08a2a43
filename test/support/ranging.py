"""Depth scenes and calibrations, as plain objects with the fields of their ROS messages."""

import struct
from types import SimpleNamespace

import cv2
import numpy as np

from meanshift_tracker_ros.imaging.box import Box

WIDTH, HEIGHT, FOCAL = 320, 240, 300.0
BOX = Box(120, 40, 80, 160)
K = [FOCAL, 0.0, 159.5, 0.0, FOCAL, 119.5, 0.0, 0.0, 1.0]


def camera_info(**changes):
    roi = SimpleNamespace(x_offset=0, y_offset=0, width=0, height=0, do_rectify=False)
    fields = {"width": WIDTH, "height": HEIGHT, "k": K, "d": [], "distortion_model": "plumb_bob"}
    return SimpleNamespace(**{**fields, "binning_x": 0, "binning_y": 0, "roi": roi, **changes})


def legs(near, wall=5.0):
    """Metres: two legs that fill a third of `BOX`, with the wall in its middle."""
    metres = np.full((HEIGHT, WIDTH), wall, np.float32)
    metres[20:, 135:149] = metres[20:, 171:185] = near
    return metres


def depth_fields(metres, encoding):
    """The fields of an Image or, for "16UC1; compressedDepth" and the like, a CompressedImage."""
    pixels, header = metres, bytes(12)
    if encoding.startswith("16UC1"):
        pixels = np.rint(np.nan_to_num(metres, posinf=0) * 1000).astype(np.uint16)
    elif ";" in encoding:
        # As compressed_depth_image_transport quantises, for its default range of 10 m.
        scale, offset = 100 * 101, 1 - 100 * 101 / 10
        with np.errstate(all="ignore"):
            pixels = np.where(metres < 10, scale / metres + offset, 0).astype(np.uint16)
        header = struct.pack("<iff", 0, scale, offset)
    if ";" in encoding:
        return {"format": encoding, "data": header + cv2.imencode(".png", pixels)[1].tobytes()}
    height, width = pixels.shape
    layout = {"width": width, "height": height, "step": pixels[0].nbytes, "is_bigendian": 0}
    return {"encoding": encoding, "data": pixels.tobytes(), **layout}
