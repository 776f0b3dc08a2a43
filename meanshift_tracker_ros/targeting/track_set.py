"""All the targets: their ids, the room for them, the selected one, and their step in each frame."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

import numpy as np

from ..imaging.box import Box
from ..imaging.frame import Frame
from ..imaging.overlaps import overlap_table
from ..tracking.settings import TrackerSettings
from ..tracking.tracker import Tracker
from .association import Identity, stripe_colours
from .frame_buffer import FrameBuffer
from .track import Track

# Boxes that overlap this much are on one object.
SAME_OBJECT_IOU = 0.7
# A search costs several tracking steps, so lost targets take turns.
SEARCHES_A_FRAME = 2


class TrackSet:
    def __init__(self, tracker_settings: TrackerSettings, frames: FrameBuffer) -> None:
        self.tracker_settings, self._frames = tracker_settings, frames
        self.selected: Track | None = None
        self.last_id = 0
        self._tracks: list[Track] = []

    def __iter__(self) -> Iterator[Track]:
        """Oldest first."""
        return iter(self._tracks.copy())

    def __len__(self) -> int:
        return len(self._tracks)

    @property
    def is_single(self) -> bool:
        return self._frames.settings.max_targets == 1

    def find(self, target_id: int | str) -> Track:
        for track in self._tracks:
            if str(track.id) == str(target_id).strip():
                return track
        known = ", ".join(str(each.id) for each in self._tracks) or "none"
        raise ValueError(f"no target has the id {target_id!r}; there are: {known}")

    def new_tracker(self) -> Tracker:
        return Tracker(**asdict(self.tracker_settings))

    def add(self, tracker: Tracker, frame: Frame, time: int, *, chosen: bool) -> Track:
        """Take in a tracker that has just started on `frame`; refuses one that has no room."""
        if spare := self.require_room():
            self.remove(spare)
        box = tracker.result.box
        self.last_id += 1
        identity = Identity(box, stripe_colours(frame, box), time)
        track = Track(self.last_id, tracker, identity, self._frames)
        track.is_chosen = chosen or self.is_single
        self._tracks.append(track)
        # The detector may supply the very first selection, but never a successor.
        if self.selected is None and (track.is_chosen or self.last_id == 1):
            self.selected = track
        return track

    def choose(self, track: Track) -> None:
        """The user has named a target that is tracked already."""
        self.selected, track.is_chosen = self.selected or track, True

    def select(self, track: Track) -> None:
        self.selected, track.is_chosen = track, True

    def remove(self, track: Track) -> None:
        self._tracks.remove(track)
        if track is self.selected:
            self.selected = None

    def trim(self) -> None:
        """End the targets past `max_targets`: the newest, the detector's before the user's."""
        ranked = sorted(self, key=lambda each: (each is not self.selected, not each.is_chosen))
        for track in ranked[self._frames.settings.max_targets :]:
            self.remove(track)

    def update(self) -> None:
        """Follow each target into the latest frame."""
        latest = self._frames.at(0)
        tracking = [each for each in self._tracks if each.is_tracking]
        lost = [each for each in self._tracks if not each.is_tracking]
        for track, others in zip(tracking, _neighbours(tracking), strict=True):
            track.update(latest, others)
        searching = [each for each in lost if not each.is_suspended or each is self.selected]
        searching.sort(key=lambda each: (each is not self.selected, each.updated_at))
        for track in searching[:SEARCHES_A_FRAME]:
            track.update(latest, [each.result.box for each in self._tracks if each.is_tracking])
        self.part_duplicates()
        for track in self:
            track.record(latest.stamp)
            absence = self._frames.count - track.tracked_at
            if not track.is_chosen and absence > self._frames.settings.max_lost_frames:
                self.remove(track)

    def part_duplicates(self) -> None:
        """Of two tracks on one object, one that has just come is lost, or else the less alike."""
        tracking = [each for each in self._tracks if each.is_tracking]
        if len(tracking) < 2:
            return
        frame, boxes = self._frames.at(0).frame, [each.result.box for each in tracking]
        for i, j in np.argwhere(np.triu(overlap_table(boxes, boxes), 1) > SAME_OBJECT_IOU):
            if tracking[i].is_tracking and tracking[j].is_tracking:
                colours = stripe_colours(frame, boxes[i]) + stripe_colours(frame, boxes[j])
                loser = min(tracking[j], tracking[i], key=partial(self._claim, colours))
                loser.tracker.give_up()

    def _claim(self, colours: np.ndarray, track: Track) -> tuple[bool, float]:
        before = track.last_seen if track.tracked_at >= self._frames.count - 1 else None
        was_here = before is not None and before.iou(track.result.box) > 0
        return was_here, float(track.identity.colours @ colours)

    def require_room(self) -> Track | None:
        """The track that must end for a new one, if any; refuses if none may."""
        limit = self._frames.settings.max_targets
        if len(self._tracks) < limit:
            return None
        spare = [e for e in self._tracks if self.is_single or not (e.is_chosen or e.is_tracking)]
        if not spare:
            raise ValueError(f"max_targets is {limit}, and all are taken: remove one, or raise it")
        return min(spare, key=lambda each: each.tracked_at)


def _neighbours(tracks: list[Track]) -> list[list[Box]]:
    """For each track, the boxes of the others that are near enough to be mistaken for it."""
    boxes = [each.result.box for each in tracks]
    if len(boxes) < 2:
        return [[] for _ in boxes]
    near = overlap_table([each.grown(3) for each in boxes], boxes) > 0
    np.fill_diagonal(near, False)
    return [[boxes[index] for index in np.flatnonzero(row)] for row in near]
