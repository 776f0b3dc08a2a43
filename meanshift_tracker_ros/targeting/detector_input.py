"""What a detector's messages do to the tracks: correct, resume, suspend and start them."""

import math
from collections.abc import Sequence

import numpy as np

from ..imaging.box import Box, Point
from ..imaging.messages import NANOSECONDS
from ..imaging.overlaps import overlap_table
from ..tracking.result import State
from .association import Identity, associate, class_names, stripe_colours
from .frame_buffer import FrameBuffer, PastFrame
from .requests import Detection, DetectionsRequest
from .track import Track
from .track_set import SAME_OBJECT_IOU, TrackSet

# A target that the user chose outlasts this many messages without it, however slow they come.
MISSES_FORGIVEN = 2
# Recognition is slow, so in a crowd only this many of the most alike get it.
MAX_EXAMINED = 4
# An older detection's object may have left. Frames count too, for cameras without stamps.
MAX_AGE, MAX_AGE_FRAMES = NANOSECONDS, 60


class DetectorInput:
    """Objects that were detected beside the targets are distractors, and never taken for one."""

    def __init__(self, tracks: TrackSet, frames: FrameBuffer) -> None:
        self._tracks, self._frames = tracks, frames
        self._latest, self._heard_at = DetectionsRequest(()), 0
        self._distractors: list[Identity] = []
        self._may_acquire_once = True

    def target_changed(self) -> None:
        """The user chose a target, or none; it may be one of the distractors."""
        self._may_acquire_once, self._distractors = False, []

    def hear(self, request: DetectionsRequest) -> None:
        """Act on one message; refuses one outside the history, and new targets without room."""
        past, settings = self._frames.at(request.stamp), self._frames.settings
        found = [
            each
            for each in request.detections
            if each.score >= settings.min_score
            and all(map(math.isfinite, each.box))
            and each.box.intersection(past.frame.bounds).area > 0
        ]
        self._latest, self._heard_at = DetectionsRequest((*found,), past.stamp), self._frames.count
        known = {name for each in self._tracks for name in class_names(each.identity.classes)}
        relevant = [e for e in found if self._is_wanted(e) or known & class_names(e.classes)]
        unclaimed = self._serve(relevant, past, request.stamp)
        self._tracks.part_duplicates()
        self._acquire([each for each in unclaimed if self._is_wanted(each)], past, request.stamp)

    def under(self, point: Point, stamp: int) -> tuple[Detection, int] | None:
        """The smallest recent detection under `point`, and its stamp."""
        age = abs(self._frames.at(stamp).stamp - self._latest.stamp)
        if age > MAX_AGE or self._frames.count - self._heard_at > MAX_AGE_FRAMES:
            return None
        under = [each for each in self._latest.detections if each.box.contains(point)]
        if not under or not self._frames.holds(self._latest.stamp):
            return None
        return min(under, key=lambda each: each.box.area), self._latest.stamp

    def start(self, detection: Detection, stamp: int, *, chosen: bool) -> Track:
        past, tracker = self._frames.at(stamp), self._tracks.new_tracker()
        self._tracks.require_room()
        tracker.init(past.frame, detection.box)
        track = self._tracks.add(tracker, past.frame, past.number, chosen=chosen)
        track.identity.observe(detection, track.identity.colours, past.number, 0.0)
        track.catch_up(stamp)
        self.target_changed()
        return track

    def _is_wanted(self, detection: Detection) -> bool:
        wanted = class_names(self._frames.settings.target_class.split(","))
        return not wanted or bool(wanted & class_names(detection.classes))

    def _serve(self, found: list[Detection], past: PastFrame, stamp: int) -> list[Detection]:
        """Give each track its detection, or a miss. Returns the detections of no track."""
        results = {track: then for track in self._tracks if (then := track.result_at(stamp))}
        tracks = list(results)
        known = [
            (e.identity, r.box if r.state == State.TRACKING else None) for e, r in results.items()
        ]
        known += [(each, each.box) for each in self._distractors]
        colours = [stripe_colours(past.frame, each.box) for each in found]
        matches = associate(known, found, colours, past.number)
        for row, track in enumerate(tracks):
            if row not in matches and track.is_chosen and not track.is_tracking:
                free = [i for i in range(len(found)) if i not in matches.values()]
                if (index := _recognised(track, past, found, colours, free)) is not None:
                    matches[row] = index
        hidden = _hidden_shares([each.box for each in found])
        for row, (identity, _) in enumerate(known):
            if (index := matches.get(row)) is not None:
                identity.observe(found[index], colours[index], past.number, hidden[index])
            elif identity.is_detected:
                identity.misses += 1
        for row, track in enumerate(tracks):
            if row in matches:
                track.correct(found[matches[row]].box, stamp)
            elif self._is_unsupported(track):
                track.suspend()
        self._distractors = [each for each in self._distractors if not each.misses]
        # While a target is missing, an unknown detection may be that target.
        if any(e.identity.is_detected for e in tracks) and not any(
            e.identity.misses for e in tracks
        ):
            for index in sorted(set(range(len(found))) - set(matches.values())):
                identity = Identity(found[index].box, colours[index], past.number)
                identity.observe(found[index], colours[index], past.number, 0.0)
                self._distractors.append(identity)
        taken = {index for row, index in matches.items() if row < len(tracks)}
        return [each for index, each in enumerate(found) if index not in taken]

    def _is_unsupported(self, track: Track) -> bool:
        identity, settings = track.identity, self._frames.settings
        if not track.is_chosen:
            return identity.misses > settings.max_misses and not track.is_suspended
        unseen = self._frames.count - identity.seen_at
        overdue = identity.misses > MISSES_FORGIVEN and unseen >= settings.max_unsupported_frames
        return overdue and track.is_tracking

    def _acquire(self, unclaimed: list[Detection], past: PastFrame, stamp: int) -> None:
        tracks, mode = self._tracks, self._frames.settings.acquire
        if not unclaimed or mode == "manual":
            return
        unclaimed.sort(key=lambda each: -_prominence(each.box, past.frame.bounds))
        if tracks.is_single:
            # A message from before the target was chosen says nothing about it.
            busy = any(e.is_tracking or e.identity.seen_at >= past.number for e in tracks)
            if not busy and (mode == "always" or self._may_acquire_once):
                self.start(unclaimed[0], stamp, chosen=False)
            return
        results = ((track, track.result_at(stamp)) for track in tracks)
        held = [
            then.box if then else track.identity.box
            for track, then in results
            if track.is_tracking
            or (then and then.state == State.TRACKING and not track.identity.misses)
        ]
        boxes = [each.box for each in unclaimed]
        repeats = np.tril(overlap_table(boxes, boxes), -1).max(axis=1)
        overlap = np.maximum(repeats, overlap_table(boxes, held).max(axis=1, initial=0))
        for detection, most in zip(unclaimed, overlap, strict=True):
            if most <= SAME_OBJECT_IOU:
                self.start(detection, stamp, chosen=False)


def _recognised(
    track: Track,
    past: PastFrame,
    found: Sequence[Detection],
    colours: Sequence[np.ndarray],
    free: Sequence[int],
) -> int | None:
    """The index of the free detection that the lost track's own tracker knows, if there is one."""
    classes = class_names(track.identity.classes)
    alike = [i for i in free if not classes or classes & class_names(found[i].classes)]
    alike.sort(key=lambda index: -float(track.identity.colours @ colours[index]))
    known = (i for i in alike[:MAX_EXAMINED] if track.tracker.recognises(past.frame, found[i].box))
    return next(known, None)


def _hidden_shares(boxes: Sequence[Box]) -> np.ndarray:
    """Roughly how much of each box the others cover."""
    overlap = overlap_table(boxes, boxes)
    np.fill_diagonal(overlap, 0)
    return np.minimum(2 * overlap.sum(axis=1), 1)


def _prominence(box: Box, view: Box) -> float:
    """Size, discounted from the image's centre to nothing at its corners."""
    off_centre = math.dist(box.centre, view.centre) / math.hypot(*view.centre)
    return math.sqrt(box.intersection(view).area) * (1 - off_centre)
