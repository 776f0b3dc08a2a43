"""Running the contenders over one recording."""

import math
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..recordings.labels.ground_truth import Truth, TruthOptions, is_topic, read_boxes, read_truth
from ..recordings.labels.otb import Labels
from ..recordings.labels.topics import BOX_TYPES, StampedBoxes, read_stamped_boxes
from ..recordings.message_types import NODE_NAME, POLYGON
from ..recordings.sources.moment import Moment
from ..recordings.sources.opening import open_recording
from ..recordings.sources.recording import Recording, Warn
from ..targeting.requests import BoxRequest
from ..tracking.result import State
from .contenders import Contender, Kind, make_runner
from .metrics import Scores, score
from .replay import replay
from .target import TargetChoice
from .trace import Trace

# Hears the share of a task that is done, and answers whether to go on.
Progress = Callable[[float], bool]


class NoTargetError(ValueError):
    pass


class Plan(NamedTuple):
    """`name` is what reports call the recording."""

    name: str
    path: Path
    contenders: list[Contender]
    target: TargetChoice = TargetChoice()
    truth: TruthOptions = TruthOptions()
    topic: str | None = None
    fps: float | None = None

    def open(self, warn: Warn) -> Recording:
        return open_recording(self.path, self.topic, fps=self.fps, warn=warn)


@dataclass
class Assessment:
    """`times` gives each frame's seconds since the first. An `error` leaves it without traces."""

    plan: Plan
    traces: dict[str, Trace] = field(default_factory=dict)
    truth: Truth | None = None
    times: array = field(default_factory=lambda: array("d"))
    notes: list[str] = field(default_factory=list)
    error: Exception | None = None

    @property
    def labels(self) -> Labels:
        return self.truth.labels if self.truth else {}

    @cached_property
    def scores(self) -> dict[str, Scores]:
        return {name: score(trace, self.labels) for name, trace in self.traces.items()}


def assess(plan: Plan, progress: Progress = lambda _: True) -> Assessment:
    """One pass with no resets. Frames before the start are not scored."""
    found = Assessment(plan)
    with plan.open(found.notes.append) as recording:
        if recording.live:
            raise ValueError("a webcam cannot be evaluated: record it first")
        found.truth = read_truth(recording, plan.truth)
        recorded = {
            each.name: boxes
            for each in plan.contenders
            if each.kind is Kind.RECORDED and (boxes := _recorded(recording, each, plan.truth))
        }
        target = _target(recording, plan.target, found.labels)
        runners = {
            each.name: make_runner(each, recorded.get(each.name), target, recording)
            for each in plan.contenders
            if each.name in recorded or each.kind is not Kind.RECORDED
        }
        found.traces = {name: Trace() for name in runners}
        # A live tracker is not blamed for the time before it was given its target.
        begins = {name: _first_in_view(boxes.labels, 0) or 0 for name, boxes in recorded.items()}
        timed: set[str] = set()  # those past the frame that starts them, which is no update
        first = None
        for image, frame, results, seconds in replay(recording, target, list(runners.values())):
            first = first or image.without_pixels()
            # Bad frames were left out; they get the time of the next.
            found.times.extend([image.since(first)] * (image.index + 1 - len(found.times)))
            for name, result, spent in zip(runners, results, seconds, strict=True):
                if frame and image.index >= begins.get(name, 0):
                    found.traces[name].add(
                        image.index, result, spent if name in timed else math.nan
                    )
                if result.state is not State.IDLE and name not in recorded:
                    timed.add(name)
            if not progress(image.index / (recording.frame_count or math.inf)):
                found.notes.append(f"interrupted at frame {image.index}")
                break
    return found


def _target(recording: Recording, given: TargetChoice, labels: Labels) -> TargetChoice:
    """The user's, else the first true box, else what the live tracker was told or said."""
    if given.is_named or not labels:
        if (target := given.found_in(recording)).is_named:
            return target
        if not (topic := _live_topic(recording)):
            raise NoTargetError(
                "no target given: add --box x,y,w,h, or name its labels with --truth"
            )
        labels = read_stamped_boxes(recording, topic).labels
    frame = _first_in_view(labels, next(recording.frames(given.start)).image.index)
    if frame is None or not (box := labels[frame]):
        raise ValueError(f"no box of the target is known from {given.start} on")
    return TargetChoice(Moment(frame), BoxRequest(box))


def _first_in_view(labels: Labels, start: int) -> int | None:
    """The first frame from `start` on that has a box."""
    return min((frame for frame, box in labels.items() if box and frame >= start), default=None)


def _live_topic(recording: Recording) -> str | None:
    topics = recording.topics_of([POLYGON])
    return next((each for each in topics if each.endswith(f"{NODE_NAME}/bbox")), None)


def _recorded(recording: Recording, who: Contender, truth: TruthOptions) -> StampedBoxes | None:
    if who.source and is_topic(recording, who.source):
        return read_stamped_boxes(recording, recording.topic_named(who.source, BOX_TYPES, "box"))
    if who.source:
        return StampedBoxes(read_boxes(recording, who.source, truth).labels, {})
    try:
        return read_stamped_boxes(recording, topic) if (topic := _live_topic(recording)) else None
    except ValueError as error:
        recording.warn_once(f"the boxes recorded live are not scored: {error}")
        return None
