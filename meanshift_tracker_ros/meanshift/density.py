"""The kernel density estimate of points in any dimension."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from .kernels import KERNELS

# How many bandwidths away a point still counts. The normal kernel is 1e-14 of its peak at 8.
_REACH = {"epanechnikov": 1.0, "normal": 8.0}
# Distances are taken in blocks of about this many pairs, which stay in the cache.
_BLOCK_PAIRS = 1 << 16


class Density:
    """`f(x) = 1/(n h^d) Σ K((x - x_i)/h)`; call it with the places `x`.

    `points` has a row for each point; a flat array is points on a line. `bandwidth` is one
    number, or one for each dimension. `weights` counts each point that many times.
    """

    def __init__(
        self,
        points: ArrayLike,
        bandwidth: ArrayLike,
        kernel: str = "epanechnikov",
        weights: ArrayLike | None = None,
    ) -> None:
        if kernel not in KERNELS:
            raise ValueError(f"kernel must be one of {', '.join(KERNELS)}, not {kernel!r}")
        self.kernel_name, self._kernel = kernel, KERNELS[kernel]
        self.points = _as_rows(points)
        count, dimensions = self.points.shape
        self.bandwidth = _positive("bandwidth", bandwidth, dimensions, "dimension")
        self.weights = _positive("weights", 1 if weights is None else weights, count, "point")
        # Points are kept as columns, in bandwidths, with the weight as a last row.
        self._columns = np.vstack([(self.points / self.bandwidth).T, self.weights])

    def __call__(self, places: ArrayLike) -> np.ndarray:
        places = self._in_bandwidths(places)
        sums = np.zeros(len(places))
        for rows, near, t in self._blocks(places):
            sums[rows] = self._kernel.profile(t) @ near[-1]
        return sums / (self.weights.sum() * self.bandwidth.prod() * self._kernel_volume())

    def shift(self, places: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """One mean-shift step from each place, and its `Σ w g`. With no point near, it stays."""
        places = self._in_bandwidths(places)
        sums, mass = np.zeros_like(places), np.zeros(len(places))
        for rows, near, t in self._blocks(places):
            pull = self._kernel.shadow(t).astype(float)
            sums[rows], mass[rows] = pull @ (near[:-1] * near[-1]).T, pull @ near[-1]
        moved = np.divide(sums, mass[:, None], out=places, where=mass[:, None] > 0)
        return moved * self.bandwidth, mass

    def _in_bandwidths(self, places: ArrayLike) -> np.ndarray:
        rows, dimensions = _as_rows(places), len(self.bandwidth)
        if np.shape(places) == (dimensions,):
            rows = rows.T
        if rows.shape[1] != dimensions:
            raise ValueError(f"the points have {dimensions} dimensions, not {rows.shape[1]}")
        return rows / self.bandwidth

    def _blocks(self, places: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Groups of places that lie together, the points in reach, and `t` for each pair."""
        reach = _REACH[self.kernel_name]
        pending: list[tuple[np.ndarray, np.ndarray]] = [(np.arange(len(places)), self._columns)]
        while pending:
            rows, near = pending.pop()
            group = places[rows]
            low, high = group.min(axis=0)[:, None], group.max(axis=0)[:, None]
            in_reach = (near[:-1] >= low - reach) & (near[:-1] <= high + reach)
            near = near.compress(in_reach.all(axis=0), axis=1)
            if len(rows) > 1 and len(rows) * near.shape[1] > _BLOCK_PAIRS:
                ordered = rows[group[:, np.argmax(high - low)].argsort()]
                pending += [(half, near) for half in np.array_split(ordered, 2)]
            else:
                yield rows, near, _squared_distances(group - low.T, near[:-1] - low)

    def _kernel_volume(self) -> float:
        """`1/c`: the integral of `k(‖x‖²)` over all space."""
        half = len(self.bandwidth) / 2
        if self.kernel_name == "normal":
            return (2 * math.pi) ** half
        return math.pi**half / math.gamma(half + 2)


def _squared_distances(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    t = (-2 * rows) @ columns
    t += (rows * rows).sum(axis=1)[:, None]
    t += (columns * columns).sum(axis=0)
    return t


def _as_rows(values: ArrayLike) -> np.ndarray:
    rows = np.asarray(values, float)
    if rows.ndim > 2 or rows.size == 0:
        raise ValueError(f"points are one or more rows of coordinates, not of shape {rows.shape}")
    if not np.isfinite(rows).all():
        raise ValueError(f"a coordinate is {rows[~np.isfinite(rows)][0]}, which is not finite")
    return rows if rows.ndim == 2 else rows.reshape(-1, 1)


def _positive(name: str, values: ArrayLike, count: int, each: str) -> np.ndarray:
    array = np.asarray(values, float)
    if array.shape not in ((), (count,)):
        raise ValueError(f"{name} must be one number or {count}, one a {each}, not {array.shape}")
    bad = array[~(np.isfinite(array) & (array > 0))]
    if bad.size:
        raise ValueError(f"{name} must be positive and finite, not {bad[0]:g}")
    return np.broadcast_to(array, count)
