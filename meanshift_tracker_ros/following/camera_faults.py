"""Faults of a camera whose every frame, taken alone, looks right."""

from collections import deque

from .odometry import BasePose

# A picture must have changed after this much motion: seconds, and metres plus radians.
_MOVING, _TRAVEL = 0.25, 0.01
_SWITCHES, _SWITCH_SECONDS = 4, 2.0


class FreezeDetector:
    """A picture may stay the same while the robot stands, as in a simulator without noise."""

    def __init__(self) -> None:
        self.frozen = False
        self._picture: object = None
        self._first = BasePose()

    def see(self, picture: object, pose: BasePose) -> None:
        """`picture` is equal for equal ones, or false for a new one. It was taken at `pose`."""
        if not picture or picture != self._picture:
            self._picture, self._first = picture, pose
        moving, travel = pose.moving - self._first.moving, pose.travel - self._first.travel
        self.frozen = moving > _MOVING and travel > _TRAVEL


class SwitchDetector:
    """Notices frames that take turns between two cameras.

    Counting publishers is not enough: a driver that was killed stays in the graph for a while.
    """

    def __init__(self) -> None:
        self._last: tuple[float, str, bool] | None = None
        self._switches: deque[float] = deque(maxlen=_SWITCHES)

    def see(self, stamp: float, frame_id: str, found: bool, publishers: int, now: float) -> bool:
        """Whether this frame shows that there are two."""
        last_stamp, last_frame_id, last_found = self._last or (stamp, frame_id, found)
        self._last = stamp, frame_id, found
        flipped = found != last_found and publishers > 1
        if stamp >= last_stamp and frame_id == last_frame_id and not flipped:
            return False
        self._switches.append(now)
        return len(self._switches) == _SWITCHES and now - self._switches[0] < _SWITCH_SECONDS
