"""Feeding a recording to trackers, frame by frame, through the code that the node runs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from ..imaging.box import Box
from ..imaging.frame import Frame
from ..recordings.sources.recording import Recording
from ..recordings.sources.stream import BagMessage, StoredImage
from ..targeting.messages import request_from_message
from ..targeting.pipeline import Pipeline
from ..targeting.requests import Request
from ..targeting.settings import TargetingSettings
from ..tracking.result import IDLE, Result, State
from ..tracking.settings import TrackerSettings
from .target import TargetChoice


class Step(NamedTuple):
    """An image, and the requests recorded since the last. Before the start it has no `frame`."""

    image: StoredImage
    frame: Frame | None
    requests: list[Request]


class Runner(Protocol):
    """One tracker in a replay."""

    def process(self, step: Step) -> Result:
        """The result of its only target, or of the selected one."""


class OurRunner:
    """It is an error if one of `target.requests` is refused; other refusals are only reported."""

    def __init__(
        self, settings: dict[str, Any], target: TargetChoice, recording: Recording
    ) -> None:
        targeting = TargetingSettings(**TargetingSettings.picked_from(settings))
        if target.own_count > targeting.max_targets:
            named = f"{target.own_count} targets are named"
            raise ValueError(f"{named}, but max_targets is {targeting.max_targets}")
        if not target.may_name_past_frames(recording):
            targeting = replace(targeting, history_seconds=0.0)
        self.has_several = targeting.max_targets > 1
        self._by_frame, self._warn = target.by_frame or {}, recording.warn_once
        self._starting = bool(target.requests)
        self._refusals: list[str] = []
        tracker_settings = TrackerSettings(**TrackerSettings.picked_from(settings))
        self.pipeline = Pipeline(tracker_settings, targeting, self._refusals.append)
        for request in target.requests:
            self.pipeline.request_on_next_frame(request)
        for pictures in target.pictures:
            self.pipeline.start_from_pictures(*pictures)

    @property
    def boxes(self) -> dict[int, Box]:
        """Of the targets that are tracking."""
        results = self.pipeline.results.items()
        return {name: each.box for name, each in results if each.state is State.TRACKING}

    def process(self, step: Step) -> Result:
        if step.frame is None:
            return IDLE
        # The user's own targets go first, so that a refusal by then is of one of them.
        before, after = ([], step.requests) if self._starting else (step.requests, [])
        for request in before:
            self.pipeline.request(request)
        self.pipeline.process(step.frame, step.image.stamp)
        if self._starting and self._refusals:
            raise ValueError(self._refusals[0])
        self._starting = False
        for request in (*after, *self._by_frame.get(step.image.index, ())):
            self.pipeline.request(request)
        while self._refusals:
            self._warn(f"a target is refused: {self._refusals.pop(0)}")
        if self.pipeline.waiting_reason:
            self._warn(self.pipeline.waiting_reason)
        return self.pipeline.result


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
