"""Where the target's colours end, relative to the box: a second opinion on size and centre."""

import math

import numpy as np

from .patch import BOX_SAMPLES, PATCH_SAMPLES, axis

# The band that straddles an edge of the box reaches this far to either side, in half sides.
_BAND = 0.42


def _band(start: float, end: float) -> np.ndarray:
    centres = axis(PATCH_SAMPLES)
    return np.clip(np.minimum(centres - start, end - centres) * BOX_SAMPLES / 2 + 0.5, 0, 1)


def _masks() -> np.ndarray:
    """Means over the core, either edge and the far outside: first across, then down."""
    core, far = _band(_BAND - 1, 1 - _BAND), _band(-9, -1 - _BAND) + _band(1 + _BAND, 9)
    bands = core, _band(-1 - _BAND, _BAND - 1), _band(1 - _BAND, 1 + _BAND), far
    across = [np.outer(_band(-1, 1), band) for band in bands]
    masks = [mask.ravel() / mask.sum() for mask in across + [each.T for each in across]]
    return np.array(masks, np.float32)


_MASKS = _masks()


def outline_of(weights: np.ndarray) -> tuple[np.ndarray, float]:
    """From a patch's colour weights: the outline, as a change of the box, and its contrast."""
    means = (_MASKS @ weights.ravel()).tolist()
    (right, wider), (down, higher) = _along(*means[:4]), _along(*means[4:])
    contrast = (means[0] - means[3] + means[4] - means[7]) / 2
    return np.array([right, down, wider, higher]), contrast


def _along(core: float, before: float, after: float, far: float) -> tuple[float, float]:
    """Shift and growth along one axis, from how far each edge's band is filled."""
    full = max(core - far, 0.1)
    before, after = (min(max((each - far) / full, 0.0), 1.2) for each in (before, after))
    return _BAND / 2 * (after - before), math.log(1 + _BAND * (before + after - 1))
