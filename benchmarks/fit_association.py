"""Fits the weights of `AssociationParameters` to annotated crowds, cross-validated by sequence.

It records what the pipeline has to assign, with true boxes as the detector, and then finds the
weights under which the true pairs are most likely.
"""

import argparse
from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.optimize import linear_sum_assignment, minimize

from benchmarks.many_targets import ours
from benchmarks.support.crowds import find_crowds, load_crowd
from benchmarks.support.tables import print_table
from meanshift_tracker_ros.imaging.overlaps import overlap_table
from meanshift_tracker_ros.nodes.support.process import tune_for_frames
from meanshift_tracker_ros.targeting import detector_input
from meanshift_tracker_ros.targeting.association import (
    PARAMETERS,
    PairCues,
    associate,
    log_odds,
    pair_cues,
)

FITTED = (
    *("jitter", "tracker_drift", "motion_drift", "size_drift"),
    *("by_tracker", "by_motion", "anywhere", "colour_weight"),
)
RATES = 2, 10  # detections a second


class Pairs(NamedTuple):
    """Every known object with every detection of its message, in flat arrays."""

    cues: PairCues
    is_true: np.ndarray
    detection: np.ndarray  # its number in the run
    shapes: list[tuple[int, int]]  # of each message's table


def record(crowd, rate):
    cues, truths = [], []

    def person(box, time):
        people = crowd.truth[time - 1]
        return list(people)[overlap_table([box], list(people.values())).argmax()]

    def recording(known, found, time):
        if known and found:
            were = [person(identity.box, identity.seen_at) for identity, _ in known]
            truths.append(np.equal.outer(were, [person(e.detection.box, time) for e in found]))
            cues.append([_flat(each, truths[-1].shape) for each in pair_cues(known, found, time)])
        return associate(known, found, time)

    every = max(round(crowd.fps / rate), 1)
    with patch.object(detector_input, "associate", recording):
        deque(ours(crowd, crowd.detections(every), every, 0), maxlen=0)
    shapes = [each.shape for each in truths]
    firsts = np.cumsum([0] + [columns for _, columns in shapes])
    numbers = [np.tile(np.arange(c) + at, r) for (r, c), at in zip(shapes, firsts, strict=False)]
    return Pairs(
        PairCues(*(np.concatenate(each, axis=-1) for each in zip(*cues, strict=True))),
        np.concatenate(truths, axis=None),
        np.concatenate(numbers),
        shapes,
    )


def _flat(cue, shape):
    return np.broadcast_to(cue, cue.shape[:-2] + shape).reshape(*cue.shape[:-2], -1)


def surprise(pairs, parameters):
    """The mean negative log-likelihood of each detection's true object, or of its being new."""
    odds = np.exp(log_odds(pairs.cues, parameters))
    is_new = np.bincount(pairs.detection, pairs.is_true) == 0
    true = np.bincount(pairs.detection, odds * pairs.is_true) + is_new
    return np.mean(np.log1p(np.bincount(pairs.detection, odds)) - np.log(true))


def mistakes(pairs, parameters):
    """The share of detections that are given to the wrong object, or wrongly to none."""
    ends, wrong = np.cumsum(np.prod(pairs.shapes, axis=1)), 0
    tables = np.split([np.maximum(log_odds(pairs.cues, parameters), 0), pairs.is_true], ends, 1)
    for shape, table in zip(pairs.shapes, tables, strict=False):
        odds, is_true = table.reshape(2, *shape)
        is_right = ~is_true.any(axis=0)
        for row, column in zip(*linear_sum_assignment(odds, maximize=True), strict=True):
            if odds[row, column] > 0:
                is_right[column] = is_true[row, column]
        wrong += np.sum(~is_right)
    return wrong / (pairs.detection.max() + 1)


def fit(runs, start=PARAMETERS, names=FITTED):
    def scaled(logs):  # keeps each weight's sign
        factors = zip(names, np.exp(logs), strict=True)
        return replace(start, **{name: getattr(start, name) * by for name, by in factors})

    def loss(logs):
        return np.mean([surprise(each, scaled(logs)) for each in runs])

    zeros = np.zeros(len(names))
    return scaled(minimize(loss, zeros, bounds=[(-2, 1)] * len(names), tol=1e-4).x)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, nargs="+", help="folders with video.mp4 and gt.txt")
    crowds = map(load_crowd, find_crowds(parser.parse_args().footage))
    tune_for_frames()
    runs = {crowd.name: [record(crowd, rate) for rate in RATES] for crowd in crowds}
    if len(runs) < 2:
        parser.error("cross-validation needs two folders with a gt.txt")

    def row(name):
        fitted = fit([run for other in runs if other != name for run in runs[other]])
        shares = (np.mean([mistakes(each, p) for each in runs[name]]) for p in (PARAMETERS, fitted))
        return name, *(f"{each:.2%}" for each in shares)

    print_table(["Wrongly assigned", "Present weights", "Fitted to the others"], map(row, runs))
    fitted = fit([run for own in runs.values() for run in own])
    print("Fitted to all:", *(f"{name} = {getattr(fitted, name):.3g}" for name in FITTED), sep="\n")


if __name__ == "__main__":
    main()
