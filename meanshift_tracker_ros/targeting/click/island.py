"""An object alone on a plain backdrop, whose outline is known wherever on it the click fell."""

from collections.abc import Sequence

import cv2
import numpy as np

from ...imaging.box import Box, Point
from ...imaging.frame import Frame
from .centre_surround import CentreSurround
from .patch import Patch

# How many pixels of a patch around the object must be plain.
MOAT = 8
# Most of the outline is this many times steeper than nearly all of the moat.
CLARITY = 8.0
# The gradient of a noiseless wall counts as this much, so that a faint stain is no island.
FLOOR = 0.3
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def island_box(frame: Frame, patches: Sequence[Patch], point: Point) -> Box | None:
    """The island under the point in the first patch that shows one."""
    for patch in patches:
        land = patch.piece_at(point, ~patch.backdrop)
        if land.any() and _is_alone(patch, land):
            box = CentreSurround(frame, patch.box_of(land), alone=True).tightened(point)
            return None if _is_scenery(box, frame) else box
    return None


def _is_alone(patch: Patch, land: np.ndarray) -> bool:
    offshore = cv2.distanceTransform((~land).view(np.uint8), cv2.DIST_C, 3) * patch.visible
    moat = (offshore > 1) & (offshore <= MOAT)
    if moat.sum() < land.sum() / 8:
        return False
    gradient = patch.gradient
    outline = cv2.dilate(gradient, _NEIGHBOURS)[offshore == 1]
    roughness = np.sort(gradient[moat])[int(0.8 * moat.sum())]
    return bool((outline > CLARITY * (roughness + FLOOR)).mean() > 0.75)


def _is_scenery(box: Box, frame: Frame) -> bool:
    """Whether it is large and reaches the frame's edge: the click then means a part of it."""
    inland = all(map(frame.bounds.grown(0.999).contains, box.corners))
    return box.area > frame.bounds.area / 6 and not inland
