import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.support.clicks import best_square_iou, clicked_box, share_on_target
from benchmarks.support.clips import clip
from benchmarks.support.footage import load_sequences
from meanshift_tracker_ros import Box, Frame, box_at

from support.scenes import BLUE, RED, picture


def wall(size=(640, 480), noise=0, ramp=0):
    shades = np.linspace(0, ramp, size[0])[:, None] + (120, 130, 140)
    return (shades + np.random.default_rng(0).normal(0, noise, (*size[::-1], 3))).astype(np.uint8)


def with_flag(image, box):
    """A red and blue object, whose halves are no segment together."""
    x, y, w, h = box
    image[y : y + h, x : x + w] = RED
    image[y : y + h // 2, x : x + w] = BLUE
    return image


@pytest.mark.parametrize("place", [(0.5, 0.5), (0.2, 0.2), (0.8, 0.7)])
@pytest.mark.parametrize(
    "box",
    [
        (300, 200, 20, 20),
        (100, 90, 60, 160),
        (250, 300, 200, 50),
        (150, 90, 300, 280),
        (0, 0, 70, 50),
    ],
)
def test_an_object_on_a_wall_is_outlined_from_anywhere_on_it(box, place):
    point = np.add(box[:2], np.multiply(box[2:], place))
    assert box_at(with_flag(wall(noise=3, ramp=40), box), point).iou(Box(*box)) > 0.85


@pytest.mark.parametrize("size", [(160, 120), (1920, 1080), (3840, 2160)])
def test_the_box_does_not_depend_on_the_resolution(size):
    box = Box(120, 80, 40, 60)
    image = cv2.resize(picture((box, RED), ((200, 90, 40, 40), RED)), size)
    scaled = box.rescaled(size[0] / 320, size[1] / 240)
    assert box_at(image, scaled.centre).iou(scaled) > 0.7


@pytest.mark.parametrize("point", [(140, 110), (130, 95), (150, 125)])
def test_an_object_of_its_own_colour_is_outlined_on_a_texture(point):
    box = Box(120, 80, 40, 60)
    assert box_at(picture((box, RED)), point).iou(box) > 0.85


def test_grey_images_and_frames_work():
    box = Box(200, 100, 80, 120)
    grey = cv2.cvtColor(with_flag(wall(), box), cv2.COLOR_BGR2GRAY)
    assert box_at(grey, box.centre).iou(box) > 0.85
    frame = Frame.from_buffer(grey.tobytes(), 640, 480, "mono8", 640)
    assert box_at(frame, box.centre) == box_at(grey, box.centre)


def test_a_person_is_found_in_clutter():
    views = [next(clip(seed, length=1)) for seed in range(4)]
    assert np.mean([box_at(view.bgr, view.box.centre).iou(view.box) for view in views]) > 0.55


@pytest.mark.parametrize("point", [(320, 240), (0, 0), (639.5, 300)])
@pytest.mark.parametrize("look", [{}, {"noise": 8}, {"ramp": 90}, {"size": (1920, 1080)}])
def test_a_blank_wall_is_refused_even_with_an_object_elsewhere(look, point):
    for image in (wall(**look), with_flag(wall(**look), (380, 200, 60, 90))):
        with pytest.raises(ValueError, match=r"background at \("):
            box_at(image, point)


def test_the_wall_just_beside_an_object_is_refused():
    with pytest.raises(ValueError, match="blank background"):
        box_at(with_flag(wall(), (300, 200, 40, 60)), (355, 230))


def test_heavy_noise_is_refused():
    with pytest.raises(ValueError, match="nothing stands out"):
        box_at(wall(noise=20), (320, 240))


def test_an_even_texture_is_refused():
    rows, _ = np.indices((480, 640))
    with pytest.raises(ValueError, match="nothing stands out"):
        box_at((rows // 12 % 2 * 40 + 100).astype(np.uint8), (320, 240))


@pytest.mark.parametrize("point", [(-1, 5), (640, 5), (5, 480), (math.nan, 5), (5, math.inf)])
def test_a_point_outside_is_refused(point):
    with pytest.raises(ValueError, match="outside the 640x480 image"):
        box_at(wall(), point)


@pytest.mark.parametrize("point", [None, (1,), (1, 2, 3), ("a", "b")])
def test_what_is_no_point_is_refused(point):
    with pytest.raises(ValueError, match="two numbers"):
        box_at(wall(), point)


@given(st.integers(2, 200), st.integers(1, 200), st.floats(0, 0.999), st.floats(0, 0.999))
@pytest.mark.filterwarnings("error")
def test_any_click_gives_a_reason_or_a_box_inside_the_image(width, height, across, down):
    blocks = np.random.default_rng(width).integers(0, 256, (5, 5, 3), np.uint8)
    image = cv2.resize(blocks, (width, height), interpolation=cv2.INTER_NEAREST)
    try:
        box = box_at(image, (across * width, down * height))
    except ValueError as error:
        assert "background" in str(error)
    else:
        assert box.iou(box.intersection(Box(0, 0, width, height))) == pytest.approx(1)


def test_clicks_on_real_footage_beat_a_square_and_track_like_the_true_box(sequences):
    truths, overlaps, shares = [], [], []
    for sequence in load_sequences(sequences):
        truth = sequence.first_box
        box = clicked_box(sequence.frames[0], truth.centre)
        truths.append(truth)
        overlaps.append(box.iou(truth) if box else 0)
        shares.append([share_on_target(sequence, start) for start in (box, truth)])
    assert np.mean(overlaps) > best_square_iou(truths) + 0.1
    from_click, from_truth = np.mean(shares, axis=0)
    assert from_click >= 0.9 * from_truth
