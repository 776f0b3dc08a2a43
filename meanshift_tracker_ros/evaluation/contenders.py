"""The trackers that an evaluation sets side by side."""

import math
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from ..imaging.box import Box
from ..recordings.labels.boxes import as_labels, by_id
from ..recordings.labels.files import FileOptions
from ..recordings.labels.ground_truth import Boxes, read_boxes
from ..recordings.sources.recording import Recording
from ..tracking.result import IDLE, Result, State
from .peers import make_peer
from .replay import OurRunner, Runner, Step
from .target import TargetChoice, live_topic


class Kind(Enum):
    OURS = "ours"
    OPENCV = "opencv"
    RECORDED = "recorded"


class Contender(NamedTuple):
    """`settings` are ours, and `weights` is the folder for OpenCV's networks.

    `source` is the topic or file of recorded boxes; None finds the node's topic.
    """

    name: str
    kind: Kind
    settings: dict[str, Any] | None = None
    source: str | None = None
    reading: FileOptions = FileOptions()
    weights: Path | None = None


class PeerRunner:
    """OpenCV's trackers only take a box, so they start on the first one that ours tracks."""

    def __init__(self, who: Contender, target: TargetChoice, recording: Recording) -> None:
        self._name, self._warn = who.name, recording.warn_once
        self._peer = make_peer(who.name, who.weights)
        self._starter: OurRunner | None = OurRunner({}, target, recording)

    def process(self, step: Step) -> Result:
        if step.frame is None:
            return IDLE
        if not self._starter:
            return self._peer.update(step.frame)
        box, _, state = self._starter.process(step)
        if state is State.TRACKING:
            self._starter = None
            try:
                return self._peer.init(step.frame, box)
            except ValueError as error:
                self._warn(f"{self._name} does not start: {error}")
        return IDLE


class RecordedRunner:
    """On a frame that the live tracker dropped, its last answer stands, as it did for the robot."""

    def __init__(self, boxes: Boxes) -> None:
        self._labels, self._confidences = as_labels(boxes.objects), boxes.confidences
        self.first_frame = min((frame for frame, box in self._labels.items() if box), default=0)
        self._result = IDLE

    def process(self, step: Step) -> Result:
        confidence = self._confidences.get(index := step.image.index, math.nan)
        if box := self._labels.get(index):
            self._result = Result(box, confidence, State.TRACKING)
        elif index in self._labels and self._result is not IDLE:
            self._result = Result(self._result.box, confidence, State.LOST)
        return self._result


class RecordedTargets:
    """As `RecordedRunner`, for several targets, of which none is selected."""

    def __init__(self, recorded: Boxes) -> None:
        self._recorded = by_id(recorded.objects)
        self.boxes: dict[str, Box] = {}

    def process(self, step: Step) -> Result:
        self.boxes = self._recorded.get(step.image.index, self.boxes)
        return IDLE


def make_runner(who: Contender, target: TargetChoice, recording: Recording) -> Runner | None:
    """None if it is the node's recorded boxes, and the recording has none that can be scored."""
    if who.kind is Kind.OURS:
        return OurRunner(who.settings or {}, target, recording)
    if who.kind is Kind.OPENCV:
        return PeerRunner(who, target, recording)
    return RecordedRunner(boxes) if (boxes := _recorded(who, recording, "bbox")) else None


def make_runner_of_several(
    who: Contender, target: TargetChoice, recording: Recording
) -> OurRunner | RecordedTargets | None:
    if who.kind is Kind.OURS:
        return OurRunner(who.settings or {}, target, recording)
    if who.kind is Kind.OPENCV:
        recording.warn_once(f"{who.name} follows one target, and is left out: see --people")
        return None
    return RecordedTargets(boxes) if (boxes := _recorded(who, recording, "detections")) else None


def _recorded(who: Contender, recording: Recording, output: str) -> Boxes | None:
    if who.source:
        return read_boxes(recording, who.source, who.reading)
    try:
        return read_boxes(recording, topic) if (topic := live_topic(recording, output)) else None
    except ValueError as error:
        recording.warn_once(f"the boxes recorded live are not scored: {error}")
        return None
