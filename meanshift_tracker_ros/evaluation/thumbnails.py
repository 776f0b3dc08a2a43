"""Pictures of the moments that explain a score."""

from typing import NamedTuple

import cv2
import numpy as np

from ..imaging.box import Box
from ..imaging.drawing import STATE_COLOURS, TRUTH_COLOUR, Colour
from ..imaging.frame import Frame
from ..tracking.result import Result, State
from .assessment import Assessment
from .failures import Spell, longest
from .metrics import compare
from .summary import describe, trouble

SIDE = 480
# A box that would be smaller than this is also shown enlarged, with some of its surroundings.
SMALL_BOX, INSET_SIDE, INSET_BOXES = 48, 236, 3
SPELLS_SHOWN = 3
OVERVIEW_PICTURES = 4


class Thumbnail(NamedTuple):
    tracker: str
    what: str
    when: str
    jpeg: bytes


def thumbnails(assessment: Assessment) -> list[Thumbnail]:
    """By tracker, in order of time. The recording is read again, as far as the last picture."""
    wanted = [(name, each) for name in assessment.traces for each in _moments(assessment, name)]
    missing = {spell.first for _, spell in wanted}
    pictures: dict[tuple[str, Spell], bytes] = {}
    with assessment.plan.open(lambda _: None) as recording:
        images = (image for image in recording.images() if image.index in missing)
        while missing and (image := next(images, None)):
            missing.remove(image.index)
            frame, truth = image.frame(), assessment.labels.get(image.index)
            for name, spell in wanted:
                if spell.first == image.index:
                    trace = assessment.traces[name]
                    result = trace[int(np.searchsorted(trace.frames, image.index))]
                    pictures[name, spell] = _picture(frame, result, truth)
    return [
        Thumbnail(name, spell.what, describe(spell, assessment), pictures[name, spell])
        for name, spell in wanted
        if (name, spell) in pictures
    ]


def _moments(assessment: Assessment, tracker: str) -> list[Spell]:
    """The start, the longest trouble or else the worst frame, and without truth an overview."""
    trace = assessment.traces[tracker]
    tracking = trace.in_state(State.TRACKING)
    if not (frames := trace.frames[tracking].tolist()):
        return [Spell(frame, frame, "never tracking") for frame in trace.frames[:1].tolist()]
    moments = [Spell(frames[0], frames[0], "start")]
    spells = longest(trouble(assessment, tracker), SPELLS_SHOWN)
    measure, values = "confidence", trace.confidences[tracking]
    if assessment.truth:
        measure, values = "overlap", compare(trace, assessment.labels).overlap[tracking]
    else:
        spaced = np.linspace(0, len(frames) - 1, OVERVIEW_PICTURES + 1, dtype=int)[1:]
        moments += [Spell(frames[row], frames[row], "tracking") for row in spaced]
    if not spells and not np.isnan(values).all():
        frame = frames[np.nanargmin(values)]
        spells = [Spell(frame, frame, f"lowest {measure}, {np.nanmin(values):.2f}")]
    # One picture a frame: trouble outranks the start, and that the overview.
    return sorted({each.first: each for each in moments[::-1] + spells}.values())


def _picture(frame: Frame, result: Result, truth: Box | None) -> bytes:
    # The true box is the wider, so that it shows from under one that fits it.
    outlines = [(truth, TRUTH_COLOUR, 4)] if truth else []
    if result.state is not State.IDLE:
        outlines.append((result.box, STATE_COLOURS[result.state], 2))
    scale = SIDE / max(frame.width, frame.height)
    canvas = _outlined(frame, frame.bounds, scale, outlines)
    views: list[Box] = []
    for box, _, _ in outlines:
        side = max(box.w, box.h)
        if 0 < side * scale < SMALL_BOX and not any(each.contains(box.centre) for each in views):
            views.append(Box.around(box.centre, INSET_BOXES * side, INSET_BOXES * side))
    if views:
        close = [_outlined(frame, each, INSET_SIDE / each.w, outlines) for each in views]
        rows = [canvas, np.hstack([_padded(each, INSET_SIDE + 4) for each in close])]
        canvas = np.vstack([_padded(each, max(row.shape[1] for row in rows)) for each in rows])
    return cv2.imencode(".jpg", canvas, (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes()


def _outlined(
    frame: Frame, view: Box, scale: float, outlines: list[tuple[Box, Colour, int]]
) -> np.ndarray:
    size = max(round(view.w * scale), 1), max(round(view.h * scale), 1)
    if view == frame.bounds:
        canvas = cv2.resize(frame.bgr(), size, interpolation=cv2.INTER_AREA)
    else:
        move = np.array([[scale, 0, (0.5 - view.x) * scale], [0, scale, (0.5 - view.y) * scale]])
        canvas = cv2.warpAffine(frame.bgr(), move, size)
    for box, colour, width in outlines:
        corners = np.rint(box.relative_to(view).rescaled(scale, scale).corners)
        cv2.polylines(canvas, [corners.clip(-SIDE, 2 * SIDE).astype(np.int32)], True, colour, width)
    return canvas


def _padded(picture: np.ndarray, width: int) -> np.ndarray:
    """With white to its right, and a gap below."""
    return np.pad(picture, ((0, 4), (0, width - picture.shape[1]), (0, 0)), constant_values=255)
