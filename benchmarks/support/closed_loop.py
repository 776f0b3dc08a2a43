"""Camera, tracker, locator, follower and robot in one loop, without ROS and so repeatable."""

from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from meanshift_tracker_ros.following.depth import DepthImage
from meanshift_tracker_ros.following.follower import Follower
from meanshift_tracker_ros.following.info import Info
from meanshift_tracker_ros.following.lens import Lens
from meanshift_tracker_ros.following.locator import DepthFrame, Locator, WrongBox
from meanshift_tracker_ros.following.mount import Mount
from meanshift_tracker_ros.following.perception import Header
from meanshift_tracker_ros.following.settings import FollowerSettings, LocatorSettings
from meanshift_tracker_ros.imaging.box import Box
from meanshift_tracker_ros.imaging.messages import NANOSECONDS
from meanshift_tracker_ros.simulation.robot import Robot
from meanshift_tracker_ros.simulation.scoring import Outcome, Score
from meanshift_tracker_ros.tracking.result import IDLE, Result, State
from meanshift_tracker_ros.tracking.tracker import Tracker

_START = 1.0  # seconds on the clock, so that no stamp is 0


class Event(NamedTuple):
    time: float
    box: str  # "on the target", "on something else" or "lost"
    hidden: bool
    status: str

    def __str__(self) -> str:
        hidden = " (target hidden)" if self.hidden else ""
        return f"{self.time:5.2f} s  box {self.box}{hidden}; {self.status}"


class Run(NamedTuple):
    outcome: Outcome
    events: list[Event]  # each change

    @property
    def ends_on_something_else(self) -> bool:
        """Whether the follower was still going after a wrong box."""
        _, box, _, status = self.events[-1]
        return box == "on something else" and not status.startswith(("stopped", "disabled"))


class RoughTruth:
    """Stands in for the tracker, to try locator and follower alone on boxes that are 10% off."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._rng = robot, np.random.default_rng(0)

    def init(self, frame: np.ndarray, box: Iterable[float]) -> None:
        pass

    def reject(self, frame: np.ndarray) -> None:
        pass

    def update(self, _frame: np.ndarray) -> Result:
        if (box := self._robot.shot.view.box) is None:
            return IDLE
        x, y, w, h = self._rng.normal(0, 0.1, 4) * (box.w, box.h, box.w, box.h)
        rough = Box.around((box.centre[0] + x, box.centre[1] + y), box.w + w, box.h + h)
        return Result(rough, 1.0, State.TRACKING)


def follow(robot: Robot, tracker: Tracker | RoughTruth, **settings: Any) -> Run:
    """Run the robot's scenario to its end, starting on the true box."""
    scenario, camera = robot.scenario, robot.scenario.rig.camera
    lens = Lens.from_field_of_view(camera.size, camera.field_of_view)
    locator = Locator(LocatorSettings(depth_topic="depth"))
    follower = Follower(FollowerSettings(**scenario.rig.follower_parameters | settings))
    mount, score, previous = Mount.from_settings(follower.settings), Score(robot), None
    events: list[Event] = []
    tracker.init(robot.shot.view.bgr, robot.shot.view.box or ())
    while not robot.finished:
        shot, now = robot.shot, _START + robot.time
        result = tracker.update(shot.view.bgr)
        box = result.box if result.state == State.TRACKING else None
        score.add(box)
        header = Header(now - scenario.latency, scenario.latency, mount)
        stamp = round(header.stamp * NANOSECONDS)
        locator.add_depth(depth := DepthFrame(stamp, "", partial(DepthImage, shot.millimetres)))
        locator.hear(Info(repeated=int(shot is previous)))
        follower.hear(locator.info)
        follower.see_bearing(locator.see(stamp, "", box, lens), header, now)
        if (points := locator.points(depth)) is not None:
            follower.see_points(points, header, now)
        try:
            if fix := locator.fix():
                follower.see_position(fix.position, header, now)
        except WrongBox:
            tracker.reject(shot.view.bgr)
        except ValueError:
            pass  # no range
        if command := follower.command(now):
            robot.drive(command)
        event = Event(robot.time, _verdict(box, shot.view.box), not shot.view.box, follower.status)
        if not events or event[1:] != events[-1][1:]:
            events.append(event)
        previous = shot
        robot.step()
    return Run(score.outcome(), events)


def _verdict(box: Box | None, truth: Box | None) -> str:
    if box is None:
        return "lost"
    return "on the target" if truth and truth.iou(box) > 0.1 else "on something else"
