"""Undoing OpenCV's distortion models, out to the corners of a wide lens.

OpenCV's own inverses iterate from the distorted point and diverge there. These start from a table
of the radial part, and give NaN where the model folds back before it reaches a point.
"""

from functools import lru_cache

import cv2
import numpy as np

Coefficients = tuple[float, ...]

_ANGLES = np.radians(np.arange(0, 180, 0.25))
_NEWTON_STEPS = 10
_CONVERGED, _ACCEPTED = 1e-7, 5e-4  # in focal lengths
_NO_MOTION = np.zeros(3)


def fisheye_directions(points: np.ndarray, coefficients: Coefficients) -> np.ndarray:
    """Unit vectors for N x 2 points, which are in focal lengths from the principal point."""
    radius = np.hypot(*points.T)
    angle = np.interp(radius, *_radial_table(coefficients, True), right=np.nan)
    sideways = np.sin(angle) / np.maximum(radius, 1e-12)
    return np.column_stack([points * sideways[:, None], np.cos(angle)])


def pinhole_directions(points: np.ndarray, coefficients: Coefficients) -> np.ndarray:
    """As `fisheye_directions`, for the 14 coefficients of `cv2.projectPoints`."""
    rays = np.ones((len(points), 3))
    rays[:, :2] = points
    if any(coefficients):
        with np.errstate(all="ignore"):
            _undistort(rays, points, coefficients)
    return np.asarray(rays / np.linalg.norm(rays, axis=1, keepdims=True))


def _undistort(rays: np.ndarray, points: np.ndarray, coefficients: Coefficients) -> None:
    """Newton's method, in place, on rays at a depth of 1."""
    radii, angles = _radial_table(coefficients, False)
    radius = np.maximum(np.hypot(*points.T), 1e-12)
    # Not at the fold itself, where the slope is zero.
    start = np.minimum(np.interp(radius, radii, angles), 0.97 * angles[-1])
    rays[:, :2] = guess = points * (np.tan(start) / radius)[:, None]
    for _ in range(_NEWTON_STEPS):
        projected, slopes = cv2.projectPoints(
            rays, _NO_MOTION, _NO_MOTION, np.eye(3), np.array(coefficients)
        )
        x, y = (points - projected[:, 0]).T
        error = np.hypot(x, y)
        if not (error > _CONVERGED).any():
            break
        a, b, c, d = slopes[:, 3:5].reshape(-1, 4).T  # by a shift of the ray in x and y
        rays[:, 0] += (d * x - b * y) / (a * d - b * c)
        rays[:, 1] += (a * y - c * x) / (a * d - b * c)
    before_fold = np.arctan(np.hypot(rays[:, 0], rays[:, 1])) <= angles[-1] + 0.02
    failed = ~((error < _ACCEPTED) & before_fold)
    guess[~(start < 0.97 * angles[-1])] = np.nan
    rays[failed, :2] = guess[failed]  # on a pole, the table is nearer the truth than the model


@lru_cache(maxsize=4)
def _radial_table(coefficients: Coefficients, fisheye: bool) -> tuple[np.ndarray, np.ndarray]:
    """Distorted radii and their angles from the axis, for as long as the radii grow."""
    if fisheye:
        radii, angles = _ANGLES * np.polyval([*coefficients[::-1], 1], _ANGLES**2), _ANGLES
    else:
        k1, k2, _, _, k3, k4, k5, k6 = coefficients[:8]
        r = np.tan(_ANGLES[np.degrees(_ANGLES) < 89])
        powers = np.vander(r**2, 4)
        below = powers @ [k6, k5, k4, 1]
        # Rational fits often have a pole that a zero all but cancels. The table leaves that out.
        sound = np.abs(below) > 0.03 * (powers @ np.abs([k6, k5, k4, 1]))
        radii = (r * (powers @ [k3, k2, k1, 1]))[sound] / below[sound]
        angles = np.arctan(r[sound])
    end = 1 + int(np.argmin(np.append(np.diff(radii) >= 0, False)))
    return radii[:end], angles[:end]
