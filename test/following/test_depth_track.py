"""Depth tells the target from whatever the box passes to."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meanshift_tracker_ros.following.depth import DepthImage
from meanshift_tracker_ros.following.lens import Lens
from meanshift_tracker_ros.following.locator import DepthFrame, Locator, WrongBox
from meanshift_tracker_ros.following.settings import LocatorSettings
from meanshift_tracker_ros.imaging.box import Box

from support.ranging import FOCAL, HEIGHT, WIDTH, camera_info

LENS = Lens.from_camera_info(camera_info(), LocatorSettings())
WRONG, NO_RANGE, LOST = "wrong", "no range", "lost"
TARGET = 0.0, 3.0


def box_of(person, width=0.5):
    """Around someone at (metres to the right, metres ahead)."""
    right, ahead = person
    scale = FOCAL / ahead
    return Box.around((WIDTH / 2 + right * scale, HEIGHT / 2), width * scale, 1.2 * scale)


class Bench:
    def __init__(self, wall=8.0, rate=30):
        self.locator, self.wall = Locator(LocatorSettings(depth_topic="depth")), wall
        self.stamp, self.interval, self.rng = 10**9, 10**9 // rate, np.random.default_rng(0)
        self.nearest = 0.8  # that the camera measures

    def show(self, boxed, *people, blank=False):
        """The range of the box around `boxed`, or why there is none."""
        metres = np.full((HEIGHT, WIDTH), self.wall, np.float32)
        for person in sorted(people, key=lambda each: -each[1]):
            x, y, w, h = map(round, box_of(person, 0.4).intersection(LENS.bounds))
            metres[y : y + h, x : x + w] = person[1]
        metres[metres < self.nearest] = 0
        metres *= self.rng.normal(1, 0.01, metres.shape) * (not blank)
        self.stamp += self.interval
        self.locator.add_depth(DepthFrame(self.stamp, "", lambda: DepthImage(metres, np.asarray)))
        self.locator.see(self.stamp, "", boxed and box_of(boxed), LENS)
        try:
            return round(fix.position[2], 1) if (fix := self.locator.fix()) else LOST
        except WrongBox:
            return WRONG
        except ValueError:
            return NO_RANGE


def crossing(ahead):
    return [(right, ahead) for right in np.arange(-0.8, 0.9, 0.03)]


def test_a_box_that_leaves_with_someone_who_passes_in_front_is_wrong():
    bench = Bench()
    found = [bench.show(each if each[0] > 0 else TARGET, TARGET, each) for each in crossing(2.5)]
    assert set(found) == {3.0, NO_RANGE, WRONG}
    assert found[-5:] == [WRONG] * 5
    assert bench.show(TARGET, TARGET, (0.9, 2.5)) == 3.0


def test_a_box_that_stays_has_the_targets_range_before_and_after_someone_passes():
    bench = Bench()
    found = [bench.show(TARGET, TARGET, each) for each in crossing(2.5)]
    assert found[:20] + found[-20:] == [3.0] * 40
    assert 2.5 not in found


def test_a_box_that_stays_on_someone_behind_is_wrong():
    bench, behind = Bench(), (0.0, 4.0)
    found = [bench.show(behind, (right, 3.0), behind) for right in np.arange(0, 1.5, 0.05)]
    assert (found[0], found[-10:]) == (3.0, [WRONG] * 10)
    assert 4.0 not in found


def test_two_who_meet_at_one_depth_are_told_apart_as_they_part():
    bench = Bench()
    for ahead in np.arange(4, 2.4, -0.04):
        assert bench.show((0.1, 3.0), TARGET, (0.42, ahead)) in {2.9, 3.0, 3.1}
    away = [(right, 2.4) for right in np.arange(0.3, 1, 0.03)]
    assert [bench.show(each, TARGET, each) for each in away][-1] == WRONG


@pytest.mark.parametrize("rate", [6, 30, 90])
@pytest.mark.parametrize("speed", [-1.5, 1.8])
def test_a_target_that_hurries_is_never_wrong_even_through_gaps_in_depth(rate, speed):
    bench = Bench(rate=rate)
    for time in np.arange(0, 1.6, 1 / rate):
        person, blank = (0.3 * time, 3.6 + speed * time), 0.6 < time < 1.1
        expected = NO_RANGE if blank else pytest.approx(person[1], abs=0.1)
        assert bench.show(person, person, blank=blank) == expected


def test_a_target_that_comes_too_near_to_measure_is_not_wrong():
    bench = Bench()
    found = [bench.show((0, ahead), (0, ahead)) for ahead in np.arange(1.5, 0.6, -0.01)]
    assert (found[0], found[-1]) == (1.5, NO_RANGE)
    assert WRONG not in found


def test_a_target_that_steps_away_from_a_wall_does_not_leave_its_range_there():
    bench = Bench(wall=3.1)
    for ahead in [3.0] * 10 + list(np.arange(3.0, 1.5, -0.03)):
        assert bench.show((0, ahead), (0, ahead)) == pytest.approx(ahead, abs=0.15)


def test_a_box_that_keeps_to_another_for_three_seconds_is_believed():
    bench, other = Bench(), (0.0, 2.0)
    found = [bench.show(TARGET, TARGET), *(bench.show(other, TARGET, other) for _ in range(100))]
    assert (found[0], found[80], found[-1]) == (3.0, WRONG, 2.0)


def test_what_is_taken_up_after_a_loss_refutes_no_box_at_first():
    bench, passing = Bench(), (0.0, 2.0)
    bench.show(TARGET, TARGET)
    assert {bench.show(None) for _ in range(40)} == {LOST}
    assert [bench.show(passing, passing) for _ in range(10)] == [2.0] * 10
    found = [bench.show(TARGET, TARGET) for _ in range(20)]
    assert WRONG not in found
    assert found[-1] == 3.0


@pytest.mark.parametrize("side", [-1, 0, 1])
def test_it_sees_by_which_side_a_lost_target_leaves(side):
    bench = Bench()
    bench.show(TARGET, TARGET)
    for step in range(40):
        bench.show(None, (side * step * 0.07, 3.0))
    assert bench.locator.info.side == side


def test_no_depth_image_is_decoded_while_there_is_no_body_to_follow():
    locator, decoded = Locator(LocatorSettings(depth_topic="depth")), []
    locator.add_depth(DepthFrame(10**9, "", lambda: decoded.append(True)))
    locator.see(10**9, "", None, LENS)
    assert not decoded


def test_holes_do_not_count_as_a_part_of_a_thing_right_at_the_lens():
    box, depth = Box(99, 90, 9, 60), 0.03
    locator, metres = Locator(LocatorSettings(depth_topic="depth")), np.zeros((HEIGHT, WIDTH), "f4")
    metres[80:160, int(box.x) : int(box.x + box.w) + 1] = depth
    for stamp in range(10**9, 2 * 10**9, 10**8):
        locator.add_depth(DepthFrame(stamp, "", lambda: DepthImage(metres, np.asarray)))
        locator.see(stamp, "", box, LENS)
        assert locator.fix().position[2] == pytest.approx(depth)


PEOPLE = st.tuples(st.floats(-1, 1), st.floats(0.2, 7)).map(lambda p: (p[0] * p[1] * 0.53, p[1]))
FRAMES = st.tuples(st.none() | PEOPLE, st.lists(PEOPLE, max_size=3), st.integers(-3, 30))


@given(PEOPLE, st.lists(FRAMES, max_size=12))
def test_any_frames_at_any_times_give_a_range_in_the_scene_or_none(first, frames):
    bench = Bench()
    bench.show(first, first)
    for boxed, people, skipped in frames:
        bench.stamp += skipped * bench.interval
        found = bench.show(boxed, first, *people)
        assert found in {WRONG, NO_RANGE, LOST} or bench.nearest <= found <= bench.wall + 0.2
