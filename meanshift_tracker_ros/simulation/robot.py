"""A differential-drive robot with a colour and depth camera."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from ..following.control import STOP, Command
from .camera import FRAME_RATE, Pose
from .scenarios import Scenario
from .scene import View

COMMAND_TIMEOUT = 0.5
_MOTOR_LAG = 0.1  # seconds
_DEPTH_RANGE = 0.4, 12.0


class Shot(NamedTuple):
    time: float
    pose: Pose
    view: View
    millimetres: np.ndarray  # what the depth camera makes of the view


class Robot:
    """Time passes only in `step`, a frame at a time."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.pose = scenario.start
        self.frames = 0
        self._velocity = np.zeros(2)
        self._command, self._commanded_at = STOP, 0.0
        self._rng = np.random.default_rng(scenario.scene.seed)
        # Before the start nothing moves, so the frames on their way are all the first.
        first, on_the_way = self._shoot(), round(scenario.latency * FRAME_RATE) + 1
        self._shots = deque([first] * on_the_way, on_the_way)

    @property
    def time(self) -> float:
        return self.frames / FRAME_RATE

    @property
    def finished(self) -> bool:
        return self.time >= self.scenario.duration

    @property
    def shot(self) -> Shot:
        """What the camera delivers now."""
        return self._shots[0]

    def drive(self, command: Command) -> None:
        self._command, self._commanded_at = command, self.time

    def step(self) -> None:
        wanted = self._command if self.time - self._commanded_at < COMMAND_TIMEOUT else STOP
        self._velocity += (wanted - self._velocity) * -math.expm1(-1 / FRAME_RATE / _MOTOR_LAG)
        (x, y, heading), (ahead, turn) = self.pose, (self._velocity / FRAME_RATE).tolist()
        course = heading + turn / 2
        self.pose = Pose(x + ahead * math.cos(course), y + ahead * math.sin(course), heading + turn)
        self.frames += 1
        frozen = self.time >= self.scenario.frozen_from
        self._shots.append(self._shots[-1] if frozen else self._shoot())

    def _shoot(self) -> Shot:
        view = self.scenario.scene.view(self.time, self.scenario.rig.camera, self.pose)
        return Shot(self.time, self.pose, view, self._measured(view.depth))

    def _measured(self, depth: np.ndarray) -> np.ndarray:
        """With noise of up to 2%, speckles, a limited range and the scenario's dropouts."""
        if any(start <= self.time < end for start, end in self.scenario.dropouts):
            return np.zeros(depth.shape, np.uint16)
        chance = self._rng.random(depth.shape, np.float32)
        valid = (depth > _DEPTH_RANGE[0]) & (depth < _DEPTH_RANGE[1]) & (chance > 0.05)
        return np.where(valid, depth * (980 + 40 * chance), 0).astype(np.uint16)
