"""The view that a user or a detector last vouched for, which the box is aligned to against drift.

After Matthews, Ishikawa and Baker, "The template update problem" (2004): one Gauss-Newton step.
"""

import math

import numpy as np

from .features import centred, unit
from .outline import outline_of
from .patch import BoxPatch, pooling
from .scale_filter import PARTS, POOLING, REACH

_STEP = 0.05
# The linear model holds for changes up to this.
_VALID = 0.1
_SHIFTED = [pooling(PARTS, REACH, each) for each in (-_STEP, _STEP)]
_GROWN = [pooling(PARTS, REACH * math.exp(each)) for each in (-_STEP, _STEP)]


def _template(planes: np.ndarray, across: np.ndarray, down: np.ndarray) -> np.ndarray:
    return unit(centred((down @ planes @ across.T).reshape(len(planes), -1)).ravel())


def template_of(patch: BoxPatch) -> np.ndarray:
    """The patch's features in 10x10 parts, as a unit vector: finer than a histogram."""
    return _template(patch.planes, POOLING, POOLING)


class Anchor:
    def __init__(self, patch: BoxPatch, colour_weights: np.ndarray) -> None:
        self.aspect = patch.box.w / patch.box.h
        self.outline, self.contrast = outline_of(colour_weights.take(patch.bins))
        self.template = template_of(patch)
        slopes = []
        for less, more in _SHIFTED, _GROWN:
            for a, b in ((less, POOLING), (more, POOLING)), ((POOLING, less), (POOLING, more)):
                slopes.append(_template(patch.planes, *a) - _template(patch.planes, *b))
        jacobian = np.array(slopes) / np.float32(2 * _STEP)
        normal = jacobian @ jacobian.T + 1e-3 * np.eye(4, dtype=np.float32)
        self._solver = np.linalg.solve(normal, jacobian)

    def alignment(self, template: np.ndarray) -> np.ndarray:
        """The change that aligns the box of a patch with this template."""
        return (self._solver @ (template - self.template)).clip(-_VALID, _VALID)
