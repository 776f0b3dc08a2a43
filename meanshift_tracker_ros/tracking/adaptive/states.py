"""The method is either `Tracking` or `Lost`; each holds what only that state needs."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle

from ...imaging.box import Box
from ...imaging.frame import Frame
from .appearance.colour_model import Backdrop
from .appearance.model import Model
from .box_fitting import fitted_box
from .localisation import Mode, Motion, WeightMap
from .loss_detector import LossDetector
from .memory import Checkpoint, Memory
from .redetection.acceptance import Acceptance, Departure
from .redetection.search import ANY_SIZES, NEAR_SIZES, Search
from .verification import Candidate, Look, Verifier


class Tracking:
    """A loss returns to the older checkpoint: the last good frames may show an occluder."""

    def __init__(self, memory: Memory, frame: Frame, box: Box) -> None:
        self.motion, self.backdrop = Motion(box), Backdrop.around(frame, box)
        self.start_anew(memory, memory.verifier.look_of(memory.model.patch(frame, box)))

    def start_anew(self, memory: Memory, look: Look) -> None:
        self.loss_detector = LossDetector(look, memory.model.config.parameters.loss)
        self.checkpoints: tuple[Checkpoint, Checkpoint] = (memory.checkpoint(self.box),) * 2

    @property
    def box(self) -> Box:
        return self.motion.box

    def departure(self, frame: Frame) -> Departure:
        rim, detector = self.box.grown(1.1), self.loss_detector
        through_edge = rim.intersection(frame.bounds).area < 0.99 * rim.area
        return Departure(self.box, through_edge, detector.look if detector.is_on_scenery else None)


class Lost:
    """It searches with each of the `models` in turn."""

    def __init__(self, departure: Departure, models: Sequence[Model]) -> None:
        self.departure, self.box = departure, departure.box
        self.models, self._turns = models, cycle(models)
        self._parameters = models[0].config.parameters.redetection
        self.acceptance = Acceptance(departure, self._parameters)
        self._search = Search(NEAR_SIZES if departure.was_seen else ANY_SIZES)

    def candidates(self, frame: Frame, memory: Memory) -> list[Candidate]:
        """First at the lead, or else the last place; then in each of this frame's tiles."""
        lead, examine = self.acceptance.lead, partial(self._examine, memory.verifier)
        model, box = (lead.model, fitted_box(lead)) if lead else (self.models[0], self.box)
        near = examine(model, frame, WeightMap(model, frame, box).best())
        model, taken = next(self._turns), [near.box, *memory.distractors.boxes]
        # Most targets come back soon or not at all, so a long search costs one tile a frame.
        is_eager = self.acceptance.frames < self._parameters.eager_frames
        modes = self._search.modes(model, frame, self.box, taken, 1 + is_eager)
        return [near, *(examine(model, frame, each) for each in modes)]

    def _examine(self, verifier: Verifier, model: Model, frame: Frame, mode: Mode) -> Candidate:
        """The scenery is a negative view only in its place: it may still hold half the target."""
        if self.departure.scenery and mode.box.iou(self.box) > 0:
            verifier = verifier.with_negative(self.departure.scenery)
        return verifier.examine(model, frame, mode)
