import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meanshift_tracker_ros.following.control import STOP, Command, Course, steer
from meanshift_tracker_ros.following.mount import Mount
from meanshift_tracker_ros.following.settings import FollowerSettings

STEP = 0.025
DEFAULTS = FollowerSettings()


def test_the_defaults_are_slow_distant_and_disabled():
    assert (DEFAULTS.max_speed, DEFAULTS.distance, DEFAULTS.start_enabled) == (0.2, 1.2, False)


@pytest.mark.parametrize(
    ("mount", "direction", "expected"),
    [
        ({}, (0.6, 0, 0.8), (1.6, -1.2)),
        ({}, (0, -0.6, 0.8), (1.6, 0)),
        ({"camera_x": 0.3, "camera_y": 0.1}, (0, 0, 1), (2.3, 0.1)),
        ({"camera_yaw": math.pi / 2}, (0, 0, 1), (0, 2)),
        ({"camera_pitch": math.asin(0.6)}, (0, -0.6, 0.8), (2, 0)),
        ({"camera_roll": math.pi}, (0.6, 0, 0.8), (1.6, 1.2)),
        ({"camera_roll": math.pi / 2}, (0, -0.6, 0.8), (1.6, -1.2)),
    ],
)
def test_the_mount_places_the_target_on_the_ground(mount, direction, expected):
    mount = Mount.from_settings(FollowerSettings(**mount))
    assert mount.place + 2 * mount.on_ground(direction) == pytest.approx(complex(*expected))


@pytest.mark.parametrize(
    "quaternion", [(0, -math.sqrt(0.5), math.sqrt(0.5), 0), (0, 0, -math.sqrt(0.5), math.sqrt(0.5))]
)
def test_a_transform_may_name_the_optical_frame_or_the_cameras_body(quaternion):
    """Of a camera that looks to the right."""
    assert Mount.from_transform(0j, quaternion).on_ground((0.6, 0, 0.8)) == pytest.approx(
        -0.6 - 0.8j
    )


@given(st.lists(st.tuples(st.floats(-math.pi, math.pi), st.floats(0.7, 50), st.integers(1, 40))))
def test_commands_keep_to_the_limits_and_never_reverse(sightings):
    last = STOP
    for bearing, distance, ticks in sightings:
        for _ in range(ticks):
            last, before = steer(last, STEP, Course(bearing, distance), DEFAULTS), last
            assert 0 <= last.speed <= DEFAULTS.max_speed
            assert abs(last.turn_rate) <= DEFAULTS.max_turn_rate
            limits = DEFAULTS.max_acceleration, DEFAULTS.max_turn_acceleration
            assert (np.abs(np.subtract(last, before)) / STEP <= np.add(limits, 1e-9)).all()


@pytest.mark.parametrize("distance", [None, 0.3])
def test_without_range_or_room_it_only_turns(distance):
    assert steer(Command(0.2, 0.0), STEP, Course(0.4, distance), DEFAULTS) == (
        0,
        pytest.approx(0.05),
    )


@pytest.mark.parametrize("max_speed", [0.2, 1.0, 3.0])
def test_it_comes_to_rest_at_the_distance_though_its_data_is_late(max_speed):
    settings, command, distances = FollowerSettings(max_speed=max_speed), STOP, [6.0] * 8
    for _ in range(1600):
        command = steer(command, STEP, Course(0.0, distances[-8]), settings)
        distances.append(distances[-1] - command.speed * STEP)
    assert distances[-1] == pytest.approx(1.2, abs=0.1)


def test_it_brakes_harder_than_its_limit_for_an_obstacle_that_is_suddenly_near():
    settings = FollowerSettings(max_speed=1.5)
    assert steer(Command(1.5, 0), STEP, Course(0, 5, room=0.1), settings).speed < 0.35
    assert steer(Command(1.5, 0), STEP, Course(0, 5, room=-0.1), settings).speed == 0
