"""Dead reckoning from the follower's own commands, which carries late data to the present.

Points on the ground are complex numbers, in a frame that stays where the robot started.
"""

import cmath
from collections import deque
from typing import NamedTuple, TypeVar

import numpy as np

from .control import STOP, Command

BASE_LAG = 0.1  # seconds that a base is taken to run behind its commands
_BASE_TIMEOUT = 0.5  # seconds that it is taken to obey the last one
_HISTORY = 128  # commands, of which there are 40 a second

Places = TypeVar("Places", complex, np.ndarray)


class BasePose(NamedTuple):
    place: complex = 0j
    heading: float = 0.0
    travel: float = 0.0  # metres driven plus radians turned, in all
    moving: float = 0.0  # seconds in motion, in all

    def to_world(self, places: Places) -> Places:
        return self.place + places * cmath.rect(1, self.heading)

    def to_base(self, places: Places) -> Places:
        return (places - self.place) * cmath.rect(1, -self.heading)

    def after(self, command: Command, seconds: float) -> "BasePose":
        ahead, turn = command.speed * seconds, command.turn_rate * seconds
        return BasePose(
            self.place + cmath.rect(ahead, self.heading + turn / 2),
            self.heading + turn,
            self.travel + ahead + abs(turn),
            self.moving + (seconds if command != STOP else 0),
        )


class Odometry:
    def __init__(self) -> None:
        self._history = deque([(0.0, BasePose(), STOP)], maxlen=_HISTORY)

    def add(self, command: Command, time: float) -> None:
        self._history.append((time, self.at(time), command))

    def at(self, time: float) -> BasePose:
        """Where the commands up to `time` lead."""
        for start, pose, command in reversed(self._history):
            if start <= time:
                return pose.after(command, min(time - start, _BASE_TIMEOUT))
        return self._history[0][1]
