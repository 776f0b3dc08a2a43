"""What the tracker learns from frame to frame. Learning gives a new model and leaves the old."""

import math
from typing import NamedTuple

import numpy as np

from ....imaging.box import Box, Point
from ....imaging.frame import Frame
from ...settings import TrackerSettings
from ..parameters import AdaptiveParameters
from .anchor import Anchor
from .colour_model import ColourModel, Scene, colours_in
from .correlation_filter import CELLS, CorrelationFilter, spectrum_of
from .features import blank_outside, cells_of, halved
from .patch import BoxPatch, bins_of
from .scale_filter import ScaleFilter, size_spectrum

# A young model is the plain mean of what it has seen, where the first frame counts as so many.
_FIRST_FRAMES = 10
# The first frame matches itself better than any later one will.
_LATER_RESPONSE = 0.8
_RESPONSE_RATE, _VOUCHED_RATE = 0.06, 0.2


class Window(NamedTuple):
    """A square of cells over `box`: its pixels, and the spectrum of their features."""

    box: Box
    pixels: np.ndarray
    spectrum: np.ndarray

    @classmethod
    def read(cls, frame: Frame, box: Box, cells: int, parameters: AdaptiveParameters) -> "Window":
        # Samples further apart than two pixels gain nothing from blending.
        pixels = frame.sample(box, (2 * cells, 2 * cells), smooth=box.area < (4 * cells) ** 2)
        planes = cells_of(pixels, parameters.features, signed=False).planes
        return cls(box, pixels, spectrum_of(blank_outside(planes, box, frame)))

    def offset_of(self, point: Point) -> Point:
        """How many cells an image point is from the centre."""
        (x, y), cells = self.box.centre, self.spectrum.shape[-1]
        return (point[0] - x) * cells / self.box.w, (point[1] - y) * cells / self.box.h


def _window_around(box: Box, extent: Point, cells: int) -> Box:
    return Box.around(box.centre, box.w * cells / extent[0], box.h * cells / extent[1])


class Matches(NamedTuple):
    """Bhattacharyya coefficients with the nearest remembered view of each kind."""

    positive: float
    vouched: float
    negative: float


class Observation(NamedTuple):
    """One frame's target: the patch where it was found, and the box that was then fitted to it."""

    patch: BoxPatch
    sizes: np.ndarray
    scene: Scene
    box: Box
    response: float
    matches: Matches


class Model(NamedTuple):
    """`extent` is how many cells of a window the target spans."""

    settings: TrackerSettings
    parameters: AdaptiveParameters
    extent: Point
    filter: CorrelationFilter
    scale: ScaleFilter
    colour: ColourModel
    anchor: Anchor
    usual_response: float
    usual: Matches
    age: int = 0

    @classmethod
    def of(
        cls, frame: Frame, box: Box, settings: TrackerSettings, parameters: AdaptiveParameters
    ) -> "Model":
        side, step = CELLS / parameters.filter.context, parameters.box.scale_step
        stretch = min(max((box.w / box.h) ** parameters.filter.stretch, 0.5), 2.0)
        extent = side * stretch, side / stretch
        window = Window.read(frame, _window_around(box, extent, CELLS), CELLS, parameters)
        correlation = CorrelationFilter(window.spectrum, extent, parameters.filter)
        response = _LATER_RESPONSE * float(correlation.response(window.spectrum).max()) + 0.01
        patch = BoxPatch(frame, box, settings.bins, parameters.features)
        scale = ScaleFilter.of(size_spectrum(patch.planes, step), step)
        colours = colours_in(patch, Scene.around(frame, box, settings.bins), settings)
        colour = ColourModel(*colours, parameters.colour)
        anchor, typical = Anchor(patch, colour.weights), parameters.verification
        usual = Matches(typical.typical_match, typical.typical_match, typical.typical_negative)
        return cls(
            settings, parameters, extent, correlation, scale, colour, anchor, response, usual
        )

    def patch(self, frame: Frame, box: Box) -> BoxPatch:
        return BoxPatch(frame, box, self.settings.bins, self.parameters.features)

    def window_around(self, box: Box, cells: int = CELLS) -> Box:
        return _window_around(box, self.extent, cells)

    def read(self, frame: Frame, box: Box, cells: int = CELLS) -> Window:
        """The window around a target in `box`."""
        return Window.read(frame, self.window_around(box, cells), cells, self.parameters)

    def colour_weights(self, window: Window, frame: Frame) -> np.ndarray:
        """Each cell's chance of being the target's."""
        bins = bins_of(window.pixels, window.box, frame, self.settings.bins)
        return halved(self.colour.weights.take(bins))

    def updated(self, window: Window, observation: Observation) -> "Model":
        """After a frame with the target in view. The filter and the rest take turns."""
        parameters, age = self.parameters, self.age + 1
        patch, sizes, scene, box, response, matches = observation
        trust = self.trust_in(response)

        def rate(least: float) -> float:
            return 2 * trust**2 * max(least, 1 / (age + _FIRST_FRAMES))

        correlation, scale, colour = self.filter, self.scale, self.colour
        if age % 2:
            offset = window.offset_of(box.centre)
            correlation = correlation.updated(window.spectrum, offset, rate(parameters.filter.rate))
        else:
            growth = math.log(box.w / patch.box.w), math.log(box.h / patch.box.h)
            scale = scale.updated(sizes, growth, rate(parameters.box.scale_rate))
            colours = colours_in(patch, scene, self.settings)
            colour = colour.updated(colours, rate(parameters.colour.rate))
        response_step = trust * _RESPONSE_RATE * (max(response, 0.05) - self.usual_response)
        slowly = 1 / (age + 1) if age < _FIRST_FRAMES else parameters.verification.usual_rate
        return self._replace(
            filter=correlation,
            scale=scale,
            colour=colour,
            usual_response=self.usual_response + response_step,
            usual=Matches(
                *(old + slowly * (new - old) for old, new in zip(self.usual, matches, strict=True))
            ),
            age=age,
        )

    def trust_in(self, response: float) -> float:
        return min(max(response / self.usual_response, 0.0), 1.0)

    def taught(self, patch: BoxPatch, scene: Scene) -> "Model":
        """After a frame in which someone vouched for the patch's box."""
        spectrum, rate = self.read(patch.frame, patch.box).spectrum, _VOUCHED_RATE
        colour = self.colour.updated(colours_in(patch, scene, self.settings), rate)
        return self._replace(
            filter=self.filter.updated(spectrum, (0, 0), rate),
            scale=self.scale.updated(size_spectrum(patch.planes, self.scale.step), (0, 0), rate),
            colour=colour,
            anchor=self.anchor if patch.is_at_the_edge else Anchor(patch, colour.weights),
        )

    def resumed(self, matches: Matches) -> "Model":
        """A target that comes back may look less like its views, and go on looking so."""
        return self._replace(usual=matches._replace(negative=self.usual.negative))

    def recoloured(self, patch: BoxPatch, scene: Scene) -> "Model":
        """With the patch's colours in place of all that it knew of colour."""
        colour = ColourModel(*colours_in(patch, scene, self.settings), self.parameters.colour)
        return self._replace(colour=colour, anchor=Anchor(patch, colour.weights))
