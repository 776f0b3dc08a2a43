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
# Boxes that overlap this much are on one object.
SAME_PLACE = 0.3
# A bystander's proof drifts by this share a frame. If it rises by this much, the target has stepped
# in front of it; if it falls by this much, it is gone.
DRIFT, RISE, FALL = 0.05, 0.1, 0.2


class Bystander(NamedTuple):
    """`origin` is its box in the snapshot, if it is known from there."""

    model: Model
    box: Box
    usual_proof: float
    origin: Box | None


class Bystanders:
    """They are followed, so that they stay known wherever they or the camera move."""

    def __init__(self, snapshot: Snapshot | None) -> None:
        self._snapshot = snapshot
        self._known: list[Bystander] = []

    @property
    def boxes(self) -> list[Box]:
        return [each.box for each in self._known]

    def add(self, sighting: Sighting, proof: float, origin: Box | None = None) -> None:
        self._known.append(Bystander(sighting.model, sighting.box, proof, origin))
        del self._known[:-MOST_FOLLOWED]

    def follow(self, frame: Frame, settings: TrackerSettings) -> None:
        known, self._known = self._known, []
        for model, box, usual, origin in known:
            sighting = model.find(frame, box, settings)
            change = proof_of(sighting, frame) - usual
            if -FALL < change < RISE:
                self.add(sighting, usual + DRIFT * change, origin)

    def claim(self, sighting: Sighting, proof: float, frame: Frame) -> bool:
        """Whether it is one of them; one that is new to them is followed from now on."""
        if any(box.iou(sighting.box) > SAME_PLACE for box in self.boxes):
            return True
        origin = self._snapshot and self._snapshot.place_beside_target(sighting, frame)
        # The target looks like its twin in the snapshot too, but that one is accounted for.
        origins = (each.origin for each in self._known if each.origin)
        if not origin or any(each.iou(origin) > SAME_PLACE for each in origins):
            return False
        self.add(sighting, proof, origin)
        return True
