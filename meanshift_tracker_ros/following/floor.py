"""Finding the floor among depth points, so that nobody has to measure the camera's height or tilt.

Points are 3 x N, in metres from the camera, along the base's axes: ahead, left, up.
"""

import math

import cv2
import numpy as np

HIGH_CAMERA = 0.3  # metres; a lower one always sees much floor
_SAMPLES = 400
_LARGE = 0.1  # share of the points that must lie on it
# A high camera in a corridor sees only a strip, which will do if it is about level.
_STRIP, _STRIP_SLOPE = 0.025, 0.15
_STEEPEST = np.array([[0.85], [0.3]])  # slopes ahead and sideways, for a mount that nobody gave
_LOWEST_CAMERA = 0.04  # metres
_TRIPLES = np.random.default_rng(0).random((32, 3))


class Floor:
    """The lowest plane below the camera. It is remembered while out of sight."""

    def __init__(self) -> None:
        self._plane: np.ndarray | None = None  # z = plane . (x, y, 1)
        self._was_large = False

    @property
    def camera_height(self) -> float | None:
        """None until the floor has been seen."""
        if self._plane is None:
            return None
        a, b, c = self._plane.tolist()
        return float(-c / math.hypot(1, a, b))

    @property
    def levelling(self) -> np.ndarray:
        """The rotation about the camera that makes the floor level."""
        a, b, _ = (0, 0, 0) if self._plane is None else self._plane.tolist()
        axes = (1, 0, a), (-a * b, 1 + a * a, b), (-a, -b, 1)
        return np.array([[each / math.hypot(*axis) for each in axis] for axis in axes], np.float32)

    def see(self, points: np.ndarray) -> None:
        ground = points[:, :: points.shape[1] // _SAMPLES + 1].astype(float)
        z, ground[2] = ground[2].copy(), 1
        if self._plane is not None:
            if self._refit(self._plane[None], ground, z):
                return
            if not self._was_large and _fit(self._plane[None], ground, z)[1][0] < 0:
                self._plane = None  # the strip was something else
        self._refit(self._candidates(ground, z), ground, z)

    def _candidates(self, ground: np.ndarray, z: np.ndarray) -> np.ndarray:
        """RANSAC's planes, through triples from the foot of the view and from the lowest points."""
        foot, lowest = np.argsort(np.arctan2(z, np.hypot(*ground[:2]))), np.argsort(z)
        ranks = _TRIPLES * len(z)
        triples = np.vstack([foot[(ranks / 3).astype(int)], lowest[(ranks / 20).astype(int)]])
        corners = ground.T[triples]
        solvable = np.abs(np.linalg.det(corners)) > 1e-4
        planes = np.linalg.solve(corners[solvable], z[triples[solvable], None])[..., 0]
        # The top of a box may fill the view, but the floor does not rise.
        height = max(0.9 * (self.camera_height or 0) - 0.02, _LOWEST_CAMERA)
        level = (np.abs(planes.T[:2]) < _STEEPEST).all(0)
        return np.asarray(planes[level & (planes[:, 2] < -height)])

    def _refit(self, planes: np.ndarray, ground: np.ndarray, z: np.ndarray) -> bool:
        """Take the best of the planes, fitted to its points, if it will do for a floor."""
        if not len(planes):
            return False
        on, scores = _fit(planes, ground, z)
        if not self._was_large:
            level = (np.abs(planes[:, :2]) < _STRIP_SLOPE).all(1) & (planes[:, 2] < -HIGH_CAMERA)
            scores[~level & (scores < _LARGE)] = 0
        share, best = scores.max(), on[scores.argmax()]
        if share < (_LARGE if self._was_large else _STRIP):
            return False
        floor = ground.compress(best, axis=1)
        moments = floor @ floor.T
        if cv2.determinant(moments / moments[2, 2]) < 1e-5:  # a line, as along the foot of a wall
            return False
        self._plane = cv2.solve(moments, floor @ z[best, None])[1].ravel()
        self._was_large |= bool(share >= _LARGE)
        return True


def _fit(planes: np.ndarray, ground: np.ndarray, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each plane, the points on it, and their share less twice that of the points below."""
    above, tolerance = z - planes @ ground, 0.015 + 0.01 * np.sqrt(ground[0] ** 2 + ground[1] ** 2)
    on = np.abs(above) < tolerance
    return on, (on.sum(1) - 2 * (above < -3 * tolerance).sum(1)) / len(z)
