"""Where the camera sits on the base, whose x is ahead, y left and z up."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from .lens import Vector
from .settings import FollowerSettings

_FROM_OPTICAL = np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]])


class Mount(NamedTuple):
    rotation: np.ndarray  # takes vectors from the optical frame to the base's
    place: complex  # metres ahead, and to the left

    @staticmethod
    @lru_cache(maxsize=1)
    def from_settings(settings: FollowerSettings) -> Mount:
        angles = np.diag([settings.camera_roll, settings.camera_pitch, settings.camera_yaw])
        roll, pitch, yaw = (cv2.Rodrigues(axis)[0] for axis in angles)
        place = complex(settings.camera_x, settings.camera_y)
        return Mount(yaw @ pitch @ roll @ _FROM_OPTICAL, place)

    @staticmethod
    def from_transform(place: complex, quaternion: tuple[float, float, float, float]) -> Mount:
        """From the pose, in the base's frame, of the frame that the images name."""
        *axis, w = quaternion
        sine = max(math.hypot(*axis), 1e-12)
        rotation = cv2.Rodrigues(np.multiply(axis, 2 * math.atan2(sine, w) / sine))[0]
        # Webcams and simulators often name the camera's body, whose z is up and y level.
        is_body = rotation[2, 2] > 0.5 > abs(rotation[2, 1])
        return Mount(rotation @ _FROM_OPTICAL if is_body else rotation, place)

    def on_ground(self, optical: Vector) -> complex:
        """The level part of a vector."""
        ahead, left, _ = (self.rotation @ optical).tolist()
        return complex(ahead, left)
