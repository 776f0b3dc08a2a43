"""Whether a candidate is the target, judged by remembered views, which cannot drift.

Positive views show the target and negative views what was seen beside it, as in TLD (Kalal,
Mikolajczyk and Matas, 2012).
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from ...imaging.box import Box
from ...imaging.frame import Frame
from .appearance.anchor import template_of
from .appearance.colour_model import Scene
from .appearance.model import Matches, Model, Observation
from .appearance.outline import outline_of
from .appearance.part_histogram import PartHistogram
from .appearance.patch import BoxPatch
from .appearance.scale_filter import size_spectrum
from .localisation import Mode
from .parameters import ScoreWeights, VerificationParameters

# A view's picture has at most this many pixels along a side.
_PICTURE_SIDE = 256


class Look(NamedTuple):
    """All of a patch that is compared with views."""

    histogram: PartHistogram
    template: np.ndarray


class PositiveView(NamedTuple):
    histogram: PartHistogram
    picture: np.ndarray
    is_vouched_for: bool


class Cues(NamedTuple):
    confidence: float  # the Bhattacharyya coefficient with the positive views
    negative: float  # that with the nearest negative view
    negative_template: float  # the best correlation with a negative view's template
    anchor: float  # the correlation with the anchor's
    response: float  # of the correlation filter
    contrast: float  # of the target's colours, in the box against around it

    def weighed(self, weights: ScoreWeights) -> float:
        return (
            self.confidence
            + weights.negative * self.negative
            + weights.negative_template * self.negative_template
            + weights.anchor * self.anchor
            + weights.response * self.response
            + weights.contrast * self.contrast
        )


@dataclass
class Candidate:
    """A place where the target may be, with all that one `model` measured there."""

    model: Model
    mode: Mode
    patch: BoxPatch
    look: Look
    matches: Matches
    outline: np.ndarray
    cues: Cues

    @property
    def box(self) -> Box:
        return self.mode.box

    @cached_property
    def score(self) -> float:
        return self.cues.weighed(self.model.parameters.score)

    @cached_property
    def identity(self) -> float:
        return self.cues.weighed(self.model.parameters.identity)

    @cached_property
    def sizes(self) -> np.ndarray:
        return size_spectrum(self.patch.planes, self.model.scale.step)

    def observation(self, box: Box, scene: Scene) -> Observation:
        """What the model is to learn, once `box` is fitted to the candidate."""
        return Observation(self.patch, self.sizes, scene, box, self.cues.response, self.matches)


@dataclass(frozen=True)
class Verifier:
    """Remembering gives a new verifier and leaves the old. The first view is never forgotten."""

    parameters: VerificationParameters
    views: tuple[PositiveView, ...] = ()
    negatives: tuple[Look, ...] = ()

    def look_of(self, patch: BoxPatch) -> Look:
        return Look(self.histogram_of(patch), template_of(patch))

    def histogram_of(self, patch: BoxPatch) -> PartHistogram:
        return PartHistogram.of(patch, self.parameters.edge_mass)

    def confidence(self, histogram: PartHistogram) -> float:
        """The coefficient with the nearest view, and for a share with the nearest vouched one."""
        return self._blend(*self._nearest(histogram))

    def _blend(self, nearest: float, vouched: float) -> float:
        return min(nearest + self.parameters.vouched_share * (vouched - nearest), 1.0)

    def examine(self, model: Model, frame: Frame, mode: Mode) -> Candidate:
        patch = model.patch(frame, mode.box)
        histogram, template = look = self.look_of(patch)
        outline, contrast = outline_of(model.colour.weights.take(patch.bins))
        negative, negative_template = model.usual.negative, 0.0
        if self.negatives:
            roots, templates = self._negatives
            negative = max(histogram.coefficients(roots).tolist())
            negative_template = max(negative_template, *(templates @ template).tolist())
        anchor = max(float(template @ model.anchor.template), 0.0)
        matches = Matches(*self._nearest(histogram), negative)
        confidence = self._blend(matches.positive, matches.vouched)
        # To be unlike all that was seen so far does not speak for a candidate.
        negative = max(negative, model.usual.negative, self.parameters.least_negative)
        cues = Cues(confidence, negative, negative_template, anchor, mode.response, contrast)
        return Candidate(model, mode, patch, look, matches, outline, cues)

    def is_clear(self, candidate: Candidate) -> bool:
        """Whether it is sure enough to be remembered: a falling match may be an occluder's."""
        parameters, (positive, _, negative) = self.parameters, candidate.matches
        return (
            candidate.score > parameters.view_score
            and positive > negative + parameters.view_lead
            and positive > candidate.model.usual.positive - parameters.view_slack
            and not candidate.patch.is_at_the_edge
        )

    def with_view(
        self, patch: BoxPatch, histogram: PartHistogram, *, is_vouched_for: bool
    ) -> "Verifier":
        """Unless it shows nothing new. When full, the view that is most like a later one goes."""
        if self.views and self._nearest(histogram)[is_vouched_for] > self.parameters.novelty:
            return self
        views = [*self.views, PositiveView(histogram, _picture(patch), is_vouched_for)]
        if len(views) > self.parameters.max_views:
            roots = np.array([each.histogram.roots for each in views])
            redundancy = np.triu(roots @ roots.T, 1).max(axis=1)
            # Vouched views go only for each other, once they are most of all.
            kind = 2 * sum(each.is_vouched_for for each in views) > len(views)
            may_go = [at for at in range(1, len(views) - 1) if views[at].is_vouched_for == kind]
            del views[max(may_go, key=redundancy.item)]
        return replace(self, views=tuple(views))

    def with_negative(self, look: Look) -> "Verifier":
        """It replaces earlier views of the same thing or else, when full, the oldest."""
        negatives = *self.without_negatives_like(look.histogram).negatives, look
        return replace(self, negatives=negatives[-self.parameters.max_negatives :])

    def without_negatives_like(self, histogram: PartHistogram) -> "Verifier":
        if not self.negatives:
            return self
        differs = histogram.coefficients(self._negatives[0]) <= self.parameters.novelty
        return replace(self, negatives=tuple(compress(self.negatives, differs)))

    def _nearest(self, histogram: PartHistogram) -> tuple[float, float]:
        """The best coefficient with any view, and with one that is vouched for."""
        matches = histogram.coefficients(self._views).tolist()
        return max(matches), max(compress(matches, (each.is_vouched_for for each in self.views)))

    @cached_property
    def _views(self) -> np.ndarray:
        return np.array([each.histogram.roots for each in self.views])

    @cached_property
    def _negatives(self) -> tuple[np.ndarray, np.ndarray]:
        roots = np.array([each.histogram.roots for each in self.negatives])
        return roots, np.array([each.template for each in self.negatives])


def _picture(patch: BoxPatch) -> np.ndarray:
    box = patch.box.intersection(patch.frame.bounds)
    shrink = min(_PICTURE_SIDE / max(box.w, box.h), 1)
    return patch.frame.sample(box, (max(round(box.w * shrink), 2), max(round(box.h * shrink), 2)))
