"""While the target is lost: which candidates to examine, and when one has proved itself."""

import math
from collections.abc import Iterator
from itertools import cycle

from ...imaging.box import Box, Point
from ...imaging.frame import Frame
from ..settings import TrackerSettings
from .bystanders import Bystanders
from .closeup import share_cut_off
from .fitting import ramp
from .model import Model, Sighting
from .proof import PROOF_CLEAR, PROOF_FAR, PROOF_LATE, PROOF_NEAR, proof_of
from .search import ANY_SIZES, NEAR_SIZES, Search
from .snapshot import Snapshot

# Near is within this many sides of the box; an absence grows long over these frames.
NEAR, LONG_ABSENCE = 2.5, (60, 215)
# Over these changes in the scene's colours the view becomes another, which the target is seldom in.
OTHER_VIEW = 0.25, 0.45
# What is near must be this much better than what was there when the target was lost.
IMPROVEMENT = 0.13
# More is asked of a box that the image's edge cuts more than it cut the last one.
CUT_OFF = 0.5
# And up to this much more of one that is so many times smaller: a scene is full of small things.
SHRUNK, SHRINKAGES = 0.15, (1.4, 3.0)
# A candidate must pass in two frames running, unless it is near and passes by this margin.
BEYOND_DOUBT = 0.05
# Another must be better by this much to take over from one that has passed twice.
TIE = 0.05
# One that falls short by less than this is looked at again, in a better fitting box.
WORTH_ANOTHER_LOOK = 0.12
# So many of a frame's proposals are examined, unless they overlap another candidate this much.
PROPOSALS_EXAMINED, DUPLICATE = 2, 0.6
# A hidden target may step into sun or shade. Colours that stand out this well are tried so too.
GAINS, DISTINCT = (1.2, 0.83, 1.45, 0.69), 0.45


def _searches(model: Model, anchor: Model, sizes: tuple[int, ...]) -> Iterator[Search]:
    """One for each frame, in turn. Each is built only when its first turn comes."""
    latest = Search(model, sizes)
    for gain in GAINS:
        yield latest
        yield Search(model.relit(gain), sizes) if model.colour.separation > DISTINCT else latest
    yield latest
    yield latest if anchor is model else Search(anchor, sizes)


class Recovery:
    """`lead` is the candidate to look at again. Unless `seen`, `last` is only a guess at size."""

    def __init__(
        self,
        model: Model,
        anchor: Model,
        last: Box,
        snapshot: Snapshot | None = None,
        *,
        seen: bool = True,
    ) -> None:
        self.last, self.bystanders = last, Bystanders(snapshot)
        self._model, self._snapshot, self.seen = model, snapshot, seen
        self._searches = cycle(_searches(model, anchor, NEAR_SIZES if seen else ANY_SIZES))
        self._frames, self._lead_passed, self._proof_near = 0, False, PROOF_NEAR
        self.lead: Sighting | None = None
        self.path: list[Point] = []

    def attempt(self, frame: Frame, settings: TrackerSettings) -> Sighting | None:
        """The target, if this frame settles where it is."""
        self._frames += 1
        self.bystanders.follow(frame, settings)
        sightings = self._sightings(frame, settings)
        proofs = [proof_of(each, frame) for each in sightings]
        if self._frames == 1:
            self._proof_near = min(max(proofs[0] + IMPROVEMENT, PROOF_NEAR), PROOF_FAR)
        change = self._snapshot.change_in(frame) if self._snapshot else 0.0
        margins = [
            self._margin(each, proof, change, frame)
            for each, proof in zip(sightings, proofs, strict=True)
        ]
        margin = max(margins)
        passed_twice = self.lead and self._lead_passed and margins[0] > 0
        if passed_twice and margins[0] > margin - TIE:
            return sightings[0]

        best = sightings[margins.index(margin)]
        had_its_chance = self.lead and best is sightings[0]
        least = 0 if had_its_chance else -WORTH_ANOTHER_LOOK
        self.lead = best if margin > least else None
        self.path, self._lead_passed = best.path, margin > 0
        return best if margin > BEYOND_DOUBT and self._is_near(best.box) else None

    def move_to(self, last: Box) -> None:
        """The frames have jumped or changed their size, so no other known place holds."""
        self.last, self.lead, self.bystanders, self._snapshot = last, None, Bystanders(None), None

    def _sightings(self, frame: Frame, settings: TrackerSettings) -> list[Sighting]:
        """First the lead, or else the last place; then the best that the search proposes."""
        if lead := self.lead:
            growth = sum(lead.model.size.growth(lead.close.sizes)) / 2
            sightings = [lead.model.find(frame, lead.box.grown(math.exp(growth)), settings)]
        else:
            sightings = [self._model.find(frame, self.last, settings)]
        search = next(self._searches)
        for box in search.proposals(frame, self.last, self.bystanders.boxes)[:PROPOSALS_EXAMINED]:
            if all(box.iou(each.box) < DUPLICATE for each in sightings):
                sightings.append(search.model.find(frame, box, settings))
        return sightings

    def _margin(self, sighting: Sighting, proof: float, change: float, frame: Frame) -> float:
        """By how much its proof passes what is asked of it, given the scene's `change`."""
        margin = proof - self._asked(sighting, change, frame)
        is_bystander = margin > 0 and self.bystanders.claim(sighting, frame)
        return -math.inf if is_bystander else margin

    def _asked(self, sighting: Sighting, change: float, frame: Frame) -> float:
        box = sighting.box
        asked = self._proof_near if self._is_near(box) else PROOF_FAR
        asked += (PROOF_CLEAR - asked) * ramp(change, *OTHER_VIEW)
        if self.seen:
            asked += (PROOF_LATE - asked) * ramp(self._frames, *LONG_ABSENCE)
            asked += SHRUNK * ramp(math.sqrt(self.last.area / box.area), *SHRINKAGES)
        return asked + CUT_OFF * max(sighting.close.cut_off - share_cut_off(self.last, frame), 0)

    def _is_near(self, box: Box) -> bool:
        reach = NEAR * math.sqrt(self.last.area)
        return self.seen and math.dist(box.centre, self.last.centre) < reach
