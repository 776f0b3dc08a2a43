"""Mean shift over weights that lie on a rectangular grid, as pixels do."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from ..imaging.box import Point


def squared_distances(xs: np.ndarray, ys: np.ndarray, centre: Point, radii: Point) -> np.ndarray:
    """`t = ‖(centre - x) / h‖²` at each grid point, as rows by columns."""
    across, down = (xs - centre[0]) / radii[0], (ys - centre[1]) / radii[1]
    return (down * down)[:, None] + across * across


def centre_of_mass(xs: np.ndarray, ys: np.ndarray, mass: np.ndarray) -> Point | None:
    """The mean-shift step, where `mass` is `w g(t)`. None if there is no mass."""
    by_column = np.add.reduce(mass)
    total = float(np.add.reduce(by_column))
    if total <= 0:
        return None
    return float(by_column.dot(xs)) / total, float(np.add.reduce(ys.dot(mass))) / total


def climb(
    step: Callable[[Point], Point | None], start: Point, tolerance: float, max_iterations: int
) -> Iterator[Point]:
    """`start`, then each mean-shift iterate, until one moves less than `tolerance`."""
    yield start
    for _ in range(max_iterations):
        moved = step(start)
        if moved is None:
            return
        yield moved
        if math.dist(moved, start) < tolerance:
            return
        start = moved
