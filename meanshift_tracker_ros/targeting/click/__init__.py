"""Click to track: the box of the object under a point."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from ...imaging.box import Box, Point
from ...imaging.frame import Frame
from .centre_surround import CentreSurround
from .island import island_box
from .objectness import likeliest_box
from .patch import Patch

# The object's size is unknown, so windows of these shares of the frame's shorter side are read.
WINDOW_SIZES = (2, 1, 1 / 2, 1 / 4, 1 / 8)
# Colours within this many L*u*v* units of each other make a blank surface.
BLANK = 5.0
# The log-odds under which no box holds an object. Real targets score about 9 to 22.
MIN_SCORE = 7.5
# A box whose colours match its surroundings better than this holds only texture or noise.
MAX_SIMILARITY = 0.975


def box_at(frame: Frame | np.ndarray, point: Iterable[float]) -> Box:
    """The box of the object at `point`; a `ValueError` says why there is none."""
    frame = Frame.of(frame)
    x, y = click = _checked(point, frame)
    side = min(frame.width, frame.height)
    patches = [Patch(frame, Box.around(click, side, side).grown(each)) for each in WINDOW_SIZES]
    box = island_box(frame, patches, click)
    if box is None:
        if _is_blank(patches, click):
            raise ValueError(f"there is only blank background at ({x:g}, {y:g})")
        box, score = likeliest_box(patches, side)
        contrast = CentreSurround(frame, box)
        if score < MIN_SCORE or contrast.similarity > MAX_SIMILARITY:
            raise ValueError(f"nothing stands out from the background at ({x:g}, {y:g})")
        box = contrast.tightened(click)
    return box.intersection(frame.bounds)


def _checked(point: Iterable[float], frame: Frame) -> Point:
    try:
        x, y = map(float, point)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"a point is two numbers x, y, not {point!r}") from None
    if not frame.bounds.contains((x, y)):
        raise ValueError(f"point ({x:g}, {y:g}) is outside the {frame.width}x{frame.height} image")
    return x, y


def _is_blank(patches: Sequence[Patch], click: Point) -> bool:
    """Whether one colour surrounds the click, and runs on too far to be an object's."""
    runs_on = [each.backdrop[each.index_of(click)] for each in patches]
    # If it does so at every scale, the click may be nearer to something else.
    middle = slice(3, 5) if all(runs_on) else slice(1, 7)
    blocks = cv2.resize(patches[-1].luv, (8, 8), interpolation=cv2.INTER_AREA)[middle, middle]
    spread = np.linalg.norm(blocks - np.median(blocks, axis=(0, 1)), axis=2).max()
    return spread < BLANK and any(runs_on[:2])
