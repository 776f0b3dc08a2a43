"""Running the contenders over one recording: on its target, on several, or on each person."""

import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from time import thread_time

from ..recordings.labels.boxes import Objects, as_labels, by_id
from ..recordings.labels.ground_truth import read_truth
from ..recordings.sources.moment import Moment
from ..recordings.sources.recording import Recording
from ..targeting.requests import BoxRequest
from ..tracking.result import IDLE, State
from .assessment import Assessment, Plan, Progress
from .contenders import RecordedRunner, make_runner, make_runner_of_several
from .identity import BoxesById, identity_scores
from .people import person_runs
from .replay import OurRunner, Runner, Step, replay
from .target import (
    ROOM_FOR_DETECTIONS,
    TargetChoice,
    first_true_boxes,
    named_target,
    target_to_score,
)
from .trace import Trace
from .trust import TrustMeter


class _Run:
    """The contenders on one target, up to the frame `end`. They exist only while it lasts."""

    def __init__(
        self,
        assessment: Assessment,
        target: TargetChoice,
        recording: Recording,
        end: float = math.inf,
    ) -> None:
        self._assessment, self._target, self._end = assessment, target, end
        self._recording = recording
        self._runners: dict[str, Runner] = {}
        self._started: set[str] = set()
        self._meters: dict[str, TrustMeter] = defaultdict(TrustMeter)

    def process(self, step: Step) -> None:
        if step.frame is None or not self._target.start.frame <= step.image.index < self._end:
            self._runners = {}
            return
        traces = self._assessment.traces
        for who in () if traces else self._assessment.plan.contenders:
            if runner := make_runner(who, self._target, self._recording):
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
            trust = self._meters[name].measure(step.frame, result)
            traces[name].add(step.image.index, result, seconds, trust)

    def finish(self) -> Assessment:
        return self._assessment


class _RunOnSeveral:
    """The contenders on all the objects at once."""

    def __init__(
        self, assessment: Assessment, target: TargetChoice, truth: Objects, recording: Recording
    ) -> None:
        self._assessment, self._truth = assessment, by_id(truth)
        runners = {
            who.name: make_runner_of_several(who, target, recording)
            for who in assessment.plan.contenders
        }
        self._runners = {name: runner for name, runner in runners.items() if runner}
        self._frames: dict[str, list[tuple[BoxesById, BoxesById]]] = {name: [] for name in runners}
        assessment.traces = {name: Trace() for name in self._runners}

    def process(self, step: Step) -> None:
        index = step.image.index
        for name, runner in self._runners.items() if step.frame else ():
            began = thread_time()
            runner.process(step)
            seconds = thread_time() - began if isinstance(runner, OurRunner) else math.nan
            self._assessment.traces[name].add(index, IDLE, seconds)
            if index in self._truth:
                self._frames[name].append((self._truth[index], runner.boxes))

    def finish(self) -> Assessment:
        identities = {name: identity_scores(self._frames[name]) for name in self._runners}
        return replace(self._assessment, identities=identities)


def assess(plan: Plan, progress: Progress = lambda _: True) -> list[Assessment]:
    """One pass with no resets, for the targets or each person. Frames before it are not scored."""
    notes: list[str] = []
    with plan.open(notes.append) as recording:
        if recording.live:
            raise ValueError("a webcam cannot be evaluated: record it first")
        target, runs = _runs(plan, recording)
        first, times = None, array("d")
        for step in replay(recording, target):
            first, index = first or step.image.without_pixels(), step.image.index
            # Bad frames were left out; they get the time of the next.
            times.extend([step.image.since(first)] * (index + 1 - len(times)))
            for run in runs:
                run.process(step)
            if not runs:
                break
            if not progress(index / (recording.frame_count or math.inf)):
                notes.append(f"interrupted at frame {index}")
                break
    found = [replace(run.finish(), times=times) for run in runs] or [Assessment(plan)]
    found[0].notes = notes
    return found


def _runs(plan: Plan, recording: Recording) -> tuple[TargetChoice, Sequence[_Run | _RunOnSeveral]]:
    """And the target whose inputs are to be replayed."""
    given = plan.target
    truth = read_truth(recording, plan.truth, all_objects=plan.people or plan.expects_several)
    objects, about = (truth.objects, truth.description) if truth else ({}, "")
    if plan.people:
        return TargetChoice(), _runs_on_people(plan, recording, objects, about)
    crowded = any(len(found) > 1 for found in objects.values())
    if given.own_count > 1 or (crowded and (given.own_count != 1 or plan.expects_several)):
        if given.is_named:
            target = named_target(recording, given, plan.initial)
            room = given.own_count or ROOM_FOR_DETECTIONS
        else:
            target = first_true_boxes(recording, by_id(objects), given.start)
            room = len({each.id for found in objects.values() for each in found})
        assessment = Assessment(plan.with_room_for(room), about)
        return target, [_RunOnSeveral(assessment, target, objects, recording)]
    labels = as_labels(objects)
    target = target_to_score(recording, given, plan.initial, labels)
    return target, [_Run(Assessment(plan, about, labels), target, recording)]


def _runs_on_people(plan: Plan, recording: Recording, truth: Objects, about: str) -> list[_Run]:
    if not any(each.id for found in truth.values() for each in found):
        recording.warn_once("skipped: --people needs labels with ids, such as gt.txt")
        return []
    runs = []
    for person in person_runs(by_id(truth), next(recording.frames()).frame.bounds):
        named = plan._replace(name=f"{plan.name} #{person.id}")
        target = TargetChoice(Moment(person.frames.start), (BoxRequest(person.box),))
        assessment = Assessment(named, about, person.labels)
        runs.append(_Run(assessment, target, recording, person.frames.stop))
    if not runs:
        recording.warn_once("skipped: nobody in it is ever in clear view")
    return runs
