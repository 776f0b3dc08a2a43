"""While the target is lost: the things that look like it and are known not to be it."""

from typing import NamedTuple

from ...imaging.box import Box
from ...imaging.frame import Frame
from ..settings import TrackerSettings
from .model import Model, Sighting
from .proof import proof_of
from .snapshot import Snapshot

# Each costs as much as a tracked frame.
MOST_FOLLOWED = 2
SAME_OBJECT = 0.3
# A bystander's proof drifts by this share a frame. If it rises by this much, the target has stepped
# in front of it; if it falls by this much, it is gone.
DRIFT, RISE, FALL = 0.05, 0.1, 0.2


class Bystander(NamedTuple):
    model: Model
    box: Box
    usual_proof: float


class Bystanders:
    """They are followed, so that they stay known wherever they or the camera move."""

    def __init__(self, snapshot: Snapshot | None) -> None:
        self._snapshot = snapshot
        self._known: list[Bystander] = []

    def add(self, sighting: Sighting, proof: float) -> None:
        self._known = [*self._known, Bystander(sighting.model, sighting.box, proof)]
        del self._known[:-MOST_FOLLOWED]

    def follow(self, frame: Frame, settings: TrackerSettings) -> None:
        known, self._known = self._known, []
        for model, box, usual in known:
            sighting = model.find(frame, box, settings)
            change = proof_of(sighting, frame) - usual
            if -FALL < change < RISE:
                self.add(sighting, usual + DRIFT * change)

    def include(self, sighting: Sighting, proof: float, frame: Frame) -> bool:
        """Whether it is one of them; one that is new to them is followed from now on."""
        if any(each.box.iou(sighting.box) > SAME_OBJECT for each in self._known):
            return True
        if self._snapshot and self._snapshot.shows_beside_target(sighting, frame):
            self.add(sighting, proof)
            return True
        return False
