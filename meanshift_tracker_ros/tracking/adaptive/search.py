"""The search of the whole frame, a few tiles at a time, so that a frame's cost stays fixed.

Tiles go where the target's colours are and where none has been for long, at several sizes.
"""

from collections.abc import Iterator
from itertools import cycle, islice

import cv2
import numpy as np

from ...imaging.box import Box
from ...imaging.frame import Frame
from .features import cells_under
from .fitting import MAX_SIDE_IN_FRAMES, MIN_SIDE
from .model import Model
from .structure import answer, spectrum

TILE_CELLS, TILES_PER_FRAME = 64, 3
# Sizes to try in turn, in half octaves from the last known.
NEAR_SIZES = 0, 0, -1, 1, 0, 0, -2, 2, 0, 0, -1, 1, 0, 0, -3, 3
ANY_SIZES = 0, -1, 1, -2, 0, 2, -1, -3, 0, 1, 3, -4, -2, 4, -5, -6
# Where tiles have been is kept on a map of this size, and colours are read four times finer.
_COLUMNS, _ROWS, _FINER = 64, 36, 4
# At the start every spot counts as unvisited for so many frames.
FIRST_WAIT = 20
# Answers this near a tile's edge wrap around.
_MARGIN = 4


class Search:
    def __init__(self, model: Model, sizes: tuple[int, ...]) -> None:
        self.model = model
        self._kernel = model.structure.kernel_for(TILE_CELLS)
        self._sizes, self._round = cycle(sizes), len(sizes)
        self._waited = {size: np.full((_ROWS, _COLUMNS), FIRST_WAIT, np.float32) for size in sizes}

    def proposals(self, frame: Frame, last: Box, taken: list[Box]) -> list[Box]:
        """The best box of each of this frame's tiles but those `taken`, the likeliest first."""
        for waited in self._waited.values():
            waited += 1
        found = [
            self._best_in(frame, window, size, taken)
            for window, size in islice(self._tiles(frame, last), TILES_PER_FRAME)
        ]
        return [box for _, box in sorted(found, reverse=True)]

    def _tiles(self, frame: Frame, last: Box) -> Iterator[tuple[Box, Box]]:
        """Windows, each with a box of the size to look for."""
        promise = self._promise(frame, last)
        for size in islice(self._sizes, self._round):
            box, waited = last.grown(2 ** (size / 2)), self._waited[size]
            too_large = max(box.w / frame.width, box.h / frame.height) > MAX_SIDE_IN_FRAMES
            _, priority, _, (column, row) = cv2.minMaxLoc(waited * promise)
            if priority <= 0 or too_large or (size < 0 and min(box.w, box.h) < MIN_SIDE):
                continue
            window = self.model.window(box, TILE_CELLS)
            x, columns = _place(column, _COLUMNS, window.w - box.w, frame.width)
            y, rows = _place(row, _ROWS, window.h - box.h, frame.height)
            waited[rows, columns] = waited[row, column] = 0
            yield Box.around((x, y), window.w, window.h), box

    def _promise(self, frame: Frame, box: Box) -> np.ndarray:
        """How much of the target's colours each spot of the map has; never quite nothing."""
        columns, rows = _FINER * _COLUMNS, _FINER * _ROWS
        patch = frame.sample(frame.bounds, (columns, rows))
        weights = self.model.colour.weights.take(
            self.model.palette.bins(patch, frame.bounds, frame)
        )
        core = box.grown(0.7).rescaled(columns / frame.width, rows / frame.height)
        blobs = cv2.blur(
            weights, (min(max(round(core.w), 1), columns), min(max(round(core.h), 1), rows))
        )
        best = cv2.dilate(blobs, np.ones((_FINER, _FINER), np.uint8))
        # A spot full of them is visited up to 50 times as often as one with none.
        return best[_FINER // 2 :: _FINER, _FINER // 2 :: _FINER] ** 3 + 0.02

    def _best_in(self, frame: Frame, window: Box, size: Box, taken: list[Box]) -> tuple[float, Box]:
        features, colours = self.model.read(frame, window, TILE_CELLS)
        answers = answer(self._kernel, spectrum(features, tapered=False))
        weights = self.model.weights(answers, colours)
        for box in taken:
            weights[cells_under(box, window, weights.shape)] = -1
        _, top, _, (column, row) = cv2.minMaxLoc(weights[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN])
        x = window.x + (column + _MARGIN) * window.w / TILE_CELLS
        y = window.y + (row + _MARGIN) * window.h / TILE_CELLS
        return top, Box.around((x, y), size.w, size.h)


def _place(spot: int, spots: int, reach: float, length: int) -> tuple[float, slice]:
    """Along one axis: a tile's centre, as near `spot` as fits, and the spots that it covers."""
    half = min(reach, length) / 2
    centre = min(max((spot + 0.5) * length / spots, half), length - half)
    first, last = (round((centre + side) * spots / length) for side in (-half, half))
    return centre, slice(first, last)
