"""When the robot may move. Times are seconds on the robot's clock, stamps on the camera's."""

import math

from .control import STOP, Command, seen_from_base, steer
from .freshness import Freshness
from .lens import Vector
from .settings import FollowerSettings

STOP_SECONDS = 0.5  # how long a stop is repeated
_STALE = "stale data"
_LONGEST_STEP = 0.1  # a late tick must not turn the ramp into a jump


class Follower:
    """Tell it what the locator sees, and ask for a `command` at a steady rate."""

    def __init__(self, settings: FollowerSettings) -> None:
        self.settings = settings
        self._disabled = "" if settings.start_enabled else "not enabled yet"
        # Enabled from the start, it waits for a first target for as long as that takes.
        self._wanted_since = math.inf
        self._command = STOP
        self._stopped_at: float | None = -math.inf
        self._now = self._commanded_at = 0.0
        self._forget()
        self.status = self._reason_to_stop()

    @property
    def has_control(self) -> bool:
        """Whether it is driving, or still repeating a stop."""
        return self._stopped_at is None or self._now <= self._stopped_at + STOP_SECONDS

    def enable(self, now: float) -> None:
        self._advance(now)
        if self._disabled:
            self._disabled, self._wanted_since = "", now
            self._forget()

    def disable(self, reason: str) -> None:
        self._disabled = reason

    def halt(self) -> Command:
        """A stop for a reason of the caller's; driving resumes from rest."""
        self._command = STOP
        return STOP

    def see_bearing(self, direction: Vector, stamp: float, now: float) -> None:
        """A direction in the optical frame; all zeros says that the target is lost."""
        self._see(direction, stamp, now, self._bearings)

    def see_position(self, position: Vector, stamp: float, now: float) -> None:
        time = self._see(position, stamp, now, self._positions)
        behind_bearing = self._direction_stamp - stamp if stamp else 0
        if max(now - time, behind_bearing) <= self.settings.timeout:
            self._reach, self._ranged_at = math.hypot(*position), time

    def command(self, now: float) -> Command | None:
        """What to send to the base; None leaves the base to others."""
        self._advance(now)
        elapsed, self._commanded_at = min(abs(now - self._commanded_at), _LONGEST_STEP), now
        if reason := self._reason_to_stop():
            self.status, self._command = reason, STOP
            if self._stopped_at is None:
                self._stopped_at = now
            return STOP if self.has_control else None
        reach = self._reach if now - self._ranged_at <= self.settings.timeout else None
        bearing, distance = seen_from_base(self._direction, reach, self.settings)
        self.status = "turning: no range" if reach is None else "following"
        self._command = steer(self._command, elapsed, bearing, distance, self.settings)
        self._stopped_at = None
        return self._command

    def _forget(self) -> None:
        self._bearings, self._positions = Freshness(), Freshness()
        self._direction, self._direction_stamp = (0.0, 0.0, 1.0), -math.inf
        self._reach = 0.0
        self._seen_at = self._ranged_at = -math.inf
        self._doubt = "", -math.inf  # what was last wrong with a sighting, and when

    def _advance(self, now: float) -> None:
        if self._now == self._wanted_since == 0:  # enabled before simulated time began
            self._wanted_since = now
        had_control, went_back, self._now = self.has_control, now < self._now, now
        if went_back:
            self._forget()
            self._disabled = self._disabled or "the clock jumped back"
            self._stopped_at = None if had_control else -math.inf
        if not self._disabled and now - self._wanted_since > self.settings.give_up_after:
            lack = "only stale data" if self._recent_doubt == _STALE else "no target"
            self._disabled = f"{lack} for {self.settings.give_up_after:g} s"

    def _see(self, vector: Vector, stamp: float, now: float, stream: Freshness) -> float:
        """Take in a sighting, and give the time that it speaks for."""
        self._advance(now)
        time, length = stream.due(stamp, now), math.hypot(*vector)
        # A position waits for its depth image, so it may be older than the last bearing.
        overtaken = 0 < stamp < self._direction_stamp
        if not 0 < length < 1e9:
            self._doubt = "target lost" if length == 0 else "invalid data", now
            self._seen_at = self._ranged_at = -math.inf
            self._direction_stamp = max(stamp, self._direction_stamp)
            return -math.inf
        if time is None:
            return -math.inf
        if now - time > self.settings.timeout:
            self._doubt, self._wanted_since = (_STALE, now), min(self._wanted_since, now)
        elif not overtaken:
            x, y, z = vector
            self._direction, self._direction_stamp = (x / length, y / length, z / length), stamp
            self._seen_at, self._wanted_since = max(time, self._seen_at), now
        return min(time, self._seen_at)

    def _reason_to_stop(self) -> str:
        if self._disabled:
            return f"disabled: {self._disabled}"
        if self._now - self._seen_at <= self.settings.timeout:
            return ""
        return f"stopped: {self._recent_doubt}"

    @property
    def _recent_doubt(self) -> str:
        doubt, since = self._doubt
        return doubt if self._now - since <= self.settings.timeout else "no data"
