"""The tracker: one target, followed from frame to frame."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Any

import cv2
import numpy as np

from ..imaging.box import Box, Point, box_in_pixels
from ..imaging.exposure import Exposure
from ..imaging.frame import Frame
from ..meanshift.back_projection import back_project
from .adaptive.method import Adaptive
from .fixed import Classic, Ratio
from .method import Method
from .result import IDLE, Result, State
from .settings import TrackerSettings

METHODS: dict[str, Callable[[Frame, Box, TrackerSettings], Method]] = {
    "adaptive": Adaptive,
    "classic": Classic,
    "ratio": Ratio,
}
# A smaller ellipse can fall between pixel centres.
MIN_SIDE = 2.0
# How much of the first frame is kept around the target, to build another model from.
KEPT_SURROUNDINGS = 5.0
# A box and its surroundings are blank if the means of their 8x8 parts differ by fewer levels.
BLANK = 4


class NothingToTrack(ValueError):  # noqa: N818
    """A later frame may show the target: a webcam's first ones are black."""


def _refuse_if_blank(frame: Frame, box: Box) -> None:
    around = Box.around(box.centre, max(3 * box.w, 96), max(3 * box.h, 96))
    pixels = frame.sample(around.intersection(frame.bounds), (96, 96))
    parts = cv2.resize(pixels, (8, 8), interpolation=cv2.INTER_AREA)
    if np.ptp(parts, axis=(0, 1)).max() < BLANK:
        raise NothingToTrack(f"box {box} has nothing to track: the image is blank in and around it")


def visible_part(frame: Frame, values: Iterable[float]) -> Box:
    """The part of a user's box that the frame shows; refuses a box that has none."""
    box = Box.checked(values)
    visible = box.intersection(frame.bounds)
    if visible.w <= 0 or visible.h <= 0:
        raise ValueError(f"box {box} is outside the {frame.width}x{frame.height} image")
    if min(visible.w, visible.h) < MIN_SIDE:
        x, y, w, h = Box.around(visible.centre, max(visible.w, MIN_SIDE), max(visible.h, MIN_SIDE))
        return Box(max(min(x, frame.width - w), 0.0), max(min(y, frame.height - h), 0.0), w, h)
    return visible


class Tracker:
    """Follows one target. The keyword arguments are the fields of `TrackerSettings`."""

    def __init__(self, **settings: Any) -> None:
        self.settings = TrackerSettings(**settings)
        self.reset()

    def reset(self) -> None:
        """Forget the target."""
        self._method: Method | None = None
        self._exposure: Exposure | None = None
        self._pictures: list[Frame] = []
        # None until the first frame of a search for pictures.
        self._frame_size: tuple[int, int] | None = None
        self.result = IDLE

    def init(self, frame: Frame | np.ndarray, box: Iterable[float]) -> Result:
        """Start on the object in `box`. A `ValueError` leaves the current target as it was."""
        frame = Frame.of(frame)
        exposure, box = frame.expose(None), visible_part(frame, box_in_pixels(box))
        _refuse_if_blank(frame, box)
        confidence = self._start(frame, box).confidence_at(frame, box)
        self._exposure, self.result = exposure, Result(box, confidence, State.TRACKING)
        return self.result

    def init_from_picture(self, picture: Frame | np.ndarray, *more: Frame | np.ndarray) -> Result:
        """Start from pictures cropped to the target, such as `views`: lost, until it is found."""
        if self.settings.method != "adaptive":
            raise ValueError(
                f"method {self.settings.method} cannot search for a picture of the target: "
                "give it a box, or use method adaptive"
            )
        pictures = [Frame.of(Frame.of(each).bgr().copy()) for each in (picture, *more)]
        self._start(pictures[0], pictures[0].bounds)
        self._pictures, self._frame_size, self._exposure = pictures, None, None
        self.result = Result(pictures[0].bounds, 0.0, State.LOST)
        return self.result

    def _start(self, frame: Frame, box: Box) -> Method:
        self._method = METHODS[self.settings.method](frame, box, self.settings)
        self._frame_size, self._pictures = (frame.width, frame.height), []
        pixels, kept = frame.crop(box.grown(KEPT_SURROUNDINGS))
        self._first_sight = Frame.of(pixels), box.relative_to(kept)
        return self._method

    def update(self, frame: Frame | np.ndarray, others: Iterable[Box] = ()) -> Result:
        """Find the target in the next frame. It is none of the objects in the boxes `others`."""
        frame = Frame.of(frame)
        if self._method is None:
            return IDLE
        self._exposure = frame.expose(self._exposure)
        size, before, box = (frame.width, frame.height), self._frame_size, self.result.box
        if before is None:
            self._method.search_for(self._pictures, frame)
        elif before != size:
            self._method.move(box, box.rescaled(size[0] / before[0], size[1] / before[1]))
        self._frame_size, self.result = size, self._method.update(frame, [Box(*b) for b in others])
        return self.result

    def configure(self, **changes: Any) -> None:
        """Change settings and keep the target. A new method, kernel or bins learns it afresh."""
        old, new = self.settings, TrackerSettings(**{**asdict(self.settings), **changes})
        self.settings = new
        if self._method is None:
            return
        if (old.method, old.kernel, old.bins) != (new.method, new.kernel, new.bins):
            self._method = METHODS[new.method](*self._first_sight, new)
            self._method.move(self._first_sight[1], self.result.box)
            if self.result.state is State.LOST and self._pictures:
                self._frame_size = None
            elif self.result.state is State.LOST:
                self._method.give_up()
        self._method.configure(new)

    def correct(self, frame: Frame | np.ndarray, box: Iterable[float]) -> Result:
        """Track on from `box` in the latest frame, keeping what was learned about the target."""
        frame = self._in_stream(frame)
        box, method = visible_part(frame, box_in_pixels(box)), self._require_target()
        if self._frame_size is None:
            method.search_for(self._pictures, frame)
        method.correct(frame, box)
        self._frame_size = frame.width, frame.height
        self.result = Result(box, method.confidence_at(frame, box), State.TRACKING)
        return self.result

    def give_up(self) -> Result:
        """Be lost until the target is recognised, and forget its looks since the last `correct`."""
        if self._method is not None:
            self._method.give_up()
            self.result = self.result._replace(state=State.LOST)
        return self.result

    def reject(self, frame: Frame | np.ndarray) -> Result:
        """The box in the latest frame is on another object: be lost, and search for the target."""
        if self.result.state is State.TRACKING:
            self._require_target().reject(self._in_stream(frame))
            self.result = self.result._replace(state=State.LOST)
        return self.result

    def forget_motion(self) -> None:
        """Keep the target, but do not expect the next frame to continue the last."""
        if self._method is not None:
            self._method.move(self.result.box, self.result.box)

    def confidence_at(self, frame: Frame | np.ndarray, box: Iterable[float]) -> float:
        """The Bhattacharyya coefficient of the target and the candidate at `box`."""
        return self._require_target().confidence_at(self._in_stream(frame), Box.checked(box))

    def recognises(self, frame: Frame | np.ndarray, box: Iterable[float]) -> bool:
        """Whether the object in `box` looks like the target."""
        frame = self._in_stream(frame)
        return self._require_target().recognises(frame, visible_part(frame, box))

    @property
    def iterates(self) -> list[Point]:
        """The last `update`'s mean-shift path in image pixels, from its start to its mode."""
        return list(self._require_target().path)

    def histograms(self, frame: Frame | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The colour histograms of the target and of the reported box, of `bins`³ each."""
        return self._require_target().colour_histograms(self._in_stream(frame), self.result.box)

    def views(self) -> list[np.ndarray]:
        """BGR pictures of the target as it is remembered, the first view first."""
        views = self._require_target().views()
        return views if self._frame_size else [each.bgr().copy() for each in self._pictures]

    def weight_maps(self, frame: Frame | np.ndarray) -> tuple[Box, dict[str, np.ndarray]]:
        """A window around the reported box, and each map over it that mean shift climbs."""
        return self._require_target().weight_maps(self._in_stream(frame), self.result.box)

    def colour_weights(self, frame: Frame | np.ndarray) -> np.ndarray:
        """How much each colour bin speaks for the target, from 0 to 1, as a new array."""
        if self._method is None:
            return np.zeros(self.settings.bins**3)
        return self._method.bin_weights(self._in_stream(frame))

    def back_projection(self, frame: Frame | np.ndarray) -> np.ndarray:
        """Each pixel's histogram weight as a uint8 image; black while idle."""
        return back_project(self._in_stream(frame), self.colour_weights(frame))

    def _in_stream(self, image: Frame | np.ndarray) -> Frame:
        """A 16-bit frame gets the levels of those before it."""
        frame = Frame.of(image)
        frame.expose(self._exposure)
        return frame

    def _require_target(self) -> Method:
        if self._method is None:
            raise ValueError("the tracker has no target: call init first")
        return self._method
