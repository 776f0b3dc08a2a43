"""Frames and target requests in, results out: what the node, `track` and `MultiTracker` share."""

from collections import deque
from collections.abc import Callable
from dataclasses import asdict
from typing import NamedTuple

from ..imaging.box import Box, Point, box_in_pixels
from ..imaging.exposure import Exposure
from ..imaging.frame import Frame
from ..imaging.messages import NANOSECONDS
from ..tracking.result import IDLE, Result
from ..tracking.settings import TrackerSettings
from ..tracking.tracker import NothingToTrack, Tracker, visible_part
from .click import box_at
from .detector_input import DetectorInput
from .frame_buffer import FrameBuffer
from .requests import BoxRequest, DetectionsRequest, PointRequest, Request
from .settings import TargetingSettings
from .track import Track
from .track_set import SAME_OBJECT_IOU, TrackSet

# A request may overtake the frame that it names by this much.
MAX_LEAD = NANOSECONDS
# More wait than there is room for, because only its frame shows whether a choice is any good.
SPARE_WAITING_CHOICES = 8
MAX_WAITING_DETECTIONS = 64


class TargetReport(NamedTuple):
    """`class_name` is empty until a detector sees the target, and `last_seen` None until we do."""

    id: int
    result: Result
    class_name: str
    selected: bool
    last_seen: Box | None


class Pipeline:
    """`refuse` hears the reason for each request that is turned down; the targets then stay.

    `waiting_reason` says why a first box has not started yet, or is empty.
    """

    def __init__(
        self,
        tracker_settings: TrackerSettings,
        settings: TargetingSettings,
        refuse: Callable[[str], None],
    ) -> None:
        self._frames = FrameBuffer(settings)
        self._tracks = TrackSet(tracker_settings, self._frames)
        self._detector = DetectorInput(self._tracks, self._frames)
        self._exposure: Exposure | None = None
        self._refuse = refuse
        # Apart, so that a stream of detections cannot crowd out the user's choice.
        self._waiting_choices: deque[Request] = deque()
        self._waiting_detections: deque[Request] = deque(maxlen=MAX_WAITING_DETECTIONS)
        self.waiting_reason = ""

    @property
    def targets(self) -> list[TargetReport]:
        """In the latest frame; a request may have changed them since `process`."""
        selected = self._tracks.selected
        return [
            TargetReport(
                e.id, e.result, next(iter(e.identity.classes), ""), e is selected, e.last_seen
            )
            for e in self._tracks
        ]

    @property
    def results(self) -> dict[int, Result]:
        return {track.id: track.result for track in self._tracks}

    @property
    def result(self) -> Result:
        """The selected target's, as are the next three."""
        return self._tracks.selected.result if self._tracks.selected else IDLE

    @property
    def tracker(self) -> Tracker:
        return (
            self._tracks.selected.tracker if self._tracks.selected else self._tracks.new_tracker()
        )

    @property
    def target_id(self) -> str:
        """It stays with a target through corrections and losses; empty without a selection."""
        return str(self._tracks.selected.id) if self._tracks.selected else ""

    @property
    def target_clicked(self) -> bool:
        """Whether the box is a guess around a click, which no detection has corrected yet."""
        return bool(self._tracks.selected and self._tracks.selected.is_clicked)

    def tracker_of(self, target_id: int | str) -> Tracker:
        return self._tracks.find(target_id).tracker

    def configure(self, tracker_settings: TrackerSettings, settings: TargetingSettings) -> None:
        self._tracks.tracker_settings, self._frames.settings = tracker_settings, settings
        self._tracks.trim()
        for track in self._tracks:
            track.tracker.configure(**asdict(tracker_settings))

    def process(self, frame: Frame, stamp: int) -> Result:
        """Track in the next frame, whose stamp is in nanoseconds."""
        self._exposure = frame.expose(self._exposure)
        if self._frames.frames and not self._frames.is_continued_by(frame, stamp):
            self.pause()
        self._frames.add(frame, stamp)
        self._tracks.update()
        self.waiting_reason = ""
        for waiting in self._waiting_choices, self._waiting_detections:
            for _ in range(len(waiting)):
                self._apply_or_wait(waiting.popleft())
        return self.result

    def request(self, request: Request) -> None:
        """Act on the frame that the request names, or on the first to arrive."""
        if not self._frames.frames:
            self.request_on_next_frame(request)
            return
        last_id = self._tracks.last_id
        self._apply_or_wait(request)
        if self._tracks.last_id != last_id and not isinstance(request, DetectionsRequest):
            self._drop_replaced_choices()

    def request_on_next_frame(self, request: Request) -> None:
        if isinstance(request, DetectionsRequest):
            self._waiting_detections.append(request)
            return
        try:
            if isinstance(request, BoxRequest):
                box_in_pixels(request.box)
        except ValueError as error:
            self._refuse(str(error))
            return
        waiting = self._waiting_choices
        waiting.append(request)
        if len(waiting) > self._frames.settings.max_targets + SPARE_WAITING_CHOICES:
            waiting.popleft()
            self._refuse("too many targets wait for their frames, so the oldest is dropped")

    def start_from_box(self, box: Box) -> None:
        """As `request`, but a `ValueError` refuses a bad box, or one outside the latest frame."""
        box = box_in_pixels(box)
        if self._frames.frames:
            visible_part(self._frames.at(0).frame, box)
            self._tracks.require_room()
        self.request(BoxRequest(box))

    def start_in(self, frame: Frame, box: Box) -> int:
        """Start on a frame that is not in the history, and give the id; a `ValueError` refuses."""
        self._exposure = frame.expose(self._exposure)
        if track := self._track_in(box, 0):
            self._tracks.choose(track)
            track.tracker.correct(frame, box)
            return track.id
        return self._add(frame, box, self._frames.count).id

    def start_from_pictures(self, *pictures: Frame) -> int:
        """Search for the object in cropped pictures, and give the id; a `ValueError` refuses."""
        tracker = self._tracks.new_tracker()
        tracker.init_from_picture(*pictures)
        track = self._tracks.add(tracker, pictures[0], self._frames.count, chosen=True)
        self._detector.target_changed()
        self._drop_replaced_choices()
        return track.id

    def select(self, target_id: int | str) -> None:
        """A `ValueError` refuses an unknown id, as in `remove`."""
        self._tracks.select(self._tracks.find(target_id))

    def remove(self, target_id: int | str) -> None:
        self._tracks.remove(self._tracks.find(target_id))

    def reject(self, box: Box, stamp: int) -> None:
        """A box that was reported for that frame is not on its target."""
        for track in self._tracks if self._frames.frames else ():
            track.reject(box, stamp)

    def reset(self) -> None:
        """Forget every target, and any that waits for its frame."""
        for track in self._tracks:
            self._tracks.remove(track)
        self._waiting_choices.clear()
        self.waiting_reason = ""
        self._detector.target_changed()

    def pause(self) -> None:
        """No frames will come for a while: keep the targets, but not the frames."""
        self._frames.clear()
        for track in self._tracks:
            track.forget_the_past()

    def _drop_replaced_choices(self) -> None:
        if self._tracks.is_single:
            self._waiting_choices.clear()

    def _apply_or_wait(self, request: Request) -> None:
        latest = self._frames.at(0).stamp
        if latest and 0 < request.stamp - latest <= MAX_LEAD:
            self.request_on_next_frame(request)
            return
        try:
            if isinstance(request, DetectionsRequest):
                self._detector.hear(request)
            elif isinstance(request, PointRequest):
                self._click(*request)
            else:
                self._start_or_wait(*request)
        except ValueError as error:
            self._refuse(str(error))

    def _start_or_wait(self, box: Box, stamp: int) -> None:
        """A camera's first frames may be black, so a first box gets the next frame too."""
        try:
            self._start(box, stamp)
        except NothingToTrack as error:
            if any(track.is_chosen for track in self._tracks):
                raise
            self.waiting_reason = f"the target waits for a usable frame: {error}"
            self.request_on_next_frame(BoxRequest(box))

    def _start(self, box: Box, stamp: int) -> Track:
        past = self._frames.at(stamp)
        if track := self._track_in(box_in_pixels(box), stamp):
            self._tracks.choose(track)
            track.correct(box, stamp)
        else:
            track = self._add(past.frame, box, past.number)
            track.catch_up(stamp)
        return track

    def _add(self, frame: Frame, box: Box, time: int) -> Track:
        tracker = self._tracks.new_tracker()
        tracker.init(frame, box)
        track = self._tracks.add(tracker, frame, time, chosen=True)
        self._detector.target_changed()
        return track

    def _click(self, point: Point, stamp: int) -> None:
        frame = self._frames.at(stamp).frame
        under = {e: box for e, box in self._tracked_boxes(stamp).items() if box.contains(point)}
        if under:
            self._tracks.select(min(under, key=lambda track: under[track].area))
        elif found := self._detector.under(point, stamp):
            detection, seen = found
            if track := self._track_in(detection.box, seen):  # it has moved on since
                self._tracks.select(track)
            else:
                self._detector.start(detection, seen, chosen=True)
        else:
            self._start(box_at(frame, point), stamp).is_clicked = True

    def _track_in(self, box: Box, stamp: int) -> Track | None:
        """The track that is already on the object in `box`."""
        boxes = self._tracked_boxes(stamp)
        return next((each for each in boxes if boxes[each].iou(box) > SAME_OBJECT_IOU), None)

    def _tracked_boxes(self, stamp: int) -> dict[Track, Box]:
        """None with room for one target, which each new choice replaces."""
        tracks = () if self._tracks.is_single else self._tracks
        return {each: box for each in tracks if (box := each.tracked_box_at(stamp))}
