"""Finding the floor among depth points, so that nobody has to measure the camera's height or tilt.

Points are 3 x N, in metres from the camera, along the base's axes: ahead, left, up.
"""

import numpy as np

_SAMPLES = 400
_LEAST_SHARE = 0.1  # of the points, that must lie on it
_STEEPEST = np.array([[0.85], [0.3]])  # slopes ahead and sideways, for a mount that nobody gave
_LOWEST_CAMERA = 0.04  # metres
_TRIPLES = np.random.default_rng(0).random((3, 48))


class Floor:
    """The lowest large plane below the camera. It is remembered while out of sight."""

    def __init__(self) -> None:
        self._plane: np.ndarray | None = None  # z = plane . (x, y, 1)

    @property
    def camera_height(self) -> float | None:
        """None until the floor has been seen."""
        if self._plane is None:
            return None
        return float(-self._plane[2] / np.hypot(1, np.hypot(*self._plane[:2])))

    def levelled(self, points: np.ndarray) -> np.ndarray:
        """The points turned about the camera so that the floor is level."""
        if self._plane is None:
            return points
        a, b, _ = self._plane.tolist()
        axes = np.array([[1, 0, a], [-a * b, 1 + a * a, b], [-a, -b, 1]], np.float32)
        return np.asarray(axes / np.sqrt((axes * axes).sum(1, keepdims=True)) @ points)

    def see(self, points: np.ndarray) -> None:
        sample = points[:, :: points.shape[1] // _SAMPLES + 1].astype(float)
        ground, z = np.vstack([sample[:2], np.ones(sample.shape[1])]), sample[2]
        if self._plane is None or not self._refit(self._plane[None], ground, z):
            self._refit(self._candidates(ground, z), ground, z)

    def _candidates(self, ground: np.ndarray, z: np.ndarray) -> np.ndarray:
        """RANSAC's planes, through triples from the lowest third of the view."""
        lowest = np.argsort(np.arctan2(z, np.hypot(ground[0], ground[1])))
        triples = lowest[(_TRIPLES.T * len(z) / 3).astype(int)]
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
        above, tolerance = z - planes @ ground, 0.015 + 0.01 * np.hypot(ground[0], ground[1])
        on = np.abs(above) < tolerance
        scores = on.sum(1) - 2 * (above < -3 * tolerance).sum(1)
        best = on[scores.argmax()]
        if scores.max() < _LEAST_SHARE * len(z):
            return False
        moments = ground[:, best] @ ground[:, best].T
        if np.linalg.det(moments / moments[2, 2]) < 1e-5:  # a line, as along the foot of a wall
            return False
        self._plane = np.linalg.solve(moments, ground[:, best] @ z[best])
        return True
