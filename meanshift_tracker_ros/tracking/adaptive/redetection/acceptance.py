"""When a candidate is taken for the lost target.

Its identity score must pass a bar that rises with all that makes it less likely to be the target.
What it passes by adds up over frames, as in Wald's sequential test (1945).
"""

import math
from operator import mul
from typing import NamedTuple

from ....imaging.box import Box
from ..parameters import Doubts, RedetectionParameters
from ..verification import Candidate, Look
from .distractors import SAME_OBJECT

# Beyond so many sides and frames, the target is as likely to be anywhere.
_FAR, _LONG = 5, 300


class Departure(NamedTuple):
    """How the target went. Unless `was_seen`, `box` is only a guess at its size."""

    box: Box
    through_edge: bool = False
    scenery: Look | None = None
    was_seen: bool = True


def _is_same(one: Candidate | None, other: Candidate | None) -> bool:
    return bool(one and other and one.box.iou(other.box) > SAME_OBJECT / 2)


class Acceptance:
    """`lead` is the candidate to look at again."""

    def __init__(self, departure: Departure, parameters: RedetectionParameters) -> None:
        self._departure, self._parameters = departure, parameters
        self.frames, self._evidence, self._lead_distance = 0, 0.0, math.inf
        self.lead: Candidate | None = None

    def update(self, candidates: list[Candidate]) -> Candidate | None:
        """The target, if this frame's candidates settle where it is."""
        self.frames += 1
        margins = [(each.identity - self._bar(each), each) for each in candidates]
        margin, best = max(margins, key=lambda pair: pair[0], default=(-math.inf, None))
        ahead = margin - max([0.0, *(m for m, each in margins if not _is_same(each, best))])
        # A picture gives no size, so its lead is fitted over several frames before it is taken.
        most = math.inf if self._departure.was_seen else self._parameters.evidence_limit / 3
        self._evidence = max(_is_same(self.lead, best) * self._evidence + min(ahead, most), 0.0)
        self._lead_distance = self.doubts(best).distance if best else math.inf
        self.lead = best if margin > -self._parameters.lead_slack else None
        return best if self._evidence > self._parameters.evidence_limit else None

    def doubts(self, candidate: Candidate) -> Doubts:
        box, last, time = candidate.box, self._departure.box, math.log1p(min(self.frames, _LONG))
        squared_distance = min(math.dist(box.centre, last.centre) ** 2 / last.area, _FAR**2)
        distance = math.log1p(squared_distance) / (1 + time)
        if _is_same(self.lead, candidate):  # what counts is where it came into view
            distance = min(distance, self._lead_distance)
        size, cut = abs(math.log(box.area / last.area)) / 2, 1 - candidate.patch.visible
        return Doubts(distance, time, size, self._departure.through_edge, cut)

    def _bar(self, candidate: Candidate) -> float:
        parameters, departure, doubts = self._parameters, self._departure, self.doubts(candidate)
        if not departure.was_seen:
            return parameters.lone_identity + parameters.costs.cut * doubts.cut
        bar = parameters.accept_identity + sum(map(mul, doubts, parameters.costs))
        is_scenery = departure.scenery and candidate.box.iou(departure.box) > SAME_OBJECT / 2
        return max(bar, parameters.scenery_identity) if is_scenery else bar
