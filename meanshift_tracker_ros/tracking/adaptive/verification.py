"""Whether a candidate is the target, judged by remembered views, which cannot drift.

Positive views show the target and negative views what was seen beside it, as in TLD (Kalal,
Mikolajczyk and Matas, 2012). A new cue is a field of `Cues`, with its weights in parameters.py,
and is measured in `Verifier.examine`.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from operator import mul
from typing import NamedTuple

import numpy as np

from ...imaging.box import Box
from ...imaging.frame import Frame
from .appearance.anchor import template_of
from .appearance.model import Matches, Model
from .appearance.outline import outline_of
from .appearance.part_histogram import PartHistogram
from .appearance.patch import BoxPatch
from .localisation import Mode
from .parameters import Cues, VerificationParameters

# A view's picture has at most this many pixels along a side.
_PICTURE_SIDE = 256


class Look(NamedTuple):
    """All of a patch that is compared with views."""

    histogram: PartHistogram
    template: np.ndarray


class PositiveView(NamedTuple):
    roots: np.ndarray
    picture: np.ndarray
    is_vouched_for: bool


class Candidate(NamedTuple):
    """A place where the target may be, with all that one `model` measured there."""

    model: Model
    mode: Mode
    patch: BoxPatch
    look: Look
    matches: Matches
    outline: np.ndarray
    cues: Cues
    score: float
    identity: float

    @property
    def box(self) -> Box:
        return self.mode.box


@dataclass(frozen=True)
class Verifier:
    """Remembering gives a new verifier and leaves the old. The first view is never forgotten."""

    parameters: VerificationParameters
    views: tuple[PositiveView, ...] = ()
    negatives: tuple[tuple[np.ndarray, np.ndarray], ...] = ()  # roots and template

    def look_of(self, patch: BoxPatch) -> Look:
        return Look(PartHistogram.of(patch, self.parameters.edge_mass), template_of(patch))

    def confidence(self, patch: BoxPatch) -> float:
        return self._blend(*self._nearest(PartHistogram.of(patch, self.parameters.edge_mass)))

    def examine(self, model: Model, frame: Frame, mode: Mode) -> Candidate:
        patch = model.patch(frame, mode.box)
        histogram, template = look = self.look_of(patch)
        outline, contrast = outline_of(model.colour.weights.take(patch.bins))
        negative, negative_template = model.usual.negative, 0.0
        if self.negatives:
            roots, templates = self._negatives
            negative = max(histogram.colour_coefficients(roots).tolist())
            negative_template = max(negative_template, *(templates @ template).tolist())
        matches = Matches(*self._nearest(histogram), negative, contrast)
        cues = Cues(
            confidence=self._blend(matches.positive, matches.vouched),
            colour=max(histogram.colour_coefficients(self._views).tolist()),
            # To be unlike all that was seen so far does not speak for a candidate.
            negative=max(negative, model.usual.negative, self.parameters.least_negative),
            negative_template=negative_template,
            anchor=max(float(template @ model.anchor.template), 0.0),
            response=mode.response,
            contrast=contrast,
        )
        score, identity = (
            sum(map(mul, cues, each)) for each in (self.parameters.score, self.parameters.identity)
        )
        return Candidate(model, mode, patch, look, matches, outline, cues, score, identity)

    def is_clear(self, candidate: Candidate) -> bool:
        """Whether it is sure enough to be remembered: a falling match may be an occluder's."""
        fall = candidate.model.usual.positive - candidate.matches.positive
        return candidate.score > self.parameters.view_score and fall < self.parameters.view_slack

    def with_view(self, patch: BoxPatch, look: Look, *, is_vouched_for: bool) -> "Verifier":
        """Unless it shows nothing new. When full, the view that is most like a later one goes."""
        if self.views and self._nearest(look.histogram)[is_vouched_for] > self.parameters.novelty:
            return self
        views = [*self.views, PositiveView(look.histogram.roots, _picture(patch), is_vouched_for)]
        if len(views) > self.parameters.max_views:
            roots = np.array([each.roots for each in views])
            redundancy = np.triu(roots @ roots.T, 1).max(axis=1)
            # Vouched views go only for each other, once they are most of all.
            vouched = 2 * sum(each.is_vouched_for for each in views) > len(views)
            may_go = [i for i in range(1, len(views) - 1) if views[i].is_vouched_for == vouched]
            del views[max(may_go, key=redundancy.item)]
        return replace(self, views=tuple(views))

    def with_negative(self, look: Look) -> "Verifier":
        """It replaces earlier views of the same thing or else, when full, the oldest."""
        negatives = (
            *self.without_negatives_like(look).negatives,
            (look.histogram.roots, look.template),
        )
        return replace(self, negatives=negatives[-self.parameters.max_negatives :])

    def without_negatives_like(self, look: Look) -> "Verifier":
        matches = look.histogram.coefficients(self._negatives[0]) if self.negatives else np.empty(0)
        kept = compress(self.negatives, matches <= self.parameters.novelty)
        return replace(self, negatives=tuple(kept))

    def _nearest(self, histogram: PartHistogram) -> tuple[float, float]:
        """The best coefficient with any view, and with one that is vouched for."""
        matches = histogram.coefficients(self._views).tolist()
        return max(matches), max(compress(matches, (each.is_vouched_for for each in self.views)))

    def _blend(self, nearest: float, vouched: float) -> float:
        return min(nearest + self.parameters.vouched_share * (vouched - nearest), 1.0)

    @cached_property
    def _views(self) -> np.ndarray:
        return np.array([each.roots for each in self.views])

    @cached_property
    def _negatives(self) -> tuple[np.ndarray, np.ndarray]:
        roots, templates = zip(*self.negatives, strict=True)
        return np.array(roots), np.array(templates)


def _picture(patch: BoxPatch) -> np.ndarray:
    box = patch.box.intersection(patch.frame.bounds)
    shrink = min(_PICTURE_SIDE / max(box.w, box.h), 1)
    return patch.frame.sample(box, (max(round(box.w * shrink), 2), max(round(box.h * shrink), 2)))
