"""What a detector's messages do to the tracks: correct, resume, suspend and start them."""

import heapq
import math
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from ..imaging.box import Box, Point
from ..imaging.frame import Frame
from ..imaging.messages import NANOSECONDS
from ..imaging.overlaps import overlap_table
from ..tracking.tracker import NothingToTrack
from .association import ColouredDetection, Identity, associate, class_names, with_colours
from .frame_buffer import FrameBuffer, PastFrame
from .requests import Detection, DetectionsRequest
from .track import Track
from .track_set import SAME_OBJECT_IOU, TrackSet

# A target that the user chose outlasts this many messages without it, however slow they come.
MISSES_FORGIVEN = 2
# A box is hidden if another covers this share of it, and at the edge if it is once grown so much.
COVERED, RIM = 0.7, 1.05
# Recognition is slow, so in a crowd only this many of the most alike get it.
MAX_EXAMINED = 4
# People come and go, so one whom the user did not choose must also have these colours.
MIN_SIMILARITY = 0.7
# A chosen target's detection must have these colours, or be recognised.
MIN_CHOSEN_SIMILARITY = 0.4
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
        usable = (
            each._replace(box=each.box.intersection(past.frame.bounds))
            for each in request.detections
            if each.score >= settings.min_score and all(map(math.isfinite, each.box))
        )
        found = [each for each in usable if each.box.area > 0]
        self._latest, self._heard_at = DetectionsRequest((*found,), past.stamp), self._frames.count
        known = {name for each in self._tracks for name in class_names(each.identity.classes)}
        relevant = [e for e in found if self._is_wanted(e) or known & class_names(e.classes)]
        unclaimed = self._serve(with_colours(past.frame, relevant), past, request.stamp)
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
        track.identity.observe(
            ColouredDetection(detection, track.identity.colours, 0.0), past.number
        )
        track.catch_up(stamp)
        self.target_changed()
        return track

    def _is_wanted(self, detection: Detection) -> bool:
        wanted = class_names(self._frames.settings.target_class.split(","))
        return not wanted or bool(wanted & class_names(detection.classes))

    def _serve(
        self, found: list[ColouredDetection], past: PastFrame, stamp: int
    ) -> list[Detection]:
        """Give each track its detection, or a miss. Returns the detections of no track."""
        tracks = [each for each in self._tracks if each.result_at(stamp)]
        known = [(each.identity, each.tracked_box_at(stamp)) for each in tracks]
        known += [(each, None) for each in self._distractors]
        matches = associate(known, found, past.number)
        for row, track in enumerate(tracks):
            if row in matches and not _may_take(track, found[matches[row]], past.frame):
                del matches[row]
        matches |= _recognised(tracks, found, matches, past.frame)
        for row, (identity, _) in enumerate(known):
            if row in matches:
                identity.observe(found[matches[row]], past.number)
            elif identity.is_detected:
                identity.misses += 1
        for row, track in enumerate(tracks):
            if row in matches:
                track.correct(track.identity.box, stamp)
            elif self._is_unsupported(track, past, [each.detection.box for each in found]):
                track.suspend()
        self._note_distractors(_without(found, matches.values()), tracks, past.number)
        claimed = (index for row, index in matches.items() if row < len(tracks))
        return [each.detection for each in _without(found, claimed)]

    def _note_distractors(
        self, unknown: list[ColouredDetection], tracks: list[Track], time: int
    ) -> None:
        self._distractors = [each for each in self._distractors if not each.misses]
        detected = [each.identity for each in tracks if each.identity.is_detected]
        # While a target is missing, an unknown object may be that target.
        if detected and not any(each.misses for each in detected):
            for each in unknown:
                self._distractors.append(Identity(each.detection.box, each.colours, time))
                self._distractors[-1].observe(each, time)

    def _is_unsupported(self, track: Track, past: PastFrame, detected: list[Box]) -> bool:
        identity, settings = track.identity, self._frames.settings
        if not track.is_chosen:
            box = track.tracked_box_at(past.stamp)
            is_gone = box is not None and _may_be_out_of_sight(box, past.frame.bounds, detected)
            return identity.misses + is_gone > settings.max_misses and not track.is_suspended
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
                with suppress(NothingToTrack):
                    self.start(unclaimed[0], stamp, chosen=False)
            return
        # A track that began after that frame has no box in it, and its first one stands in.
        held = [e.tracked_box_at(stamp) or e.identity.box for e in tracks if e.is_tracking]
        boxes = [each.box for each in unclaimed]
        repeats = np.tril(overlap_table(boxes, boxes), -1).max(axis=1)
        overlap = np.maximum(repeats, overlap_table(boxes, held).max(axis=1, initial=0))
        for detection, most in zip(unclaimed, overlap, strict=True):
            if most <= SAME_OBJECT_IOU:
                with suppress(NothingToTrack):
                    self.start(detection, stamp, chosen=False)


def _may_take(track: Track, seen: ColouredDetection, frame: Frame) -> bool:
    """A robot may follow the user's target, so for that the right place and size are not enough."""
    if not track.is_chosen:
        return True
    is_alike = track.identity.colours @ seen.colours >= MIN_CHOSEN_SIMILARITY
    return bool(track.last_seen and is_alike) or track.tracker.recognises(frame, seen.detection.box)


def _recognised(
    tracks: Sequence[Track],
    found: Sequence[ColouredDetection],
    matches: dict[int, int],
    frame: Frame,
) -> dict[int, int]:
    """More matches: left-over detections, anywhere, that a lost target's own tracker knows."""
    free = sorted(set(range(len(found))) - set(matches.values()))
    pairs = [
        (track.is_chosen, float(track.identity.colours @ found[index].colours), row, index)
        for row, track in enumerate(tracks)
        if row not in matches and not track.is_tracking
        for index in free
        if track.identity.agrees_with(found[index].detection.classes)
    ]
    more: dict[int, int] = {}
    for is_chosen, similarity, row, index in heapq.nlargest(MAX_EXAMINED, pairs):
        is_open = row not in more and index not in more.values()
        is_alike = is_chosen or similarity >= MIN_SIMILARITY
        if (
            is_open
            and is_alike
            and tracks[row].tracker.recognises(frame, found[index].detection.box)
        ):
            more[row] = index
    return more


def _may_be_out_of_sight(box: Box, view: Box, detected: Sequence[Box]) -> bool:
    """At the image's edge or behind another object, a miss is seldom the detector's slip."""
    covered = max((box.intersection(each).area for each in detected), default=0.0)
    return covered > COVERED * box.area or not all(map(view.contains, box.grown(RIM).corners))


def _without(found: Sequence[ColouredDetection], indices: Iterable[int]) -> list[ColouredDetection]:
    taken = set(indices)
    return [each for index, each in enumerate(found) if index not in taken]


def _prominence(box: Box, view: Box) -> float:
    """Size, discounted from the image's centre to nothing at its corners."""
    off_centre = math.dist(box.centre, view.centre) / math.hypot(*view.centre)
    return math.sqrt(box.intersection(view).area) * (1 - off_centre)
