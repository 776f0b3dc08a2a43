"""Clips in which the target goes and comes back, and whether a tracker notices both."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from meanshift_tracker_ros.evaluation.metrics import compare
from meanshift_tracker_ros.imaging.box import Box
from meanshift_tracker_ros.tracking.result import State

from .footage import Sequence
from .runs import AnyTracker, run_tracker

# A clip has PLAIN frames with the target, ABSENT without it, and PLAIN with it again.
PLAIN, ABSENT = 20, 25
# A tracker has GRACE frames to notice the loss, and DEADLINE to overlap the target again.
GRACE, DEADLINE, MIN_OVERLAP = 5, 15, 0.3
COVER_SCALE = 1.4

LabelledFrame = tuple[np.ndarray, Box | None]


class Interruption(NamedTuple):
    """The share of absent frames reported as tracking, and whether the target was found again."""

    false_positive_rate: float
    found_again: float


def interrupted(
    sequence: Sequence, other: list[np.ndarray], start: int, seed: int
) -> Iterator[Sequence]:
    """Two clips: a piece of `other` covers the target; or `other` replaces the view, after which
    the target is somewhere else. Time runs on meanwhile, as far as the sequence's length allows.
    """
    shots = [(frame, sequence.labels.get(index)) for index, frame in enumerate(sequence.frames)]
    passed = min(ABSENT, len(shots) - start - 2 * PLAIN)
    before, rest = shots[start : start + PLAIN], shots[start + PLAIN :]
    during = [rest[index * passed // ABSENT] for index in range(ABSENT)]
    after = rest[passed : passed + PLAIN]
    size = shots[0][0].shape[1::-1]
    elsewhere = [cv2.resize(other[index % len(other)], size) for index in range(ABSENT)]
    covered = [_covered(frame, box, elsewhere[0]) for frame, box in during]
    for gap, back in (covered, after), (elsewhere, _moved(after, seed)):
        frames, boxes = zip(*before, *((each, None) for each in gap), *back, strict=True)
        yield Sequence(sequence.name, list(frames), dict(enumerate(boxes)))


def score_interruption(tracker: AnyTracker, clip: Sequence) -> Interruption:
    trace, back = run_tracker(tracker, clip.frames, clip.first_box), PLAIN + ABSENT
    tracking = trace.in_state(State.TRACKING)
    on_target = tracking & (compare(trace, clip.labels).overlap > MIN_OVERLAP)
    return Interruption(
        float(tracking[PLAIN + GRACE : back].mean()), float(on_target[back : back + DEADLINE].any())
    )


def _covered(frame: np.ndarray, box: Box | None, other: np.ndarray) -> np.ndarray:
    height, width = frame.shape[:2]
    covered = frame.copy()
    if box:
        x, y, w, h = map(int, box.grown(COVER_SCALE).intersection(Box(0, 0, width, height)))
        covered[y : y + h, x : x + w] = other[(height - h) // 2 :, (width - w) // 2 :][:h, :w]
    return covered


def _moved(shots: list[LabelledFrame], seed: int) -> list[LabelledFrame]:
    """The pictures rolled by a random amount that keeps the target whole."""
    span = Box.bounding(corner for _, box in shots if box for corner in box.corners)
    room = np.subtract(shots[0][0].shape[1::-1], (span.x + span.w, span.y + span.h))
    least, most = np.minimum((-span.x, -span.y), 0), np.maximum(room, 0)
    right, down = np.random.default_rng(seed).uniform(least, most).astype(int).tolist()
    return [
        (
            np.roll(frame, (down, right), (0, 1)),
            box and box._replace(x=box.x + right, y=box.y + down),
        )
        for frame, box in shots
    ]


def clips_of(sequences: list[Sequence], starts: int) -> Iterator[Sequence]:
    """Both kinds of clip from evenly spread starts in each sequence; its neighbours interrupt."""
    if len(sequences) < 2:
        raise ValueError("interrupted clips need two sequences: one to interrupt the other")
    for index, sequence in enumerate(sequences):
        spare = max(len(sequence.frames) - 2 * PLAIN - ABSENT, 0)
        for turn in range(starts):
            start = spare * turn // starts
            other = sequences[(index + 1 + 7 * turn % (len(sequences) - 1)) % len(sequences)]
            if sequence.labels.get(start) and len(sequence.frames) >= 2 * PLAIN:
                yield from interrupted(sequence, other.frames, start, seed=starts * index + turn)
