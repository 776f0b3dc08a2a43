"""A tracker that can be told about the past: it goes back to that frame and catches up."""

import math

from ..imaging.box import Box
from ..imaging.frame import Frame
from ..tracking.result import Result, State
from ..tracking.tracker import Tracker
from .history import History, PastFrame
from .settings import TargetingSettings
from .track_log import TrackLog, carried


class Timeline:
    """Stamps are in nanoseconds, and 0 means the latest frame."""

    def __init__(self, tracker: Tracker, settings: TargetingSettings) -> None:
        self.tracker = tracker
        self.settings = settings
        self.targets_started = 0
        self.frames_seen = 0
        self._history, self._log = History(), TrackLog()
        self._suspended: Result | None = None

    @property
    def result(self) -> Result:
        return self._suspended or self.tracker.result

    @property
    def latest(self) -> PastFrame | None:
        return self._history.frames[-1] if self._history.frames else None

    def advance(self, frame: Frame, stamp: int) -> None:
        """Track in the next frame."""
        if latest := self.latest:
            frame.keep_white_level_of(latest.frame)
            if stamp < latest.stamp or frame.bounds != latest.frame.bounds:
                self.forget_the_past()
        self._history.add(frame, stamp, self.settings)
        self.frames_seen += 1
        if self._suspended:
            confidence = self.tracker.confidence_at(frame, self._suspended.box)
            self._suspended = self._suspended._replace(confidence=confidence)
        else:
            self.tracker.update(frame)
        if self.result.state != State.IDLE:
            self._log.add(stamp, self.result)

    def forget_the_past(self) -> None:
        """Drop history and motion, and keep the target."""
        self._history, self._log = History(), TrackLog()
        self.tracker.forget_motion()

    def frame_at(self, stamp: int) -> PastFrame:
        """Refuses a stamp outside the history."""
        return self._since(stamp)[0]

    def result_at(self, stamp: int) -> Result | None:
        """What was known of the present target then; None before it was chosen."""
        return self._log.at(stamp) if stamp else self.result

    def start(self, box: Box, stamp: int) -> None:
        """Take the object in `box` of that frame as the new target."""
        past = self._since(stamp)
        self.tracker.init(past[0].frame, box)
        self._begin_target()
        self._catch_up(past)

    def start_from_picture(self, picture: Frame) -> None:
        self.tracker.init_from_picture(picture)
        self._begin_target()

    def resume(self, box: Box, stamp: int) -> None:
        """Track the present target again from `box` in that frame."""
        past = self._since(stamp)
        self.tracker.correct(past[0].frame, box)
        self._suspended = None
        self._catch_up(past)

    def nudge(self, old: Box, new: Box, stamp: int) -> None:
        """The box was `old` then, and should have been `new`: mend today's without going back."""
        latest = self.frame_at(0)
        self.tracker.correct(latest.frame, carried(self.tracker.result.box, old, new))
        self._log.correct(old, new, stamp or latest.stamp)

    def suspend(self) -> None:
        """Be lost until told where the target is: a search would find the same wrong box again."""
        self.tracker.give_up()
        self._suspended = self.tracker.result

    def reset(self) -> None:
        self.tracker.reset()
        self._log, self._suspended = TrackLog(), None

    def _since(self, stamp: int) -> list[PastFrame]:
        return self._history.since(stamp, self.settings.stamp_tolerance)

    def _begin_target(self) -> None:
        self.targets_started += 1
        self._log, self._suspended = TrackLog(), None

    def _catch_up(self, past: list[PastFrame]) -> None:
        """Track from the first of the frames to the last, in even steps that fit the budget."""
        self._log.add(past[0].stamp, self.tracker.result)
        behind = len(past) - 1
        steps = min(behind, self.settings.catch_up_frames)
        for step in range(1, steps + 1):
            stamp, frame = past[math.ceil(step * behind / steps)]
            self._log.add(stamp, self.tracker.update(frame))
