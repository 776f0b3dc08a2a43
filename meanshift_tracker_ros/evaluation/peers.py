"""OpenCV's trackers behind `Tracker`'s `init` and `update`. Only networks have a confidence."""

import math
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial, reduce
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from ..imaging.box import Box
from ..imaging.frame import Frame
from ..recordings.file_names import plainly_named
from ..tracking.result import IDLE, Result, State
from ..tracking.tracker import visible_part

Rectangle = tuple[int, ...]
# MIL never returns from a box that is too small for its features.
_MIL_MIN_SIDE = 6


class Recipe:
    """What OpenCV's tutorial teaches: a hue back-projection of the whole frame, then a search."""

    _STOP = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 10, 1)

    def __init__(self, search: Callable[..., Any] = cv2.meanShift) -> None:
        self._search = search

    def init(self, bgr: np.ndarray, window: Rectangle) -> None:
        x, y, w, h = self._window = window
        hsv = cv2.cvtColor(bgr[y : y + h, x : x + w], cv2.COLOR_BGR2HSV)
        coloured = cv2.inRange(hsv, (0, 60, 32), (180, 255, 255))
        self._histogram = cv2.calcHist([hsv], [0], coloured, [180], [0, 180])
        cv2.normalize(self._histogram, self._histogram, 0, 255, cv2.NORM_MINMAX)

    def update(self, bgr: np.ndarray) -> tuple[bool, Rectangle]:
        hsv = cv2.cvtColor(bgr, cv2.COLOR_BGR2HSV)
        self.back_projection = cv2.calcBackProject([hsv], [0], self._histogram, [0, 180], 1)
        _, window = self._search(self.back_projection, self._window, self._STOP)
        if window[2] and window[3]:
            self._window = window
        return True, self._window


class Peer:
    """`inner` is OpenCV's own object. A failure, or a score under `min_score`, is `lost`."""

    def __init__(self, create: Callable[[], Any], min_score: float | None = None) -> None:
        self._create, self._min_score = create, min_score
        self.result = IDLE

    def init(self, frame: Frame | np.ndarray, box: Iterable[float]) -> Result:
        frame = Frame.of(frame)
        box = visible_part(frame, box)
        self.inner, pixels = self._create(), _whole_pixels(box.intersection(frame.bounds))
        if self._create is _FACTORIES["mil"] and min(pixels[2:]) < _MIL_MIN_SIDE:
            raise ValueError(f"MIL needs a box of {_MIL_MIN_SIDE} pixels a side, not {box}")
        try:
            self.inner.init(frame.bgr(), pixels)
        except cv2.error as error:
            raise ValueError(f"OpenCV refuses box {box}: {error.err}") from None
        self.result = Result(box, math.nan if self._min_score is None else 1.0, State.TRACKING)
        return self.result

    def update(self, frame: Frame | np.ndarray) -> Result:
        if self.result is IDLE:
            return IDLE
        try:
            found, box = self.inner.update(frame.bgr() if isinstance(frame, Frame) else frame)
        except cv2.error:
            found = False
        score = math.nan
        if self._min_score is not None:
            score = self.inner.getTrackingScore()
            found = found and score >= self._min_score
        if found:
            self.result = Result(Box(*box), score, State.TRACKING)
        else:
            self.result = Result(self.result.box, score, State.LOST)
        return self.result


class _Network(NamedTuple):
    """`files` has the pattern of the file for each of OpenCV's parameters."""

    opencv_name: str
    files: dict[str, str]
    min_score: float

    def is_in(self, folder: Path) -> bool:
        has_files = all(any(folder.rglob(pattern)) for pattern in self.files.values())
        return has_files and bool(_in_opencv(self.opencv_name))

    def create(self, folder: Path) -> Any:
        parameters = _in_opencv(f"{self.opencv_name}_Params")()
        try:
            with ExitStack() as links:
                for name, pattern in self.files.items():
                    file = links.enter_context(plainly_named(min(folder.rglob(pattern))))
                    setattr(parameters, name, file)
                return _in_opencv(f"{self.opencv_name}_create")(parameters)
        except cv2.error as error:
            raise ValueError(f"OpenCV cannot load the weights in {folder}: {error.err}") from None


def _whole_pixels(box: Box) -> Rectangle:
    left, top, right, bottom = map(round, (box.x, box.y, box.x + box.w, box.y + box.h))
    return left, top, right - left, bottom - top


def _in_opencv(path: str) -> Any:
    return reduce(lambda owner, name: getattr(owner, name, None), path.split("."), cv2)


_FACTORIES = {
    "recipe": Recipe,
    "camshift": partial(Recipe, cv2.CamShift),
    "mil": _in_opencv("TrackerMIL_create"),
    "csrt": _in_opencv("TrackerCSRT_create"),
    "kcf": _in_opencv("TrackerKCF_create"),
    "mosse": _in_opencv("legacy.TrackerMOSSE_create"),
    "medianflow": _in_opencv("legacy.TrackerMedianFlow_create"),
}
_NETWORKS = {
    "vit": _Network("TrackerVit", {"net": "*vit*.onnx"}, 0.3),
    "nano": _Network(
        "TrackerNano", {"backbone": "*nano*backbone*.onnx", "neckhead": "*nano*head*.onnx"}, 0.9
    ),
}
PEER_NAMES = (*_FACTORIES, *_NETWORKS)


def available_peers(weights: Path | None = None) -> list[str]:
    """Those that this OpenCV has and, of its networks, those with files in the folder `weights`."""
    networks = [name for name, each in _NETWORKS.items() if weights and each.is_in(weights)]
    return [*(name for name, create in _FACTORIES.items() if create), *networks]


def make_peer(name: str, weights: Path | None = None) -> Peer:
    if (network := _NETWORKS.get(name)) and _in_opencv(network.opencv_name):
        if not (weights and network.is_in(weights)):
            files = " and ".join(network.files.values())
            raise ValueError(f"{name} needs --weights, a folder with {files}")
        return Peer(partial(network.create, weights), network.min_score)
    if not (create := _FACTORIES.get(name)):
        raise ValueError(
            f"this OpenCV has no tracker {name!r}, only {', '.join(available_peers(weights))}; "
            "a recent opencv-contrib-python-headless has more"
        )
    return Peer(create)
