"""The trackers that an evaluation sets side by side."""

import math
from enum import Enum
from typing import Any, NamedTuple

from ..imaging.frame import Frame
from ..recordings.labels.topics import StampedBoxes
from ..recordings.sources.recording import Recording
from ..recordings.sources.stream import StoredImage
from ..targeting.requests import Request
from ..tracking.result import IDLE, Result, State
from .peers import make_peer
from .replay import OurRunner, Runner
from .target import TargetChoice


class Kind(Enum):
    OURS = "ours"
    OPENCV = "opencv"
    RECORDED = "recorded"


class Contender(NamedTuple):
    """`settings` are ours. `source` is the topic or file of recorded boxes; None finds a topic."""

    name: str
    kind: Kind
    settings: dict[str, Any] | None = None
    source: str | None = None


class PeerRunner:
    """OpenCV's trackers only take a box, so they start on the first one that ours tracks."""

    def __init__(self, name: str, target: TargetChoice, recording: Recording) -> None:
        self._name, self._peer, self._warn = name, make_peer(name), recording.warn_once
        self._starter: OurRunner | None = OurRunner({}, target, recording)

    def process(self, frame: Frame, image: StoredImage, requests: list[Request]) -> Result:
        if not self._starter:
            return self._peer.update(frame)
        box, _, state = self._starter.process(frame, image, requests)
        if state is State.TRACKING:
            self._starter = None
            try:
                return self._peer.init(frame, box)
            except ValueError as error:
                self._warn(f"{self._name} does not start: {error}")
        return IDLE


class RecordedRunner:
    """On a frame that the live tracker dropped, its last answer stands, as it did for the robot."""

    def __init__(self, boxes: StampedBoxes) -> None:
        self._boxes = boxes
        self._result = IDLE

    def process(self, frame: Frame, image: StoredImage, _: list[Request]) -> Result:  # noqa: ARG002
        confidence = self._boxes.confidences.get(image.index, math.nan)
        if box := self._boxes.labels.get(image.index):
            self._result = Result(box, confidence, State.TRACKING)
        elif image.index in self._boxes.labels and self._result is not IDLE:
            self._result = Result(self._result.box, confidence, State.LOST)
        return self._result


def make_runner(
    who: Contender, recorded: StampedBoxes | None, target: TargetChoice, recording: Recording
) -> Runner:
    if recorded:
        return RecordedRunner(recorded)
    if who.kind is Kind.OPENCV:
        return PeerRunner(who.name, target, recording)
    return OurRunner(who.settings or {}, target, recording)
