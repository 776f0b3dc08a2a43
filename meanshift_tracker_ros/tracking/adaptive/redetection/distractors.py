"""Look-alikes that were seen beside the target, and so cannot be it.

Each is followed by a small template, so that it stays known wherever it or the camera moves.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ....imaging.box import Box
from ....imaging.frame import Frame
from ..appearance.features import halved
from ..appearance.model import Model
from ..appearance.part_histogram import PartHistogram
from ..appearance.patch import bins_of
from ..localisation import Motion
from ..parameters import RedetectionParameters
from ..verification import Candidate

# A template has so many samples along a side, and is looked for so many further around.
_SAMPLES, _REACH = 12, 5
_TEMPLATE_RATE = 0.1
# Boxes that overlap this much are on one object.
SAME_OBJECT = 0.4


class Distractor(NamedTuple):
    """`histogram` is from when it was first seen."""

    motion: Motion
    template: np.ndarray
    histogram: PartHistogram
    hidden_frames: int = 0

    @property
    def box(self) -> Box:
        return self.motion.box


def _silhouette(model: Model, frame: Frame, box: Box, margin: int) -> np.ndarray:
    """A look-alike has the target's colours, and their weights leave its background out."""
    side = _SAMPLES + 2 * margin
    window = box.grown(side / _SAMPLES)
    bins = bins_of(frame.sample(window, (2 * side, 2 * side)), window, frame, model.settings.bins)
    return halved(model.colour.weights.take(bins))


def _lead(candidate: Candidate, distractor: Distractor) -> float:
    """How much better the candidate matches the target than the distractor."""
    match = candidate.look.histogram.coefficients(distractor.histogram.roots)
    return candidate.cues.confidence - float(match)


class Distractors:
    def __init__(self, parameters: RedetectionParameters) -> None:
        self._parameters = parameters
        self._followed: list[Distractor] = []
        self._given: Sequence[Box] = ()

    @property
    def boxes(self) -> list[Box]:
        return [*self._given, *(each.box for each in self._followed)]

    def claim(self, candidate: Candidate, expected: Box | None = None) -> bool:
        """Whether it is one of them, and not the target, if that is `expected` somewhere.

        A template may slide onto the target, so a followed one must also look the part.
        """
        box = candidate.box
        nearer = max(SAME_OBJECT, box.iou(expected) if expected else 0.0)

        def is_it(each: Distractor) -> bool:
            overlap = box.iou(each.box)
            slack = self._parameters.distractor_slack if overlap > nearer else 0.0
            return overlap > SAME_OBJECT and _lead(candidate, each) < slack

        return any(box.iou(each) > nearer for each in self._given) or any(
            map(is_it, self._followed)
        )

    def are_crossing(self, target: Box) -> bool:
        return any(
            each.box.iou(target) > self._parameters.crossing_overlap for each in self._followed
        )

    def consider(self, other: Candidate) -> None:
        """Follow an object beside the target, if it could be taken for it."""
        is_known = any(other.box.iou(each) > SAME_OBJECT for each in self.boxes)
        if other.cues.confidence > self._parameters.distractor_confidence and not is_known:
            template = _silhouette(other.model, other.patch.frame, other.box, 0)
            self._followed.append(Distractor(Motion(other.box), template, other.look.histogram))
            del self._followed[: max(len(self._followed) - self._parameters.max_distractors, 0)]

    def drop_at(self, box: Box) -> None:
        """The target is in `box`, so what was followed there is hidden, or was the target."""
        self._followed = [each for each in self._followed if each.box.iou(box) <= SAME_OBJECT]

    def follow(self, model: Model, frame: Frame, target: Box, given: Sequence[Box]) -> None:
        """Move on to the next frame, where the caller knows of others in the `given` boxes."""
        moved = (self._moved(each, model, frame, target) for each in self._followed)
        self._followed = [each for each in moved if each and frame.bounds.contains(each.box.centre)]
        self._given = given

    def _moved(
        self, each: Distractor, model: Model, frame: Frame, target: Box
    ) -> Distractor | None:
        """Where it overlaps the target, no template tells them apart, so it keeps its course."""
        x, y, w, h = box = each.motion.predicted(1)
        if box.iou(target) > self._parameters.crossing_overlap:
            coasted = each._replace(
                motion=each.motion._replace(box=box), hidden_frames=each.hidden_frames + 1
            )
            return coasted if each.hidden_frames < self._parameters.crossing_frames else None
        around = _silhouette(model, frame, box, _REACH)
        matches = cv2.matchTemplate(around, each.template, cv2.TM_CCOEFF_NORMED)
        _, match, _, (column, row) = cv2.minMaxLoc(matches)
        if match < self._parameters.distractor_match:
            return None
        box = Box(x + (column - _REACH) * w / _SAMPLES, y + (row - _REACH) * h / _SAMPLES, w, h)
        seen = around[row : row + _SAMPLES, column : column + _SAMPLES]
        template = each.template + _TEMPLATE_RATE * (seen - each.template)
        return Distractor(each.motion.moved_to(box), template, each.histogram)
