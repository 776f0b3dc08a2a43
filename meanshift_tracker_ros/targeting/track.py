"""One target. Told about a past frame, it goes back to that frame and catches up."""

import math

from ..imaging.box import Box
from ..tracking.result import Result, State
from ..tracking.tracker import Tracker
from .frame_buffer import FrameBuffer, PastFrame
from .trajectory import Trajectory, carried

# From this overlap on, the track since then is good enough to be moved instead of redone.
CLOSE_IOU = 0.5


class Track:
    """Stamps are in nanoseconds, and 0 means the latest frame."""

    def __init__(self, track_id: int, tracker: Tracker, frames: FrameBuffer) -> None:
        self.id, self.tracker, self._frames = track_id, tracker, frames
        self._trajectory = Trajectory()
        self._suspended: Result | None = None

    @property
    def result(self) -> Result:
        return self._suspended or self.tracker.result

    def result_at(self, stamp: int) -> Result | None:
        """What was known of the target then; None before it was chosen."""
        return self._trajectory.at(stamp) if stamp else self.result

    def update(self, latest: PastFrame) -> None:
        if self._suspended:
            confidence = self.tracker.confidence_at(latest.frame, self._suspended.box)
            self._suspended = self._suspended._replace(confidence=confidence)
        else:
            self.tracker.update(latest.frame)
        self._trajectory.add(latest.stamp, self.result)

    def correct(self, box: Box, stamp: int) -> None:
        """The target was in `box` then."""
        then = self.result_at(stamp)
        tracked = then and then.state == self.result.state == State.TRACKING
        if then and tracked and then.box.iou(box) >= CLOSE_IOU:
            latest = self._frames.at(0)
            self.tracker.correct(latest.frame, carried(self.result.box, then.box, box))
            self._trajectory.correct(then.box, box, stamp or latest.stamp)
        else:
            self.resume(box, stamp)

    def resume(self, box: Box, stamp: int) -> None:
        """Track again from `box` in that frame."""
        self.tracker.correct(self._frames.at(stamp).frame, box)
        self._suspended = None
        self.catch_up(stamp)

    def catch_up(self, stamp: int) -> None:
        """Track from that frame to the latest, in even steps that fit the budget."""
        past = self._frames.since(stamp)
        self._trajectory.add(past[0].stamp, self.tracker.result)
        behind = len(past) - 1
        steps = min(behind, self._frames.settings.catch_up_frames)
        for step in range(1, steps + 1):
            self.update(past[math.ceil(step * behind / steps)])

    def suspend(self) -> None:
        """Be lost until told where the target is: a search would find the same wrong box again."""
        self._suspended = self.tracker.give_up()

    def forget_the_past(self) -> None:
        self._trajectory = Trajectory()
        self.tracker.forget_motion()
