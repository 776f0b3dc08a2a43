"""The figures of one target: OTB's, VOT's long-term ones, and how far "tracking" can be trusted."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..imaging.overlaps import overlaps
from ..recordings.labels.boxes import Labels
from ..tracking.result import State
from .trace import Trace
from .trust import DOUBTFUL

OVERLAP_THRESHOLDS = np.linspace(0, 1, 21)
DISTANCE_THRESHOLDS = np.arange(51)
PRECISION_PIXELS = 20
# A box is on the target above the first overlap, and off it up to the second.
ON_TARGET, OFF_TARGET = 0.3, 0.1
# Labels are sparse if they cover less than this share of the frames.
DENSE = 0.9
# `after` leaves a tracker some frames to notice that the target has gone, and needs some more.
AFTER_GRACE, AFTER_MIN_FRAMES = 5, 11


class Scores(NamedTuple):
    """Shares are from 0 to 1, and what is unknown is NaN. docs/evaluation.md defines them.

    The curves give the share of frames within each threshold. `judged` has a row for each frame
    that is clearly on or off the target: its confidence, 1 if it is on, and its weight.
    """

    success_curve: np.ndarray
    precision_curve: np.ndarray
    long_term_precision: float
    long_term_recall: float
    wrong: float
    missed: float
    held: float
    after: float
    seconds_per_frame: float
    lost_share: float
    mean_confidence: float
    trust: float
    doubtful_share: float
    judged: np.ndarray
    # Of several targets: see identity.py.
    idf1: float = math.nan
    mota: float = math.nan
    switches: float = math.nan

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

    @property
    def auroc(self) -> float:
        """The chance that a frame on the target has more confidence than one off it."""
        confidence, on, weight = self.judged.T
        if on.all() or not on.any():
            return math.nan
        _, rank = np.unique(confidence, return_inverse=True)
        right, wrong = (np.bincount(rank, weight * each) for each in (on, 1 - on))
        return float(right @ (wrong.cumsum() - wrong / 2) / right.sum() / wrong.sum())


class Comparison(NamedTuple):
    """For each row of a trace. Overlap and distance are NaN unless a true box is present."""

    overlap: np.ndarray
    distance: np.ndarray
    absent: np.ndarray


def compare(trace: Trace, labels: Labels) -> Comparison:
    frames, boxes, none = trace.frames.tolist(), trace.boxes, (math.nan,) * 4
    truth = np.array([labels.get(frame) or none for frame in frames]).reshape(-1, 4)
    present, labelled = ~np.isnan(truth[:, 0]), np.array([each in labels for each in frames], bool)
    offsets = (boxes - truth)[:, :2] + (boxes - truth)[:, 2:] / 2
    distance = np.where(boxes[:, 2:].all(axis=1) | ~present, np.hypot(*offsets.T), math.inf)
    return Comparison(np.minimum(overlaps(boxes, truth), 1), distance, labelled & ~present)


def score(trace: Trace, labels: Labels) -> Scores:
    """Only labelled frames count, and a lost tracker is scored on its last box.

    The frame that starts the tracker is free marks. Among dense labels it counts, as in OTB.
    """
    overlap, distance, absent = compare(trace, labels)
    present, tracking = ~np.isnan(overlap), trace.in_state(State.TRACKING)
    if tracking.any() and (present | absent).mean() < DENSE:
        present[tracking.argmax()] = False
    labelled, overlap = present | absent, np.nan_to_num(overlap)
    on, off = present & (overlap > ON_TARGET), labelled & (overlap <= OFF_TARGET)
    earned, claims = overlap[present & tracking].sum(), (labelled & tracking).sum()
    started, confidences = ~trace.in_state(State.IDLE), trace.confidences
    weights = np.full(len(trace), 1 / max(labelled.sum(), 1))
    return Scores(
        success_curve=_mean(overlap[present, None] > OVERLAP_THRESHOLDS),
        precision_curve=_mean(distance[present, None] <= DISTANCE_THRESHOLDS),
        long_term_precision=float(earned / max(claims, 1)) if present.any() else math.nan,
        long_term_recall=float(earned / present.sum()) if present.any() else math.nan,
        wrong=float(_mean((tracking & off)[labelled])),
        missed=float(_mean((present & ~tracking)[labelled])),
        held=float(_mean((tracking & on)[present])),
        after=_tracking_after(present, absent, tracking),
        seconds_per_frame=float(_mean(trace.seconds)),
        lost_share=float(_mean(~tracking[started])),
        mean_confidence=float(_mean(confidences[started])),
        trust=float(_mean(trace.trust[started])),
        doubtful_share=float(_mean(doubtful(trace)[~np.isnan(trace.trust)])),
        judged=np.column_stack([confidences, on, weights])[(on | off) & ~np.isnan(confidences)],
    )


def mean_scores(scores: Sequence[Scores]) -> Scores:
    """Each run counts once, whatever its length, in each figure that it has."""
    columns = dict(zip(Scores._fields, zip(*scores, strict=True), strict=True))
    means: dict[str, Any] = {"judged": np.concatenate(columns.pop("judged"))}
    for name, values in zip(columns, map(np.array, columns.values()), strict=True):
        means[name] = _mean(values[~np.isnan(values).reshape(len(values), -1).any(axis=1)])
    return Scores(**means)


def doubtful(trace: Trace) -> np.ndarray:
    return trace.in_state(State.TRACKING) & (trace.trust < DOUBTFUL)


def intervals(frames: np.ndarray, flags: np.ndarray) -> list[tuple[int, int]]:
    """The first and last frame of each run of true flags."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(frames[edges[::2]].tolist(), frames[edges[1::2] - 1].tolist(), strict=True))


def _tracking_after(present: np.ndarray, absent: np.ndarray, tracking: np.ndarray) -> float:
    gone = np.flatnonzero(present)[-1] + 1 if present.any() else len(present)
    claims = tracking[gone + AFTER_GRACE :][absent[gone + AFTER_GRACE :]]
    return float(claims.mean()) if len(claims) >= AFTER_MIN_FRAMES else math.nan


def _mean(values: np.ndarray) -> np.ndarray:
    return values.mean(axis=0) if len(values) else np.full(values.shape[1:], np.nan)
