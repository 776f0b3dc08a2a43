"""The `adaptive` method, frame by frame. docs/method.md has the same steps, with equations."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...imaging.box import Box, Point
from ...imaging.frame import Frame
from ...meanshift.histograms import bhattacharyya_coefficient
from ..result import Result, State
from ..settings import TrackerSettings
from .appearance.colour_model import Scene, box_colours
from .appearance.model import Model
from .appearance.patch import BoxPatch
from .box_fitting import fitted_box
from .localisation import WeightMap
from .loss_detector import LossDetector
from .parameters import DEFAULTS, AdaptiveParameters
from .redetection.acceptance import Departure
from .redetection.distractors import SAME_OBJECT, Distractors
from .redetection.pictures import first_guess, model_of_picture
from .states import Checkpoint, Lost, Tracking
from .surroundings import first_survey, survey
from .verification import Candidate, Verifier


class Adaptive:
    """`_model` learns in every frame, `_verifier` only in good ones, `_vouched` only when told."""

    _model: Model
    _vouched: Checkpoint

    def __init__(
        self,
        frame: Frame,
        box: Box,
        settings: TrackerSettings,
        parameters: AdaptiveParameters = DEFAULTS,
    ) -> None:
        self.settings, self.parameters = settings, parameters
        self.path: list[Point] = []
        self._verifier = Verifier(parameters.verification)
        self._distractors = Distractors(parameters.redetection)
        self._state: Tracking | Lost = self._start(frame, box)

    def update(self, frame: Frame, others: Sequence[Box] = ()) -> Result:
        self._distractors.follow(self._model, frame, self._state.box, others)
        if isinstance(self._state, Tracking) and (result := self._track(frame, self._state)):
            return result
        return self._search(frame, self._lose(frame))

    def _track(self, frame: Frame, state: Tracking) -> Result | None:
        """None if the target is lost."""
        expected = state.motion.predicted(self.parameters.localisation.motion_lead)
        self._follow_the_light(frame, expected, state)
        weights = WeightMap(self._model, frame, expected, self.settings)
        candidates = [self._verifier.examine(self._model, frame, each) for each in weights.rivals()]
        candidate = self._best(candidates, expected)
        if candidate is None or self._is_lost(candidate, state):
            return None
        box = fitted_box(candidate)
        state.motion = state.motion.moved_to(box)
        if not self._distractors.are_crossing(box):
            self._model = self._model.updated(
                weights.window, candidate.observation(box, state.scene)
            )
            if state.loss_detector.is_quiet:
                self._remember(candidate, candidates, state)
        return self._found(candidate, box)

    def _search(self, frame: Frame, state: Lost) -> Result:
        modes = state.modes(frame, self._distractors.boxes, self.settings)
        candidates = [self._verifier.examine(model, frame, mode) for model, mode in modes]
        found = state.acceptance.update([c for c in candidates if not self._distractors.claim(c)])
        if found:
            return self._resume(found, state)
        self.path, box = candidates[0].mode.path, state.departure.box.intersection(frame.bounds)
        return Result(box, self.confidence_at(frame, box), State.LOST)

    def _best(self, candidates: list[Candidate], expected: Box) -> Candidate | None:
        height_weight = self.parameters.localisation.height_weight
        free = [each for each in candidates if not self._distractors.claim(each, expected)]
        return max(free, key=lambda c: c.score + height_weight * c.mode.height, default=None)

    def _is_lost(self, candidate: Candidate, state: Tracking) -> bool:
        is_lost = state.loss_detector.update(candidate)
        if state.loss_detector.is_on_scenery:
            self._verifier = self._verifier.with_negative(candidate.look)
        return is_lost

    def _follow_the_light(self, frame: Frame, expected: Box, state: Tracking) -> None:
        """Learn the colours afresh if they have all changed at once, and the layout has not."""
        before, state.scene = state.scene, Scene.around(frame, expected, self.settings.bins)
        if (
            bhattacharyya_coefficient(before.colours, state.scene.colours)
            > self.parameters.colour.scene_change
        ):
            return
        weights = WeightMap(self._model, frame, expected, self.settings, in_colour=False)
        patch = self._model.patch(frame, next(weights.modes()).box)
        look = self._verifier.look_of(patch)
        same = look.template @ state.loss_detector.look.template, before.correlation(state.scene)
        if max(same) > self.parameters.colour.same_layout:
            self._model = self._model.recoloured(patch, state.scene)
            self._verifier = self._verifier.with_view(patch, look.histogram, is_vouched_for=True)
            state.loss_detector = LossDetector(look, self.parameters.loss)

    def _remember(self, target: Candidate, candidates: list[Candidate], state: Tracking) -> None:
        """From a good frame: a view of the target and a checkpoint, and what else is there."""
        state.good_frames += 1
        if state.good_frames % self.parameters.verification.interval == 0:
            if self._verifier.is_clear(target):
                patch, histogram = target.patch, target.look.histogram
                self._verifier = self._verifier.with_view(patch, histogram, is_vouched_for=False)
            state.keep(Checkpoint(self._model, self._verifier.views, state.motion.box))
        modes = survey(target, state, self._distractors.boxes, self.settings)
        others = [self._verifier.examine(self._model, target.patch.frame, each) for each in modes]
        self._rule_out([*candidates, *others], target.box)

    def _rule_out(self, candidates: Sequence[Candidate], target: Box) -> None:
        """What is in view beside the target is not the target."""
        for other in candidates:
            if other.box.iou(target) < SAME_OBJECT / 4:
                self._verifier = self._verifier.with_negative(other.look)
                self._distractors.consider(other)

    def _found(self, candidate: Candidate, box: Box) -> Result:
        self.path, visible = candidate.mode.path, box.intersection(candidate.patch.frame.bounds)
        return Result(visible, candidate.cues.confidence, State.TRACKING)

    def _start(self, frame: Frame, box: Box) -> Tracking:
        self._model = model = Model.of(frame, box, self.settings, self.parameters)
        state = self._vouch_for(model.patch(frame, box))
        for mode in first_survey(model, frame, box, self.settings):
            self._rule_out([self._verifier.examine(model, frame, mode)], box)
        return state

    def _vouch_for(self, patch: BoxPatch) -> Tracking:
        histogram, _ = look = self._verifier.look_of(patch)
        verifier = self._verifier.without_negatives_like(histogram)
        self._verifier = verifier.with_view(patch, histogram, is_vouched_for=True)
        self._distractors.drop_at(patch.box)
        self._vouched = Checkpoint(self._model, self._verifier.views, patch.box)
        scene = Scene.around(patch.frame, patch.box, self.settings.bins)
        return Tracking(self._vouched, scene, look)

    def _lose(self, frame: Frame) -> Lost:
        """Undo what was learned since the checkpoint, unless the target is lost already."""
        if isinstance(state := self._state, Tracking):
            rim = state.motion.box.grown(1.1)
            through_edge = rim.intersection(frame.bounds).area < 0.99 * rim.area
            return self._return_to(
                state.checkpoint,
                Departure(state.motion.box, through_edge, state.loss_detector.is_replaced),
            )
        return state

    def _return_to(self, checkpoint: Checkpoint, departure: Departure) -> Lost:
        self._model, views, size = checkpoint
        self._verifier = replace(self._verifier, views=views)
        departure = departure._replace(box=Box.around(departure.box.centre, size.w, size.h))
        models = self._model, self._model, self._vouched.model
        self._state = Lost(departure, models, self.parameters)
        return self._state

    def _resume(self, found: Candidate, state: Lost) -> Result:
        frame, box = found.patch.frame, fitted_box(found)
        if state.departure.was_seen:
            self._model = found.model.resumed(found.matches)
            scene = Scene.around(frame, box, self.settings.bins)
            start = Checkpoint(self._model, self._verifier.views, box)
            self._state = Tracking(start, scene, found.look)
        else:
            self._state = self._start(frame, box)
        return self._found(found, box)

    def correct(self, frame: Frame, box: Box) -> None:
        before, patch = self._state, self._model.patch(frame, box)
        self._model = self._model.taught(patch, Scene.around(frame, box, self.settings.bins))
        self._state = state = self._vouch_for(patch)
        if isinstance(before, Tracking):
            state.continue_from(before)

    def give_up(self) -> None:
        state = self._state
        if isinstance(state, Tracking):
            self._return_to(self._vouched, Departure(state.motion.box))
        elif state.departure.was_seen:
            self._return_to(self._vouched, state.departure)

    def search_for(self, pictures: Sequence[Frame], frame: Frame) -> None:
        self._verifier = Verifier(self.parameters.verification)
        for picture in pictures:
            patch = self._model.patch(picture, picture.bounds)
            histogram = self._verifier.histogram_of(patch)
            self._verifier = self._verifier.with_view(patch, histogram, is_vouched_for=True)
        models = [model_of_picture(p, frame, self.settings, self.parameters) for p in pictures]
        self._model, self._distractors = models[0], Distractors(self.parameters.redetection)
        departure = Departure(first_guess(pictures[0], frame), was_seen=False)
        self._state = Lost(departure, models, self.parameters)

    def move(self, old: Box, new: Box) -> None:
        self._distractors = Distractors(self.parameters.redetection)
        self._vouched = self._vouched._replace(box=self._vouched.box.carried(old, new))
        if isinstance(state := self._state, Tracking):
            start = Checkpoint(
                self._model, self._verifier.views, state.motion.box.carried(old, new)
            )
            self._state = Tracking(start, state.scene, state.loss_detector.look)
        else:
            departure = state.departure._replace(box=state.departure.box.carried(old, new))
            self._state = Lost(departure, state.models, self.parameters)

    def recognises(self, frame: Frame, box: Box) -> bool:
        """A detector frames the target its own way, so the anchor's shape gets a try too."""
        for model in {id(each): each for each in (self._model, self._vouched.model)}.values():
            for framing in box, Box.around(box.centre, box.h * model.anchor.aspect, box.h):
                mode = next(WeightMap(model, frame, framing, self.settings).modes())
                if mode.box.iou(framing) > SAME_OBJECT:
                    identity = self._verifier.examine(model, frame, mode).identity
                    if identity > self.parameters.redetection.detection_identity:
                        return True
        return False

    def confidence_at(self, frame: Frame, box: Box) -> float:
        return self._verifier.confidence(self._verifier.histogram_of(self._model.patch(frame, box)))

    def views(self) -> list[np.ndarray]:
        return [each.picture.copy() for each in self._verifier.views]

    def colour_histograms(self, frame: Frame, box: Box) -> tuple[np.ndarray, np.ndarray]:
        candidate = box_colours(self._model.patch(frame, box), self.settings)
        return self._model.colour.target[:-1].copy(), candidate[:-1]

    def bin_weights(self, _frame: Frame) -> np.ndarray:
        return self._model.colour.back_projection_weights()

    def weight_maps(self, frame: Frame, box: Box) -> tuple[Box, dict[str, np.ndarray]]:
        weights = WeightMap(self._model, frame, box, self.settings)
        maps = {"colour": weights.colours, "correlation filter": weights.responses}
        return weights.window.box, {**maps, "sum": weights.weights}
