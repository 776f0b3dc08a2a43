"""What the tracker learns from frame to frame. Learning gives a new model and leaves the old."""

import math
from typing import NamedTuple

import numpy as np

from ....imaging.box import Box, Point
from ....imaging.frame import Frame
from ..parameters import Configuration
from .anchor import Anchor
from .colour_model import Backdrop, ColourModel, colours_in
from .correlation_filter import CELLS, CorrelationFilter, spectrum_of
from .features import blank_outside, cells_of
from .patch import BoxPatch, bins_of
from .scale_filter import ScaleFilter

# A young model is the plain mean of what it has seen, where the first frame counts as so many.
_FIRST_FRAMES = 10
# The first frame matches itself better than any later one will.
_LATER_RESPONSE = 0.8
_RESPONSE_RATE, _VOUCHED_RATE = 0.06, 0.2
_STAGE = 384


class Window(NamedTuple):
    """A square of cells over `box`: its pixels, and the spectrum of their features."""

    box: Box
    pixels: np.ndarray
    spectrum: np.ndarray

    @classmethod
    def read(cls, frame: Frame, box: Box, cells: int, config: Configuration) -> "Window":
        # Samples further apart than two pixels gain nothing from blending.
        pixels = frame.sample(box, (2 * cells, 2 * cells), smooth=box.area < (4 * cells) ** 2)
        planes = cells_of(pixels, config.parameters.features, signed=False).planes
        return cls(box, pixels, spectrum_of(blank_outside(planes, box, frame)))

    def offset_of(self, point: Point) -> Point:
        """How many cells an image point is from the centre."""
        (x, y), cells = self.box.centre, self.spectrum.shape[-1]
        return (point[0] - x) * cells / self.box.w, (point[1] - y) * cells / self.box.h


def window_around(box: Box, extent: Point, cells: int) -> Box:
    return Box.around(box.centre, box.w * cells / extent[0], box.h * cells / extent[1])


class Matches(NamedTuple):
    """Bhattacharyya coefficients with the nearest view of each kind, and the colour contrast."""

    positive: float
    vouched: float
    negative: float
    contrast: float


class Model(NamedTuple):
    """`extent` is how many cells of a window the target spans."""

    config: Configuration
    extent: Point
    filter: CorrelationFilter
    scale: ScaleFilter
    colour: ColourModel
    anchor: Anchor
    usual_response: float
    usual: Matches
    age: int = 0

    @classmethod
    def of(cls, frame: Frame, box: Box, config: Configuration) -> "Model":
        parameters, patch = config.parameters, BoxPatch(frame, box, config)
        side = CELLS / parameters.filter.context
        stretch = min(max((box.w / box.h) ** parameters.filter.stretch, 0.5), 2.0)
        extent = side * stretch, side / stretch
        spectrum = Window.read(frame, window_around(box, extent, CELLS), CELLS, config).spectrum
        correlation = CorrelationFilter(spectrum, extent, parameters.filter)
        response = _LATER_RESPONSE * float(correlation.response(spectrum).max()) + 0.01
        scale = ScaleFilter.of(patch, parameters.box.scale_step)
        colour = ColourModel(*colours_in(patch), parameters.colour)
        anchor, typical = Anchor(patch, colour.weights), parameters.verification
        usual = Matches(1.0, 1.0, typical.typical_negative, anchor.contrast)
        return cls(config, extent, correlation, scale, colour, anchor, response, usual)

    @classmethod
    def of_picture(cls, picture: Frame, frame: Frame, config: Configuration) -> "Model":
        """A cropped picture shows no surroundings, so it is learned in front of the frame."""
        stage = frame.sample(frame.bounds, (_STAGE, _STAGE))
        shrink = _STAGE / 6 / max(picture.width, picture.height)
        w, h = (max(round(side * shrink), 2) for side in (picture.width, picture.height))
        x, y = (_STAGE - w) // 2, (_STAGE - h) // 2
        stage[y : y + h, x : x + w] = picture.sample(picture.bounds, (w, h))
        return cls.of(Frame.of(stage), Box(x, y, w, h), config)

    def patch(self, frame: Frame, box: Box) -> BoxPatch:
        return BoxPatch(frame, box, self.config)

    def read(self, frame: Frame, box: Box, cells: int = CELLS) -> Window:
        """The window around a target in `box`."""
        return Window.read(frame, window_around(box, self.extent, cells), cells, self.config)

    def colour_weights(self, pixels: np.ndarray, window: Box, frame: Frame) -> np.ndarray:
        """The chance of being the target's, for each of a window's pixels."""
        return self.colour.weights.take(bins_of(pixels, window, frame, self.config.settings.bins))

    def updated(
        self,
        window: Window,
        patch: BoxPatch,
        backdrop: Backdrop,
        box: Box,
        response: float,
        seen: Matches,
    ) -> "Model":
        """After a frame where `box` was fitted to the patch. Filter and the rest take turns."""
        parameters, age, trust = self.config.parameters, self.age + 1, self.trust_in(response)

        def rate(least: float) -> float:
            return 2 * trust**2 * max(least, 1 / (age + _FIRST_FRAMES))

        correlation, scale, colour = self.filter, self.scale, self.colour
        if age % 2:
            offset = window.offset_of(box.centre)
            correlation = correlation.updated(window.spectrum, offset, rate(parameters.filter.rate))
        else:
            growth = math.log(box.w / patch.box.w), math.log(box.h / patch.box.h)
            scale = scale.updated(patch, growth, rate(parameters.box.scale_rate))
            colour = colour.updated(colours_in(patch, backdrop), rate(parameters.colour.rate))
        step = trust * _RESPONSE_RATE * (max(response, 0.05) - self.usual_response)
        share = 1 / age if age < _FIRST_FRAMES else parameters.verification.usual_rate
        usual = Matches(*(a + share * (b - a) for a, b in zip(self.usual, seen, strict=True)))
        learned = correlation, scale, colour, self.anchor, self.usual_response + step, usual
        return Model(self.config, self.extent, *learned, age)

    def trust_in(self, response: float) -> float:
        return min(max(response / self.usual_response, 0.0), 1.0)

    def taught(self, patch: BoxPatch) -> "Model":
        """After a frame in which someone vouched for the patch's box."""
        spectrum, rate = self.read(patch.frame, patch.box).spectrum, _VOUCHED_RATE
        colour = self.colour.updated(colours_in(patch), rate)
        return self._replace(
            filter=self.filter.updated(spectrum, (0, 0), rate),
            scale=self.scale.updated(patch, (0, 0), rate),
            colour=colour,
            anchor=self.anchor if patch.is_at_the_edge else Anchor(patch, colour.weights),
        )

    def recoloured(self, patch: BoxPatch, backdrop: Backdrop) -> "Model":
        """With the patch's colours in place of all that it knew of colour."""
        colour = ColourModel(*colours_in(patch, backdrop), self.config.parameters.colour)
        anchor = Anchor(patch, colour.weights)
        usual = self.usual._replace(contrast=anchor.contrast)
        return self._replace(colour=colour, anchor=anchor, usual=usual)
