"""From where mean shift ended to a box that fits the target."""

import math

from ...imaging.box import Box, Point
from ...imaging.frame import Frame
from .model import Sighting

# How much of what structure says about shape, and colour about scale, shape and centre, is taken.
SHAPE_GAIN = 0.6
OUTLINE_SCALE_GAIN, OUTLINE_SHAPE_GAIN, OUTLINE_SHIFT_GAIN = 0.14, 0.1, 0.2
# Outward it counts less: what a box grows over is learned, and then asks for more.
OUTWARD_SHARE = 0.45
# Colour has no say below the first separation from the surroundings, and all from the second.
SEPARATIONS = 0.25, 0.7
# The aspect ratio returns to its anchor by this share a frame, and faster when far from it.
SHAPE_RETURN, STIFFNESS = 0.035, 1.5
MIN_SIDE, MAX_SIDE_IN_FRAMES = 5.0, 1.5


def ramp(value: float, start: float, end: float) -> float:
    """0 up to `start`, and 1 from `end` on."""
    return min(max((value - start) / (end - start), 0.0), 1.0)


def fit(sighting: Sighting, frame: Frame, aspect: float, trust: float) -> tuple[Box, Point]:
    """The box, and the logarithms of how much wider and higher it is than the sighting's."""
    model, close, box = sighting.model, sighting.close, sighting.box
    wider, higher = model.size.growth(close.sizes)
    scale, shape = (wider + higher) / 2, SHAPE_GAIN * (wider - higher) / 2

    say, seen, expected = ramp(model.colour.separation, *SEPARATIONS), close.outline, model.outline
    wider, higher = (
        min(now - usual, OUTWARD_SHARE * (now - usual))
        for now, usual in zip(seen.growth, expected.growth, strict=True)
    )
    scale = trust * (scale + say * OUTLINE_SCALE_GAIN * (wider + higher) / 2)
    shape = trust * (shape + say * OUTLINE_SHAPE_GAIN * (wider - higher) / 2)
    stretch = math.log(box.w / box.h / aspect)
    shape -= min(SHAPE_RETURN * (1 + STIFFNESS * stretch**2), 0.5) * stretch / 2

    x, y = box.centre
    x += say * OUTLINE_SHIFT_GAIN * (seen.shift[0] - expected.shift[0]) * box.w
    y += say * OUTLINE_SHIFT_GAIN * (seen.shift[1] - expected.shift[1]) * box.h
    w = _bounded(box.w, scale + shape, frame.width)
    h = _bounded(box.h, scale - shape, frame.height)
    centre = min(max(x, 0.0), frame.width), min(max(y, 0.0), frame.height)
    return Box.around(centre, w, h), (math.log(w / box.w), math.log(h / box.h))


def _bounded(side: float, growth: float, frame_side: int) -> float:
    return min(max(side * math.exp(growth), min(side, MIN_SIDE)), MAX_SIDE_IN_FRAMES * frame_side)
