"""Feeding a recording to trackers, frame by frame, through the code that the node runs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from ..imaging.frame import Frame
from ..recordings.sources.recording import Recording
from ..recordings.sources.stream import BagMessage, StoredImage
from ..targeting.messages import request_from_message
from ..targeting.pipeline import Pipeline
from ..targeting.requests import Request
from ..targeting.settings import TargetingSettings
from ..tracking.result import IDLE, Result
from ..tracking.settings import TrackerSettings
from ..tracking.tracker import Tracker
from .target import TargetChoice


class Step(NamedTuple):
    """An image, and the requests recorded since the last. Before the start it has no `frame`."""

    image: StoredImage
    frame: Frame | None
    requests: list[Request]


class Runner(Protocol):
    """One tracker in a replay."""

    def process(self, step: Step) -> Result: ...


class OurRunner:
    """A refused `target.request` is an error; a refused recorded one is only reported."""

    def __init__(
        self, settings: dict[str, Any], target: TargetChoice, recording: Recording
    ) -> None:
        tracking = TrackerSettings(**TrackerSettings.picked_from(settings))
        targeting = TargetingSettings(**TargetingSettings.picked_from(settings))
        if not target.may_name_past_frames(recording):
            targeting = replace(targeting, history_seconds=0.0)
        self._refusals: list[str] = []
        self._pipeline = Pipeline(tracking, targeting, self._refusals.append)
        self._warn = recording.warn_once
        self._must_start = target.request is not None
        if target.request is not None:
            self._pipeline.request_on_next_frame(target.request)
        if target.picture is not None:
            self._pipeline.start_from_pictures(target.picture)

    @property
    def tracker(self) -> Tracker:
        return self._pipeline.tracker

    def process(self, step: Step) -> Result:
        if step.frame is None:
            return IDLE
        for request in step.requests:
            self._pipeline.request(request)
        result = self._pipeline.process(step.frame, step.image.stamp)
        while self._refusals:
            if self._must_start:
                raise ValueError(self._refusals[0])
            self._warn(f"a recorded target is refused: {self._refusals.pop(0)}")
        self._must_start = False
        return result


def replay(recording: Recording, target: TargetChoice) -> Iterator[Step]:
    """A step for each readable frame. Recorded targets act in bag order, from the start on."""
    waiting: list[BagMessage] = []
    for each in recording.decoded(target.topics, target.start):
        if isinstance(each, BagMessage):
            waiting.append(each)
            continue
        messages, waiting = waiting, []
        if isinstance(each, StoredImage):
            yield Step(each, None, [])
        else:
            yield Step(each.image, each.frame, list(_requests(messages, recording)))


def _requests(messages: list[BagMessage], recording: Recording) -> Iterator[Request]:
    for message in messages:
        try:
            yield request_from_message(message.content)
        except (ValueError, AttributeError) as error:
            recording.warn_once(f"a target on {message.topic} is skipped: {error}")
