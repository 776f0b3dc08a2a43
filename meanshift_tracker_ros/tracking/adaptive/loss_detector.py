"""When the target counts as lost: Page's CUSUM test (1954) for a fall of the score."""

import numpy as np

from .appearance.features import EDGE_PLANES, unit
from .parameters import LossParameters
from .verification import Candidate, Look

# The latest frame's share in what counts as recent.
_RECENT_RATE = 0.25


class LossDetector:
    """`look` is the last frame's."""

    def __init__(self, look: Look, parameters: LossParameters) -> None:
        self.look, self._parameters = look, parameters
        self._sum = self._scenery_sum = 0.0
        self._recent_steadiness = 0.0
        self._recent_edges: np.ndarray | None = None

    @property
    def is_quiet(self) -> bool:
        return self._sum == self._scenery_sum == 0

    @property
    def is_on_scenery(self) -> bool:
        return self._scenery_sum > self._parameters.still_limit

    def update(self, candidate: Candidate) -> bool:
        """Take this frame's candidate into account, and say whether the target is lost."""
        parameters = self._parameters
        self._sum = max(self._sum + parameters.cusum_reference - candidate.score, 0.0)
        self._scenery_sum = max(self._scenery_sum + self._scenery_evidence(candidate), 0.0)
        is_sudden = self._is_sudden(candidate)
        has_left = candidate.patch.visible < parameters.least_visible
        return has_left or is_sudden or self.is_on_scenery or self._sum > parameters.cusum_limit

    def _is_sudden(self, candidate: Candidate) -> bool:
        """No change of pose makes both the score and the match with the last frame fall at once."""
        continuity = float(candidate.look.histogram.coefficients(self.look.histogram.roots))
        weight, good = self._parameters.sudden_score_weight, self._parameters.cusum_reference
        steadiness, self.look = continuity + weight * candidate.score, candidate.look
        first = steadiness if candidate.score > good else 1 + weight * good  # a poor one is no norm
        recent = self._recent_steadiness or first
        self._recent_steadiness = recent + _RECENT_RATE * (steadiness - recent)
        return recent - steadiness > self._parameters.sudden_fall

    def _scenery_evidence(self, candidate: Candidate) -> float:
        """A match that is poor where nothing moves is no change of pose: the target has gone."""
        parameters, edges = self._parameters, unit(candidate.patch.planes[:EDGE_PLANES].ravel())
        recent = edges * 0 if self._recent_edges is None else self._recent_edges
        self._recent_edges = unit(recent + _RECENT_RATE * (edges - recent))
        model, slack, seen = candidate.model, parameters.still_slack, candidate.matches
        is_weak = model.trust_in(candidate.cues.response) < parameters.still_response
        if not is_weak or edges @ recent <= parameters.least_still or candidate.patch.visible < 0.9:
            return -slack / 4
        faded = parameters.still_contrast * (model.usual.contrast - seen.contrast)
        return model.usual.vouched - seen.vouched + faded - slack
