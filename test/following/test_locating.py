import math
from contextlib import suppress

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meanshift_tracker_ros.following.depth import DepthImage
from meanshift_tracker_ros.following.info import Info
from meanshift_tracker_ros.following.lens import Lens
from meanshift_tracker_ros.following.locator import QUEUE_LENGTH, DepthFrame, Fix, Locator, SeenBox
from meanshift_tracker_ros.following.settings import LocatorSettings
from meanshift_tracker_ros.imaging.box import Box

from support.ranging import BOX, FOCAL, camera_info, legs

LENS = Lens.from_camera_info(camera_info(), LocatorSettings())
FRAME = 33_333_333
WALL = legs(5.0)


def sighting(index, box=BOX):
    return SeenBox(index * FRAME, "colour", box, LENS)


def depth(index, metres, frame_id="colour"):
    return DepthFrame(index * FRAME, frame_id, lambda: DepthImage(metres, np.asarray))


def locate(locator, index, metres, box=BOX):
    locator.add_depth(depth(index, metres))
    locator.add_box(sighting(index, box))
    return locator.fix().position


def ranges(locator, images):
    """One for each image, or None. An image of None is a frame without a target."""
    found = [None] * len(images)
    for index, metres in enumerate(images):
        if metres is None:
            locator.lose(index * FRAME)
            continue
        with suppress(ValueError):
            found[index] = round(locate(locator, index, metres)[2], 2)
    return found


@pytest.fixture
def locator():
    return Locator(LocatorSettings(depth_topic="depth"))


def test_bearing_and_position_point_through_the_box(locator):
    box, ray = Box(240, 20, 20, 50), np.array([90 / FOCAL, -75 / FOCAL, 1])
    assert locator.add_box(sighting(0, box)) == pytest.approx(ray / np.linalg.norm(ray))
    assert locate(locator, 1, WALL, box) == pytest.approx(5 * ray)


def test_the_pose_points_away_from_the_camera_and_stands_upright():
    *axis, w = Fix(0, "", (3.0, -1.0, 4.0)).orientation
    assert math.hypot(*axis, w) == pytest.approx(1)
    turn = cv2.Rodrigues(2 * math.acos(w) * np.array(axis) / math.hypot(*axis))[0]
    np.testing.assert_allclose(turn[:, [0, 2]].T, [(0.6, 0, 0.8), (0, -1, 0)], atol=1e-9)


@pytest.mark.parametrize("wall", [2.0, 5.0, 30.0])
def test_legs_in_front_of_a_wall_read_as_legs(locator, wall):
    rng = np.random.default_rng(0)
    metres = legs(1.5, wall) * rng.normal(1, 0.01, WALL.shape)
    metres[rng.random(WALL.shape) < 0.2] = np.nan
    metres[rng.random(WALL.shape) < 0.03] = 0.4
    assert locate(locator, 0, metres)[2] == pytest.approx(1.5, abs=0.02)


def test_a_thin_pole_in_front_is_not_the_target(locator):
    metres = legs(3.0)
    metres[:, 158:162] = 1.0
    assert locate(locator, 0, metres)[2] == pytest.approx(3.0)


@pytest.mark.parametrize("hole", [np.s_[:, 130:190], np.s_[:], np.isnan(legs(np.nan))])
def test_a_target_too_close_to_measure_never_gets_the_walls_range(locator, hole):
    metres = WALL.copy()
    metres[hole] = 0
    with pytest.raises(ValueError, match="too close"):
        locate(locator, 0, metres)


def test_a_target_too_close_to_measure_never_gets_the_floors_range(locator):
    floor = np.repeat(np.linspace(3.5, 1.5, 240)[:, None], 320, axis=1)
    with pytest.raises(ValueError, match="too close"):
        locate(locator, 0, np.where(np.isnan(legs(np.nan)), 0, floor))


def test_a_wall_between_legs_that_came_too_close_has_no_range(locator):
    gap = np.zeros_like(WALL)
    gap[:, 143:177] = 5
    assert ranges(locator, [legs(0.5), *[gap] * 200]) == [0.5, *[None] * 200]


def test_a_target_against_the_sky_has_range(locator):
    sky = np.full_like(WALL, np.inf)
    sky[170:] = np.linspace(12, 3, 70)[:, None]
    sky[:, 143:177] = 5
    assert ranges(locator, [legs(2.0), *[sky] * 60])[-1] == pytest.approx(5, abs=0.01)


def test_a_far_target_keeps_its_range_between_a_pillar_and_the_sky(locator):
    beside_a_pillar = legs(4.0, np.inf)
    beside_a_pillar[:, 149:171], beside_a_pillar[:, 200:], beside_a_pillar[:, :120] = 4.0, 3.0, 3.0
    assert ranges(locator, [beside_a_pillar, legs(4.0, 9.0), beside_a_pillar]) == [None, 4, 4]


def test_a_box_that_slips_onto_the_wall_has_no_range_however_long(locator):
    assert ranges(locator, [legs(1.5), *[WALL] * 200, legs(1.6)]) == [1.5, *[None] * 200, 1.6]


def test_a_brief_loss_does_not_let_the_wall_in(locator):
    assert ranges(locator, [legs(1.5), None, None, WALL])[-1] is None


def test_a_target_may_return_from_a_long_loss_further_away(locator):
    assert ranges(locator, [legs(1.5), *[None] * 60, legs(4.0)])[-1] == 4.0


def test_a_farther_object_is_believed_once_it_could_have_walked_there(locator):
    found = ranges(locator, [legs(1.5), *[legs(3.0)] * 30])
    assert (found[1], found[10], found[30]) == (None, None, 3.0)


def test_range_returns_once_a_passer_by_has_gone(locator):
    assert ranges(locator, [WALL, legs(1.0), legs(1.0), WALL]) == [5, 1, 1, 5]


def test_a_box_may_leap_to_an_object_at_any_range_but_not_to_the_wall(locator):
    metres, elsewhere = legs(1.5), Box(10, 0, 20, 30)
    locate(locator, 0, metres)
    with pytest.raises(ValueError, match="jumped outward"):
        locate(locator, 1, metres, elsewhere)
    metres[:30, 10:30] = 4
    assert locate(locator, 2, metres, elsewhere)[2] == 4


def test_without_stamps_a_depth_image_serves_one_box(locator):
    assert locate(locator, 0, legs(2.0))[2] == 2
    locator.add_box(sighting(0))
    assert locator.fix() is None


def test_a_box_takes_the_depth_of_its_own_stamp_whichever_comes_first(locator):
    for index in range(3):
        locator.add_depth(depth(index, legs(3.0 - index / 10)))
    locator.add_box(sighting(1))
    assert locator.fix().position[2] == pytest.approx(2.9)
    locator.add_box(sighting(3))
    locator.add_box(sighting(4))
    assert locator.fix() is None
    locator.add_depth(depth(3, legs(2.5)))
    assert locator.fix() == (3 * FRAME, "colour", (0, 0, 2.5))
    assert locator.fix() is None


def test_depth_that_never_matches_is_reported_and_height_is_no_stand_in():
    locator = Locator(LocatorSettings(depth_topic="depth", target_height=1.7))
    locator.add_depth(depth(1000, WALL))
    for index in range(QUEUE_LENGTH):
        assert locator.fix() is None
        locator.add_box(sighting(index))
    with pytest.raises(ValueError, match="no image on depth has a stamp within"):
        locator.fix()


@pytest.mark.parametrize("frame", [depth(0, WALL, "depth_optical"), depth(0, WALL[:180])])
def test_unregistered_depth_is_refused(locator, frame):
    locator.add_depth(frame)
    locator.add_box(sighting(0))
    with pytest.raises(ValueError, match="not registered"):
        locator.fix()


def test_registered_depth_may_be_smaller(locator):
    assert locate(locator, 0, legs(2.0)[::2, ::2])[2] == pytest.approx(2.0)


def test_a_known_height_gives_range():
    assert locate(Locator(LocatorSettings(target_height=1.6)), 0, WALL) == pytest.approx((0, 0, 3))


@pytest.mark.parametrize("box", [Box(120, 0, 80, 160), Box(120, 100, 80, 160), Box(0, 40, 30, 99)])
def test_height_gives_no_range_at_the_images_edge(box):
    with pytest.raises(ValueError, match="edge"):
        locate(Locator(LocatorSettings(target_height=1.6)), 0, WALL, box)


def test_height_gives_a_clicked_box_no_range():
    locator = Locator(LocatorSettings(target_height=1.7))
    locator.hear(Info("a", clicked=True))
    with pytest.raises(ValueError, match="keep_size"):
        locate(locator, 0, WALL)


@pytest.mark.parametrize("scale", [1000, 0.001])
def test_depth_in_another_unit_gives_no_range(locator, scale):
    with pytest.raises(ValueError, match="cannot be right: 32FC1 must be in metres"):
        locate(locator, 0, legs(0.8) * scale)


def test_without_a_source_of_range_it_says_what_to_set():
    with pytest.raises(ValueError, match="neither depth_topic nor target_height"):
        locate(Locator(LocatorSettings()), 0, WALL)


@given(st.builds(Box, *[st.floats(-50, 400, width=32)] * 2, *[st.floats(0, 1e6)] * 2))
def test_any_box_gets_a_true_range_or_a_refusal(box):
    with suppress(ValueError):
        position = locate(Locator(LocatorSettings(depth_topic="depth")), 0, legs(2.0), box)
        assert np.isfinite(position).all()
        assert position[2] in {2.0, 5.0}
