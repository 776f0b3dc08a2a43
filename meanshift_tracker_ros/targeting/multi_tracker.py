"""Several targets in one stream of frames, with or without a detector."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..imaging.box import Box, box_in_pixels
from ..imaging.frame import Frame
from ..tracking.result import Result
from ..tracking.settings import TrackerSettings
from .pipeline import Pipeline
from .requests import Detection, DetectionsRequest
from .saved import read_target, save_target
from .settings import TargetingSettings

_OWN_SETTINGS = "acquire", "max_misses", "max_lost_frames", "max_unsupported_frames"


class MultiTracker:
    """The keyword arguments are `Tracker`'s, and those of the node for a detector's targets.

    A method that refuses raises a `ValueError` with the reason, and changes nothing.
    """

    def __init__(self, max_targets: int = 20, **settings: Any) -> None:
        own = {name: settings.pop(name) for name in _OWN_SETTINGS if name in settings}
        targeting = TargetingSettings(max_targets=max_targets, history_seconds=0.0, **own)
        self._pipeline = Pipeline(TrackerSettings(**settings), targeting, self._note)
        self.refusal = ""  # why the last `update` started no target on some detection

    def add(self, frame: Frame | np.ndarray, box: Iterable[float]) -> int:
        """Start on the object in `box`, and give its id. One that is tracked keeps its own."""
        return self._pipeline.start_in(Frame.of(frame), box_in_pixels(box))

    def update(
        self, frame: Frame | np.ndarray, detections: Iterable[Iterable[float]] | None = None
    ) -> dict[int, Result]:
        """Each target's result in the next frame, by id.

        `detections` are this frame's boxes: empty if the detector saw nothing, and None if it did
        not run. They correct, resume and start targets.
        """
        frame, self.refusal = Frame.of(frame), ""
        if detections is not None:
            found = tuple(Detection(_detected_box(each)) for each in detections)
            self._pipeline.request_on_next_frame(DetectionsRequest(found))
        self._pipeline.process(frame, 0)
        return self._pipeline.results

    def remove(self, target_id: int) -> None:
        self._pipeline.remove(target_id)

    def save(self, target_id: int, folder: str | PathLike[str]) -> None:
        """Write the target's remembered views as pictures, in a new or empty folder."""
        save_target(self._pipeline.tracker_of(target_id), folder)

    def load(self, path: str | PathLike[str]) -> int:
        """Add the target in a saved folder or a cropped picture. It is lost until it is found."""
        return self._pipeline.start_from_pictures(*read_target(Path(path)))

    def _note(self, reason: str) -> None:
        self.refusal = reason


def _detected_box(values: Iterable[float]) -> Box:
    """An empty or non-finite box is a detector's slip, which the pipeline skips."""
    try:
        box = Box(*map(float, values))
    except (TypeError, ValueError):
        raise ValueError(f"a detection is four numbers x, y, w, h, not {values!r}") from None
    return box_in_pixels(box) if box.w > 0 and box.h > 0 and np.isfinite(box).all() else box
