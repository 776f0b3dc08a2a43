"""Frames and target requests in, results out: the code that the node and `track` share."""

from collections import deque
from collections.abc import Callable

from ..imaging.box import Box, box_in_pixels
from ..imaging.frame import Frame
from ..imaging.messages import NANOSECONDS
from ..tracking.result import IDLE, Result
from ..tracking.tracker import Tracker, visible_part
from .association import Association
from .click import box_at
from .frame_buffer import FrameBuffer
from .requests import BoxRequest, DetectionsRequest, Request
from .settings import TargetingSettings
from .track import Track

# A request may overtake the frame that it names by this much.
MAX_LEAD = NANOSECONDS
# Several wait, because only its frame shows whether the newest is any good.
MAX_WAITING_CHOICES = 8
MAX_WAITING_DETECTIONS = 64


class Pipeline:
    """`refuse` hears the reason for each request that is turned down; the target then stays."""

    def __init__(
        self, tracker: Tracker, settings: TargetingSettings, refuse: Callable[[str], None]
    ) -> None:
        self.tracker = tracker
        self._frames = FrameBuffer(settings)
        self._track: Track | None = None
        self._tracks_started = 0
        self._association = Association(self._frames, self._start)
        self._refuse = refuse
        # Apart, so that a stream of detections cannot crowd out the user's choice.
        self._waiting_choices: deque[Request] = deque(maxlen=MAX_WAITING_CHOICES)
        self._waiting_detections: deque[Request] = deque(maxlen=MAX_WAITING_DETECTIONS)

    @property
    def result(self) -> Result:
        """For the latest frame; a request may have changed it since `process`."""
        return self._track.result if self._track else IDLE

    @property
    def target_id(self) -> str:
        """A number that stays with a target through corrections and losses."""
        return str(self._tracks_started)

    @property
    def target_class(self) -> str:
        """What the detector calls the target; empty if it has not seen it."""
        return next(iter(self._association.classes), "")

    def configure(self, settings: TargetingSettings) -> None:
        self._frames.settings = settings

    def process(self, frame: Frame, stamp: int) -> Result:
        """Track in the next frame, whose stamp is in nanoseconds."""
        if self._frames.frames:
            frame.keep_white_level_of(self._frames.at(0).frame)
            if not self._frames.is_continued_by(frame, stamp):
                self.pause()
        self._frames.add(frame, stamp)
        if self._track:
            self._track.update(self._frames.at(0))
        for waiting in self._waiting_choices, self._waiting_detections:
            for _ in range(len(waiting)):
                self._apply_or_wait(waiting.popleft())
        return self.result

    def request(self, request: Request) -> None:
        """Act on the frame that the request names, or on the first to arrive."""
        if not self._frames.frames:
            self.request_on_next_frame(request)
            return
        target = self.target_id
        self._apply_or_wait(request)
        if self.target_id != target and not isinstance(request, DetectionsRequest):
            self._waiting_choices.clear()  # they are older

    def request_on_next_frame(self, request: Request) -> None:
        if isinstance(request, DetectionsRequest):
            self._waiting_detections.append(request)
            return
        try:
            if isinstance(request, BoxRequest):
                box_in_pixels(request.box)
            self._waiting_choices.append(request)
        except ValueError as error:
            self._refuse(str(error))

    def start_from_box(self, box: Box) -> None:
        """As `request`, but a `ValueError` refuses a bad box, or one outside the latest frame."""
        box = box_in_pixels(box)
        if self._frames.frames:
            visible_part(self._frames.at(0).frame, box)
        self.request(BoxRequest(box))

    def start_from_picture(self, picture: Frame) -> None:
        """Search for the object in a cropped picture; a `ValueError` refuses it."""
        self.tracker.init_from_picture(picture)
        self._new_track()
        self._waiting_choices.clear()

    def reset(self) -> None:
        """Forget the target, and any that waits for its frame."""
        self.tracker.reset()
        self._track = None
        self._association.target_changed()
        self._waiting_choices.clear()

    def pause(self) -> None:
        """No frames will come for a while: keep the target, but not the frames."""
        self._frames.clear()
        if self._track:
            self._track.forget_the_past()

    def _start(self, box: Box, stamp: int) -> None:
        self.tracker.init(self._frames.at(stamp).frame, box)
        self._new_track().catch_up(stamp)

    def _new_track(self) -> Track:
        self._tracks_started += 1
        self._track = Track(self._tracks_started, self.tracker, self._frames)
        self._association.target_changed()
        return self._track

    def _apply_or_wait(self, request: Request) -> None:
        latest = self._frames.at(0).stamp
        if latest and 0 < request.stamp - latest <= MAX_LEAD:
            self.request_on_next_frame(request)
            return
        try:
            self._apply(request)
        except ValueError as error:
            self._refuse(str(error))

    def _apply(self, request: Request) -> None:
        if isinstance(request, DetectionsRequest):
            self._association.hear(request, self._track)
        elif isinstance(request, BoxRequest):
            self._start(request.box, request.stamp)
        elif not self._association.pick(request.point, request.stamp):
            self._start(box_at(self._frames.at(request.stamp).frame, request.point), request.stamp)
