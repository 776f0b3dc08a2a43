"""The earlier states worth going back to."""

from ...imaging.box import Box
from ...imaging.frame import Frame
from .likeness import Cues
from .model import Model
from .snapshot import Snapshot

# The anchor is the model at this age, when it has seen how well the target usually matches.
ANCHOR_AGE, ANCHOR_LIKENESS = 6, 0.5
# While the target is this clear, its size and a snapshot are kept every so many frames.
CLEAR_LIKENESS, SIZE_INTERVAL, SNAPSHOT_INTERVAL = 0.85, 4, 8


class History:
    """`confirmed` and `aspect` are from when a user or a detector last vouched for the box.

    `size_before_doubt` is from some frames back: a box shrinks as the target slips from view.
    """

    def __init__(self, model: Model, box: Box) -> None:
        self.anchor = model
        self.confirm(model, box)

    def confirm(self, model: Model, box: Box) -> None:
        self.confirmed = model
        self._size_age = self._snapshot_age = model.age
        self.reshape(box)

    def reshape(self, box: Box) -> None:
        self.size_before_doubt = self._clear_size = box
        self.aspect = box.w / box.h
        self.snapshot: Snapshot | None = None

    def note(self, model: Model, frame: Frame, box: Box, cues: Cues) -> None:
        age = model.age
        if self.anchor.age == 0 and age == ANCHOR_AGE and cues.likeness > ANCHOR_LIKENESS:
            self.anchor = model
        if cues.likeness <= CLEAR_LIKENESS:
            return
        # The age falls when an earlier model finds the target again.
        if abs(age - self._size_age) >= SIZE_INTERVAL:
            self.size_before_doubt, self._clear_size, self._size_age = self._clear_size, box, age
        if age == 1 or abs(age - self._snapshot_age) >= SNAPSHOT_INTERVAL:
            self.snapshot, self._snapshot_age = Snapshot(frame, box), age
