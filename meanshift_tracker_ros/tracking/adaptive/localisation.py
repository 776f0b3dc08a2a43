"""Where the target is: a motion model, a weight map, and mean shift to that map's modes.

The map adds colour to a correlation filter's response, as Staple does (Bertinetto et al., 2016).
A new cue for the position is one more term of `WeightMap.weights`.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from ...imaging.box import Box, Point
from ...imaging.frame import Frame
from ...meanshift.grid import centre_of_mass, climb, squared_distances
from ...meanshift.kernels import BOX_KERNELS
from .appearance.correlation_filter import CELLS
from .appearance.features import cells_under, halved
from .appearance.model import Model

# In cells: a step this short ends a climb, and responses this near a tile's edge wrap around.
_TOLERANCE, _WRAPPED = 0.3, 4
# In sides: a box's core and the ring around it, and how far apart two objects are at least.
_CORE, _RING, _APART = 0.9, 1.5, 0.4


class Motion(NamedTuple):
    """`box` may reach past the image's edge."""

    box: Box
    velocity: Point = (0.0, 0.0)

    def predicted(self, share: float) -> Box:
        (x, y, w, h), (across, down) = self
        return Box(x + share * across, y + share * down, w, h)

    def moved_to(self, box: Box) -> "Motion":
        (x, y), (old_x, old_y), (across, down) = box.centre, self.box.centre, self.velocity
        return Motion(box, ((across + x - old_x) / 2, (down + y - old_y) / 2))


class Mode(NamedTuple):
    """`path` has mean shift's iterates in image pixels, and `box` is centred on the last."""

    box: Box
    path: Sequence[Point] = ()
    height: float = 0.0
    response: float = 0.0


@cache
def _axis(cells: int) -> np.ndarray:
    return np.arange(cells, dtype=np.float32) - cells // 2


@cache
def _prior(cells: int, fall: float) -> np.ndarray:
    """A window prefers its centre. A larger tile prefers nothing, and leaves out its rim."""
    axis = _axis(cells)
    if cells > CELLS:
        inside = abs(axis + 0.5) < cells // 2 - _WRAPPED
        return np.outer(inside, inside).astype(np.float32)
    return np.exp(-fall * np.add.outer(axis**2, axis**2)).astype(np.float32)


class WeightMap:
    """How much speaks for a target of `box`'s size on each of the cells around it."""

    def __init__(
        self, model: Model, frame: Frame, box: Box, cells: int = CELLS, *, in_colour: bool = True
    ) -> None:
        self._model, self._size, self._bounds = model, (box.w, box.h), frame.bounds
        self._parameters = parameters = model.config.parameters.localisation
        self.window = model.read(frame, box, cells)
        self.responses = model.filter.response(self.window.spectrum)
        self.colours = halved(model.colour_weights(self.window.pixels, self.window.box, frame))
        # Even sizes centre a blur on a cell's corner, as the responses are.
        core, ring = (
            cv2.blur(self.colours, [2 * round(sides * each / 2) for each in model.extent])
            for sides in (_CORE, _RING)
        )
        colour = parameters.colour_weight * in_colour
        weights = cv2.addWeighted(core, colour, ring, -colour * parameters.ring_weight, 0)
        weights += self.responses * (1 / model.usual_response)
        weights -= cv2.mean(weights)[0]
        weights *= _prior(cells, round(parameters.motion_prior / math.prod(model.extent), 9))
        self.weights = weights

    def best(self, taken: Iterable[Box] = ()) -> Mode:
        """The highest mode outside the `taken` boxes."""
        left = self.weights.copy()
        for box in taken:
            left[cells_under(box, self.window.box, left.shape)] = 0
        _, height, _, peak = cv2.minMaxLoc(left)
        return self._climb(peak, height)

    def rivals(self) -> list[Mode]:
        """The highest mode, and a second if it is nearly as high and not the first one's flank."""
        _, top, _, peak = cv2.minMaxLoc(self.weights)
        radii = [max(int(_APART * side), 3) for side in self._model.extent]
        left = cv2.ellipse(self.weights.copy(), peak, radii, 0, 0, 360, 0, cv2.FILLED)
        _, height, _, (x, y) = cv2.minMaxLoc(left)
        modes = [self._climb(peak, top)]
        around = self.weights[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2]
        if height > max(self._parameters.rival_share * top, 1e-6) and height >= around.max():
            modes.append(self._climb((x, y), height))
        return modes

    def _climb(self, cell: tuple[int, int], height: float) -> Mode:
        """From the expected position if the kernel reaches the peak from there, else from it."""
        settings, bandwidth = self._model.config.settings, self._parameters.bandwidth
        axis, shadow = _axis(len(self.weights)), BOX_KERNELS[settings.kernel].shadow
        above = self.weights - self._parameters.floor * height
        _, mass = cv2.threshold(above, 0, 0, cv2.THRESH_TOZERO)

        def step(centre: Point) -> Point | None:
            t = squared_distances(axis, axis, centre, (bandwidth, bandwidth))
            return centre_of_mass(axis, axis, mass * shadow(t))

        peak = float(axis[cell[0]]), float(axis[cell[1]])
        start = peak if height > 1e-6 and math.hypot(*peak) >= bandwidth - 1 else (0.0, 0.0)
        window, cells = self.window.box, len(axis)
        (x, y), across, down = window.centre, window.w / cells, window.h / cells
        iterates = climb(step, start, _TOLERANCE, settings.max_iterations)
        path = [(x + dx * across, y + dy * down) for dx, dy in iterates]
        box = Box.around(nearest_inside(path[-1], self._bounds), *self._size)
        return Mode(box, path, height, float(self.responses[cell[::-1]]))


def nearest_inside(point: Point, bounds: Box) -> Point:
    return min(max(point[0], 0.0), bounds.w), min(max(point[1], 0.0), bounds.h)
