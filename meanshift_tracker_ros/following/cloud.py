"""A depth image as a few thousand points, which is all that the obstacle check needs."""

from functools import lru_cache

import numpy as np

from .depth import DepthImage
from .lens import Lens

COLUMNS, ROWS = 112, 56


def sparse_cloud(image: DepthImage, lens: Lens) -> np.ndarray:
    """N x 3 float32 points in the optical frame; NaN where nothing was measured."""
    rows, columns, rays = _grid(lens, image.values.shape)
    # The farthest of three neighbours, so that a lone speckle is no obstacle.
    depths = image.sample(rows, columns)
    farthest = np.fmax(np.fmax(depths[0::2, 0::2], depths[0::2, 1::2]), depths[1::2, 0::2])
    return np.asarray((rays * farthest.ravel()).T)


@lru_cache(maxsize=2)
def _grid(lens: Lens, shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of adjacent rows and columns, and 3 x N rays at a depth of 1 through their corners."""
    height, width = shape
    rows = np.linspace(1, height - 1, ROWS).astype(int)
    columns = np.linspace(1, width - 1, COLUMNS).astype(int)
    x, y = np.meshgrid(columns * lens.size[0] / width, rows * lens.size[1] / height)
    directions = lens.directions(np.column_stack([x.ravel(), y.ravel()])).T
    rays = directions / np.where(directions[2] > 0.05, directions[2], np.nan)
    pairs = [np.add.outer(each, [-1, 0]).ravel() for each in (rows, columns)]
    return pairs[0], pairs[1], np.ascontiguousarray(rays, np.float32)
