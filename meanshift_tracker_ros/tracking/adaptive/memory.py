"""All that is known of one target and of what surrounds it, and how each is learned or undone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...imaging.box import Box
from ...imaging.frame import Frame
from .appearance.colour_model import Backdrop
from .appearance.model import Model
from .appearance.patch import BoxPatch
from .localisation import Mode, WeightMap
from .parameters import Configuration
from .redetection.distractors import SAME_OBJECT, Distractors
from .redetection.search import TILE_CELLS, Search
from .verification import Candidate, Look, PositiveView, Verifier

# Occluders come from beside the target, in sides: more often from left or right.
_NEIGHBOURS = (1, 0), (-1, 0), (0, 1), (1, 0), (-1, 0), (0, -1)
# A box this much larger than the target's holds all that overlaps it much.
_CLEAR = 1.5


class Checkpoint(NamedTuple):
    """What was known of the target in one frame."""

    model: Model
    views: tuple[PositiveView, ...]
    box: Box


class Memory:
    """`model` learns in every frame, `verifier` only in good ones, `vouched` only when told."""

    def __init__(self, frame: Frame, box: Box, config: Configuration, verifier: Verifier) -> None:
        self.model, self.verifier = Model.of(frame, box, config), verifier
        self.distractors = Distractors(config.parameters.redetection)
        self._scan, self._good_frames = Search((0,)), 0
        self.vouch_for(self.model.patch(frame, box))

    def examine(self, frame: Frame, modes: Iterable[Mode]) -> list[Candidate]:
        return [self.verifier.examine(self.model, frame, each) for each in modes]

    def checkpoint(self, box: Box) -> Checkpoint:
        return Checkpoint(self.model, self.verifier.views, box)

    def return_to(self, checkpoint: Checkpoint) -> None:
        self.model, self.verifier = checkpoint.model, replace(self.verifier, views=checkpoint.views)

    def vouch_for(self, patch: BoxPatch) -> None:
        look = self.verifier.look_of(patch)
        verifier = self.verifier.without_negatives_like(look)
        self.verifier = verifier.with_view(patch, look, is_vouched_for=True)
        self.distractors.drop_at(patch.box)
        self.vouched = self.checkpoint(patch.box)

    def relight(self, patch: BoxPatch, look: Look, backdrop: Backdrop) -> None:
        self.model = self.model.recoloured(patch, backdrop)
        self.verifier = self.verifier.with_view(patch, look, is_vouched_for=True)

    def survey(self, frame: Frame, box: Box) -> None:
        """Around a new target: the two places that look most like it, and those beside it."""
        tile, taken = WeightMap(self.model, frame, box, TILE_CELLS), [box.grown(_CLEAR)]
        for turn in range(2):
            taken.append((mode := tile.best(taken)).box)
            self._rule_out(self.examine(frame, [mode, *_neighbour(frame, box, turn)]), box)

    def remember(self, target: Candidate, candidates: Sequence[Candidate]) -> bool:
        """Now and then: a view, a neighbour or a look-alike. True if a checkpoint is due."""
        self._good_frames = count = self._good_frames + 1
        frame, box, parameters = target.patch.frame, target.box, self.model.config.parameters
        turn, phase = divmod(count, parameters.verification.interval)
        if phase == 0 and self.verifier.is_clear(target):
            self.verifier = self.verifier.with_view(target.patch, target.look, is_vouched_for=False)
        modes = list(_neighbour(frame, box, turn // 2)) if phase == turn % 2 == 1 else []
        if count % parameters.redetection.scan_interval == 2:
            modes += self._scan.modes(
                self.model, frame, box, [box.grown(_CLEAR), *self.distractors.boxes], 1
            )
        # A rival that matches the views better may be the target, after a crossing went wrong.
        rivals = [each for each in candidates if each.cues.confidence < target.cues.confidence]
        self._rule_out([*rivals, *self.examine(frame, modes)], box)
        return phase == 0

    def _rule_out(self, candidates: Iterable[Candidate], target: Box) -> None:
        """What is in view beside the target is not the target."""
        for other in candidates:
            if other.box.iou(target) < SAME_OBJECT / 4:
                self.verifier = self.verifier.with_negative(other.look)
                self.distractors.consider(other)

    def disown(self, frame: Frame, box: Box) -> None:
        """`box` is on another object, so the target may be among those that were beside it."""
        wrong, *beside = self.examine(frame, map(Mode, [box, *self.distractors.boxes]))
        for each in beside:
            self.verifier = self.verifier.without_negatives_like(each.look)
        self.verifier = self.verifier.with_negative(wrong.look)
        self.distractors.forget()
        self.distractors.consider(wrong)

    def recognises(self, frame: Frame, box: Box) -> bool:
        """A detector frames the target its own way, so the anchor's shape gets a try too."""
        least = self.model.config.parameters.redetection.lone_identity
        for model in {id(each): each for each in (self.model, self.vouched.model)}.values():
            for framing in box, Box.around(box.centre, box.h * model.anchor.aspect, box.h):
                mode = WeightMap(model, frame, framing).best()
                is_there = mode.box.iou(framing) > SAME_OBJECT
                if is_there and self.verifier.examine(model, frame, mode).identity > least:
                    return True
        return False


def _neighbour(frame: Frame, box: Box, turn: int) -> Iterator[Mode]:
    right, down = _NEIGHBOURS[turn % len(_NEIGHBOURS)]
    beside = box._replace(x=box.x + right * box.w, y=box.y + down * box.h)
    if frame.bounds.contains(beside.centre):
        yield Mode(beside)
