"""The `adaptive` method, frame by frame. docs/method.md has the same steps, with equations."""

from collections.abc import Sequence

import numpy as np

from ...imaging.box import Box, Point
from ...imaging.frame import Frame
from ..result import Result, State
from ..settings import TrackerSettings
from .appearance.colour_model import Backdrop, box_colours
from .appearance.model import Model
from .box_fitting import fitted_box
from .localisation import Motion, WeightMap
from .memory import Checkpoint, Memory
from .parameters import TUNED, AdaptiveParameters, Configuration
from .redetection.acceptance import Departure
from .states import Lost, Tracking
from .verification import Candidate, Verifier


class Adaptive:
    def __init__(
        self, frame: Frame, box: Box, settings: TrackerSettings, tuned: AdaptiveParameters = TUNED
    ) -> None:
        self._config, self._parameters = Configuration(settings, tuned), tuned
        self.path: Sequence[Point] = ()
        self._start(frame, box, Verifier(tuned.verification))

    def _start(self, frame: Frame, box: Box, verifier: Verifier) -> None:
        self._memory = Memory(frame, box, self._config, verifier)
        self._memory.survey(frame, box)
        self._state: Tracking | Lost = Tracking(self._memory, frame, box)

    def update(self, frame: Frame, others: Sequence[Box] = ()) -> Result:
        self._memory.distractors.follow(self._memory.model, frame, self._state.box, others)
        state = self._state
        return self._search(frame, state) if isinstance(state, Lost) else self._track(frame, state)

    def _track(self, frame: Frame, state: Tracking) -> Result:
        memory = self._memory
        expected = state.motion.predicted(self._parameters.localisation.velocity_share)
        self._follow_the_light(frame, expected, state)
        weights = WeightMap(memory.model, frame, expected)
        candidates = memory.examine(frame, weights.rivals())
        target = memory.distractors.likeliest_target(candidates, expected)
        if target is None or state.loss_detector.update(target):
            lost = self._return_to(state.checkpoints[0], state.departure(frame))
            return self._search(frame, lost)
        box = fitted_box(target)
        state.motion = state.motion.moved_to(box)
        if not memory.distractors.are_crossing(box):
            self._learn(target, candidates, weights, state)
        return self._found(target, box)

    def _search(self, frame: Frame, state: Lost) -> Result:
        candidates = state.candidates(frame, self._memory)
        unclaimed = [each for each in candidates if not self._memory.distractors.claim(each)]
        if target := state.acceptance.update(unclaimed):
            return self._resume(frame, target, state)
        self.path, box = candidates[0].mode.path, state.box.intersection(frame.bounds)
        return Result(box, self.confidence_at(frame, box), State.LOST)

    def _follow_the_light(self, frame: Frame, expected: Box, state: Tracking) -> None:
        """Learn the colours afresh if they have all changed at once, and the layout has not."""
        memory, parameters = self._memory, self._parameters.colour
        before, state.backdrop = state.backdrop, Backdrop.around(frame, expected)
        changes = np.sort(state.backdrop.light - before.light)
        if abs(changes[:, changes.shape[1] // 2]).max() < parameters.light_change:  # the medians
            return
        mode = WeightMap(memory.model, frame, expected, in_colour=False).best()
        look = memory.verifier.look_of(patch := memory.model.patch(frame, mode.box))
        same = look.template @ state.loss_detector.look.template
        if max(same, before.correlation(state.backdrop)) > parameters.same_layout:
            memory.relight(patch, look, state.backdrop)
            state.start_anew(memory, look)

    def _learn(
        self, target: Candidate, candidates: list[Candidate], weights: WeightMap, state: Tracking
    ) -> None:
        memory, seen = self._memory, (weights.window, target.patch, state.backdrop)
        memory.model = memory.model.updated(*seen, state.box, target.cues.response, target.matches)
        if state.loss_detector.is_quiet and memory.remember(target, candidates):
            state.checkpoints = state.checkpoints[1], memory.checkpoint(state.box)

    def _found(self, target: Candidate, box: Box) -> Result:
        self.path, visible = target.mode.path, box.intersection(target.patch.frame.bounds)
        return Result(visible, target.cues.confidence, State.TRACKING)

    def _return_to(self, checkpoint: Checkpoint, departure: Departure) -> Lost:
        self._memory.return_to(checkpoint)
        box = Box.around(departure.box.centre, checkpoint.box.w, checkpoint.box.h)
        models = checkpoint.model, checkpoint.model, self._memory.vouched.model  # in turns
        self._state = Lost(departure._replace(box=box), models)
        return self._state

    def _resume(self, frame: Frame, target: Candidate, state: Lost) -> Result:
        box = fitted_box(target)
        if state.departure.was_seen:
            # In a new place it may look less like its views for good. In the old one, it must not.
            model, has_moved = target.model, box.iou(state.box) == 0
            usual = target.matches._replace(negative=model.usual.negative)
            self._memory.model = model._replace(usual=usual) if has_moved else model
            self._state = Tracking(self._memory, frame, box)
        else:
            self._start(frame, box, self._memory.verifier)
            # The user framed the picture, and the search only guessed at this box.
            self._memory.model = self._memory.model._replace(anchor=target.model.anchor)
        return self._found(target, box)

    def correct(self, frame: Frame, box: Box) -> None:
        memory, before = self._memory, self._state
        memory.model = memory.model.taught(patch := memory.model.patch(frame, box))
        memory.vouch_for(patch)
        self._state = Tracking(memory, frame, box)
        if isinstance(before, Tracking):
            self._state.motion = Motion(box, before.motion.velocity)

    def give_up(self) -> None:
        if isinstance(state := self._state, Tracking):
            self._return_to(self._memory.vouched, Departure(state.box))
        elif state.departure.was_seen:
            self._return_to(self._memory.vouched, state.departure)

    def reject(self, frame: Frame) -> None:
        if isinstance(state := self._state, Tracking):
            self._return_to(state.checkpoints[0], Departure(state.box))
            self._memory.disown(frame, state.box)

    def search_for(self, pictures: Sequence[Frame], frame: Frame) -> None:
        first, no_views = pictures[0], Verifier(self._parameters.verification)
        self._memory = Memory(first, first.bounds, self._config, no_views)
        for picture in pictures[1:]:
            self._memory.vouch_for(self._memory.model.patch(picture, picture.bounds))
        models = [Model.of_picture(each, frame, self._config) for each in pictures]
        # The picture's own size, unless that fills more than half of the frame, as a photo's does.
        shrink = min(frame.width / first.width / 2, frame.height / first.height / 2, 1)
        guess = Box.around(frame.bounds.centre, shrink * first.width, shrink * first.height)
        self._memory.model, self._state = models[0], Lost(Departure(guess, was_seen=False), models)

    def move(self, old: Box, new: Box) -> None:
        memory, state, box = self._memory, self._state, self._state.box.carried(old, new)
        memory.distractors.forget()
        memory.vouched = memory.vouched._replace(box=memory.vouched.box.carried(old, new))
        if isinstance(state, Tracking):
            state.motion = Motion(box)
            state.start_anew(memory, state.loss_detector.look)
        else:
            self._state = Lost(state.departure._replace(box=box), state.models)

    def configure(self, settings: TrackerSettings) -> None:
        self._config.settings = settings

    def recognises(self, frame: Frame, box: Box) -> bool:
        return self._memory.recognises(frame, box)

    def confidence_at(self, frame: Frame, box: Box) -> float:
        return self._memory.verifier.confidence(self._memory.model.patch(frame, box))

    def views(self) -> list[np.ndarray]:
        return [each.picture.copy() for each in self._memory.verifier.views]

    def colour_histograms(self, frame: Frame, box: Box) -> tuple[np.ndarray, np.ndarray]:
        candidate = box_colours(self._memory.model.patch(frame, box))
        return self._memory.model.colour.target[:-1].copy(), candidate[:-1]

    def bin_weights(self, _frame: Frame) -> np.ndarray:
        return self._memory.model.colour.back_projection_weights()

    def weight_maps(self, frame: Frame, box: Box) -> tuple[Box, dict[str, np.ndarray]]:
        weights = WeightMap(self._memory.model, frame, box)
        maps = {"colour": weights.colours, "correlation filter": weights.responses}
        return weights.window.box, {**maps, "sum": weights.weights}
