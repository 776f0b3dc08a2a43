"""Seeded walks for a robot to follow."""

import math
from typing import Any, NamedTuple

import numpy as np

from .camera import Camera, Pose
from .people import Outfit, Person, Route
from .scene import Scene

# Limits for a target at up to 1 m/s, as `FollowerSettings`.
BRISK_LIMITS = {
    "max_speed": 1.5,
    "max_acceleration": 1.5,
    "max_turn_rate": 1.5,
    "max_turn_acceleration": 4.0,
}
LATENCY = 0.1  # seconds from exposure to delivery
ROBOT_RADIUS = 0.2
REST = 4.0  # seconds that the target stands at the end


class Rig(NamedTuple):
    camera: Camera
    distance: float  # metres for the follower to keep

    @property
    def follower_parameters(self) -> dict[str, Any]:
        sizes = {"distance": self.distance, "robot_width": 2 * ROBOT_RADIUS}
        return {"start_enabled": True, **sizes, **BRISK_LIMITS}


RIGS = {
    # At its distance the low camera sees nothing above the hips.
    "low": Rig(Camera((320, 240), field_of_view=70, height=0.3), distance=1.2),
    "tall": Rig(Camera((640, 480), field_of_view=75, height=0.9), distance=2.0),
}


class Scenario(NamedTuple):
    scene: Scene
    rig: Rig
    start: Pose
    duration: float
    dropouts: list[tuple[float, float]]  # from when to when the depth image is blank
    latency: float = LATENCY
    frozen_from: float = math.inf  # when the camera starts to repeat one frame


def scenario(seed: int, rig: Rig) -> Scenario:
    """The target passes behind a pillar, zigzags down the yard at 0.6 to 1 m/s, and stops.

    On the way a look-alike crosses: between robot and target with odd seeds, else beyond it.
    """
    rng = np.random.default_rng(seed)
    side, speed = int(rng.choice([-1, 1])), rng.uniform(0.6, 1.0)
    corners = [(7.2, -2.4), (7.4, -0.6), (7.9, 1.4), (10.0, 2.0), (12.2, 0.8), (14.0, 1.2)]
    path = np.add(corners, rng.uniform(-0.25, 0.25, (len(corners), 2))) * (1, side) + (0, 6)
    times = np.cumsum([0, *np.hypot(*np.diff(path, axis=0).T)]) / speed
    target = Person(Route(np.column_stack([times, path]).tolist()))
    pillar = 6.4, 6 - 1.0 * side

    meeting = rng.uniform(times[3] + 1, times[4])
    x, y, heading = target.route.pose(meeting)
    forward = np.exp(1j * heading)
    crossing = complex(x, y) + forward * (-0.6 if seed % 2 else 1.2)
    velocity = 1j * forward * rng.choice([-1, 1]) * rng.uniform(0.8, 1.2)
    walk = [(meeting + t, crossing + velocity * t) for t in (-2.5, 2.5)]
    other = Person(Route([(t, at.real, at.imag) for t, at in walk]), Outfit().look_alike())

    dropouts = [(t, t + rng.uniform(0.2, 0.6)) for t in rng.uniform(0.5, times[-1] + 1, 3).tolist()]
    start = Pose(2.6, 6.0, -0.35 * side)
    return Scenario(Scene(seed, target, [other], [pillar]), rig, start, times[-1] + REST, dropouts)
