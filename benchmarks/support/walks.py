"""The demo's walk, with one more thing that goes wrong. The seed decides which."""

import cmath
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from meanshift_tracker_ros.simulation.camera import FRAME_RATE
from meanshift_tracker_ros.simulation.people import Outfit, Person, Route
from meanshift_tracker_ros.simulation.scenarios import REST, Rig, Scenario, scenario
from meanshift_tracker_ros.simulation.scene import Crate, Scene

LONGEST_DELAY = 13  # frames; with the wait for the next, that is just under the follower's limit
STRANGER = Outfit(shirt=(90, 150, 70), checks=(60, 100, 50), trousers=(60, 62, 66))


class Walk(NamedTuple):
    scenario: Scenario
    can_end: bool = True  # whether the camera works and the way clears


def plain(base: Scenario, _rng: np.random.Generator) -> Walk:
    return Walk(base)


def delay(base: Scenario, rng: np.random.Generator) -> Walk:
    """A robot that learns of everything later gets longer to catch up."""
    latency = rng.integers(6, LONGEST_DELAY + 1) / FRAME_RATE
    return Walk(base._replace(latency=latency, duration=base.duration + 2))


def frozen_camera(base: Scenario, rng: np.random.Generator) -> Walk:
    return Walk(base._replace(frozen_from=rng.uniform(1, base.duration - REST)), can_end=False)


def bystander(base: Scenario, rng: np.random.Generator) -> Walk:
    """Someone steps in 0.8 m behind the target and stops: for 1 to 2 s, or one in four for good."""
    scene, arrival, clears = base.scene, base.duration - REST - 1, rng.random() < 0.75
    target, forward = _target_at(scene, arrival)
    velocity = 1j * forward * rng.choice([-1, 1]) * rng.uniform(0.8, 1.2)
    spot = target + forward * complex(-0.8, rng.uniform(-0.25, 0.25))
    walk = [(arrival - 2.5, spot - 2.5 * velocity), (arrival, spot)]
    if clears:
        leaving = arrival + rng.uniform(1, 2)
        away = velocity + 0.5 * forward  # these people do not look, and would walk into the robot
        walk += [(leaving, spot), (leaving + 2.5, spot + 2.5 * away)]
    others = [*scene.others, Person(_route(walk), STRANGER)]
    scene = Scene(scene.seed, scene.target, others, scene.pillars)
    return Walk(_maybe_late(base._replace(scene=scene, duration=base.duration + 3), rng), clears)


def low_obstacle(base: Scenario, rng: np.random.Generator) -> Walk:
    """The target steps over a box 15 to 35 cm high. Three in four are taken away 3 to 5 s later."""
    scene, passing, clears = (
        base.scene,
        base.duration - REST - rng.uniform(2, 3),
        rng.random() < 0.75,
    )
    spot, _ = _target_at(scene, passing)
    until = passing + rng.uniform(3, 5) if clears else np.inf
    crate = Crate((spot.real, spot.imag), rng.uniform(0.15, 0.35), until)
    scene = Scene(scene.seed, scene.target, scene.others, scene.pillars, [crate])
    return Walk(_maybe_late(base._replace(scene=scene, duration=base.duration + 3), rng), clears)


def side_exit(base: Scenario, rng: np.random.Generator) -> Walk:
    """After a rest, the target darts past the robot and out of the view."""
    scene, start = base.scene, base.duration - 2
    spot, forward = _target_at(scene, start)
    dart = forward * base.rig.distance * complex(-1, 1.5 * rng.choice([-1, 1]))
    walk = [(time, _target_at(scene, time)[0]) for time in np.arange(0, start, 0.5)]
    walk += [(start, spot), (start + abs(dart) / rng.uniform(1.8, 2.2), spot + dart)]
    scene = Scene(scene.seed, Person(_route(walk)), scene.others, scene.pillars)
    return Walk(base._replace(scene=scene, duration=start + 7))


KINDS: list[Callable[[Scenario, np.random.Generator], Walk]] = [
    plain,
    bystander,
    low_obstacle,
    side_exit,
    delay,
    frozen_camera,
]


def kind_of(seed: int) -> Callable[[Scenario, np.random.Generator], Walk]:
    """In pairs, since odd and even seeds differ in where the look-alike crosses."""
    return KINDS[seed // 2 % len(KINDS)]


def walk(seed: int, rig: Rig) -> Walk:
    return kind_of(seed)(scenario(seed, rig), np.random.default_rng([seed, 1]))


def _maybe_late(base: Scenario, rng: np.random.Generator) -> Scenario:
    return delay(base, rng).scenario if rng.random() < 1 / 3 else base


def _target_at(scene: Scene, time: float) -> tuple[complex, complex]:
    """Its place, and a unit step forward."""
    x, y, heading = scene.target.route.pose(time)
    return complex(x, y), cmath.rect(1, heading)


def _route(walk: list[tuple[float, complex]]) -> Route:
    return Route([(time, at.real, at.imag) for time, at in walk])
