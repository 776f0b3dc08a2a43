"""What the follower knows since it was enabled, and why it may not trust it."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from .camera_faults import FreezeDetector
from .freshness import Freshness, Lifetime
from .info import Info
from .lens import Vector
from .motion_gate import MotionGate
from .mount import Mount
from .obstacles import Obstacles
from .odometry import BASE_LAG, Odometry
from .settings import FollowerSettings
from .target import Target, Viewpoint

LOST, NO_DATA = "target lost", "no data"
IMPLAUSIBLE = "the target cannot have got to where the box is"
NO_MOUNT = "TF does not place the camera at the image's stamp"


class Header(NamedTuple):
    """Of a message from the locator."""

    stamp: float  # seconds on the camera's clock
    age: float  # seconds by which the robot's clock is past the stamp
    mount: Mount | None  # None if TF should know it, and does not
    frame_id: str = ""


class Perception:
    """Times are seconds on the follower's clock."""

    def __init__(self, settings: FollowerSettings) -> None:
        self.settings = settings
        self.odometry, self.target, self.obstacles = Odometry(), Target(), Obstacles()
        self.camera = Lifetime()  # of the latest fresh frame, with or without the target
        self.depth: Lifetime | None = None  # of the latest points, if any came
        self.doubt = ""  # what is wrong with the latest frame
        self.side = 0  # of the view, where the target was last known to be
        self._gate = MotionGate()
        self._missing = False  # whether it was lost, and has not been believed since
        self._doubted_at = self._latest_stamp = -math.inf
        self._pointed, self._first_size = (
            1 + 0j,
            0.0,
        )  # the latest box's direction; the first's size
        self._streams: dict[str, Freshness] = defaultdict(Freshness)
        self._colour_freeze, self._depth_freeze = FreezeDetector(), FreezeDetector()

    @property
    def is_confirmed(self) -> bool:
        """False from a loss until range, if there ever was any, shows that the target is back."""
        return not self._gate.is_broken

    def fault(self, now: float) -> str:
        """Why the target's direction is not known; empty if it is."""
        timeout = self.settings.timeout
        if self.camera.covers(now) and self._colour_freeze.frozen:
            return "the camera is frozen: it repeats one image"
        if self.depth and self.depth.covers(now) and self._depth_freeze.frozen:
            return "the camera is frozen: it repeats one depth image"
        if not self._missing and self.target.seen.covers(now):
            return ""
        return self.doubt if self.doubt and now - self._doubted_at <= timeout else NO_DATA

    def see_bearing(self, direction: Vector, header: Header, info: Info, now: float) -> None:
        viewpoint = self._viewpoint("bearing", header, now)
        if viewpoint:
            self.camera = viewpoint.lifetime
            self._colour_freeze.see(info.repeated, viewpoint.pose)
            if info.side and not any(direction):
                self.side = viewpoint.side_of((info.side, 0, 1))
        self._see_target(direction, viewpoint, header.stamp, now)

    def see_position(self, position: Vector, header: Header, now: float) -> None:
        viewpoint = self._viewpoint("position", header, now)
        behind = self._latest_stamp - header.stamp if header.stamp else 0
        self._see_target(position, viewpoint, header.stamp, now)
        if viewpoint and self._has_box and behind <= self.settings.timeout:
            self._see_place(viewpoint.place_of(position), viewpoint, now)

    def see_size(self, height: float, header: Header, now: float) -> None:
        """The first size counts as being at `distance`."""
        viewpoint = self._viewpoint("size", header, now)
        if viewpoint and self._has_box and self.camera.covers(now) and 1e-6 < height < math.pi:
            self._first_size = self._first_size or height
            reach = self.settings.distance * self._first_size / height
            self._see_place(viewpoint.pose.place + reach * self._pointed, viewpoint, now)

    def see_points(self, cloud: np.ndarray, header: Header, now: float) -> None:
        self.depth = self.depth or Lifetime()
        viewpoint = self._viewpoint("points", header, now)
        if viewpoint and self.obstacles.see(cloud, viewpoint.mount, viewpoint.pose, self.settings):
            self.depth = viewpoint.lifetime
            self._depth_freeze.see(cloud.tobytes(), viewpoint.pose)

    @property
    def _has_box(self) -> bool:
        return self.doubt in ("", IMPLAUSIBLE)

    def _viewpoint(self, stream: str, header: Header, now: float) -> Viewpoint | None:
        try:
            lifetime = self._streams[stream].lifetime(header.stamp, header.age, now, self.settings)
            if header.mount is None:
                raise ValueError(NO_MOUNT)
        except ValueError as error:
            # Other data may lag behind the bearing, and then only it goes unused.
            if stream == "bearing" or not self.camera.covers(now):
                self._doubt(str(error), now)
            return None
        if lifetime is None:
            return None
        return Viewpoint(lifetime, self.odometry.at(lifetime.taken - BASE_LAG), header.mount)

    def _see_target(
        self, vector: Vector, viewpoint: Viewpoint | None, stamp: float, now: float
    ) -> None:
        """Take the vector's direction."""
        length = math.hypot(*vector)
        if not 0 < length < 1e9:
            self._miss(LOST if length == 0 else "invalid data", now)
            self._gate.lose()
            if viewpoint:
                self._latest_stamp = stamp
            return
        if viewpoint is None or 0 < stamp < self._latest_stamp:  # a position waits for its depth
            return
        self._latest_stamp, self._pointed = stamp, viewpoint.direction_of(vector)
        if not self._gate.admits_direction(viewpoint.eye, self._pointed, viewpoint.lifetime.taken):
            self._miss(IMPLAUSIBLE, now)
            return
        self.doubt, self._missing = "", False
        self.target.see_direction(self._pointed, viewpoint)
        if self.is_confirmed:
            self.side = viewpoint.side_of(vector)

    def _see_place(self, place: complex, viewpoint: Viewpoint, now: float) -> None:
        if self._gate.admits_place(viewpoint.eye, place, viewpoint.lifetime.taken):
            self.target.see_place(place, viewpoint)
        else:
            self._miss(IMPLAUSIBLE, now)

    def _miss(self, reason: str, now: float) -> None:
        self._missing = True
        self._doubt(reason, now)

    def _doubt(self, reason: str, now: float) -> None:
        self.doubt, self._doubted_at = reason, now
