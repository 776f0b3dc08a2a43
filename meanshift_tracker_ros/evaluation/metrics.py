"""OTB's success and precision, and VOT's long-term precision, recall and F-score."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..imaging.box import Box
from ..recordings.labels.otb import Labels
from ..tracking.result import State
from .trace import Trace

OVERLAP_THRESHOLDS = np.linspace(0, 1, 21)
DISTANCE_THRESHOLDS = np.arange(51)
PRECISION_PIXELS = 20


class Scores(NamedTuple):
    """The curves give the share of frames within each threshold. What is unknown is NaN."""

    success_curve: np.ndarray
    precision_curve: np.ndarray
    long_term_precision: float
    long_term_recall: float
    seconds_per_frame: float
    lost_share: float
    mean_confidence: float

    @property
    def auc(self) -> float:
        return float(self.success_curve.mean())

    @property
    def precision(self) -> float:
        return float(self.precision_curve[PRECISION_PIXELS])

    @property
    def f_score(self) -> float:
        total = self.long_term_precision + self.long_term_recall
        return 2 * self.long_term_precision * self.long_term_recall / total if total else 0.0

    @property
    def fps(self) -> float:
        return 1 / self.seconds_per_frame if self.seconds_per_frame else math.nan


class Comparison(NamedTuple):
    """For each row of a trace. Overlap and distance are NaN unless a true box is present."""

    overlap: np.ndarray
    distance: np.ndarray
    absent: np.ndarray


def compare(trace: Trace, labels: Labels) -> Comparison:
    overlap, distance = np.full((2, len(trace)), np.nan)
    absent = np.zeros(len(trace), bool)
    for row, (frame, values) in enumerate(zip(trace.frames, trace.boxes, strict=True)):
        if truth := labels.get(frame):
            box = Box(*values.tolist())
            overlap[row] = min(box.iou(truth), 1.0)
            distance[row] = math.dist(box.centre, truth.centre) if box.area else math.inf
        else:
            absent[row] = frame in labels
    return Comparison(overlap, distance, absent)


def score(trace: Trace, labels: Labels) -> Scores:
    """Success and precision count frames that show the target, a lost tracker on its last box.

    Long-term precision is the mean overlap over the labelled frames reported as tracking, and
    recall is the same sum over the frames that show the target.
    """
    overlap, distance, absent = compare(trace, labels)
    present, tracking = ~np.isnan(overlap), trace.in_state(State.TRACKING)
    earned, claims = overlap[present & tracking].sum(), ((present | absent) & tracking).sum()
    started = ~trace.in_state(State.IDLE)
    return Scores(
        _mean(overlap[present, None] > OVERLAP_THRESHOLDS),
        _mean(distance[present, None] <= DISTANCE_THRESHOLDS),
        float(earned / max(claims, 1)) if present.any() else math.nan,
        float(earned / present.sum()) if present.any() else math.nan,
        float(_mean(trace.seconds)),
        float(_mean(~tracking[started])),
        float(_mean(trace.confidences[started])),
    )


def mean_scores(scores: Sequence[Scores]) -> Scores:
    """Each recording counts once, whatever its length, in each figure that it has."""
    columns = (np.array(column) for column in zip(*scores, strict=True))
    means = (_mean(each[~np.isnan(each).reshape(len(each), -1).any(axis=1)]) for each in columns)
    return Scores(*means)  # type: ignore[arg-type]


def intervals(frames: np.ndarray, flags: np.ndarray) -> list[tuple[int, int]]:
    """The first and last frame of each run of true flags."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(frames[edges[::2]].tolist(), frames[edges[1::2] - 1].tolist(), strict=True))


def _mean(values: np.ndarray) -> np.ndarray:
    return values.mean(axis=0) if len(values) else np.full(values.shape[1:], np.nan)
