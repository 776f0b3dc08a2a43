"""Clips made of real frames, in which the right box is known exactly."""

from collections.abc import Iterator

import cv2
import numpy as np

from meanshift_tracker_ros import Box, Result, State, Tracker
from meanshift_tracker_ros.evaluation.metrics import OFF_TARGET, ON_TARGET

from .footage import Sequence
from .runs import run_tracker

# The sensor's noise in grey levels, and how many different patterns of it take turns.
NOISE, PATTERNS = 3, 16
# The exposure steps at the first frame, and the target must still be held at the second.
STEP_FRAME, HELD_FRAME = 10, 30
FIND_FRAMES = 30


def _noisy(frame: np.ndarray, length: int) -> Iterator[np.ndarray]:
    cv2.setRNGSeed(0)
    noises = (cv2.randn(np.empty(frame.shape, np.int16), 0, (NOISE,) * 3) for _ in range(PATTERNS))
    copies = [cv2.add(frame, each, dtype=cv2.CV_8U) for each in noises]
    return (copies[each] for each in np.random.default_rng(0).integers(PATTERNS, size=length))


def overlap_when_still(sequence: Sequence, length: int = 1000) -> float:
    """The IoU of the last box with the first, on copies of the first frame."""
    trace = run_tracker(Tracker(), _noisy(sequence.frames[0], length), sequence.first_box)
    return trace[length - 1].box.iou(trace[0].box)


def after_camera_motion(
    sequence: Sequence, length: int, zoom: float, pan: float
) -> tuple[Result, Box]:
    """The last result and true box, when the first frame zooms and pans by so many target sides.

    The pan is towards the image's centre, so that the target stays in view.
    """
    frame, box = sequence.frames[0], sequence.first_box
    centre, size = np.array(box.centre), frame.shape[1::-1]
    inward = np.divide(size, 2) - centre
    shift = inward * min(pan * box.area**0.5 / (np.hypot(*inward) + 1), 1.5)

    def moved(share: float) -> np.ndarray:
        scale = zoom**share
        matrix = np.column_stack([scale * np.eye(2), (1 - scale) * centre + share * shift])
        matrix[:, 2] += (scale - 1) / 2  # OpenCV puts pixel centres on integers
        return cv2.warpAffine(frame, matrix, size, borderMode=cv2.BORDER_REFLECT)

    trace = run_tracker(Tracker(), map(moved, np.linspace(0, 1, length)), box)
    true = Box.around(tuple(centre + shift), zoom * box.w, zoom * box.h)
    return trace[length - 1], true.intersection(Box(0, 0, *size))


def holds_through_exposure(sequence: Sequence, gain: float) -> bool:
    frames = sequence.frames[: HELD_FRAME + 1]
    frames[STEP_FRAME:] = (cv2.convertScaleAbs(each, alpha=gain) for each in frames[STEP_FRAME:])
    result = run_tracker(Tracker(), frames, sequence.first_box)[HELD_FRAME]
    return _overlap(result, sequence.labels[HELD_FRAME]) > ON_TARGET


def found_from_views(sequence: Sequence) -> str:
    """What a new tracker finds first in the last third, from the views of the first third."""
    third, tracker, new = len(sequence.frames) // 3, Tracker(), Tracker()
    run_tracker(tracker, sequence.frames[:third], sequence.first_box)
    new.init_from_picture(*tracker.views())
    later = range(2 * third, len(sequence.frames))
    start = next((each for each in later if sequence.labels.get(each)), later.start)
    for index in range(start, min(start + FIND_FRAMES, later.stop)):
        if (result := new.update(sequence.frames[index])).state == State.TRACKING:
            overlap = _overlap(result, sequence.labels.get(index))
            if overlap > ON_TARGET or overlap <= OFF_TARGET:
                return "the target" if overlap > ON_TARGET else "something else"
    return "nothing"


def _overlap(result: Result, true: Box | None) -> float:
    return result.box.iou(true) if true and result.state == State.TRACKING else 0.0
