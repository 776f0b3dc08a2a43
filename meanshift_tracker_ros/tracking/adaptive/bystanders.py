"""While the target is lost: the things that look like it and are known not to be it."""

from typing import NamedTuple

from ...imaging.box import Box
from ...imaging.frame import Frame
from ..settings import TrackerSettings
from .closeup import Look
from .model import Model, Sighting
from .snapshot import Snapshot

# Each costs as much as a tracked frame.
MOST_FOLLOWED = 2
# Boxes that overlap this much are on one object.
SAME_PLACE = 0.3
# With less resemblance to its first look, a bystander is gone or the target has stepped before it.
UNCHANGED = 0.6


class Bystander(NamedTuple):
    """`origin` is its box in the snapshot, if it is known from there."""

    model: Model
    box: Box
    first_look: Look
    origin: Box | None


class Bystanders:
    """They are followed, so that they stay known wherever they or the camera move."""

    def __init__(self, snapshot: Snapshot | None) -> None:
        self._snapshot = snapshot
        self._known: list[Bystander] = []

    @property
    def boxes(self) -> list[Box]:
        return [each.box for each in self._known]

    def add(self, sighting: Sighting, origin: Box | None = None) -> None:
        self._known.append(Bystander(sighting.model, sighting.box, sighting.close.look, origin))
        del self._known[:-MOST_FOLLOWED]

    def follow(self, frame: Frame, settings: TrackerSettings) -> None:
        known, self._known = self._known, []
        for each in known:
            close = each.model.find(frame, each.box, settings).close
            if close.look.resemblance(each.first_look) > UNCHANGED:
                self._known.append(each._replace(box=close.box))

    def claim(self, sighting: Sighting, frame: Frame) -> bool:
        """Whether it is one of them; one that is new to them is followed from now on."""
        if any(box.iou(sighting.box) > SAME_PLACE for box in self.boxes):
            return True
        origin = self._snapshot and self._snapshot.place_beside_target(sighting, frame)
        # The target looks like its twin in the snapshot too, but that one is accounted for.
        origins = (each.origin for each in self._known if each.origin)
        if not origin or any(each.iou(origin) > SAME_PLACE for each in origins):
            return False
        self.add(sighting, origin)
        return True
