"""Where to look, while the target is in view, for what might later be taken for it."""

from collections.abc import Iterator
from itertools import islice

from ...imaging.box import Box
from ...imaging.frame import Frame
from ..settings import TrackerSettings
from .appearance.model import Model
from .localisation import Mode, WeightMap
from .redetection.search import TILE_CELLS
from .states import Tracking
from .verification import Candidate

# Occluders come from beside the target, in sides: more often from left or right.
_NEIGHBOURS = (1, 0), (-1, 0), (0, 1), (1, 0), (-1, 0), (0, -1)
_FIRST_LOOK_ALIKES = 2
# A box this much larger than the target's holds all that overlaps it much.
_CLEAR = 1.5


def first_survey(model: Model, frame: Frame, box: Box, settings: TrackerSettings) -> Iterator[Mode]:
    """The places near a new target that look most like it, and those left and right of it."""
    tile, taken = WeightMap(model, frame, box, settings, TILE_CELLS), [box.grown(_CLEAR)]
    for _ in range(_FIRST_LOOK_ALIKES):
        yield (mode := next(tile.modes(taken=taken)))
        taken.append(mode.box)
    for turn in range(2):
        yield from _neighbour(frame, box, turn)


def survey(
    target: Candidate, state: Tracking, known: list[Box], settings: TrackerSettings
) -> Iterator[Mode]:
    """Now and then: the best mode of one tile of the frame, or a box beside the target's."""
    model, frame, box = target.model, target.patch.frame, target.box
    parameters = model.parameters.redetection
    if state.good_frames % parameters.scan_interval == 2:
        taken = [box.grown(_CLEAR), *known]
        for tile in islice(state.search.tiles(model, frame, box, taken, settings), 1):
            yield next(tile.modes(taken=taken))
    turn, phase = divmod(state.good_frames, parameters.neighbour_interval)
    if phase == 1:
        yield from _neighbour(frame, box, turn)


def _neighbour(frame: Frame, box: Box, turn: int) -> Iterator[Mode]:
    right, down = _NEIGHBOURS[turn % len(_NEIGHBOURS)]
    beside = box._replace(x=box.x + right * box.w, y=box.y + down * box.h)
    if frame.bounds.contains(beside.centre):
        yield Mode(beside, [], height=0.0, response=0.0)
