"""One target. Told about a past frame, it goes back to that frame and catches up."""

import math
from collections.abc import Sequence

from ..imaging.box import Box
from ..imaging.messages import NANOSECONDS
from ..tracking.result import Result, State
from ..tracking.tracker import Tracker
from .association import Identity
from .frame_buffer import FrameBuffer, PastFrame
from .trajectory import Trajectory

# From this overlap on, the track since then is good enough to be moved instead of redone.
CLOSE_IOU = 0.5


class Track:
    """Stamps are in nanoseconds, and 0 means the latest frame."""

    def __init__(
        self, track_id: int, tracker: Tracker, identity: Identity, frames: FrameBuffer
    ) -> None:
        self.id, self.tracker, self.identity, self._frames = track_id, tracker, identity, frames
        self.is_chosen = False  # by the user, and so it never ends by itself
        self.is_clicked = False  # its box is a guess around a click
        self.updated_at = self.tracked_at = frames.count
        self.last_seen = tracker.result.box if tracker.result.state == State.TRACKING else None
        self.trajectory = Trajectory()
        self._suspended: Result | None = None

    @property
    def result(self) -> Result:
        return self._suspended or self.tracker.result

    @property
    def is_tracking(self) -> bool:
        return self.result.state == State.TRACKING

    @property
    def is_suspended(self) -> bool:
        return self._suspended is not None

    def result_at(self, stamp: int) -> Result | None:
        """What was known of the target then; None before it was chosen."""
        return self.trajectory.at(stamp) if stamp else self.result

    def tracked_box_at(self, stamp: int) -> Box | None:
        then = self.result_at(stamp)
        return then.box if then and then.state == State.TRACKING else None

    def update(self, latest: PastFrame, others: Sequence[Box] = ()) -> None:
        if self._suspended:
            confidence = self.tracker.confidence_at(latest.frame, self._suspended.box)
            self._suspended = self._suspended._replace(confidence=confidence)
        else:
            self.tracker.update(latest.frame, others)
        self.updated_at = self._frames.count

    def correct(self, box: Box, stamp: int) -> None:
        """The target was in `box` in that frame."""
        then, latest = self.tracked_box_at(stamp), self._frames.at(0)
        if then and self.is_tracking and then.iou(box) >= CLOSE_IOU:
            moved = box.carried(then, self.result.box)
            if moved.intersection(latest.frame.bounds).area > 0:
                self.tracker.correct(latest.frame, moved)
                self.trajectory.correct(then, box, stamp or latest.stamp)
                self.record(latest.stamp)
        else:
            self.tracker.correct(self._frames.at(stamp).frame, box)
            self._suspended = None
            self.catch_up(stamp)
        self.is_clicked = False

    def catch_up(self, stamp: int) -> None:
        """Track from that frame to the latest, in even steps that fit the budget."""
        past = self._frames.since(stamp)
        self.record(past[0].stamp)
        behind = len(past) - 1
        steps = min(behind, self._frames.settings.catch_up_frames)
        for step in range(1, steps + 1):
            each = past[math.ceil(step * behind / steps)]
            self.update(each)
            self.record(each.stamp)

    def reject(self, box: Box, stamp: int) -> None:
        """If it had `box` in that frame and has not left it since, it is on another object."""
        then, latest = self.tracked_box_at(stamp), self._frames.at(0)
        if then and then.iou(box) >= CLOSE_IOU and self.is_tracking and then.iou(self.result.box):
            self.tracker.reject(latest.frame)
            self.record(latest.stamp)

    def suspend(self) -> None:
        """Be lost until told where the target is: a search would find the same wrong box again."""
        self._suspended = self.tracker.give_up()

    def forget_the_past(self) -> None:
        self.trajectory = Trajectory()
        self.tracker.forget_motion()

    def record(self, stamp: int) -> None:
        settings = self._frames.settings
        self.trajectory.forget_before(
            self._frames.frames[0].stamp - int(settings.stamp_tolerance * NANOSECONDS)
        )
        self.trajectory.add(stamp, self.result)
        if self.is_tracking:
            self.tracked_at, self.last_seen = self._frames.count, self.result.box
