"""CompressedImage.format, as compressed_image_transport and other publishers write it."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros.imaging.messages import frame_from_message

from support.encoders import encode

BGR = np.full((48, 64, 3), (30, 120, 220), np.uint8)
BGR[:, 32:] = 200, 140, 20
RGB = BGR[..., ::-1]
GREY = cv2.cvtColor(BGR, cv2.COLOR_BGR2GRAY)


def read(format_name, data):
    return frame_from_message(SimpleNamespace(format=format_name, data=data)).bgr()


def mosaic(pattern):
    return np.reshape(encode(BGR, f"bayer_{pattern}8").data, (48, 64)).astype(np.uint8)


def twelve_bits(pixels):
    return pixels.astype(np.uint16) * 16


# What each publisher hands to OpenCV's encoder.
LAYOUTS = {
    "": (".jpg", BGR),
    "jpeg": (".jpg", BGR),
    "rgb8": (".jpg", BGR),
    "h264": (".png", BGR),
    "rgb8; jpeg compressed bgr8": (".jpg", BGR),
    "rgb8; jpeg compressed rgb8": (".jpg", RGB),
    "BGR8;PNG compressed RGB8": (".png", RGB),
    "rgb16; png compressed bgr16": (".png", twelve_bits(BGR)),
    "rgb16; png compressed rgb16": (".png", twelve_bits(RGB)),
    "rgb8; tiff compressed ": (".tif", RGB),
    "rgba8; tiff compressed ": (".tif", cv2.cvtColor(BGR, cv2.COLOR_BGR2RGBA)),
    "bgr8; tiff compressed ": (".tif", BGR),
    "yuv422_yuy2; jpeg compressed bgr8": (".jpg", BGR),
    "bayer_rggb8; png compressed ": (".png", mosaic("rggb")),
    "bayer_bggr8; jpeg compressed": (".jpg", mosaic("bggr")),
    "bayer_gbrg8; jpeg compressed bayer_gbrg8": (".jpg", mosaic("gbrg")),
    "bayer_grbg16; png compressed ": (".png", twelve_bits(mosaic("grbg"))),
    "bayer_grbg16; jpeg compressed ": (".jpg", mosaic("grbg")),
    "bayer_rggb8; jpeg compressed bgr8": (".jpg", BGR),
    "bayer_rggb8; png compressed": (".png", BGR),
}


@pytest.mark.parametrize("format_name", LAYOUTS)
def test_the_colours_are_the_cameras(format_name):
    payload = cv2.imencode(*LAYOUTS[format_name])[1]
    assert cv2.absdiff(read(format_name, payload), BGR).mean() < 5


@pytest.mark.parametrize("camera", ["bayer_rggb8", "yuv422_yuy2", "rgb8", "mono16"])
def test_what_the_publisher_turned_grey_stays_grey(camera):
    decoded = read(f"{camera}; png compressed mono8", cv2.imencode(".png", GREY)[1])
    assert np.array_equal(decoded, np.dstack([GREY] * 3))


H264 = b"\0\0\0\1\x67" + bytes(900)
DEPTH = bytes(12) + cv2.imencode(".png", twelve_bits(GREY))[1].tobytes()


@pytest.mark.parametrize(
    ("format_name", "data", "words"),
    [
        ("h264", H264, "'h264' is not decoded.*republish"),
        ("bgr8; H265 compressed", H264, "H265.*republish"),
        ("vp9", b"\x82\x49\x83" + bytes(90), "'vp9'.*republish"),
        ("zstd", bytes(range(99)), "'zstd'.*republish"),
        ("YUYV; zstd; 640x480 step=1280", b"\x28\xb5\x2f\xfd" + bytes(90), "zstd.*republish"),
        ("16UC1; compressedDepth png", DEPTH, "holds depth.*colour topic"),
        ("32FC1; compressedDepth", DEPTH, "holds depth.*colour topic"),
        ("16UC1; compressedDepth rvl", bytes(99), "holds depth.*colour topic"),
        ("", H264, "H.264.*use JPEG or PNG"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_decoded_is_named_with_the_cure(format_name, data, words):
    with pytest.raises(ValueError, match=words) as refusal:
        read(format_name, data)
    assert "corrupt" not in str(refusal.value)


def test_a_broken_jpeg_is_still_called_corrupt():
    with pytest.raises(ValueError, match="corrupt"):
        read("bgr8; jpeg compressed bgr8", bytes(range(99)))
