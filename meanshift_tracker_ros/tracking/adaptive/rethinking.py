"""A search that runs on beside a track that may have gone astray."""

from ...imaging.box import Box
from ...imaging.frame import Frame
from ..settings import TrackerSettings
from .bystanders import SAME_PLACE
from .doubt import share_left_behind
from .model import Sighting
from .proof import PROOF_CLEAR, proof_of
from .recovery import Recovery
from .snapshot import Snapshot

# It starts when the target is taken up with less likeness, or more of it seems to leave the box.
CERTAIN, SUSPICIOUS = 0.8, 0.04
# It lasts so many frames, and takes one in so many of them unless it has a lead.
LENGTH, INTERVAL = 75, 5
# How much more proof another object needs than the tracked one has.
BETTER = 0.12


class Rethinking:
    """It searches with the model from before the doubt, which knows nothing learned since."""

    def __init__(self) -> None:
        self._recovery: Recovery | None = None
        self._frames_left = 0

    def consider(
        self, sighting: Sighting, snapshot: Snapshot | None, *, resumed: bool = False
    ) -> None:
        cues, model = sighting.cues, sighting.model
        doubtful = share_left_behind(sighting) > SUSPICIOUS or (resumed and cues.likeness < CERTAIN)
        if doubtful and self._frames_left <= 0:
            self._recovery = Recovery(model, model, sighting.box, snapshot)
            self._frames_left = LENGTH

    def search_beside(self, box: Box, frame: Frame, settings: TrackerSettings) -> Sighting | None:
        """The target, if it has turned up somewhere other than `box`."""
        self._frames_left -= 1
        if self._frames_left <= 0:
            self._recovery = None
        if not self._recovery or (self._frames_left % INTERVAL and not self._recovery.lead):
            return None
        if not (found := self._recovery.attempt(frame, settings)):
            return None
        proof = proof_of(found, frame)
        if found.box.iou(box) > SAME_PLACE:
            if proof > PROOF_CLEAR:
                self._frames_left = 0
        elif proof > proof_of(found.model.find(frame, box, settings), frame) + BETTER:
            return found
        self._recovery.lead = None
        return None
