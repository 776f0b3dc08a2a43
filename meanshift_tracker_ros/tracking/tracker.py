"""The tracker: one target, followed from frame to frame."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Any

import numpy as np

from ..imaging.box import Box, Point, box_in_pixels
from ..imaging.frame import Frame
from ..meanshift.back_projection import back_project
from .adaptive.method import Adaptive
from .giving_up import WaryClassic, WaryRatio
from .method import Method
from .result import IDLE, Result, State
from .settings import TrackerSettings

METHODS: dict[str, Callable[[Frame, Box, TrackerSettings], Method]] = {
    "adaptive": Adaptive,
    "classic": WaryClassic,
    "ratio": WaryRatio,
}
# A smaller ellipse can fall between pixel centres.
MIN_SIDE = 2.0
# How much of the first frame is kept around the target, to build another model from.
KEPT_SURROUNDINGS = 5.0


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
        self.result = IDLE

    def init(self, frame: Frame | np.ndarray, box: Iterable[float]) -> Result:
        """Start on the object in `box`. A `ValueError` leaves the current target as it was."""
        frame = Frame.of(frame)
        box = visible_part(frame, box_in_pixels(box))
        self._method = METHODS[self.settings.method](frame, box, self.settings)
        self._frame_size: tuple[int, int] | None = frame.width, frame.height
        self._from_picture = False
        pixels, kept = frame.crop(box.grown(KEPT_SURROUNDINGS))
        self._first_sight = Frame.of(pixels), box.relative_to(kept)
        self.result = Result(box, self._method.confidence_at(frame, box), State.TRACKING)
        return self.result

    def init_from_picture(self, picture: Frame | np.ndarray) -> Result:
        """Start from a picture cropped to the target: lost, until a search finds it."""
        picture = Frame.of(picture)
        if self.settings.method != "adaptive":
            raise ValueError(
                f"method {self.settings.method} cannot search for a picture of the target: "
                "give it a box, or use method adaptive"
            )
        self.init(picture, picture.bounds)
        self._frame_size, self._from_picture = None, True
        self._require_target().search_for(self._first_sight[0])
        self.result = Result(picture.bounds, 0.0, State.LOST)
        return self.result

    def update(self, frame: Frame | np.ndarray) -> Result:
        """Find the target in the next frame."""
        frame = Frame.of(frame)
        if self._method is None:
            return IDLE
        size, before = (frame.width, frame.height), self._frame_size
        if before and before != size:
            self._method.move_to(self.result.box.rescaled(size[0] / before[0], size[1] / before[1]))
        self._frame_size, self.result = size, self._method.update(frame)
        return self.result

    def configure(self, **changes: Any) -> None:
        """Change settings and keep the target. A new method, kernel or bins learns it afresh."""
        old, new = self.settings, TrackerSettings(**{**asdict(self.settings), **changes})
        self.settings = new
        if self._method is None:
            return
        if (old.method, old.kernel, old.bins) != (new.method, new.kernel, new.bins):
            self._method = METHODS[new.method](*self._first_sight, new)
            self._method.move_to(self.result.box)
            if self.result.state is State.LOST and self._from_picture:
                self._method.search_for(self._first_sight[0])
            elif self.result.state is State.LOST:
                self._method.give_up()
        self._method.settings = new

    def correct(self, frame: Frame | np.ndarray, box: Iterable[float]) -> Result:
        """Track on from `box` in the latest frame, keeping what was learned about the target."""
        frame = Frame.of(frame)
        box, method = visible_part(frame, box), self._require_target()
        method.correct(frame, box)
        self._frame_size = frame.width, frame.height
        self.result = Result(box, method.confidence_at(frame, box), State.TRACKING)
        return self.result

    def give_up(self) -> Result:
        """Be lost until the target is recognised, and unlearn all since `init` or `correct`."""
        if self._method is not None:
            self._method.give_up()
            self.result = self.result._replace(state=State.LOST)
        return self.result

    def forget_motion(self) -> None:
        """Keep the target, but do not expect the next frame to continue the last."""
        if self._method is not None:
            self._method.move_to(self.result.box)

    def confidence_at(self, frame: Frame | np.ndarray, box: Iterable[float]) -> float:
        """The Bhattacharyya coefficient of the target and the candidate at `box`."""
        return self._require_target().confidence_at(Frame.of(frame), Box.checked(box))

    def recognises(self, frame: Frame | np.ndarray, box: Iterable[float]) -> bool:
        """Whether the object in `box` looks like the target."""
        frame = Frame.of(frame)
        return self._require_target().recognises(frame, visible_part(frame, box))

    @property
    def iterates(self) -> list[Point]:
        """The last `update`'s mean-shift path in image pixels, from its start to its mode."""
        return list(self._require_target().path)

    def histograms(self, frame: Frame | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The target's histogram and the candidate's at the reported box, of `bins`³ each."""
        method = self._require_target()
        return method.model.copy(), method.candidate(Frame.of(frame), self.result.box)

    def colour_weights(self, frame: Frame | np.ndarray) -> np.ndarray:
        """How much each colour bin speaks for the target, from 0 to 1, as a new array."""
        if self._method is None:
            return np.zeros(self.settings.bins**3)
        return self._method.bin_weights(Frame.of(frame))

    def back_projection(self, frame: Frame | np.ndarray) -> np.ndarray:
        """Each pixel's histogram weight as a uint8 image; black while idle."""
        return back_project(Frame.of(frame), self.colour_weights(frame))

    def _require_target(self) -> Method:
        if self._method is None:
            raise ValueError("the tracker has no target: call init first")
        return self._method
