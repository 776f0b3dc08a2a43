"""Streams of 16 bits. The thermal ones are in hundredths of a kelvin."""

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros import Frame, box_at

from support.scenes import box_of, walk

GREY = cv2.cvtColor(walk(0), cv2.COLOR_BGR2GRAY)
ROOM = GREY.astype(np.uint16) * 6 + 29000
LEFT = np.s_[:, :160]


def shown(*images):
    """The grey levels of each frame of a stream."""
    exposure, greys = None, []
    for frame in map(Frame.of, images):
        exposure = frame.expose(exposure)
        greys.append(frame.bgr()[..., 0].astype(int))
    return greys


def with_stove(image, columns, value=55000):
    image = image.copy()
    image[:, -columns:] = value
    return image


def contrast(grey):
    return np.ptp(np.percentile(grey[LEFT], [0.5, 99.5]))


@pytest.mark.parametrize(("offset", "gain"), [(29000, 6), (7000, 2), (64000, 4), (-500, 5)])
def test_a_narrow_band_anywhere_fills_the_grey_levels(offset, gain):
    (grey,) = shown((GREY.astype(int) * gain + offset).astype("i2" if offset < 0 else "u2"))
    assert np.ptp(grey) > 200
    assert np.corrcoef(grey.ravel(), GREY.ravel())[0, 1] > 0.999


def test_a_click_finds_a_warm_target_in_a_plain_room():
    x, y, w, h = map(int, box_of(0))
    kelvins = np.random.default_rng(0).normal(29515, 25, GREY.shape)
    kelvins[y : y + h, x : x + w] += 1200
    assert box_at(Frame.of(kelvins.astype("u2")), box_of(0).centre).iou(box_of(0)) > 0.8


@pytest.mark.parametrize("value", [0, 35000, 65535])
@pytest.mark.parametrize("columns", [1, 30, 160])
def test_something_hot_or_cold_that_enters_and_stays_changes_nothing_else(columns, value):
    before, *_, after = shown(ROOM, *[with_stove(ROOM, columns, value)] * 40)
    assert np.array_equal(before[LEFT], after[LEFT])
    assert after[0, -1] == (255 if value else 0)


@pytest.mark.parametrize("value", [0, 55000])
def test_a_stove_or_dead_pixels_in_the_first_frame_cost_no_contrast(value):
    assert contrast(*shown(with_stove(ROOM, 40, value))) > 0.9 * contrast(*shown(ROOM))


def test_a_person_who_enters_a_plain_room_gains_detail_without_a_jump():
    wall = np.full_like(ROOM, 29000)
    person = np.where(np.arange(320) < 160, ROOM, wall)
    _, *greys = shown(wall, *[person] * 250)
    assert np.abs(np.diff(greys, axis=0)).max() <= 3
    assert contrast(greys[0]) == 0 < 100 < contrast(greys[-1])


def test_a_sensor_that_drifts_keeps_its_contrast():
    first, *_, last = shown(*(ROOM + 4 * step for step in range(400)))
    assert contrast(last) > 0.8 * contrast(first)


def test_a_camera_that_starts_black_shows_its_first_real_frame():
    assert np.array_equal(shown(ROOM * 0, ROOM)[1], *shown(ROOM))


def test_the_levels_come_back_after_a_hand_over_the_lens():
    warm = np.where(np.arange(320) < 300, ROOM, ROOM + 500)  # by itself, it has other levels
    before, *_, after = shown(ROOM, *[ROOM * 0 + 34000] * 20, warm)
    assert np.array_equal(before[LEFT], after[LEFT])


def test_a_dark_frame_of_a_deep_sensor_stays_dark_whatever_a_glitch_held():
    deep = cv2.normalize(GREY, None, 0, 4095, cv2.NORM_MINMAX, cv2.CV_16U)
    bright, _, dark = shown(deep, deep * 16, deep // 8)
    assert np.abs(dark - bright / 8).max() <= 1.5


def test_a_frame_keeps_the_exposure_that_it_was_first_given():
    frame = Frame.of(with_stove(ROOM, 160))
    exposure = frame.expose(Frame.of(ROOM).expose(None))
    assert frame.expose(None) == exposure != Frame.of(with_stove(ROOM, 160)).expose(None)
