"""Where the target lately was, which bounds where it can be now.

Places are complex numbers in the odometry's frame, and times are when the frames were taken.
"""

import math
from collections import deque
from collections.abc import Callable

FASTEST = 2.5  # m/s that a target may move
_SLACK, _SLACK_SHARE = 0.5, 0.15  # for errors of box and odometry: metres, and share of the range
# Seconds. The very last places may be those of whatever was about to cover the target.
_LENGTH = 1.0


class MotionGate:
    """Refuses a box that the target cannot have reached. Without any range it refuses none."""

    def __init__(self) -> None:
        self.is_broken = False  # by a loss or a leap, until a range shows that the target is back
        self._places: deque[tuple[float, complex]] = deque()
        self._refused_at = math.inf  # waiting does not turn someone else into the target
        self._range_refused = False

    def lose(self) -> None:
        self.is_broken, self._refused_at, self._range_refused = bool(self._places), math.inf, False

    def admits_direction(self, eye: complex, direction: complex, time: float) -> bool:
        """`direction` is a unit step from `eye`."""

        def miss(was: complex) -> float:
            seen = (was - eye) * direction.conjugate()
            return abs(seen.imag if seen.real > 0 else seen)

        return not self._range_refused and self._reaches(miss, eye, time)

    def admits_place(self, eye: complex, place: complex, time: float) -> bool:
        """Unless it is broken it takes any range, since someone may pass in front of the target."""
        self._range_refused = self.is_broken and not self._reaches(
            lambda was: abs(place - was), eye, time
        )
        if self._range_refused:
            return False
        self.is_broken, self._refused_at = False, math.inf
        self._places.appendleft((time, place))
        while self._places[-1][0] < time - _LENGTH:
            self._places.pop()
        return True

    def _reaches(self, miss: Callable[[complex], float], eye: complex, time: float) -> bool:
        if not self._places:
            return True
        reach = _SLACK + FASTEST * max(min(time, self._refused_at) - self._places[0][0], 0)
        if any(miss(was) <= reach + _SLACK_SHARE * abs(was - eye) for _, was in self._places):
            return True
        self.is_broken, self._refused_at = True, min(time, self._refused_at)
        return False
