"""An upright thing in a depth image, which mean shift follows in column and depth.

Boxes are in the depth image's pixels.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..imaging.box import Box
from .depth import DepthImage, grid
from .ranging import thickness

_SAMPLES = 24
_EVEN = (np.arange(_SAMPLES) + 0.5) / _SAMPLES
_MIDDLE = slice(_SAMPLES // 3, -_SAMPLES // 3)
_FEWEST = 0.02 * _SAMPLES**2  # samples that show a body
_FAR = 1e3  # metres, at which a sample has no weight
_FLUSH = 0.5  # what has this share of its height at both ends of its patch is a wall


class DepthPatch(NamedTuple):
    """Depths in a box, which are NaN where nothing was measured."""

    box: Box
    columns: np.ndarray
    depths: np.ndarray

    @classmethod
    def of(cls, box: Box, image: DepthImage) -> DepthPatch:
        columns = box.x + box.w * _EVEN
        return cls(box, columns, image.sample(grid(columns, box.y + box.h * _EVEN)))

    def near(self, depth: float) -> np.ndarray:
        return np.asarray(np.abs(self.depths - depth) <= thickness(depth))

    def has_in_the_middle(self, depth: float) -> bool:
        return bool(self.near(depth)[_MIDDLE, _MIDDLE].mean() > 0.5)

    def shows(self, body: Body) -> bool:
        beside = abs(self.columns - body.box.centre[0]) < 2 * body.box.w  # as far as limbs reach
        return bool((self.near(body.depth) & beside).any())

    def without(self, body: Body | None) -> DepthPatch:
        if body is None or not self.shows(body):
            return self
        return self._replace(depths=np.where(self.near(body.depth), np.nan, self.depths))

    def body_at(self, depth: float) -> Body | None:
        shares = self.near(depth).mean(axis=0)
        if _SAMPLES * shares.sum() < _FEWEST:
            return None
        centre = float(shares @ self.columns / shares.sum()), self.box.centre[1]
        return Body(Box.around(centre, float(shares.mean()) * self.box.w, self.box.h), depth)

    def bodies_like(self, like: Body, depths: Iterable[float]) -> Iterator[Body]:
        """One of that width at each of the depths where there is something."""
        for body in filter(None, map(self.body_at, depths)):
            width = like.at(body.depth).box.w
            yield Body(Box.around(body.box.centre, width, body.box.h), body.depth)


class Body(NamedTuple):
    box: Box  # as wide as its silhouette is on average
    depth: float

    def at(self, depth: float) -> Body:
        """As it looks from that far."""
        return Body(Box.around(self.box.centre, self.box.w * self.depth / depth, self.box.h), depth)

    def is_at(self, other: Body) -> bool:
        is_level = abs(self.depth - other.depth) <= thickness(self.depth) / 2
        return is_level and abs(self.box.centre[0] - other.box.centre[0]) < 2 * self.box.w

    def carried(self, old: Box, new: Box) -> Body:
        """Along with the tracker's box, which knows how the camera turns; and kept within it."""
        x = min(max(self.box.centre[0] + new.centre[0] - old.centre[0], new.x), new.x + new.w)
        return Body(Box.around((x, new.centre[1]), self.box.w, new.h), self.depth)

    def followed(self, image: DepthImage) -> Body | None:
        """None if it is hidden or gone, or has merged with a wall."""
        (x, y), (_, _, w, h), depth = self.box.centre, self.box, self.depth
        patch = DepthPatch.of(Box.around((x, y), 4 * w, h), image)
        depths = np.nan_to_num(patch.depths, nan=-_FAR)
        for _ in range(3):
            t = ((patch.columns - x) / w) ** 2 + ((depths - depth) / thickness(depth)) ** 2
            weights = np.maximum(1 - t, 0)  # the biweight kernel's, which parts close modes
            if (mass := weights.sum()) < _FEWEST:
                return None
            x = float(weights.sum(axis=0) @ patch.columns / mass)
            depth = float(np.vdot(weights, depths) / mass)
        # What is at the image's edge is taken to go on beyond it, as the floor does.
        shown = (patch.columns > -1) & (patch.columns < image.values.shape[1])
        shares = patch.near(depth).mean(axis=0)[shown]
        if min(shares[0], shares[-1]) > _FLUSH * shares.max():
            return None
        return Body(Box.around((x, y), w, h), self.depth).at(depth)
