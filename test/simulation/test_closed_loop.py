import numpy as np
import pytest

from benchmarks.support.closed_loop import follow
from meanshift_tracker_ros import Tracker
from meanshift_tracker_ros.imaging.box import Box
from meanshift_tracker_ros.simulation.robot import Robot
from meanshift_tracker_ros.simulation.scenarios import RIGS, scenario
from meanshift_tracker_ros.tracking.result import IDLE, Result, State


class RoughTruth:
    """Stands in for the tracker, to test locator and follower alone on boxes that are 10% off."""

    def __init__(self, robot):
        self._robot, self._rng = robot, np.random.default_rng(0)

    def init(self, frame, box):
        pass

    def update(self, frame):
        if (box := self._robot.shot.view.box) is None:
            return IDLE
        x, y, w, h = self._rng.normal(0, 0.1, 4) * (box.w, box.h, box.w, box.h)
        rough = Box.around(np.add(box.centre, (x, y)), box.w + w, box.h + h)
        return Result(rough, 1.0, State.TRACKING)


def test_rough_boxes_bring_the_robot_to_its_distance():
    robot = Robot(scenario(1, RIGS["low"]))
    outcome = follow(robot, RoughTruth(robot))
    assert outcome.succeeded, outcome
    assert outcome.hidden_seconds > 0.5
    assert outcome.target_clearance > 0.6
    assert robot.shot.view.box.y == 0, "the low camera sees only part of the target"


@pytest.mark.parametrize("seed", [6, 7])
def test_the_whole_chain_follows_past_pillar_and_look_alike(seed):
    outcome = follow(Robot(scenario(seed, RIGS["low"])), Tracker())
    assert outcome.succeeded, outcome


@pytest.mark.parametrize("seed", range(6))
def test_no_target_walks_faster_than_a_metre_a_second(seed):
    walk = scenario(seed, RIGS["low"])
    places = [walk.scene.target.route.pose(time).position for time in range(int(walk.duration))]
    assert 0.55 < np.hypot(*np.diff(places, axis=0).T).max() <= 1
