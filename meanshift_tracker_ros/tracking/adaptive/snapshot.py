"""A small copy of the scene around the target, to ask later what else was there."""

import math
from functools import cached_property

import cv2
import numpy as np

from ...imaging.box import Box, Point
from ...imaging.frame import Frame
from ...meanshift.histograms import bhattacharyya_coefficient, colour_bins, histogram
from .closeup import CloseUp
from .model import Sighting

# It is a square of SPAN mean sides of the target, with up to SAMPLES samples along each side.
SPAN, SAMPLES = 16, 20
# The least resemblance between two views of one object.
SAME_LOOK = 0.68
# The snapshot blurs small objects, so less will do if their coarse pixels correlate this well.
BLURRED_LOOK, SAME_PIXELS = 0.55, 0.87
# Whole scenes are compared by so many samples and bins, at this brightness.
SCENE_SAMPLES, SCENE_BINS, MID_GREY = (32, 24), 8, 128
# A box that overlaps the last one less than this may have leapt to another object.
LEAP = 0.6
# An object is looked for in steps of an eighth of its side: so many of them around it are its
# context, and it may have moved by so many.
STEPS, CONTEXT, REACH = 8, 2, 32


class Snapshot:
    def __init__(self, frame: Frame, target: Box) -> None:
        side = SPAN * math.sqrt(target.area)
        self._area = area = Box.around(target.centre, side, side).intersection(frame.bounds)
        columns = max(round(min(SAMPLES / target.w, 1) * area.w), 2)
        rows = max(round(min(SAMPLES / target.h, 1) * area.h), 2)
        self._scale = columns / area.w, rows / area.h
        self._scene = Frame.of(frame.sample(area, (columns, rows)))
        self._target = self._placed(target)

    def place_beside_target(self, sighting: Sighting, frame: Frame) -> Box | None:
        """Where the snapshot shows the sighted object, if it does and that is not the target."""
        box, model = self._placed(sighting.box), sighting.model
        place, correlation = _best_place(_coarse(frame, sighting.box, CONTEXT), self._scene, box)
        if self._target.contains(place) or not self._scene.bounds.contains(place):
            return None
        then = CloseUp(self._scene, Box.around(place, box.w, box.h), model.palette, model.colour)
        least = BLURRED_LOOK if correlation > SAME_PIXELS else SAME_LOOK
        return then.box if then.look.resemblance(sighting.close.look) > least else None

    def is_leap_aside(self, last: Box, sighting: Sighting, frame: Frame) -> bool:
        """Whether the box has leapt from `last` to something that was beside the target."""
        origin = sighting.box.iou(last) < LEAP and self.place_beside_target(sighting, frame)
        if not origin:
            return False
        # A fast target matches its twin in the snapshot too, but is still nearer its own last box.
        here = self._placed(sighting.box).centre
        return math.dist(here, origin.centre) < math.dist(here, self._placed(last).centre)

    def change_in(self, frame: Frame) -> float:
        """From 0 if that part of the frame still has the same colours, to 1."""
        return 1 - bhattacharyya_coefficient(self._colours_then, _colours(frame, self._area))

    @cached_property
    def _colours_then(self) -> np.ndarray:
        return _colours(self._scene, self._scene.bounds)

    def _placed(self, box: Box) -> Box:
        return box.relative_to(self._area).rescaled(*self._scale)


def _colours(frame: Frame, area: Box) -> np.ndarray:
    """At one mean brightness, since other light does not make it another scene."""
    patch = frame.sample(area, SCENE_SAMPLES)
    levelled = cv2.convertScaleAbs(patch, alpha=MID_GREY / (patch.mean() + 1))
    return histogram(colour_bins(levelled, SCENE_BINS), SCENE_BINS**3)


def _best_place(wanted: np.ndarray, scene: Frame, box: Box) -> tuple[Point, float]:
    """Found with the object's context; the correlation there is of the object alone."""
    around = _coarse(scene, box, CONTEXT + REACH)
    column, row = cv2.minMaxLoc(cv2.matchTemplate(around, wanted, cv2.TM_CCOEFF_NORMED))[3]
    own, (x, y) = slice(CONTEXT, CONTEXT + STEPS), box.centre
    found = around[row:, column:][own, own]
    correlation = cv2.matchTemplate(found, wanted[own, own], cv2.TM_CCOEFF_NORMED).item()
    return (x + (column - REACH) * box.w / STEPS, y + (row - REACH) * box.h / STEPS), correlation


def _coarse(frame: Frame, box: Box, margin: int) -> np.ndarray:
    """The box and a `margin` of steps around it, a pixel for each step."""
    side = STEPS + 2 * margin
    patch = frame.sample(box.grown(side / STEPS), (3 * side, 3 * side))
    return cv2.resize(patch, (side, side), interpolation=cv2.INTER_AREA)
