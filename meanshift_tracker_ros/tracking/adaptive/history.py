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
    """`aspect` is from when a user or a detector last vouched for a box of the whole target.

    `size_before_doubt` is from some frames back: a box shrinks as the target slips from view.
    """

    def __init__(self, model: Model, box: Box) -> None:
        self.anchor = model
        self.confirm(model, box, is_whole=True)

    def confirm(self, model: Model, box: Box, *, is_whole: bool) -> None:
        self._confirmed = model, self.anchor
        self._size_age = self._snapshot_age = model.age
        self.reshape(box, is_whole=is_whole)

    def revert(self) -> Model:
        """The model that was last vouched for; what was kept since is forgotten."""
        model, self.anchor = self._confirmed
        self.reshape(self._confirmed_size, is_whole=False)
        return model

    def reshape(self, box: Box, *, is_whole: bool = True) -> None:
        self.size_before_doubt = self._clear_size = self._confirmed_size = box
        self.snapshot: Snapshot | None = None
        if is_whole:
            self.aspect = box.w / box.h

    def note(self, model: Model, frame: Frame, box: Box, cues: Cues) -> None:
        age = model.age
        is_due = self.anchor.age == 0 and ANCHOR_AGE <= age <= 2 * ANCHOR_AGE
        if is_due and cues.likeness > ANCHOR_LIKENESS:
            self.anchor = model
        if cues.likeness <= CLEAR_LIKENESS:
            return
        # The age falls when an earlier model finds the target again.
        if abs(age - self._size_age) >= SIZE_INTERVAL:
            self.size_before_doubt, self._clear_size, self._size_age = self._clear_size, box, age
        if age == 1 or abs(age - self._snapshot_age) >= SNAPSHOT_INTERVAL:
            self.snapshot, self._snapshot_age = Snapshot(frame, box), age
