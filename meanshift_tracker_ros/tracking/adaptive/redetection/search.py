"""The search of the whole frame, a tile at a time, so that a frame's cost stays fixed.

Tiles go where the target's colours are and where none has been for long, at several sizes.
"""

from collections.abc import Iterator
from itertools import cycle, islice

import cv2
import numpy as np

from ....imaging.box import Box
from ....imaging.frame import Frame
from ..appearance.features import cells_under
from ..appearance.model import Model, window_around
from ..box_fitting import MAX_SIDE_IN_FRAMES, MIN_SIDE
from ..localisation import Mode, WeightMap

TILE_CELLS = 64
# Sizes to try in turn, in half octaves from the last known.
NEAR_SIZES = 0, 0, -1, 1, 0, 0, -2, 2, 0, 0, -1, 1, 0, 0, -3, 3
ANY_SIZES = 0, -1, 1, -2, 0, 2, -1, -3, 0, 1, 3, -4, -2, 4, -5, -6
# Where tiles have been is kept on a map of this size, and colours are read three times finer.
_COLUMNS, _ROWS, _FINER = 64, 36, 3
# At the start every spot counts as unvisited for so many frames.
_FIRST_WAIT = 20
Boxes = list[Box]


class Search:
    def __init__(self, sizes: tuple[int, ...]) -> None:
        self._sizes, self._round = cycle(sizes), len(sizes)
        self._waited = {size: np.full((_ROWS, _COLUMNS), _FIRST_WAIT, "f4") for size in sizes}

    def modes(
        self, model: Model, frame: Frame, last: Box, taken: Boxes, count: int
    ) -> Iterator[Mode]:
        """The best mode outside the `taken` boxes in each of the most urgent tiles."""
        return (each.best(taken) for each in islice(self._tiles(model, frame, last, taken), count))

    def _tiles(self, model: Model, frame: Frame, last: Box, known: Boxes) -> Iterator[WeightMap]:
        for waited in self._waited.values():
            waited += 1
        promise = _promise(model, frame, last, known)
        for size in islice(self._sizes, self._round):
            box, waited = last.grown(2 ** (size / 2)), self._waited[size]
            too_large = max(box.w / frame.width, box.h / frame.height) > MAX_SIDE_IN_FRAMES
            _, priority, _, (column, row) = cv2.minMaxLoc(waited * promise)
            if priority <= 0 or too_large or (size < 0 and min(box.w, box.h) < MIN_SIDE):
                continue
            window = window_around(box, model.extent, TILE_CELLS)
            x, columns = _place(column, _COLUMNS, window.w - box.w, frame.width)
            y, rows = _place(row, _ROWS, window.h - box.h, frame.height)
            waited[rows, columns] = waited[row, column] = 0
            yield WeightMap(model, frame, Box.around((x, y), box.w, box.h), TILE_CELLS)


def _promise(model: Model, frame: Frame, box: Box, known: Boxes) -> np.ndarray:
    """How much of the target's colours each spot of the map has; never quite nothing."""
    columns, rows = _FINER * _COLUMNS, _FINER * _ROWS
    weights = model.colour_weights(frame.sample(frame.bounds, (columns, rows)), frame.bounds, frame)
    for each in known:
        weights[cells_under(each, frame.bounds, weights.shape)] = 0
    core = box.grown(0.7).rescaled(columns / frame.width, rows / frame.height)
    size = min(max(round(core.w), 1), columns), min(max(round(core.h), 1), rows)
    best = cv2.dilate(cv2.blur(weights, size), np.ones((_FINER, _FINER), np.uint8))
    # A spot full of them is visited up to 50 times as often as one with none.
    return best[_FINER // 2 :: _FINER, _FINER // 2 :: _FINER] ** 3 + 0.02


def _place(spot: int, spots: int, reach: float, length: int) -> tuple[float, slice]:
    """Along one axis: a tile's centre, as near `spot` as fits, and the spots that it covers."""
    half = min(reach, length) / 2
    centre = min(max((spot + 0.5) * length / spots, half), length - half)
    first, last = (round((centre + side) * spots / length) for side in (-half, half))
    return centre, slice(first, last)
