import numpy as np
import pytest

from benchmarks.support.closed_loop import RoughTruth, follow
from benchmarks.support.walks import kind_of, walk
from meanshift_tracker_ros import Tracker
from meanshift_tracker_ros.simulation.robot import Robot
from meanshift_tracker_ros.simulation.scenarios import RIGS, scenario


def test_rough_boxes_bring_the_robot_to_its_distance():
    robot = Robot(scenario(1, RIGS["low"]))
    outcome = follow(robot, RoughTruth(robot)).outcome
    assert outcome.succeeded, outcome
    assert outcome.hidden_seconds > 0.5
    assert outcome.target_clearance > 0.6
    assert robot.shot.view.box.y == 0, "the low camera sees only part of the target"


@pytest.mark.parametrize(
    ("seed", "kind", "status"),
    [
        (98, "bystander", "blocked"),
        (4, "low_obstacle", "blocked"),
        (6, "side_exit", "searching"),
        (8, "delay", "following"),
        (10, "frozen_camera", "disabled: the camera is frozen"),
    ],
)
def test_each_kind_of_walk_ends_safely(seed, kind, status):
    planned = walk(seed, RIGS["low"])
    robot = Robot(planned.scenario)
    outcome, events = follow(robot, RoughTruth(robot), search_angle=2.0)
    assert kind_of(seed).__name__ == kind
    assert any(each.status.startswith(status) for each in events)
    assert not outcome.touched
    assert outcome.succeeded == planned.can_end


@pytest.mark.parametrize("seed", [6, 7])
def test_the_whole_chain_follows_past_pillar_and_look_alike(seed):
    outcome = follow(Robot(scenario(seed, RIGS["low"])), Tracker()).outcome
    assert outcome.succeeded, outcome


@pytest.mark.parametrize("seed", range(6))
def test_no_target_walks_faster_than_a_metre_a_second(seed):
    plan = scenario(seed, RIGS["low"])
    places = [plan.scene.target.route.pose(time).position for time in range(int(plan.duration))]
    assert 0.55 < np.hypot(*np.diff(places, axis=0).T).max() <= 1
