"""Pictures of the moments that explain a score."""

from typing import NamedTuple

import cv2
import numpy as np

from ..imaging.box import Box
from ..imaging.drawing import STATE_COLOURS, TRUTH_COLOUR
from ..imaging.frame import Frame
from ..tracking.result import Result, State
from .assessment import Assessment
from .failures import Spell, longest
from .metrics import compare
from .summary import describe, trouble

SIDE = 480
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
    scale = SIDE / max(frame.width, frame.height)
    size = max(round(frame.width * scale), 1), max(round(frame.height * scale), 1)
    canvas = cv2.resize(frame.bgr(), size, interpolation=cv2.INTER_AREA)
    shown = result.box if result.state is not State.IDLE else None
    # The true box is the wider, so that it shows from under one that fits it.
    for box, colour, width in ((truth, TRUTH_COLOUR, 4), (shown, STATE_COLOURS[result.state], 2)):
        if box:
            corners = np.rint(box.rescaled(scale, scale).corners).clip(-SIDE, 2 * SIDE)
            cv2.polylines(canvas, [corners.astype(np.int32)], True, colour, width)
    return cv2.imencode(".jpg", canvas, (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes()
