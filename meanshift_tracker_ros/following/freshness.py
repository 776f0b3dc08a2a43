"""When data was taken, and for how long the robot may move on it. Times are seconds."""

import math
from typing import NamedTuple

from .settings import FollowerSettings

MAX_AGE = 0.5
STALE = "stale data"
OTHER_CLOCK = f"{STALE}: the camera's clock is not the robot's; see camera_has_own_clock"
_LEAD = 0.15  # of a stamp over the robot's clock; simulated clocks advance in steps
_ANOTHER_CLOCKS_AGE = 10.0
# How much slower than ours a camera's own clock may run; quartz stays within a tenth of this.
_DRIFT = 1e-3


class Lifetime(NamedTuple):
    """On the follower's clock."""

    taken: float = -math.inf
    timed_out: float = -math.inf  # when the next should long have come
    too_old: float = -math.inf

    def covers(self, now: float) -> bool:
        return now <= min(self.timed_out, self.too_old)


class Freshness:
    """Watches one stream's stamps."""

    def __init__(self) -> None:
        self._stamp = -math.inf
        self._lag = math.inf

    def lifetime(
        self, stamp: float, age: float, now: float, settings: FollowerSettings
    ) -> Lifetime | None:
        """A `ValueError` refuses stale data. None for the first, which may be a frozen camera's."""
        if settings.camera_has_own_clock and stamp == 0:  # it keeps no time
            return Lifetime(now, now + settings.timeout, math.inf)
        if not settings.camera_has_own_clock and not (stamp and -_LEAD < age < _ANOTHER_CLOCKS_AGE):
            raise ValueError(OTHER_CLOCK)
        if stamp <= self._stamp:
            raise ValueError(STALE)
        interval, self._stamp = stamp - self._stamp, stamp
        # Arrival minus stamp is the clocks' offset plus the delay, so its least is no backlog.
        self._lag = min(self._lag + _DRIFT * interval, now - stamp)
        if interval == math.inf:
            return None
        if settings.camera_has_own_clock:
            taken = stamp + self._lag
            if now - taken > settings.timeout:
                raise ValueError(STALE)
            return Lifetime(taken, taken + settings.timeout, math.inf)
        # Data that will not last until the next comes would stop and start it at every frame.
        limit = max(MAX_AGE, settings.timeout)
        if age > MAX_AGE or age + min(interval, settings.timeout) > limit:
            raise ValueError(STALE)
        return Lifetime(now - max(age, 0), now + settings.timeout, now - max(age, 0) + limit)
