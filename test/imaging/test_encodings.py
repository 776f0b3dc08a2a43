import tracemalloc

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meanshift_tracker_ros import Box, Frame, Tracker
from meanshift_tracker_ros.imaging.encodings import ENCODINGS
from meanshift_tracker_ros.imaging.messages import frame_from_message

from support.encoders import GREY, encode
from support.scenes import box_of, walk

SMOOTH = cv2.resize(
    np.random.default_rng(1).integers(0, 256, (4, 5, 3), np.uint8),
    (160, 120),
    None,
    0,
    0,
    cv2.INTER_CUBIC,
)


def seen_by(encoding, bgr):
    grey = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    return np.dstack([grey] * 3) if encoding in GREY else bgr


@pytest.mark.parametrize("big_endian", [False, True])
@pytest.mark.parametrize("padding", [0, 1, 32])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_encoding_gives_back_the_picture(encoding, padding, big_endian):
    frame = frame_from_message(encode(SMOOTH, encoding, padding, big_endian))
    assert cv2.absdiff(frame.bgr(), seen_by(encoding, SMOOTH)).mean() < 2.5


@pytest.mark.parametrize("encoding", ENCODINGS)
@given(
    window=st.builds(Box, *[st.floats(-60, 200)] * 2, *[st.floats(2, 250)] * 2),
    smooth=st.booleans(),
)
@settings(max_examples=20)
def test_a_window_is_that_part_of_the_whole_image(encoding, window, smooth):
    frame = frame_from_message(encode(SMOOTH, encoding, padding=3))
    expected = Frame.of(frame.bgr()).sample(window, (40, 32), smooth=smooth)
    assert cv2.absdiff(frame.sample(window, (40, 32), smooth=smooth), expected).mean() < 12


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_crop_has_exactly_the_whole_images_pixels(encoding):
    frame = frame_from_message(encode(walk(0), encoding, padding=5))
    pixels, box = frame.crop(Box(21, 83, 57, 61))
    assert box == (21, 83, 57, 61)
    assert np.array_equal(pixels, frame.bgr()[83:144, 21:78])


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_only_the_window_is_converted(encoding):
    message = encode(cv2.resize(SMOOTH, (1280, 720)), encoding, padding=4)
    tracemalloc.start()
    frame_from_message(message).sample(Box(100, 100, 600, 500), (48, 48))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1280 * 720 / 4


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_the_tracker_follows_in_each_encoding(encoding):
    frames = [frame_from_message(encode(walk(index), encoding, bits=12)) for index in range(15)]
    tracker = Tracker()
    tracker.init(frames[0], box_of(0))
    results = [tracker.update(frame) for frame in frames[1:]]
    assert results[-1].state == "tracking"
    assert results[-1].box.iou(box_of(14)) > 0.6


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
def test_a_sensor_that_fills_its_bits_gives_exactly_its_top_8(bits):
    frame = frame_from_message(encode(SMOOTH, "mono16", bits=bits))
    assert np.array_equal(frame.bgr(), seen_by("mono16", SMOOTH))


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"width": 0}, "empty"),
        ({"height": 8193}, "past the limit of 8192x8192"),
        ({"step": 160}, "step is 160, but a row .* takes 480 bytes"),
        ({"height": 121}, "truncated"),
        ({"height": 60}, "has 57600 bytes, not 28800"),
        ({"encoding": "nv12", "height": 79}, "even size"),
        ({"encoding": "zebra"}, "'zebra' is not read: set the camera to one of bgr8"),
        ({"encoding": "32FC1"}, "such as depth"),
    ],
)
def test_a_self_contradicting_image_is_refused(fields, reason):
    message = encode(SMOOTH, "bgr8")
    vars(message).update(fields)
    with pytest.raises(ValueError, match=reason):
        frame_from_message(message)


@pytest.mark.parametrize(
    ("size", "stored"),
    [
        ((410, 308), (416, 320)),  # a Raspberry Pi camera pads both ways
        ((410, 308), (416, 308)),
        ((400, 300), (416, 300)),  # the spare bytes make 12 whole rows
        ((608, 304), (640, 304)),  # or fill the height up to a multiple of 32
        ((1918, 1080), (1920, 1080)),
    ],
)
@pytest.mark.parametrize("encoding", ["bgr8", "mono8", "mono16", "yuyv", "nv12"])
def test_rows_longer_than_the_step_are_refused_with_the_sizes(encoding, size, stored):
    message = encode(cv2.resize(SMOOTH, stored), encoding)
    message.width, message.height = size
    message.step = message.step * size[0] // stored[0]
    with pytest.raises(ValueError, match=f"{len(message.data)} bytes, .* step of {message.step}"):
        frame_from_message(message)


@pytest.mark.parametrize(
    "size", [119 * 480 + 1, 14 * 4096, 128 * 480], ids=["byte", "page", "rows"]
)
def test_a_buffer_may_be_aligned_at_its_end(size):
    message = encode(SMOOTH[:119], "bgr8")
    message.data = message.data.ljust(size)
    assert np.array_equal(frame_from_message(message).bgr(), SMOOTH[:119])


def test_an_encoding_may_be_in_capitals():
    message = encode(SMOOTH, "yuyv")
    message.encoding = "YUYV"
    assert cv2.absdiff(frame_from_message(message).bgr(), SMOOTH).mean() < 2.5


@given(
    encoding=st.sampled_from([*ENCODINGS, "", "32FC1"]),
    size=st.tuples(st.integers(0, 9), st.integers(0, 9)),
    bytes_per_pixel=st.sampled_from([1, 2, 3, 4, 6, 8]),
    padding=st.integers(-1, 3),
    rows=st.sampled_from([0, 0.9, 1, 1.5]),
)
@settings(max_examples=1000)
def test_any_fields_give_a_frame_or_a_reason(encoding, size, bytes_per_pixel, padding, rows):
    width, height = size
    step = max(width * bytes_per_pixel + padding, 0)
    try:
        frame = Frame.from_buffer(bytes(int(step * height * rows)), width, height, encoding, step)
    except ValueError as error:
        assert "image" in str(error) or encoding in str(error)
        return
    assert frame.bgr().shape == (height, width, 3)
    assert frame.sample(Box(-3, 1, 20, 2), (5, 4), smooth=True).shape == (4, 5, 3)


@pytest.mark.parametrize(
    "view",
    [lambda a: a[::-1], lambda a: a[..., ::-1], lambda a: a[10:50, 20:90], lambda a: a[::2, ::2]],
)
def test_an_array_may_be_any_view(view):
    assert np.array_equal(Frame.of(view(SMOOTH)).crop(Box(2, 3, 9, 8))[0], view(SMOOTH)[3:11, 2:11])


@pytest.mark.parametrize("array", [None, SMOOTH.astype(float), SMOOTH[..., :2], SMOOTH[:0]])
def test_other_arrays_are_refused(array):
    with pytest.raises(ValueError, match=r"a frame is|empty"):
        Frame.of(array)
