"""The control law of a robot that drives forward and turns."""

import math
from typing import NamedTuple

from .settings import FollowerSettings

_REACTION = 0.25  # seconds to allow a base for obeying a sudden stop


class Command(NamedTuple):
    speed: float  # m/s
    turn_rate: float  # rad/s, anticlockwise


class Course(NamedTuple):
    bearing: float  # radians to the left
    distance: float | None = None  # metres to the target
    room: float = math.inf  # metres that the way is clear


STOP = Command(0.0, 0.0)


def steer(last: Command, elapsed: float, course: Course, settings: FollowerSettings) -> Command:
    """The command that follows `last` after `elapsed` seconds."""
    bearing, distance, room = course
    turn = _closing(
        abs(bearing), settings.turn_gain, settings.max_turn_acceleration, settings.max_turn_rate
    )
    gap = 0.0 if distance is None else max(min(distance - settings.distance, room), 0)
    speed = _closing(gap, settings.speed_gain, settings.max_acceleration, settings.max_speed)
    wanted = Command(speed * max(math.cos(bearing), 0), math.copysign(turn, bearing))
    return ramp(last, wanted, elapsed, course, settings)


def ramp(
    last: Command, wanted: Command, elapsed: float, course: Course, settings: FollowerSettings
) -> Command:
    """From `last` toward `wanted` within the limits, unless it takes more to stop in time."""
    top, brakes, room = settings.max_turn_rate, settings.max_acceleration, max(course.room, 0)
    turn_rate = _toward(last.turn_rate, wanted.turn_rate, settings.max_turn_acceleration * elapsed)
    turn_rate = min(max(turn_rate, -top), top)
    braking_distance = last.speed**2 / (2 * brakes)
    if course.distance is None or course.distance - braking_distance < settings.distance / 2:
        return Command(0.0, turn_rate)  # a ramp would drive on blind, or into the target
    speed = _toward(last.speed, wanted.speed, brakes * elapsed)
    safe = min(math.sqrt(2 * brakes * room), room / _REACTION)
    return Command(min(speed, safe, settings.max_speed), turn_rate)


def _closing(gap: float, gain: float, acceleration: float, top: float) -> float:
    """How fast to close a gap: no faster than half the brakes can stop, which leaves a reserve."""
    return min(gain * gap, math.sqrt(acceleration * gap), top)


def _toward(value: float, wanted: float, step: float) -> float:
    return min(max(wanted, value - step), value + step)
