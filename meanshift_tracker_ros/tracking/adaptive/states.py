"""The method is either `Tracking` or `Lost`; each holds what only that state needs."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import NamedTuple

from ...imaging.box import Box
from ...imaging.frame import Frame
from ..settings import TrackerSettings
from .appearance.colour_model import Scene
from .appearance.model import Model
from .box_fitting import fitted_box
from .localisation import Mode, Motion, WeightMap
from .loss_detector import LossDetector
from .parameters import AdaptiveParameters
from .redetection.acceptance import Acceptance, Departure
from .redetection.search import ANY_SIZES, NEAR_SIZES, Search
from .verification import Look, PositiveView


class Checkpoint(NamedTuple):
    """What was known of the target in one frame."""

    model: Model
    views: tuple[PositiveView, ...]
    box: Box


class Tracking:
    """`scene` is the last frame's, to tell a change of light by."""

    def __init__(self, start: Checkpoint, scene: Scene, look: Look) -> None:
        self.motion, self.scene = Motion(start.box), scene
        self.loss_detector = LossDetector(look, start.model.parameters.loss)
        self.search, self.good_frames = Search((0,)), 0
        self.checkpoint = self._next_checkpoint = start

    @property
    def box(self) -> Box:
        return self.motion.box

    def continue_from(self, earlier: "Tracking") -> None:
        """A correction changes neither the target's velocity nor whose turn it is to be seen."""
        self.motion = self.motion._replace(velocity=earlier.motion.velocity)
        self.search, self.good_frames = earlier.search, earlier.good_frames

    def keep(self, checkpoint: Checkpoint) -> None:
        """It counts only once another follows: the last good frames may show an occluder."""
        self.checkpoint, self._next_checkpoint = self._next_checkpoint, checkpoint


class Lost:
    """It searches with each of the `models` in turn."""

    def __init__(
        self, departure: Departure, models: Sequence[Model], parameters: AdaptiveParameters
    ) -> None:
        self.departure, self.models, self._turns = departure, models, cycle(models)
        self.acceptance = Acceptance(departure, parameters.redetection)
        self._search = Search(NEAR_SIZES if departure.was_seen else ANY_SIZES)
        self._tiles = parameters.redetection.tiles

    @property
    def box(self) -> Box:
        return self.departure.box

    def modes(
        self, frame: Frame, taken: list[Box], settings: TrackerSettings
    ) -> Iterator[tuple[Model, Mode]]:
        """First at the lead, or else the last place; then in each of this frame's tiles."""
        lead, last = self.acceptance.lead, self.departure.box
        model, box = (lead.model, fitted_box(lead)) if lead else (self.models[0], last)
        near = next(WeightMap(model, frame, box, settings).modes())
        yield model, near
        model = next(self._turns)
        for tile in islice(self._search.tiles(model, frame, last, taken, settings), self._tiles):
            yield model, next(tile.modes(taken=[near.box, *taken]))
