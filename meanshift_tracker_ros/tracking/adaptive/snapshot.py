"""A small copy of the scene around the target, to ask later what else was there."""

import cv2
import numpy as np

from ...imaging.box import Box, Point
from ...imaging.frame import Frame
from .closeup import CloseUp
from .model import Sighting

# It spans SPAN of the target's sides, with up to SAMPLES samples along each of them.
SPAN, SAMPLES = 16, 20
# The least resemblance between two views of one object.
SAME_LOOK = 0.68
# An object is looked for in steps of an eighth of its side: so many of them around it are its
# context, and it may have moved by so many.
STEPS, CONTEXT, REACH = 8, 2, 32


class Snapshot:
    def __init__(self, frame: Frame, target: Box) -> None:
        self._area = area = target.grown(SPAN).intersection(frame.bounds)
        columns = max(round(min(SAMPLES / target.w, 1) * area.w), 2)
        rows = max(round(min(SAMPLES / target.h, 1) * area.h), 2)
        self._scale = columns / area.w, rows / area.h
        self._scene = Frame.of(frame.sample(area, (columns, rows)))
        self._target = self._placed(target)

    def place_beside_target(self, sighting: Sighting, frame: Frame) -> Box | None:
        """Where the snapshot shows the sighted object, if it does and that is not the target."""
        box, model = self._placed(sighting.box), sighting.model
        place = _best_place(_coarse(frame, sighting.box, CONTEXT), self._scene, box)
        if self._target.contains(place) or not self._scene.bounds.contains(place):
            return None
        then = CloseUp(self._scene, Box.around(place, box.w, box.h), model.palette, model.colour)
        return then.box if then.look.resemblance(sighting.close.look) > SAME_LOOK else None

    def _placed(self, box: Box) -> Box:
        return box.relative_to(self._area).rescaled(*self._scale)


def _best_place(wanted: np.ndarray, scene: Frame, box: Box) -> Point:
    matches = cv2.matchTemplate(_coarse(scene, box, CONTEXT + REACH), wanted, cv2.TM_CCOEFF_NORMED)
    (column, row), (x, y) = cv2.minMaxLoc(matches)[3], box.centre
    return x + (column - REACH) * box.w / STEPS, y + (row - REACH) * box.h / STEPS


def _coarse(frame: Frame, box: Box, margin: int) -> np.ndarray:
    """The box and a `margin` of steps around it, a pixel for each step."""
    side = STEPS + 2 * margin
    patch = frame.sample(box.grown(side / STEPS), (3 * side, 3 * side))
    return cv2.resize(patch, (side, side), interpolation=cv2.INTER_AREA)
