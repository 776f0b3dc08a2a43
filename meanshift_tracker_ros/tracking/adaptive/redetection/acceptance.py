"""When a candidate is taken for the lost target.

Its identity score must pass a bar that rises with all that makes it less likely to be the target.
What it passes by adds up over frames, as in Wald's sequential test (1945).
"""

import math
from typing import NamedTuple

from ....imaging.box import Box
from ..parameters import RedetectionParameters
from ..verification import Candidate
from .distractors import SAME_OBJECT

# Beyond so many sides and frames, the target is as likely to be anywhere.
_FAR, _LONG = 5, 300


class Departure(NamedTuple):
    """How the target went. Unless `was_seen`, `box` is only a guess at its size."""

    box: Box
    through_edge: bool = False
    was_replaced: bool = False
    was_seen: bool = True


class Acceptance:
    """`lead` is the candidate to look at again."""

    def __init__(self, departure: Departure, parameters: RedetectionParameters) -> None:
        self._departure, self._parameters = departure, parameters
        self._frames, self._evidence = 0, 0.0
        self.lead: Candidate | None = None

    def update(self, candidates: list[Candidate]) -> Candidate | None:
        """The target, if this frame's candidates settle where it is."""
        self._frames += 1
        if not candidates:
            self.lead, self._evidence = None, 0.0
            return None
        margins = [each.identity - self._bar(each) for each in candidates]
        margin, best = max(zip(margins, candidates, strict=True), key=lambda pair: pair[0])
        rivals = [
            m
            for m, c in zip(margins, candidates, strict=True)
            if c.box.iou(best.box) < SAME_OBJECT / 2
        ]
        is_lead = self.lead is not None and self.lead.box.iou(best.box) > SAME_OBJECT / 2
        self._evidence = max(is_lead * self._evidence + margin - max([0.0, *rivals]), 0.0)
        self.lead = best if margin > -self._parameters.lead_slack else None
        return best if self._evidence > self._parameters.evidence_limit else None

    def _bar(self, candidate: Candidate) -> float:
        parameters, (last, through_edge, was_replaced, was_seen) = self._parameters, self._departure
        cut = parameters.cut_cost * (1 - candidate.patch.visible)
        if not was_seen:
            return parameters.picture_identity + cut
        squared_distance = math.dist(candidate.box.centre, last.centre) ** 2 / last.area
        time = math.log1p(min(self._frames, _LONG))
        bar = (
            parameters.accept_identity
            + cut
            + parameters.distance_cost * math.log1p(min(squared_distance, _FAR**2)) / (1 + time)
            + parameters.time_cost * time
            + parameters.size_cost * abs(math.log(candidate.box.area / last.area)) / 2
            + parameters.exit_cost * through_edge
        )
        if was_replaced and candidate.box.iou(last) > SAME_OBJECT / 2:
            return max(bar, parameters.replaced_identity)
        return bar
