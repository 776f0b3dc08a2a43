"""A window of a frame, shrunk to a small patch and segmented."""

from functools import cached_property

import cv2
import numpy as np

from ...imaging.box import Box, Point
from ...imaging.frame import Frame
from ...meanshift.regions import squared_lengths
from ...meanshift.segmentation import joint_segments, to_luv
from ...meanshift.settings import SegmentationSettings

SIDE = 48
# In L*u*v* units, which span fewer than 32 such cells on each axis.
COLOUR_CELL = 14.0
MAX_COLOURS = 48
_PLACE_VALUES = np.array([32 * 32, 32, 1], np.float32)
_SETTINGS = SegmentationSettings(spatial_bandwidth=2.0, range_bandwidth=9.0, min_size=8)


class Patch:
    """`luv`, `labels` and `visible` are `side` by `side`; `visible` is false outside the frame."""

    def __init__(self, frame: Frame, window: Box, side: int = SIDE) -> None:
        self.window, self._side = window, side
        self._frame_side = side * min(frame.width, frame.height) / min(window.w, window.h)
        finer = frame.sample(window, (2 * side, 2 * side))
        self.luv = to_luv(cv2.resize(finer, (side, side), interpolation=cv2.INTER_AREA))
        self.labels = joint_segments(self.luv, _SETTINGS).labels
        centres = (np.arange(side) + 0.5) / side
        xs, ys = window.x + window.w * centres, window.y + window.h * centres
        self.visible = np.outer((ys >= 0) & (ys <= frame.height), (xs >= 0) & (xs <= frame.width))

    def index_of(self, point: Point) -> tuple[int, int]:
        """The row and column of the patch that are nearest to a point of the frame."""
        x, y, w, h = self.window
        row, column = (int(each * self._side) for each in ((point[1] - y) / h, (point[0] - x) / w))
        return min(max(row, 0), self._side - 1), min(max(column, 0), self._side - 1)

    def box_of(self, mask: np.ndarray) -> Box:
        """The bounds in the frame of some pixels of the patch."""
        x, y, w, h = self.window
        found = Box(*cv2.boundingRect(mask.view(np.uint8))).rescaled(w / self._side, h / self._side)
        return Box(x + found.x, y + found.y, found.w, found.h)

    def piece_at(self, point: Point, mask: np.ndarray) -> np.ndarray:
        """The visible pixels of `mask` that are joined to the point."""
        mask = mask & self.visible
        _, pieces = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
        return mask & (pieces == pieces[self.index_of(point)])

    @cached_property
    def colours(self) -> np.ndarray:
        """Each pixel's histogram bin; all but the commonest colours share bin 0."""
        # Rounding puts grey in the middle of a cell, or noise would scatter it over four.
        cells = (np.rint(self.luv / COLOUR_CELL) @ _PLACE_VALUES).astype(np.intp)
        cells -= cells.min()
        counts = np.bincount(cells.ravel())
        used = np.flatnonzero(counts)
        fullest = used[np.argsort(-counts[used], kind="stable")[:MAX_COLOURS]]
        bin_of_cell = np.zeros_like(counts)
        bin_of_cell[fullest] = np.arange(1, len(fullest) + 1)
        return bin_of_cell[cells]

    @cached_property
    def gradient(self) -> np.ndarray:
        """How fast the colour changes, in L*u*v* units a pixel of the patch."""
        slopes = (cv2.Sobel(self.luv, -1, dx, 1 - dx, scale=1 / 8) for dx in (0, 1))
        return np.sqrt(np.add(*map(squared_lengths, slopes)))

    @cached_property
    def backdrop(self) -> np.ndarray:
        """The pixels whose segment runs out of the window, or far along the frame's edge."""
        left, top, columns, rows = cv2.boundingRect(self.visible.view(np.uint8))
        edge, rim = self.visible.copy(), self.visible.copy()
        edge[top + 1 : top + rows - 1, left + 1 : left + columns - 1] = rim[1:-1, 1:-1] = False
        runs_out = np.bincount(self.labels.ravel(), rim.ravel()) > 0
        lines_edge = np.bincount(self.labels.ravel(), edge.ravel()) > self._frame_side
        return (runs_out | lines_edge)[self.labels]
