"""All that is known of the target's looks. Learning gives a new model and leaves the old one."""

from copy import copy
from typing import NamedTuple

import cv2
import numpy as np

from ...imaging.box import Box, Point
from ...imaging.frame import Frame
from ..settings import TrackerSettings
from .closeup import CloseUp
from .features import blank_outside, describe, halved, is_mono
from .field import Field, Mode, extent_in_cells
from .hues import Hues
from .likeness import Cues, Memory
from .palette import Palette
from .size import Size
from .structure import CELLS, Structure, answer, spectrum

# Colour's weight beside structure, and how much of the colour around a box counts against it.
COLOUR_WEIGHT, SURROUND_WEIGHT = 1.4, 0.65
# The box and what is around it, in target sides.
CORE, WIDER = 0.9, 1.5
# A lower mode must look this much more like the target to be preferred.
RIVAL_MARGIN = 0.06
# Shares of the model replaced per frame, once it is no longer young.
STRUCTURE_RATE, SIZE_RATE, COLOUR_RATE = 0.025, 0.018, 0.055
# Samples further apart than this many pixels gain nothing from blending.
BLEND_BELOW = 1.7
# The hues learn this share every so many frames: slowly, to notice the target's leaving.
HUE_RATE, HUE_INTERVAL = 0.25, 16
# All learns faster from a detector.
TAUGHT_RATE = 0.2


class Sighting(NamedTuple):
    """A candidate as one `model` sees it; `cues` are the `measured` ones relative to the usual."""

    model: "Model"
    field: Field
    path: list[Point]
    close: CloseUp
    measured: Cues
    cues: Cues

    @property
    def box(self) -> Box:
        return self.close.box

    def afresh(self, frame: Frame, settings: TrackerSettings) -> "Sighting":
        """The same object, as seen by a new model that is made of it."""
        return Model(frame, self.box, settings).find(frame, self.box, settings)


class Model:
    def __init__(self, frame: Frame, box: Box, settings: TrackerSettings) -> None:
        self.age, self.mono, self.is_relit = 0, is_mono(frame, box), False
        self._structures_turn = False
        self.palette, self.extent = Palette(settings), extent_in_cells(box)
        close = CloseUp(frame, box, self.palette, None)
        self.colour, self.hues, self.size = close.colour, Hues.of(close.colour), Size(close.sizes)
        self.outline = close.outline.expected_later()
        seen = self._spectrum_at(frame, box)
        self.structure = Structure(seen, self.extent)
        self.memory = Memory(close, max(float(answer(self.structure.kernel, seen).max()), 0))
        # Even, so that a blur is centred on a cell's corner, as the answers are.
        self._core, self._wider = (
            (2 * round(sides * self.extent[0] / 2), 2 * round(sides * self.extent[1] / 2))
            for sides in (CORE, WIDER)
        )

    def window(self, box: Box, cells: int = CELLS) -> Box:
        """So many cells around a target in `box`."""
        across, down = self.extent
        return Box.around(box.centre, box.w * cells / across, box.h * cells / down)

    def read(self, frame: Frame, window: Box, cells: int) -> tuple[np.ndarray, np.ndarray]:
        """The features and the colour weight of each cell."""
        patch = frame.sample(
            window, (2 * cells, 2 * cells), smooth=window.area < (BLEND_BELOW * 2 * cells) ** 2
        )
        colours = halved(self.colour.weights.take(self.palette.bins(patch, window, frame)))
        return blank_outside(describe(patch), window, frame), colours

    def weights(self, answers: np.ndarray, colours: np.ndarray) -> np.ndarray:
        """How much speaks for a target centred on each cell."""
        core, wider = cv2.blur(colours, self._core), cv2.blur(colours, self._wider)
        blob = cv2.addWeighted(core, COLOUR_WEIGHT, wider, -COLOUR_WEIGHT * SURROUND_WEIGHT, 0)
        blob += answers * (1 / self.memory.usual.answer)
        return blob

    def field(self, frame: Frame, expected: Box, settings: TrackerSettings) -> Field:
        window = self.window(expected)
        features, colours = self.read(frame, window, CELLS)
        seen = spectrum(features)
        answers = answer(self.structure.kernel, seen)
        return Field(window, seen, answers, self.weights(answers, colours), self.extent, settings)

    def examine(self, frame: Frame, field: Field, size: Box) -> list[Sighting]:
        """The one or two modes, the likelier first; colour counts double against a look-alike."""
        sightings = [self._judge(frame, field, mode, size) for mode in field.modes]
        highest, rival = sightings[0].cues, sightings[-1].cues
        lead = rival.likeness + rival.colour - highest.likeness - highest.colour
        return sightings[::-1] if lead > RIVAL_MARGIN else sightings

    def find(self, frame: Frame, expected: Box, settings: TrackerSettings) -> Sighting:
        """The best candidate near `expected`, of its size."""
        return self.examine(frame, self.field(frame, expected, settings), expected)[0]

    def learned(self, sighting: Sighting, box: Box, growth: Point, trust: float) -> "Model":
        """After a frame with the target in `box`. The parts take turns."""
        new, close = copy(self), sighting.close
        new.age = age = self.age + 1
        new._structures_turn, new.is_relit = not self._structures_turn, False
        new.memory = self.memory.learned(close, sighting.measured, trust, age)
        # Twice the weight, since each learns at every other frame. A young model takes the
        # plain mean, in which its first sight counts as 10, 30 or 8 frames.
        weight = 2 * trust * min(sighting.cues.answer, 1)
        if new._structures_turn:
            rate = weight * max(STRUCTURE_RATE, 1 / (age + 10))
            offset = sighting.field.offset_of(box.centre)
            new.structure = self.structure.learned(sighting.field.seen, offset, rate)
        else:
            rate = weight * max(SIZE_RATE, 1 / (age + 30))
            new.size = self.size.learned(close.sizes, growth, rate)
            rate = weight * max(COLOUR_RATE, 1 / (age + 8))
            new.colour = self.colour.learned(close.candidate, close.surroundings(), rate)
        if age // HUE_INTERVAL > self.age // HUE_INTERVAL:
            new.hues = self.hues.learned(new.colour, HUE_RATE)
        return new

    def taught(self, frame: Frame, box: Box) -> "Model":
        """After a frame in which a detector put the target in `box`."""
        new, close = copy(self), CloseUp(frame, box, self.palette, self.colour)
        seen = self._spectrum_at(frame, box)
        middle = answer(self.structure.kernel, seen)[CELLS // 2, CELLS // 2]
        measured = self.memory.measure(close, float(middle), self.hues)
        new.memory = self.memory.taught(close, measured, TAUGHT_RATE)
        new.structure = self.structure.learned(seen, (0, 0), TAUGHT_RATE)
        new.size = self.size.learned(close.sizes, (0, 0), TAUGHT_RATE)
        new.colour = self.colour.learned(close.candidate, close.surroundings(), TAUGHT_RATE)
        new.hues = Hues.of(new.colour)
        return new

    def relit(self, gain: float) -> "Model":
        new = copy(self)
        new.colour, new.is_relit = self.colour.relit(gain), True
        return new

    def _spectrum_at(self, frame: Frame, box: Box) -> np.ndarray:
        return spectrum(self.read(frame, self.window(box), CELLS)[0])

    def _judge(self, frame: Frame, field: Field, mode: Mode, size: Box) -> Sighting:
        close = CloseUp(frame, Box.around(mode.path[-1], size.w, size.h), self.palette, self.colour)
        measured = self.memory.measure(close, mode.answer, self.hues)
        return Sighting(self, field, mode.path, close, measured, self.memory.relative(measured))
