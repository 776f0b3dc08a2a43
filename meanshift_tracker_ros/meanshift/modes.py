"""Mode seeking: every point climbs its density estimate, and those that meet form a cluster."""

from typing import NamedTuple

import numpy as np

from .density import Density
from .regions import group_means, roots, squared_lengths

# In bandwidths: a shorter step ends a climb.
TOLERANCE = 1e-3
MAX_ITERATIONS = 300
# While a step could compare more pairs of points than this, climbers in one cell go on as one.
MAX_PAIRS = 1 << 22
CELL = 0.25
# More points than this are pooled in finer cells for the long way up; the last steps use them all.
MANY_POINTS, FINE_CELL = 30_000, 0.125


class Modes(NamedTuple):
    """`positions` has a row for each mode, densest first; `labels` names each point's mode."""

    positions: np.ndarray
    labels: np.ndarray


def find_modes(density: Density) -> Modes:
    """The modes that the density's own points climb to. One within a bandwidth of a denser one
    counts as that one."""
    ends, mass, climber_of_point = _climb(density)
    scaled = ends / density.bandwidth
    # Sorted along one axis, the climbers within a bandwidth of a peak lie in a short slice.
    order = scaled[:, 0].argsort()
    starts, stops = scaled[order, 0].searchsorted([scaled[:, 0] - 1, scaled[:, 0] + 1 + TOLERANCE])
    mode_of_climber = np.full(len(ends), -1)
    peaks: list[int] = []
    for peak in np.lexsort((*scaled.T[::-1], mass))[::-1].tolist():
        if mode_of_climber[peak] < 0:
            near = order[starts[peak] : stops[peak]]
            near = near[mode_of_climber[near] < 0]
            close = squared_lengths(scaled.take(near, axis=0) - scaled[peak]) <= 1
            mode_of_climber[near[close]] = len(peaks)
            peaks.append(peak)
    return Modes(ends[peaks], mode_of_climber[climber_of_point])


def group_by_cell(points: np.ndarray, cell: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """The first point in each occupied cell of a grid, and each point's index among those."""
    keys: np.ndarray = np.zeros(len(points))
    for along in np.floor(points / cell).T:
        steps = along - along.min()
        if (keys.max() + 1) * (steps.max() + 1) > 2**53:  # renumber, for floats to stay exact
            keys, steps = (np.unique(each, return_inverse=True)[1] for each in (keys, steps))
        keys = keys * (steps.max() + 1.0) + steps
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def _stages(density: Density) -> list[Density]:
    """The densities to climb in turn."""
    if len(density.points) > MANY_POINTS:
        _, cells = group_by_cell(density.points, FINE_CELL * density.bandwidth)
        points, weights = group_means(cells, density.points, density.weights)
        if len(points) < len(density.points) / 2:
            return [Density(points, density.bandwidth, density.kernel_name, weights), density]
    return [density]


def _climb(density: Density) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where the climbers end, the mass under the kernel there, and each point's climber."""
    places = density.points.copy()
    mass = np.zeros(len(places))
    leader = np.arange(len(places))
    for stage in _stages(density):
        moving = np.flatnonzero(leader == np.arange(len(places)))
        for _ in range(MAX_ITERATIONS):
            if len(moving) * len(places) > MAX_PAIRS:
                first, group = group_by_cell(places[moving], CELL * density.bandwidth)
                leader[moving] = moving[first][group]
                moving = moving[first]
            moved, mass[moving] = stage.shift(places[moving])
            step = np.linalg.norm((moved - places[moving]) / density.bandwidth, axis=1)
            places[moving] = moved
            moving = moving[step > TOLERANCE]
            if not len(moving):
                break
    climbers, climber_of_point = np.unique(roots(leader), return_inverse=True)
    return places[climbers], mass[climbers], climber_of_point
