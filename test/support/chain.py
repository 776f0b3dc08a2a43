"""The three nodes, and a robot in the courtyard that obeys them in real time."""

import cmath
import time
from collections import deque

import numpy as np
from geometry_msgs.msg import Point, PointStamped
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import String

from meanshift_tracker_ros.nodes.support.conversions import header_at, image_message
from meanshift_tracker_ros.simulation.camera import Camera, Pose
from meanshift_tracker_ros.simulation.people import Person, Route
from meanshift_tracker_ros.simulation.scene import Scene

from .driving import Base
from .graph import LATCHED
from .rig import text_of

TARGET = 10 + 6j
# So that a busy machine does not outwait the follower.
BRISK = {"stamped": True, "give_up_after": 600, "max_speed": 1.0, "max_acceleration": 1.5}


def standing(place, *outfit):
    return Person(Route([(0, place.real, place.imag), (1, place.real, place.imag)]), *outfit)


def calibration(camera):
    (width, height), focal = camera.size, camera.focal_length
    matrix = [focal, 0.0, (width - 1) / 2, 0.0, focal, (height - 1) / 2, 0.0, 0.0, 1.0]
    return CameraInfo(width=width, height=height, k=matrix)


class Chain(Base):
    """Nothing in the scene moves and there is no noise, so a robot at rest gets the same bytes."""

    def __init__(self, graph, away=4.0, height=0.3, locator=None, tracker=None, **follower):
        self.scene, self.camera = Scene(0, standing(TARGET)), Camera((320, 240), 75, height)
        self.place, self.heading = TARGET - away, 0.0
        self.calibration, self.depth_scale, self.delay = calibration(self.camera), 1, 0.0
        self.frozen, self._on_the_way, self._moved_at = set(), deque(), time.monotonic()
        self.view = self.look(self.scene)
        locator = {"depth_topic": "depth"} if locator is None else locator
        graph.start("tracker_node", **{"initial_box": text_of(self.view.box)} | (tracker or {}))
        graph.start("locator_node", **locator)
        graph.start("follower_node", **BRISK | follower)
        super().__init__(graph, self.shoot)
        self.locator_statuses = graph.listen(String, "meanshift_locator/status", LATCHED)
        self.images = graph.publisher(Image, "image")
        self._calibrations = graph.publisher(CameraInfo, "camera_info")
        self._depths = "depth_topic" in locator and graph.publisher(Image, "depth")

    @property
    def distance(self):
        return abs(TARGET - self.place)

    def start(self):
        self.wait_for_locator("located" if self._depths else "")
        self.enable()
        self.wait_until_driving()

    def click(self):
        """On the target's shirt."""
        clicks = self.graph.publisher(PointStamped, "meanshift_tracker/target_point")
        x, y, w, h = self.view.box
        clicks.publish(PointStamped(point=Point(x=x + w / 2, y=y + 0.3 * h)))

    def wait_for_locator(self, text):
        statuses = self.locator_statuses
        self.graph.wait_for(lambda: statuses and text in statuses[-1].data, repr(text), self.feed)

    def wait_until_at_rest(self, status="following"):
        began = {}  # by status message; a busy machine also stops the robot, under another status

        def at_rest():
            since = self.commands[began.setdefault(len(self._statuses), len(self.commands)) :]
            still = len(since) >= 12 and max(each.twist.linear.x for each in since[-12:]) < 0.03
            return still and self.status == status

        self.graph.wait_for(at_rest, "the robot to rest", self.feed)

    def shoot(self):
        self._move()
        view = self.look(self.scene)
        self.view = view._replace(**{name: getattr(self.view, name) for name in self.frozen})
        now = time.time_ns()
        self._on_the_way.append((header_at(now, "camera"), self.view, now + self.delay * 1e9))
        while self._on_the_way and self._on_the_way[0][2] <= now + 1e3:
            header, view, _ = self._on_the_way.popleft()
            self._calibrations.publish(self.calibration)
            if self._depths:
                depth = view.depth * np.float32(self.depth_scale)
                self._depths.publish(image_message(header, depth, "32FC1"))
            self.images.publish(image_message(header, view.bgr, "bgr8"))

    def _move(self):
        elapsed, self._moved_at = min(time.monotonic() - self._moved_at, 0.1), time.monotonic()
        if self.commands:
            twist = self.commands[-1].twist
            self.heading += twist.angular.z * elapsed
            self.place += cmath.rect(twist.linear.x * elapsed, self.heading)

    def look(self, scene):
        return scene.view(0, self.camera, Pose(self.place.real, self.place.imag, self.heading))
