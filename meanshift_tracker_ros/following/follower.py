"""When the robot may move, and how. Times are seconds on the follower's clock."""

import math

import numpy as np

from .camera_faults import SwitchDetector
from .control import STOP, Command, Course, ramp, steer
from .freshness import STALE
from .info import Info
from .lens import Vector
from .perception import IMPLAUSIBLE, LOST, NO_DATA, Header, Perception
from .settings import FollowerSettings

STOP_SECONDS = 0.5  # how long a stop is repeated
BLOCKED = "blocked: an obstacle is in the way"
_LONGEST_STEP = 0.1  # a late tick must not turn the ramp into a jump
_ROOM_TO_GO_ON, _ROOM_TO_START = 0.03, 0.1  # metres; apart, so that noise does not rock it
_SEARCH_TOLERANCE = 0.03  # radians
_LACKS = {"": "no target", LOST: "no target", NO_DATA: "no target", STALE: f"only {STALE}"}

Decision = tuple[str, Command | None]  # a status, and a command unless it stops


class Follower:
    """Tell it what the locator sees, and ask for a `command` at a steady rate."""

    def __init__(self, settings: FollowerSettings) -> None:
        self.base_fault = ""  # why commands would not reach the base
        self.expects_points = False  # whether it may drive only on fresh depth
        self.course: Course | None = None  # that the last command was for
        self._known = Perception(settings)
        self._disabled = "" if settings.start_enabled else "not enabled yet"
        # Enabled from the start, it waits for a first target for as long as that takes.
        self._wanted_since = math.inf
        self._info, self._switches = Info(), SwitchDetector()
        self._command = STOP
        self._stopped_at: float | None = -math.inf
        self._searched_from: float | None = None
        self._now = self._commanded_at = 0.0
        self.status = ""
        self.status, _ = self._decide(0.0)

    @property
    def settings(self) -> FollowerSettings:
        return self._known.settings

    @settings.setter
    def settings(self, settings: FollowerSettings) -> None:
        self._known.settings = settings

    @property
    def has_control(self) -> bool:
        """Whether it is driving, or still repeating a stop."""
        return self._stopped_at is None or self._now <= self._stopped_at + STOP_SECONDS

    def enable(self, now: float) -> None:
        self._advance(now)
        if self._disabled:
            self._disabled, self._wanted_since = "", now
            self._known = Perception(self.settings)  # others may have driven it meanwhile

    def disable(self, reason: str) -> None:
        self._disabled = reason

    def halt(self) -> Command:
        """A stop for a reason of the caller's; driving resumes from rest."""
        self._command = STOP
        return STOP

    def hear(self, info: Info) -> None:
        """Enabling holds for the present target or, without one, for the next."""
        if self._info.target not in ("", info.target):
            self._disabled = self._disabled or "the target changed"
        self._info = info

    def see_bearing(self, direction: Vector, header: Header, now: float) -> None:
        """A direction in the optical frame; all zeros says that the target is lost."""
        self._advance(now)
        cameras = self._info.cameras
        if self._switches.see(header.stamp, header.frame_id, any(direction), cameras, now):
            self._disabled = self._disabled or "two cameras publish on the image's topic"
        self._known.see_bearing(direction, header, self._info, now)
        self._note_sighting()

    def see_position(self, position: Vector, header: Header, now: float) -> None:
        self._advance(now)
        self._known.see_position(position, header, now)
        self._note_sighting()

    def see_size(self, height: float, header: Header, now: float) -> None:
        """The box's height in radians."""
        self._advance(now)
        self._known.see_size(height, header, now)
        self._note_sighting()

    def see_points(self, cloud: np.ndarray, header: Header, now: float) -> None:
        """N x 3 points in the optical frame."""
        self._advance(now)
        if not self._disabled:
            self._known.see_points(cloud, header, now)

    def command(self, now: float) -> Command | None:
        """What to send to the base; None leaves the base to others."""
        self._advance(now)
        elapsed, self._commanded_at = min(abs(now - self._commanded_at), _LONGEST_STEP), now
        self.course = None
        self.status, command = self._decide(elapsed)
        if command:
            self._stopped_at = None
        elif self._stopped_at is None:
            self._stopped_at = now
        self._command = command or STOP
        self._known.odometry.add(self._command, now)
        return self._command if self.has_control else None

    def _decide(self, elapsed: float) -> Decision:
        if self._disabled:
            return f"disabled: {self._disabled}", None
        known, fault = self._known, self._known.fault(self._now)
        if self.base_fault:
            return f"stopped: {self.base_fault}", None
        if not fault:
            return self._follow(elapsed)
        if fault in (LOST, IMPLAUSIBLE) and known.camera.covers(self._now):
            if self._now <= known.target.seen.timed_out and self._command != STOP:
                self.course = self._course(self._now <= known.target.ranged.timed_out)
                braking = ramp(self._command, STOP, elapsed, self.course, self.settings)
                return f"braking: {fault}", braking
            if turn := self._left_to_search():
                turning = steer(self._command, elapsed, Course(turn), self.settings)
                return f"searching: {fault}", turning
        return f"stopped: {fault}", None

    def _follow(self, elapsed: float) -> Decision:
        course, status = self._course(self._known.target.ranged.covers(self._now)), "following"
        if course.distance is None:
            status = "turning: no range"
        elif course.room < (_ROOM_TO_START if self.status == BLOCKED else _ROOM_TO_GO_ON):
            course = course._replace(room=0.0)
            if (course.distance or 0) > self.settings.distance + _ROOM_TO_START:
                status = BLOCKED
        self.course = course
        return status, steer(self._command, elapsed, course, self.settings)

    def _course(self, ranged: bool) -> Course:
        known, pose = self._known, self._known.odometry.at(self._now)
        bearing = known.target.bearing_from(pose, self._now)
        distance = known.target.distance_from(pose)
        sees_the_way = known.depth.covers(self._now) if known.depth else not self.expects_points
        if distance is None or not (ranged and sees_the_way):
            return Course(bearing)
        room = known.obstacles.room(pose, bearing, distance, self.settings)
        return Course(bearing, distance, room)

    def _left_to_search(self) -> float:
        """Radians to the left."""
        heading, side = self._known.odometry.at(self._now).heading, self._known.side
        if self._searched_from is None:
            self._searched_from = heading
        left = self.settings.search_angle - side * (heading - self._searched_from)
        return side * left if left > _SEARCH_TOLERANCE else 0.0

    def _note_sighting(self) -> None:
        fault = self._known.fault(self._now)
        if not fault and self._known.is_confirmed:
            self._wanted_since, self._searched_from = self._now, None
        elif fault == STALE:  # a camera that is late from the start is not waited for
            self._wanted_since = min(self._wanted_since, self._now)

    def _advance(self, now: float) -> None:
        if self._now == self._wanted_since == 0:  # enabled before simulated time began
            self._wanted_since = now
        had_control, went_back, self._now = self.has_control, now < self._now, now
        if went_back:
            self._known = Perception(self.settings)
            self._disabled = self._disabled or "the clock jumped back"
            self._stopped_at = None if had_control else -math.inf
        if not self._disabled and now - self._wanted_since > self.settings.give_up_after:
            fault, seconds = self._known.fault(now), f"for {self.settings.give_up_after:g} s"
            self._disabled = f"{_LACKS[fault]} {seconds}" if fault in _LACKS else fault
