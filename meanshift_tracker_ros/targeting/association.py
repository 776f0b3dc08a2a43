"""What a detector's output does to the track: start, correct, veto or resume it."""

import math
from collections.abc import Callable, Iterable

from ..imaging.box import Box, Point
from ..imaging.frame import Frame
from ..imaging.messages import NANOSECONDS
from ..tracking.fixed import Classic
from ..tracking.result import State
from ..tracking.settings import TrackerSettings
from ..tracking.tracker import visible_part
from .frame_buffer import FrameBuffer
from .requests import Detection, DetectionsRequest
from .track import Track

# The overlap with the tracked box that makes a detection the same object, and the first of them.
MATCH_IOU, FIRST_MATCH_IOU = 0.3, 0.5
# It must show the known colours nearly as well as the tracked box, and well or be recognised.
MIN_SIMILARITY, MIN_SHARE = 0.5, 0.9
# With no tracked box to go by, it must show them this well, within this many box sizes.
CONTINUING_SIMILARITY, REACH = 0.7, 2.0
# Colours that followed every detection would slide over to someone who crosses slowly.
FRAMES_BETWEEN_MODELS = 30
# From one message to the next, boxes that overlap this much are of one object.
SAME_IOU = 0.5
MISSES_FORGIVEN, MAX_DISTRACTORS = 2, 16
# Recognition is slow, so in a crowd only this many of the most alike in colour get it.
MAX_EXAMINED = 4
# An older detection's object may have left. Frames count too, for cameras without stamps.
MAX_AGE, MAX_AGE_FRAMES = NANOSECONDS, 60


class Association:
    """`start` makes a box of the frame with a stamp the new target."""

    def __init__(self, frames: FrameBuffer, start: Callable[[Box, int], None]) -> None:
        self._frames, self._start_track = frames, start
        self._latest, self._heard_in_frame = DetectionsRequest(()), 0
        self.target_changed()
        self._may_acquire_once = True

    @property
    def classes(self) -> tuple[str, ...]:
        return self._match.classes if self._match else ()

    def target_changed(self) -> None:
        """The user chose a target, or none; it is not the detector's until it has seen it."""
        self._may_acquire_once = False
        self._match: Detection | None = None
        self._colours: Classic | None = None
        self._distractors: list[Box] = []
        self._matched_in_frame = self._colours_from_frame = self._misses = 0

    def hear(self, request: DetectionsRequest, track: Track | None) -> None:
        """Act on one message; refuses one whose frame is outside the history."""
        past, settings = self._frames.at(request.stamp), self._frames.settings
        view = past.frame.bounds
        usable = tuple(
            each
            for each in request.detections
            if each.score >= settings.min_score
            and all(map(math.isfinite, each.box))
            and each.box.intersection(view).area > 0
        )
        has_room = not track or not self._serve(track, usable, past.frame, request.stamp)
        once = settings.acquire == "once" and self._may_acquire_once
        if has_room and (once or settings.acquire == "always") and (new := self._of_class(usable)):
            self._start(max(new, key=lambda each: _prominence(each.box, view)), request.stamp)
        self._latest = DetectionsRequest(usable, past.stamp)
        self._heard_in_frame = self._frames.count

    def pick(self, point: Point, stamp: int) -> bool:
        """Start on the smallest detection under `point`, if a recent one is there."""
        under = [each for each in self._recent(stamp) if each.box.contains(point)]
        try:
            self._start(min(under, key=lambda each: each.box.area), self._latest.stamp)
        except ValueError:  # there is none, or its frame has left the history
            return False
        return True

    def _serve(self, track: Track, found: Iterable[Detection], frame: Frame, stamp: int) -> bool:
        """Correct, veto or resume the track. False if that leaves room for another."""
        then = track.result_at(stamp)
        if then is None:  # about a frame from before this target was chosen
            return True
        candidates = self._without_distractors(self._of_class(found, self.classes))
        match = max(candidates, key=lambda each: then.box.iou(each.box), default=None)
        was_tracking = then.state == State.TRACKING
        if was_tracking and match and self._is_same(track, frame, then.box, match.box):
            track.correct(match.box, stamp)
        else:
            if was_tracking:
                self._count_miss(track)
            in_doubt = not was_tracking or track.result.state != State.TRACKING
            match = self._continuation(candidates, frame, stamp)
            match = match or (_recognised(track, candidates, frame) if in_doubt else None)
            if match:
                track.resume(match.box, stamp)
        if match:
            self._remember(match, candidates, frame)
        return track.result.state == State.TRACKING or bool(match)

    def _recent(self, stamp: int) -> tuple[Detection, ...]:
        """The latest message's detections, unless they are too old to speak of that frame."""
        age = abs(self._frames.at(stamp).stamp - self._latest.stamp)
        frames = self._frames.count - self._heard_in_frame
        return self._latest.detections if age <= MAX_AGE and frames <= MAX_AGE_FRAMES else ()

    def _of_class(self, found: Iterable[Detection], classes: Iterable[str] = ()) -> list[Detection]:
        """Those of one of `classes` or, without any, of `target_class`."""
        wanted = _names(classes) or _names(self._frames.settings.target_class.split(","))
        return [each for each in found if not wanted or wanted & _names(each.classes)]

    def _without_distractors(self, found: list[Detection]) -> list[Detection]:
        """Objects that were detected beside the target are followed, as they cannot be it."""
        known, self._distractors = self._distractors, []
        for distractor in known if found else ():
            box = max((each.box for each in found), key=distractor.iou)
            overlap = box.iou(distractor)
            if self._match and overlap >= SAME_IOU and overlap > box.iou(self._match.box):
                self._distractors.append(box)
        return [each for each in found if each.box not in self._distractors]

    def _is_same(self, track: Track, frame: Frame, tracked: Box, detected: Box) -> bool:
        """Whether a detection is of the object in the tracked box, and not of one before it."""
        if tracked.iou(detected) < (MATCH_IOU if self._colours else FIRST_MATCH_IOU):
            return False
        colours = self._colours or _colours_of(frame, tracked)
        theirs, ours = (colours.confidence_at(frame, box) for box in (detected, tracked))
        if theirs < MIN_SHARE * ours:
            return False
        return theirs >= MIN_SIMILARITY or track.tracker.recognises(frame, detected)

    def _continuation(self, found: list[Detection], frame: Frame, stamp: int) -> Detection | None:
        """The detection by which the detector has kept sight of the target since its last."""
        last, colours = self._match, self._colours
        if not last or not colours:
            return None
        previous = self._of_class(self._recent(stamp), self.classes)
        for each in found:
            distances = {e: math.dist(e.box.centre, each.box.centre) for e in previous}
            if (
                min(previous, key=distances.__getitem__, default=None) is last
                and distances[last] <= REACH * math.sqrt(last.box.area)
                and colours.confidence_at(frame, each.box) >= CONTINUING_SIMILARITY
            ):
                return each
        return None

    def _count_miss(self, track: Track) -> None:
        if self._match and track.result.state == State.TRACKING:
            self._misses += 1
            frames = self._frames.count - self._matched_in_frame
            limit = self._frames.settings.max_unsupported_frames
            if self._misses > MISSES_FORGIVEN and frames >= limit:
                track.suspend()

    def _start(self, detection: Detection, stamp: int) -> None:
        self._start_track(detection.box, stamp)
        self._remember(detection, [], self._frames.at(stamp).frame)

    def _remember(self, match: Detection, others: list[Detection], frame: Frame) -> None:
        self._distractors += [each.box for each in others if each.box.iou(match.box) < SAME_IOU]
        self._distractors.sort(key=lambda box: math.dist(box.centre, match.box.centre))
        del self._distractors[MAX_DISTRACTORS:]
        now = self._frames.count
        self._match, self._matched_in_frame, self._misses = match, now, 0
        if not self._colours or now - self._colours_from_frame >= FRAMES_BETWEEN_MODELS:
            self._colours, self._colours_from_frame = _colours_of(frame, match.box), now


def _recognised(track: Track, found: list[Detection], frame: Frame) -> Detection | None:
    ranked = sorted(found, key=lambda each: -track.tracker.confidence_at(frame, each.box))
    return next((e for e in ranked[:MAX_EXAMINED] if track.tracker.recognises(frame, e.box)), None)


def _colours_of(frame: Frame, box: Box) -> Classic:
    # Coarse, to outlast a change of light.
    return Classic(frame, visible_part(frame, box), TrackerSettings(bins=8))


def _names(classes: Iterable[str]) -> set[str]:
    return {name.strip().casefold() for name in classes} - {""}


def _prominence(box: Box, view: Box) -> float:
    """Size, discounted from the image's centre to nothing at its corners."""
    off_centre = math.dist(box.centre, view.centre) / math.hypot(*view.centre)
    return math.sqrt(box.intersection(view).area) * (1 - off_centre)
