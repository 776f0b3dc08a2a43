import math

import numpy as np
import pytest

from meanshift_tracker_ros.following.cloud import sparse_cloud
from meanshift_tracker_ros.following.depth import DepthImage
from meanshift_tracker_ros.following.lens import Lens
from meanshift_tracker_ros.following.mount import Mount
from meanshift_tracker_ros.following.obstacles import Obstacles
from meanshift_tracker_ros.following.odometry import BasePose
from meanshift_tracker_ros.following.settings import FollowerSettings

LENS = Lens.from_field_of_view((224, 168), 70)
NARROW = Lens(LENS.size, (163, 219), LENS.centre)  # 69 by 42 degrees, as a 16:9 camera
PIXELS = np.stack(np.meshgrid(np.arange(224), np.arange(168)), -1).reshape(-1, 2) + 0.5
SHORT = 0.25 + 0.3  # the default robot's radius, and the clearance
# Blocks, as their least and greatest corners.
WALL = (12, -20, 0), (13, 20, 9)
PERSON = (2, -0.2, 0), (2.3, 0.2, 1.7)
BOX = (2, -0.2, 0), (2.3, 0.2, 0.15)
POLE = (2, 0.1, 0), (2.04, 0.14, 1)
CORRIDOR = ((-5, -2, 0), (12, -0.75, 2.5)), ((-5, 0.75, 0), (12, 2, 2.5))
TABLE_TOP = (2, -0.5, 0.4), (3, 0.5, 0.46)


class Robot:
    """Its depth has 1% noise, and nothing nearer than 0.4 m. Only `told` angles are parameters."""

    def __init__(self, height=0.3, pitch=0.0, roll=0.0, told=False, lens=LENS, **settings):
        angles = {"camera_pitch": pitch, "camera_roll": roll}
        self.settings = FollowerSettings(**settings, **(angles if told else {}))
        self.rotation = Mount.from_settings(FollowerSettings(**angles)).rotation
        self.height, self.lens, self.x, self.speckle = height, lens, 0.0, 0.0
        self.obstacles, self.rng, self.scenery = Obstacles(), np.random.default_rng(0), [WALL]

    def room(self, *blocks):
        rays = self.lens.directions(PIXELS)
        rays = rays / rays[:, 2:] @ self.rotation.T + 1e-9
        eye = np.array([self.x + self.settings.camera_x, 0, self.height])
        depth = np.where(rays[:, 2] < 0, -self.height / rays[:, 2], np.inf)
        for block in (*self.scenery, *blocks):
            sides = (np.array(block)[:, None] - eye) / rays
            near, far = sides.min(0).max(1), sides.max(0).min(1)
            depth = np.where((near > 0) & (near < far), np.minimum(depth, near), depth)
        depth = np.where(depth > 0.4, depth * self.rng.normal(1, 0.01, depth.shape), 0)
        depth[self.rng.random(depth.shape) < self.speckle] = 0.6
        cloud = sparse_cloud(DepthImage(depth.reshape(168, 224), np.asarray), self.lens)
        pose = BasePose(complex(self.x))
        self.obstacles.see(cloud, Mount.from_settings(self.settings), pose, self.settings)
        return self.obstacles.room(pose, 0.0, 8.0, self.settings)

    def approach(self, *blocks):
        while (room := self.room(*blocks)) > 0.03 and self.x < 3:
            self.x += min(room, 0.15)
        return self.x


@pytest.mark.parametrize("height", [0.12, 0.4, 1.3])
@pytest.mark.parametrize(("pitch", "roll"), [(0, 0), (-0.1, 0.05), (0.3, 0.25), (0.55, -0.1)])
def test_the_floor_is_no_obstacle_whatever_the_cameras_height_and_tilt(height, pitch, roll):
    robot = Robot(height, pitch, roll)
    assert robot.room() > 5
    if pitch < 0.5:  # else it sees no further than 2 m
        assert robot.room(PERSON) == pytest.approx(2 - SHORT, abs=0.12)


@pytest.mark.parametrize("height", [0.6, 0.9, 1.2, 1.5])
@pytest.mark.parametrize("pitch", [-0.05, 0, 0.05])
def test_the_strip_of_floor_that_a_high_camera_sees_in_a_corridor_is_no_obstacle(height, pitch):
    person, box = ((4, -0.25, 0), (4.3, 0.25, 1.7)), ((3, -0.2, 0), (3.3, 0.2, height - 0.4))
    assert Robot(height, pitch, lens=NARROW).approach(*CORRIDOR, person) >= 3
    assert Robot(height, pitch, lens=NARROW).approach(*CORRIDOR, person, box) < 3 - SHORT + 0.01


def test_a_camera_upside_down_finds_the_floor_by_its_mount():
    assert Robot(roll=math.pi, told=True).room(BOX) == pytest.approx(2 - SHORT, abs=0.1)


@pytest.mark.parametrize("block", [PERSON, BOX, POLE, TABLE_TOP])
def test_it_stops_the_clearance_short_and_goes_on_when_the_way_is_clear(block):
    robot = Robot()
    assert 2 - SHORT - 0.1 < robot.approach(block) < 2 - SHORT + 0.01
    assert robot.room() > 5


def test_a_hand_against_the_sky_is_forgotten_once_it_has_gone():
    robot = Robot()
    robot.scenery = []
    assert robot.room(((2, -0.1, 0.8), (2.1, 0.1, 0.95))) == pytest.approx(2 - SHORT, abs=0.1)
    assert robot.room() > 5


def test_it_waits_where_a_high_camera_still_sees_a_low_box():
    robot = Robot(height=0.9)
    assert 0.1 < robot.approach(BOX) < 0.6
    assert robot.room() > 5


def test_a_box_that_sank_out_of_view_still_blocks():
    robot = Robot(height=0.9)
    robot.room(BOX)
    robot.x = 1.4
    assert max(robot.room(BOX) for _ in range(5)) < 0.06


@pytest.mark.parametrize("block", [PERSON, ((2, -0.5, 0.25), (2.1, 0.5, 0.35))])
def test_a_thing_that_came_too_near_to_measure_still_blocks(block):
    robot = Robot(camera_x=0.3)
    assert robot.approach(block) < 2 - 0.3 - 0.3 + 0.02


def test_a_box_stays_known_while_someone_covers_it():
    robot, cover = Robot(height=0.9), ((1.5, -0.4, 0), (1.6, 0.4, 1.7))
    robot.room(BOX)
    robot.approach(BOX, cover)
    assert robot.room(BOX) < 0.6


def test_a_wall_that_hides_the_floor_is_not_taken_for_it():
    assert Robot(height=1.0).room(((1, -9, 0), (2, 9, 3))) == pytest.approx(1 - SHORT, abs=0.05)


def test_the_top_of_a_platform_is_not_taken_for_the_floor():
    robot = Robot(height=0.6, pitch=0.5)
    robot.room()
    assert robot.room(((0.3, -9, 0), (9, 9, 0.25))) < 0.03


@pytest.mark.parametrize(("width", "passes"), [(0.5, True), (0.9, False)])
def test_it_slows_for_a_door_and_passes_if_it_fits(width, passes):
    door = ((2, -5, 0), (2.1, -0.42, 3)), ((2, 0.42, 0), (2.1, 5, 3)), ((2, -1, 2), (2.1, 1, 3))
    robot = Robot(robot_width=width)
    assert robot.room(*door) < 1.6
    assert (robot.approach(*door) > 2.5) == passes


def test_a_low_robot_passes_under_a_table():
    assert Robot(robot_height=0.33, height=0.2).approach(TABLE_TOP) >= 3


@pytest.mark.parametrize(("yaw", "shown"), [(0.5, True), (0.8, False)])
def test_a_head_that_is_turned_away_does_not_show_the_way(yaw, shown):
    settings = FollowerSettings(camera_yaw=yaw)
    cloud = sparse_cloud(DepthImage(np.full((168, 224), 3000, np.uint16)), LENS)
    assert Obstacles().see(cloud, Mount.from_settings(settings), BasePose(), settings) == shown


def test_speckles_are_no_obstacle():
    robot = Robot()
    robot.speckle = 0.02
    assert min(robot.room() for _ in range(10)) > 5
