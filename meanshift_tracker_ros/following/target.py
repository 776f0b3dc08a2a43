"""Where the follower believes its target to be, in the odometry's frame."""

import cmath
from typing import NamedTuple

from .freshness import Lifetime
from .lens import Vector
from .mount import Mount
from .odometry import BasePose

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

    def direction_of(self, optical: Vector) -> complex:
        """A unit step from the eye."""
        return cmath.rect(1, self.pose.heading + cmath.phase(self.mount.on_ground(optical)))

    def side_of(self, optical: Vector) -> int:
        """Of the view: 1 is left, -1 right and 0 the middle."""
        aside = cmath.phase(self.direction_of(optical) / self.direction_of((0, 0, 1)))
        return (aside > _ASIDE) - (aside < -_ASIDE)


class Target:
    def __init__(self) -> None:
        self.seen, self.ranged = Lifetime(), Lifetime()
        self._eye, self._direction = 0j, 1 + 0j
        self._place: complex | None = None

    def bearing_from(self, pose: BasePose, now: float) -> float:
        reach = _FAR
        if self._place is not None and now <= self.ranged.timed_out:
            reach = abs(self._place - self._eye)
        return cmath.phase(pose.to_base(self._eye + reach * self._direction))

    def distance_from(self, pose: BasePose) -> float | None:
        return None if self._place is None else abs(self._place - pose.place)

    def see_direction(self, direction: complex, viewpoint: Viewpoint) -> None:
        self.seen, self._eye, self._direction = viewpoint.lifetime, viewpoint.eye, direction

    def see_place(self, place: complex, viewpoint: Viewpoint) -> None:
        self._place, self.ranged = place, viewpoint.lifetime
