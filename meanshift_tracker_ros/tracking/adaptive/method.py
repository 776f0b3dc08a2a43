"""The `adaptive` method, frame by frame."""

import numpy as np

from ...imaging.box import Box, Point
from ...imaging.frame import Frame
from ..result import Result, State
from ..settings import TrackerSettings
from .doubt import Doubt, share_left_behind, trust_in
from .fitting import fit
from .history import History
from .light import seen_in_other_colours, seen_in_other_light
from .model import Model, Sighting
from .motion import Motion
from .picture import first_guess, model_of_picture
from .proof import PROOF_CLEAR, PROOF_NEAR, proof_of, recognised_in
from .recovery import Recovery


class Adaptive:
    """Tracks while `_recovery` is None, and searches otherwise."""

    def __init__(self, frame: Frame, box: Box, settings: TrackerSettings) -> None:
        self.settings = settings
        self.path: list[Point] = []
        self._model = Model(frame, box, settings)
        self._history = History(self._model, box)
        self._picture: Frame | None = None
        self._track_from(box, PROOF_CLEAR)

    def _track_from(self, box: Box, proof: float) -> None:
        self._motion, self._doubt = Motion(box), Doubt(proof)
        self._recovery: Recovery | None = None

    def update(self, frame: Frame) -> Result:
        if self._recovery:
            return self._search(frame, self._recovery)
        field = self._model.field(frame, self._motion.expected(), self.settings)
        candidates = self._model.examine(frame, field, self._motion.box)
        sighting = next((each for each in candidates if not self._is_bystander(frame, each)), None)
        if sighting is None:
            return self._search(frame, self._lose())
        if seen_in_other_light(sighting) or seen_in_other_colours(sighting, frame):
            sighting = sighting.afresh(frame, self.settings)
        self._doubt.note(sighting, proof_of(sighting, frame))
        if self._doubt.too_great:
            recovery = self._lose()
            if share_left_behind(sighting) > 0:
                recovery.bystanders.add(sighting)
            return self._search(frame, recovery)
        return self._accept(frame, sighting)

    def _is_bystander(self, frame: Frame, sighting: Sighting) -> bool:
        """Whether the box would leap to something that was seen beside the target."""
        snapshot = self._history.snapshot
        return bool(snapshot and snapshot.is_leap_aside(self._motion.box, sighting, frame))

    def _accept(self, frame: Frame, sighting: Sighting) -> Result:
        trust = trust_in(sighting.cues)
        box, growth = fit(sighting, frame, self._history.aspect, trust)
        self._model = sighting.model.learned(sighting, box, growth, trust)
        self._history.note(self._model, frame, box, sighting.cues)
        self._motion.move(box, frame)
        self.path = sighting.path
        return self._report(frame, State.TRACKING)

    def _lose(self) -> Recovery:
        history = self._history
        size = history.size_before_doubt
        last = Box.around(self._motion.box.centre, size.w, size.h)
        seen = self._recovery is None or self._recovery.seen
        self._recovery = Recovery(self._model, history.anchor, last, history.snapshot, seen=seen)
        return self._recovery

    def _search(self, frame: Frame, recovery: Recovery) -> Result:
        if self._picture:
            self._model = model = model_of_picture(self._picture, frame, self.settings)
            guess = first_guess(self._picture, frame)
            self._history, self._motion, self._picture = History(model, guess), Motion(guess), None
            self._recovery = recovery = Recovery(model, model, guess, seen=False)
        if sighting := recovery.attempt(frame, self.settings):
            return self._resume(frame, sighting)
        self.path = recovery.path
        return self._report(frame, State.LOST)

    def _resume(self, frame: Frame, sighting: Sighting) -> Result:
        self._track_from(sighting.box, proof_of(sighting, frame))
        if seen_in_other_colours(sighting, frame):
            sighting = sighting.afresh(frame, self.settings)
        return self._accept(frame, sighting)

    def _report(self, frame: Frame, state: State) -> Result:
        box = self._motion.visible
        return Result(box, self.confidence_at(frame, box), state)

    def move_to(self, box: Box) -> None:
        moved = box != self._motion.visible
        self._motion.jump_to(box)
        if moved:
            self._history.reshape(self._motion.box)
        if self._recovery:
            self._recovery.move_to(self._motion.box if moved else self._recovery.last)

    def correct(self, frame: Frame, box: Box) -> None:
        self._model, self._picture = self._model.taught(frame, box), None
        self._history.confirm(self._model, box, is_whole=not _touches_edge(box, frame))
        self._track_from(box, PROOF_NEAR)

    def give_up(self) -> None:
        self._model = self._history.revert()
        self._lose()

    def search_for(self, picture: Frame) -> None:
        """Be lost, and look for the object in `picture` at any place and size."""
        self._picture = picture
        self._lose()

    def recognises(self, frame: Frame, box: Box) -> bool:
        models = dict.fromkeys((self._model, self._history.anchor))
        aspect = self._history.aspect
        return any(recognised_in(box, frame, each, aspect, self.settings) for each in models)

    @property
    def model(self) -> np.ndarray:
        return self._model.colour.target[:-1]

    def candidate(self, frame: Frame, box: Box) -> np.ndarray:
        return self._model.palette.candidate_at(frame, box)[:-1]

    def confidence_at(self, frame: Frame, box: Box) -> float:
        return self._model.colour.similarity(self._model.palette.candidate_at(frame, box))

    def bin_weights(self, _frame: Frame) -> np.ndarray:
        return self._model.colour.back_projection_weights()


def _touches_edge(box: Box, frame: Frame) -> bool:
    return min(box.x, box.y, frame.width - box.x - box.w, frame.height - box.y - box.h) < 1
