"""Running the contenders over one recording."""

import math
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from time import thread_time
from typing import NamedTuple

from ..recordings.labels.boxes import Labels, as_labels, by_id
from ..recordings.labels.ground_truth import Boxes, TruthOptions, read_truth
from ..recordings.sources.moment import Moment
from ..recordings.sources.opening import open_recording
from ..recordings.sources.recording import Recording, Warn
from ..targeting.requests import BoxRequest
from ..tracking.result import State
from .contenders import Contender, RecordedRunner, make_runner
from .metrics import Scores, score
from .people import person_runs
from .replay import Runner, Step, replay
from .target import TargetChoice, choose_target
from .trace import Trace

# Hears the share of a task that is done, and answers whether to go on.
Progress = Callable[[float], bool]


class Plan(NamedTuple):
    """`name` is what reports call the recording. `people` asks for a run on each of its people."""

    name: str
    path: Path
    contenders: list[Contender]
    target: TargetChoice = TargetChoice()
    truth: TruthOptions = TruthOptions()
    topic: str | None = None
    fps: float | None = None
    people: bool = False

    def open(self, warn: Warn) -> Recording:
        return open_recording(self.path, self.topic, fps=self.fps, warn=warn)


@dataclass
class Assessment:
    """`times` gives each frame's seconds since the first. An `error` leaves it without traces.

    `truth` says where the labels came from, and is empty without any.
    """

    plan: Plan
    truth: str = ""
    labels: Labels = field(default_factory=dict)
    traces: dict[str, Trace] = field(default_factory=dict)
    times: array = field(default_factory=lambda: array("d"))
    notes: list[str] = field(default_factory=list)
    error: Exception | None = None

    @cached_property
    def scores(self) -> dict[str, Scores]:
        return {name: score(trace, self.labels) for name, trace in self.traces.items()}


class _Run:
    """The contenders on one target, up to the frame `end`. They exist only while it lasts."""

    def __init__(self, assessment: Assessment, target: TargetChoice, end: float = math.inf) -> None:
        self.assessment, self._target, self._end = assessment, target, end
        self._runners: dict[str, Runner] = {}
        self._started: set[str] = set()

    def process(self, step: Step, recording: Recording) -> None:
        if step.frame is None or not self._target.start.frame <= step.image.index < self._end:
            self._runners = {}
            return
        traces = self.assessment.traces
        for who in () if traces else self.assessment.plan.contenders:
            if runner := make_runner(who, self._target, recording):
                self._runners[who.name], traces[who.name] = runner, Trace()
        for name, runner in self._runners.items():
            began = thread_time()
            result = runner.process(step)
            # The frame that starts a tracker is no update.
            seconds = thread_time() - began if name in self._started else math.nan
            if isinstance(runner, RecordedRunner):
                # A live tracker is not blamed for the time before it was given its target.
                if step.image.index < runner.first_frame:
                    continue
            elif result.state is not State.IDLE:
                self._started.add(name)
            traces[name].add(step.image.index, result, seconds)


def assess(plan: Plan, progress: Progress = lambda _: True) -> list[Assessment]:
    """One pass with no resets, for one target or each person. Frames before it are not scored."""
    notes: list[str] = []
    with plan.open(notes.append) as recording:
        if recording.live:
            raise ValueError("a webcam cannot be evaluated: record it first")
        truth = read_truth(recording, plan.truth, all_objects=plan.people)
        if plan.people:
            target, runs = TargetChoice(), _runs_on_people(plan, recording, truth)
        else:
            labels = as_labels(truth.objects) if truth else {}
            target = choose_target(recording, plan.target, labels)
            runs = [_Run(Assessment(plan, truth.description if truth else "", labels), target)]
        first, times = None, array("d")
        for step in replay(recording, target):
            first, index = first or step.image.without_pixels(), step.image.index
            # Bad frames were left out; they get the time of the next.
            times.extend([step.image.since(first)] * (index + 1 - len(times)))
            for run in runs:
                run.process(step, recording)
            if not progress(index / (recording.frame_count or math.inf)):
                notes.append(f"interrupted at frame {index}")
                break
    found = [replace(run.assessment, times=times) for run in runs] or [Assessment(plan)]
    found[0].notes = notes
    return found


def _runs_on_people(plan: Plan, recording: Recording, truth: Boxes | None) -> list[_Run]:
    if not (truth and any(each.id for found in truth.objects.values() for each in found)):
        recording.warn_once("skipped: --people needs labels with ids, such as gt.txt")
        return []
    runs = []
    for person in person_runs(by_id(truth.objects), next(recording.frames()).frame.bounds):
        named = plan._replace(name=f"{plan.name} #{person.id}")
        target = TargetChoice(Moment(person.frames.start), BoxRequest(person.box))
        assessment = Assessment(named, truth.description, person.labels)
        runs.append(_Run(assessment, target, person.frames.stop))
    if not runs:
        recording.warn_once("skipped: nobody in it is ever in clear view")
    return runs
