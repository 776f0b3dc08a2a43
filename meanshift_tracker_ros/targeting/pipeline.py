"""Frames and target requests in, results out: the code that the node and `track` share."""

from collections import deque
from collections.abc import Callable

from ..imaging.box import Box, box_in_pixels
from ..imaging.frame import Frame
from ..imaging.messages import NANOSECONDS
from ..tracking.result import Result
from ..tracking.tracker import Tracker, visible_part
from .click import box_at
from .detector import Detector
from .requests import BoxRequest, DetectionsRequest, PointRequest, Request
from .settings import TargetingSettings
from .timeline import Timeline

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
        self._timeline = Timeline(tracker, settings)
        self._detector = Detector(self._timeline)
        self._refuse = refuse
        # Apart, so that a stream of detections cannot crowd out the user's choice.
        self._waiting_choices: deque[Request] = deque(maxlen=MAX_WAITING_CHOICES)
        self._waiting_detections: deque[Request] = deque(maxlen=MAX_WAITING_DETECTIONS)

    @property
    def result(self) -> Result:
        """For the latest frame; a request may have changed it since `process`."""
        return self._timeline.result

    @property
    def target_id(self) -> str:
        """A number that stays with a target through corrections and losses."""
        return str(self._timeline.targets_started)

    @property
    def target_class(self) -> str:
        """What the detector calls the target; empty if it has not seen it."""
        return next(iter(self._detector.target.classes), "")

    def configure(self, settings: TargetingSettings) -> None:
        self._timeline.settings = settings

    def process(self, frame: Frame, stamp: int) -> Result:
        """Track in the next frame, whose stamp is in nanoseconds."""
        self._timeline.advance(frame, stamp)
        for waiting in self._waiting_choices, self._waiting_detections:
            for _ in range(len(waiting)):
                self._apply_or_wait(waiting.popleft())
        return self.result

    def request(self, request: Request) -> None:
        """Act on the frame that the request names, or on the first to arrive."""
        if self._timeline.latest is None:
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
        if latest := self._timeline.latest:
            visible_part(latest.frame, box)
        self.request(BoxRequest(box))

    def start_from_picture(self, picture: Frame) -> None:
        """Search for the object in a cropped picture; a `ValueError` refuses it."""
        self._timeline.start_from_picture(picture)
        self._target_changed()

    def reset(self) -> None:
        """Forget the target, and any that waits for its frame."""
        self._timeline.reset()
        self._target_changed()

    def pause(self) -> None:
        """No frames will come for a while: keep the target, but not the frames."""
        self._timeline.forget_the_past()

    def _target_changed(self) -> None:
        self._waiting_choices.clear()
        self._detector.target_changed()

    def _apply_or_wait(self, request: Request) -> None:
        latest = self._timeline.latest
        if latest and latest.stamp and 0 < request.stamp - latest.stamp <= MAX_LEAD:
            self.request_on_next_frame(request)
            return
        try:
            self._apply(request)
        except ValueError as error:
            self._refuse(str(error))

    def _apply(self, request: Request) -> None:
        if isinstance(request, DetectionsRequest):
            self._detector.hear(request)
            return
        if isinstance(request, PointRequest):
            if self._detector.pick(request.point, request.stamp):
                return
            frame = self._timeline.frame_at(request.stamp).frame
            request = BoxRequest(box_at(frame, request.point), request.stamp)
        self._timeline.start(request.box, request.stamp)
        self._detector.target_changed()
