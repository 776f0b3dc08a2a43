"""Camera, tracker, locator, follower and robot in one loop, without ROS and so repeatable."""

from contextlib import suppress
from functools import partial

from meanshift_tracker_ros.following.depth import DepthImage
from meanshift_tracker_ros.following.follower import Follower
from meanshift_tracker_ros.following.lens import Lens
from meanshift_tracker_ros.following.locator import DepthFrame, Locator
from meanshift_tracker_ros.following.settings import FollowerSettings, LocatorSettings
from meanshift_tracker_ros.imaging.messages import NANOSECONDS
from meanshift_tracker_ros.simulation.robot import Robot
from meanshift_tracker_ros.simulation.scoring import Outcome, Score
from meanshift_tracker_ros.tracking.result import State
from meanshift_tracker_ros.tracking.tracker import Tracker


def follow(robot: Robot, tracker: Tracker) -> Outcome:
    """Run the robot's scenario to its end, starting on the true box."""
    scenario, camera = robot.scenario, robot.scenario.rig.camera
    lens = Lens.from_field_of_view(camera.size, camera.field_of_view)
    locator = Locator(LocatorSettings(depth_topic="depth"))
    follower = Follower(FollowerSettings(**scenario.rig.follower_parameters))
    score = Score(robot)
    tracker.init(robot.shot.view.bgr, robot.shot.view.box or ())
    while not robot.finished:
        shot, now = robot.shot, robot.time
        result, stamp = tracker.update(shot.view.bgr), round(shot.time * NANOSECONDS)
        box = result.box if result.state == State.TRACKING else None
        score.add(box)
        locator.add_depth(DepthFrame(stamp, "camera", partial(DepthImage, shot.millimetres)))
        follower.see_bearing(locator.see(stamp, "camera", box, lens), shot.time, now)
        with suppress(ValueError):  # no range
            if fix := locator.fix():
                follower.see_position(fix.position, shot.time, now)
        if command := follower.command(now):
            robot.drive(command)
        robot.step()
    return score.outcome()
