"""Every target on the frame: its colour and id, the selection, and where a lost one was."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..imaging.box import Box, Point
from ..imaging.drawing import STATE_COLOURS, Colour, draw_caption
from ..tracking.result import IDLE, State
from .pipeline import TargetReport

# BGR, from the Okabe-Ito palette, which colour-blind readers can tell apart.
_COLOURS: Sequence[Colour] = (
    (66, 228, 240),
    (233, 180, 86),
    (167, 121, 204),
    (115, 158, 0),
    (0, 159, 230),
    (178, 114, 0),
    (0, 94, 213),
)
_BLACK, _WHITE, _FONT = (0, 0, 0), (255, 255, 255), cv2.FONT_HERSHEY_SIMPLEX


def colour_of(target_id: int) -> Colour:
    return _COLOURS[(target_id - 1) % len(_COLOURS)]


def annotate_targets(
    bgr: np.ndarray, targets: Sequence[TargetReport], trail: Sequence[Point] = ()
) -> np.ndarray:
    """A copy of the image. The trail and the caption are the selected target's."""
    canvas, thickness = bgr.copy(), max(round(len(bgr) / 250), 1)
    # The important ones last, and so on top.
    for target in sorted(targets, key=lambda e: (e.selected, e.result.state == State.TRACKING)):
        box, colour = target.last_seen, colour_of(target.id)
        if box is None:
            continue
        tracking = target.result.state == State.TRACKING
        lines = [[*box.corners, box.corners[0]]] if tracking else _corner_marks(box)
        if target.selected:
            _draw_lines(canvas, lines, _WHITE, 2 * thickness + 2)
            lines += [list(trail)] if len(trail) > 1 else []
        _draw_lines(canvas, lines, colour, thickness)
        words = str(target.id), target.class_name if tracking else "lost"
        _draw_label(canvas, " ".join([*filter(None, words)]), box, colour)
    selected = next((each.result for each in targets if each.selected), IDLE)
    caption = f"{selected.state}  {selected.confidence:.2f}"
    draw_caption(canvas, caption, STATE_COLOURS[selected.state])
    return canvas


def _corner_marks(box: Box) -> list[list[Point]]:
    (centre_x, centre_y), marks = box.centre, []
    for x, y in box.corners:
        marks.append([((2 * x + centre_x) / 3, y), (x, y), (x, (2 * y + centre_y) / 3)])
    return marks


def _draw_lines(canvas: np.ndarray, lines: list[list[Point]], colour: Colour, width: int) -> None:
    pixels = [np.rint(np.clip(each, -1e6, 1e6)).astype(np.int32) for each in lines]
    cv2.polylines(canvas, pixels, False, colour, width, cv2.LINE_AA)


def _draw_label(canvas: np.ndarray, text: str, box: Box, colour: Colour) -> None:
    """On the box's top edge, or inside it at the top of the image."""
    scale = max(len(canvas) / 1100, 0.35)
    weight, margin = max(round(2 * scale), 1), round(5 * scale)
    width, height = cv2.getTextSize(text, _FONT, scale, weight)[0]
    left, top = max(round(box.x), 0), max(round(box.y) - height - 2 * margin, 0)
    canvas[top : top + height + 2 * margin, left : left + width + 2 * margin] = colour
    origin = left + margin, top + margin + height
    cv2.putText(canvas, text, origin, _FONT, scale, _BLACK, weight, cv2.LINE_AA)
