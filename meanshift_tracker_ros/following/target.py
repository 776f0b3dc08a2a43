"""Where the follower believes its target to be, in the odometry's frame."""

import cmath
import math
from typing import NamedTuple

from .freshness import Lifetime
from .lens import Vector
from .mount import Mount
from .odometry import BasePose

FASTEST = 2.5  # m/s that a target may move while out of sight
_SLACK, _SLACK_SHARE = 0.5, 0.15  # for errors of box and odometry: metres, and share of the range
_ASIDE = 0.15  # radians off the camera's axis, from which a target counts as leaving by that side
_FAR = 1e6  # metres that stand for an unknown range


class Viewpoint(NamedTuple):
    """Where the camera was when it took a frame."""

    lifetime: Lifetime
    pose: BasePose
    mount: Mount

    @property
    def eye(self) -> complex:
        return self.pose.to_world(self.mount.place)

    def place_of(self, optical: Vector) -> complex:
        return self.pose.to_world(self.mount.place + self.mount.on_ground(optical))


class Target:
    def __init__(self) -> None:
        self.seen, self.ranged = Lifetime(), Lifetime()
        self.side = 0  # of the view, when last seen: 1 is left, -1 right and 0 the middle
        self._eye, self._direction = 0j, 1 + 0j
        self._place: complex | None = None
        self._range = 0.0
        self._first_size = 0.0

    def bearing_from(self, pose: BasePose, now: float) -> float:
        reach = _FAR
        if self._place is not None and now <= self.ranged.timed_out:
            reach = abs(self._place - self._eye)
        return cmath.phase(pose.to_base(self._eye + reach * self._direction))

    def distance_from(self, pose: BasePose) -> float | None:
        return None if self._place is None else abs(self._place - pose.place)

    def see_direction(self, optical: Vector, viewpoint: Viewpoint) -> None:
        self.seen, self._eye = viewpoint.lifetime, viewpoint.eye
        self._direction = cmath.rect(1, cmath.phase(viewpoint.place_of(optical) - self._eye))
        axis = viewpoint.place_of((0, 0, 1)) - self._eye
        aside = cmath.phase(self._direction * axis.conjugate())
        self.side = (aside > _ASIDE) - (aside < -_ASIDE)

    def see_position(self, optical: Vector, viewpoint: Viewpoint) -> None:
        self._see_place(viewpoint.place_of(optical), viewpoint)

    def see_size(self, size: float, distance: float, viewpoint: Viewpoint) -> None:
        """The first size counts as being at `distance`."""
        self._first_size = self._first_size or size
        reach = distance * self._first_size / size
        self._see_place(viewpoint.pose.place + reach * self._direction, viewpoint)

    def could_be_at(self, optical: Vector, viewpoint: Viewpoint, seconds: float) -> bool:
        """Whether `seconds` could have taken it into this direction."""
        toward = viewpoint.place_of(optical) - viewpoint.eye
        was = self._eye + self._range * self._direction - viewpoint.eye
        angle = min(abs(cmath.phase(toward * was.conjugate())), math.pi / 2)
        return abs(was) * math.sin(angle) <= _SLACK + _SLACK_SHARE * abs(was) + FASTEST * seconds

    def _see_place(self, place: complex, viewpoint: Viewpoint) -> None:
        self._place, self.ranged = place, viewpoint.lifetime
        self._range = abs(place - viewpoint.eye)
