"""Other runs through the same footage, which show whether a score is luck."""

from collections.abc import Callable

import cv2
import numpy as np

from meanshift_tracker_ros.evaluation.metrics import Scores, score
from meanshift_tracker_ros.imaging.box import Box

from .footage import Sequence
from .runs import AnyTracker, run_tracker

JITTER = 0.06


def part(sequence: Sequence, which: slice) -> Sequence:
    """Those frames, from the first of them that shows the target."""
    indices = list(range(len(sequence.frames))[which])
    while not sequence.labels.get(indices[0]):
        del indices[0]
    labels = {
        new: sequence.labels[old] for new, old in enumerate(indices) if old in sequence.labels
    }
    return Sequence(sequence.name, [sequence.frames[index] for index in indices], labels)


def _jittered(sequence: Sequence) -> Sequence:
    box, (x, y) = sequence.first_box, sequence.first_box.centre
    right, down, wider, higher = np.random.default_rng(len(sequence.frames)).uniform(-1, 1, 4)
    centre = x + JITTER * right * box.w, y + JITTER * down * box.h
    first = Box.around(centre, box.w * (1 + JITTER * wider), box.h * (1 + JITTER * higher))
    return sequence._replace(labels={**sequence.labels, 0: first})


def _grey(sequence: Sequence) -> Sequence:
    frames = [cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in sequence.frames]
    return sequence._replace(frames=frames)


VARIANTS: dict[str, Callable[[Sequence], Sequence]] = {
    "plain": lambda sequence: sequence,
    "jittered first box": _jittered,
    "later start": lambda sequence: part(sequence, slice(len(sequence.frames) // 3, None)),
    "reversed": lambda sequence: part(sequence, slice(None, None, -1)),
    "every third frame": lambda sequence: part(sequence, slice(None, None, 3)),
    "grey": _grey,
}


def one_pass(tracker: AnyTracker, sequence: Sequence) -> Scores:
    return score(run_tracker(tracker, sequence.frames, sequence.first_box), sequence.labels)


def each_person(sequence: Sequence) -> list[Sequence]:
    """A run for everyone in it who is ever in clear view, if it has everyone's boxes."""
    return [
        Sequence(
            f"{sequence.name} #{person.id}",
            sequence.frames[person.frames.start : person.frames.stop],
            {frame - person.frames.start: box for frame, box in person.labels.items()},
        )
        for person in sequence.people
    ]
