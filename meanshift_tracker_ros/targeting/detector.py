"""What a detector's output does to the target: acquire, correct, veto or resume it."""

import math
from collections.abc import Iterable

from ..imaging.box import Box, Point
from ..imaging.frame import Frame
from ..imaging.messages import NANOSECONDS
from ..tracking.result import State
from .acquaintance import Acquaintance, class_names
from .requests import Detection, DetectionsRequest
from .timeline import Timeline

# From this overlap on, the track since then is good enough to be moved instead of redone.
CLOSE_IOU = 0.5
MISSES_FORGIVEN = 2
# Recognition is slow, so in a crowd only this many of the most alike in colour get it.
MAX_EXAMINED = 4
# An older detection's object may have left. Frames count too, for cameras without stamps.
MAX_AGE, MAX_AGE_FRAMES = NANOSECONDS, 60


def _prominence(box: Box, view: Box) -> float:
    """Size, discounted from the image's centre to nothing at its corners."""
    off_centre = math.dist(box.centre, view.centre) / math.hypot(*view.centre)
    return math.sqrt(box.intersection(view).area) * (1 - off_centre)


class Detector:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._latest, self._heard_in_frame = DetectionsRequest(()), 0
        self._may_acquire_once = True
        self.target = Acquaintance()

    def hear(self, request: DetectionsRequest) -> None:
        """Act on one message; refuses one whose frame is outside the history."""
        timeline, stamp = self._timeline, request.stamp
        past = timeline.frame_at(stamp)
        usable = tuple(
            each
            for each in request.detections
            if each.score >= timeline.settings.min_score
            and all(map(math.isfinite, each.box))
            and each.box.intersection(past.frame.bounds).area > 0
        )
        if timeline.result.state == State.IDLE or not self._serve_target(usable, past.frame, stamp):
            self._acquire(self._of_class(usable), past.frame.bounds, stamp)
        self._latest = DetectionsRequest(usable, past.stamp)
        self._heard_in_frame = timeline.frames_seen

    def pick(self, point: Point, stamp: int) -> bool:
        """Start on the smallest detection under `point`, if a recent one is there."""
        under = [each for each in self._recent(stamp) if each.box.contains(point)]
        if not under:
            return False
        try:
            self._start(min(under, key=lambda each: each.box.area), self._latest.stamp)
        except ValueError:  # its frame has left the history
            return False
        return True

    def target_changed(self) -> None:
        """The user chose a target, or none; it is not the detector's until it has seen it."""
        self._may_acquire_once, self.target = False, Acquaintance()

    def _serve_target(self, detections: Iterable[Detection], frame: Frame, stamp: int) -> bool:
        """Correct, veto or resume the target. False if that leaves room for another."""
        timeline = self._timeline
        then = timeline.result_at(stamp)
        if then is None:  # about a frame from before this target was chosen
            return True
        candidates = self._of_class(detections, self.target.classes)
        if latest := self.target.latest:
            candidates = self.target.strangers.leave_out(candidates, latest.box)
        was_tracking = then.state == State.TRACKING
        found = self._correct(candidates, then.box, frame, stamp) if was_tracking else None
        if was_tracking and not found:
            self._count_miss()
        in_doubt = not was_tracking or timeline.result.state != State.TRACKING
        if found := found or self._resume(candidates, frame, stamp, in_doubt):
            self._support(found, candidates, frame)
        return bool(found) or timeline.result.state == State.TRACKING

    def _recent(self, stamp: int) -> tuple[Detection, ...]:
        """The latest message's detections, unless they are too old to speak of that frame."""
        age = abs(self._timeline.frame_at(stamp).stamp - self._latest.stamp)
        frames = self._timeline.frames_seen - self._heard_in_frame
        return self._latest.detections if age <= MAX_AGE and frames <= MAX_AGE_FRAMES else ()

    def _of_class(
        self, detections: Iterable[Detection], classes: Iterable[str] = ()
    ) -> list[Detection]:
        """Those of one of `classes` or, without any, of `target_class`."""
        wanted = class_names(classes) or class_names(
            self._timeline.settings.target_class.split(",")
        )
        return [each for each in detections if not wanted or wanted & class_names(each.classes)]

    def _correct(
        self, candidates: list[Detection], tracked: Box, frame: Frame, stamp: int
    ) -> Detection | None:
        timeline = self._timeline
        best = max(candidates, key=lambda each: tracked.iou(each.box), default=None)
        if not best or not self.target.matches(frame, tracked, best.box, timeline.tracker):
            return None
        if tracked.iou(best.box) >= CLOSE_IOU and timeline.result.state == State.TRACKING:
            timeline.nudge(tracked, best.box, stamp)
        else:
            timeline.resume(best.box, stamp)
        return best

    def _count_miss(self) -> None:
        timeline, target = self._timeline, self.target
        if target.seen_in_frame is None or timeline.result.state != State.TRACKING:
            return
        target.misses += 1
        frames = timeline.frames_seen - target.seen_in_frame
        if target.misses > MISSES_FORGIVEN and frames >= timeline.settings.max_unsupported_frames:
            timeline.suspend()

    def _resume(
        self, candidates: list[Detection], frame: Frame, stamp: int, in_doubt: bool
    ) -> Detection | None:
        """Go where the detector has kept sight of the target or, in doubt, sees it again."""
        tracker = self._timeline.tracker
        previous = self._of_class(self._recent(stamp), self.target.classes)
        found = next((e for e in candidates if self.target.continues(frame, e.box, previous)), None)
        if not found and in_doubt:
            ranked = sorted(candidates, key=lambda each: -tracker.confidence_at(frame, each.box))
            found = next(
                (e for e in ranked[:MAX_EXAMINED] if tracker.recognises(frame, e.box)), None
            )
        if found:
            self._timeline.resume(found.box, stamp)
        return found

    def _acquire(self, wanted: list[Detection], view: Box, stamp: int) -> None:
        mode = self._timeline.settings.acquire
        idle = self._timeline.result.state == State.IDLE
        if wanted and (mode == "always" or (mode == "once" and self._may_acquire_once and idle)):
            self._start(max(wanted, key=lambda each: _prominence(each.box, view)), stamp)

    def _start(self, detection: Detection, stamp: int) -> None:
        self._timeline.start(detection.box, stamp)
        self.target_changed()
        self._support(detection, [], self._timeline.frame_at(stamp).frame)

    def _support(self, detection: Detection, others: list[Detection], frame: Frame) -> None:
        self.target.strangers.meet(others, detection.box)
        self.target.saw(frame, detection, self._timeline.frames_seen)
