"""From where mean shift ended to a box that fits the target.

A change of a box is four numbers: its shift right and down in sides, and the logarithms of its
growth in width and in height.
"""

import math

import numpy as np

from ...imaging.box import Box
from .localisation import nearest_inside
from .verification import Candidate

MIN_SIDE, MAX_SIDE_IN_FRAMES = 5.0, 1.5
_WHOLE = 0.99
# The outline has no say below the first separation of colours, and all from the second.
_BLURRED, _DISTINCT = 0.25, 0.7


def fitted_box(candidate: Candidate) -> Box:
    model = candidate.model
    parameters, box, anchor = model.config.parameters.box, candidate.box, model.anchor
    wider, higher = model.scale.growth(candidate.patch)
    scale, shape = (wider + higher) / 2, parameters.aspect_gain * (wider - higher) / 2
    change = np.array([0, 0, scale + shape, scale - shape])

    say = min(max((model.colour.separation - _BLURRED) / (_DISTINCT - _BLURRED), 0.0), 1.0)
    gains = [parameters.outline_shift_gain] * 2 + [parameters.outline_size_gain] * 2
    change += say * (candidate.outline - anchor.outline) * gains
    change *= model.trust_in(candidate.cues.response)

    stretch = math.log(box.w / box.h / anchor.aspect)
    pull = min(parameters.aspect_return * (1 + parameters.aspect_stiffness * stretch**2), 0.5)
    change += 0, 0, -pull * stretch / 2, pull * stretch / 2

    share = parameters.anchor_gain * candidate.cues.anchor**parameters.anchor_selectivity
    change += share * (anchor.alignment(candidate.look.template) - change)
    return _changed(box, change.tolist(), candidate.patch.frame.bounds)


def _changed(box: Box, change: list[float], bounds: Box) -> Box:
    (right, down, wider, higher), (x, y), visible = change, box.centre, box.intersection(bounds)
    cut = visible.w < _WHOLE * box.w, visible.h < _WHOLE * box.h
    if cut == (True, False):
        shown_end = int(box.x < 0) - int(box.x + box.w > bounds.w)
        right, wider = _along_a_cut(right, wider, higher, shown_end)
        higher = wider
    elif cut == (False, True):
        shown_end = int(box.y < 0) - int(box.y + box.h > bounds.h)
        down, higher = _along_a_cut(down, higher, wider, shown_end)
        wider = higher
    centre = nearest_inside((x + right * box.w, y + down * box.h), bounds)
    return Box.around(centre, _grown(box.w, wider, bounds.w), _grown(box.h, higher, bounds.h))


def _along_a_cut(shift: float, growth: float, across: float, end: int) -> tuple[float, float]:
    """Shift and growth from the `end` that shows: 1 is right or below, -1 the other, 0 neither.

    The image's edge looks like the target's own, so nothing was measured at an end that it cuts.
    """
    outward = end * shift + growth / 2 if end else across / 2
    return end * (outward - across / 2) / 2, outward + across / 2


def _grown(side: float, growth: float, frame_side: float) -> float:
    return min(max(side * math.exp(growth), min(side, MIN_SIDE)), MAX_SIDE_IN_FRAMES * frame_side)
