"""How good the boxes are that clicks give."""

from collections import abc

import numpy as np

from meanshift_tracker_ros.imaging.box import Box, Point
from meanshift_tracker_ros.targeting.click import box_at
from meanshift_tracker_ros.tracking.tracker import Tracker

from .footage import Sequence
from .runs import run_tracker


def clicked_box(image: np.ndarray, point: Point) -> Box | None:
    """None if the click is refused."""
    try:
        return box_at(image, point)
    except ValueError:
        return None


def best_square_iou(truths: abc.Sequence[Box]) -> float:
    """The mean IoU of centred squares, of the one size that suits these boxes best."""
    w, h = np.array(truths)[:, 2:].T
    sides = np.geomspace(min(*w, *h), max(*w, *h), 500)[:, None]
    shared = np.minimum(w, sides) * np.minimum(h, sides)
    return float((shared / (w * h + sides**2 - shared)).mean(axis=1).max())


def share_on_target(sequence: Sequence, start: Box | None) -> float:
    """The share of frames whose true box holds the centre that is tracked from `start`."""
    if start is None:
        return 0.0
    boxes = run_tracker(Tracker(), sequence.frames, start).boxes
    truths = ((index, truth) for index, truth in sequence.labels.items() if truth)
    return float(np.mean([truth.contains(Box(*boxes[index]).centre) for index, truth in truths]))
