"""A second look at a rough box, which compares the colours in it with those around it."""

import numpy as np

from ...imaging.box import Box, Point
from ...imaging.frame import Frame
from ...meanshift.histograms import bhattacharyya_coefficient, histogram
from ...meanshift.regions import group_means
from .patch import SIDE, Patch

# A colour's purity is 1 if it is found only in the box. A segment belongs to the object above
# the first of these, and the outline is trusted if the whole is above the second.
SEGMENT_PURITY, OBJECT_PURITY = 0.6, 0.9
# What fills less of its outline, or keeps less of the rough box, may be a part, such as a shirt.
MIN_FILL, MIN_KEPT = 0.7, 0.4


class CentreSurround:
    """An object known to be `alone` may have any shape, and is worth a finer look."""

    def __init__(self, frame: Frame, box: Box, *, alone: bool = False) -> None:
        self._box, self._alone = box, alone
        side = 2 * SIDE if alone else SIDE
        self._patch = patch = Patch(frame, box.grown(2), side)
        offsets = np.abs(np.arange(side) + 0.5 - side / 2) / (side / 4)
        reach = np.maximum.outer(offsets, offsets)  # 1 on the box's edge
        self._inside, self._around = (
            histogram(patch.colours, 0, zone & patch.visible) for zone in (reach < 1, reach > 1.5)
        )

    @property
    def similarity(self) -> float:
        """The Bhattacharyya coefficient of the box and its surroundings."""
        return bhattacharyya_coefficient(self._inside, self._around)

    def tightened(self, point: Point) -> Box:
        """The outline of the object at the point if its colours set it apart, or the rough box."""
        patch = self._patch
        purity = (self._inside / np.maximum(self._inside + 2 * self._around, 1e-9))[patch.colours]
        by_segment, _ = group_means(patch.labels.ravel(), purity.reshape(-1, 1))
        piece = patch.piece_at(point, by_segment[patch.labels, 0] > SEGMENT_PURITY)
        if not piece.any() or purity[piece].mean() < OBJECT_PURITY:
            return self._box
        outline = patch.box_of(piece)
        is_solid = piece.mean() * patch.window.area > MIN_FILL * outline.area
        is_whole = is_solid and outline.area > MIN_KEPT * self._box.area
        return outline if self._alone or is_whole else self._box
