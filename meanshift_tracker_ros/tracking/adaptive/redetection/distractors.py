"""Look-alikes that were seen beside the target, and so are not it. A template follows each."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ....imaging.box import Box, Point
from ....imaging.frame import Frame
from ..appearance.features import halved
from ..appearance.model import Model
from ..localisation import Motion
from ..parameters import RedetectionParameters
from ..verification import Candidate

# A template has so many samples along a side, and is looked for so many further around.
_SAMPLES, _REACH = 12, 5
_TEMPLATE_RATE = 0.1
# Boxes that overlap this much are on one object.
SAME_OBJECT = 0.4


class Distractor(NamedTuple):
    """`roots` are its histogram's when it was last examined."""

    box: Box
    velocity: Point
    template: np.ndarray
    roots: np.ndarray
    hidden_frames: int = 0


def _silhouette(model: Model, frame: Frame, box: Box, margin: int) -> np.ndarray:
    """A look-alike has the target's colours, and their weights leave its background out."""
    side = _SAMPLES + 2 * margin
    window = box.grown(side / _SAMPLES)
    return halved(model.colour_weights(frame.sample(window, (2 * side, 2 * side)), window, frame))


class Distractors:
    def __init__(self, parameters: RedetectionParameters) -> None:
        self._parameters = parameters
        self.forget()

    def forget(self) -> None:
        self._followed: list[Distractor] = []
        self._given: Sequence[Box] = ()

    @property
    def boxes(self) -> list[Box]:
        return [*self._given, *(each.box for each in self._followed)]

    def claim(self, candidate: Candidate, expected: Box | None = None) -> bool:
        """Whether it is one of them, and not the target, if that is `expected` somewhere."""
        box, histogram = candidate.box, candidate.look.histogram
        nearer = max(SAME_OBJECT, box.iou(expected) if expected else 0.0)
        for each in self._followed:
            if (overlap := box.iou(each.box)) > SAME_OBJECT:
                # A template may slide onto the target, so the candidate must also look the part.
                slack = self._parameters.distractor_slack * (overlap > nearer)
                if histogram.coefficients(each.roots) > candidate.cues.confidence - slack:
                    return True
        return any(box.iou(each) > nearer for each in self._given)

    def likeliest_target(self, candidates: list[Candidate], expected: Box) -> Candidate | None:
        unclaimed = [each for each in candidates if not self.claim(each, expected)]
        return max(unclaimed, key=lambda each: each.identity, default=None)

    def are_crossing(self, target: Box) -> bool:
        least = self._parameters.crossing_overlap
        return any(each.box.iou(target) > least for each in self._followed)

    def consider(self, other: Candidate) -> None:
        """Follow an object beside the target, if it could be taken for it."""
        is_given = any(other.box.iou(each) > SAME_OBJECT for each in self._given)
        if other.cues.confidence > self._parameters.distractor_confidence and not is_given:
            same = (each for each in self._followed if each.box.iou(other.box) > SAME_OBJECT)
            velocity = next((each.velocity for each in same), (0.0, 0.0))
            self.drop_at(other.box)
            template = _silhouette(other.model, other.patch.frame, other.box, 0)
            new = Distractor(other.box, velocity, template, other.look.histogram.roots)
            self._followed = [new, *self._followed][: self._parameters.max_distractors]

    def drop_at(self, box: Box) -> None:
        self._followed = [each for each in self._followed if each.box.iou(box) <= SAME_OBJECT]

    def follow(self, model: Model, frame: Frame, target: Box, given: Sequence[Box]) -> None:
        """Move on to the next frame, where the caller knows of others in the `given` boxes."""
        moved = (self._moved(each, model, frame, target) for each in self._followed)
        self._followed = [each for each in moved if each and frame.bounds.contains(each.box.centre)]
        self._given = given

    def _moved(self, old: Distractor, model: Model, frame: Frame, target: Box) -> Distractor | None:
        """On or beside the target, a template cannot tell them apart, so it keeps its course."""
        motion, hidden = Motion(old.box, old.velocity), old.hidden_frames + 1
        x, y, w, h = box = motion.predicted(1)
        is_overdue = hidden > self._parameters.crossing_frames
        coasting = None if is_overdue else old._replace(box=box, hidden_frames=hidden)
        if box.iou(target) > self._parameters.crossing_overlap:
            return coasting
        around = _silhouette(model, frame, box, _REACH)
        matches = cv2.matchTemplate(around, old.template, cv2.TM_CCOEFF_NORMED)
        _, match, _, (column, row) = cv2.minMaxLoc(matches)
        if match < self._parameters.distractor_match:
            return coasting if box.grown(2).iou(target) else None
        box = Box(x + (column - _REACH) * w / _SAMPLES, y + (row - _REACH) * h / _SAMPLES, w, h)
        change = around[row : row + _SAMPLES, column : column + _SAMPLES] - old.template
        return Distractor(*motion.moved_to(box), old.template + _TEMPLATE_RATE * change, old.roots)
