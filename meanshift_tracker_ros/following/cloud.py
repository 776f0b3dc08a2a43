"""A depth image as a few thousand points, which is all that the obstacle check needs."""

from functools import lru_cache

import numpy as np

from .depth import DepthImage, grid
from .lens import Lens

COLUMNS, ROWS = 112, 56


def sparse_cloud(image: DepthImage, lens: Lens) -> np.ndarray:
    """N x 3 float32 points in the optical frame; NaN where nothing was measured."""
    pixels, rays = _pattern(lens, image.values.shape)
    # The farthest of three neighbours, so that a lone speckle is no obstacle.
    farthest = np.fmax.reduce(image.sample(pixels).reshape(3, -1))
    return np.asarray((rays * farthest).T)


@lru_cache(maxsize=2)
def _pattern(lens: Lens, shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """Three grids of pixels around N corners, and 3 x N rays at a depth of 1 through those."""
    height, width = shape
    rows = np.linspace(1, height - 1, ROWS).astype(int)
    columns = np.linspace(1, width - 1, COLUMNS).astype(int)
    x, y = np.meshgrid(columns * lens.size[0] / width, rows * lens.size[1] / height)
    directions = lens.directions(np.column_stack([x.ravel(), y.ravel()])).T
    rays = directions / np.where(directions[2] > 0.05, directions[2], np.nan)
    grids = [grid(columns - left, rows - up) for left, up in ((1, 1), (0, 1), (1, 0))]
    return np.vstack(grids), np.ascontiguousarray(rays, np.float32)
