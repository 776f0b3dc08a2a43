"""Fits the default method's weights and thresholds, cross-validated by sequence.

`score` and the CUSUM are fitted on runs in which the tracker may not give up, to raise the alarm
soon after the box leaves the target and seldom before. `identity` and the costs of the bar are a
logistic regression on the candidates that the search examines. Both see only what the present
numbers lead to, so check a new set with benchmarks.ablation.
"""

import argparse
import math
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np
from scipy.optimize import differential_evolution
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.support.footage import load_sequences
from benchmarks.support.tables import print_table
from benchmarks.support.tuning import Tuned, changed
from benchmarks.support.variants import VARIANTS, each_person
from meanshift_tracker_ros.evaluation.metrics import OFF_TARGET, ON_TARGET
from meanshift_tracker_ros.tracking.adaptive.loss_detector import LossDetector
from meanshift_tracker_ros.tracking.adaptive.parameters import TUNED, Cues, Doubts
from meanshift_tracker_ros.tracking.adaptive.redetection.acceptance import Acceptance

NEVER_LOST = {"loss.cusum_limit": math.inf, "loss.sudden_fall": 9, "loss.still_limit": math.inf}
# A run has failed after so many frames off the target. An alarm is right from so many before that.
FAILED, WARNING = 20, 35
# Of the score's weights after the first, which is 1, and of the CUSUM's numbers.
BOUNDS = [(0, 1), (-1, -0.2), (-0.3, 0), (0, 0.3), (0.2, 0.9), (0, 0.5), (0, 1.4), (0.1, 0.8)]
FOLDS = 3


def watch(run, parameters, owner, rows_of):
    """For each frame, the true box and what `rows_of` makes of the call of `owner.update`."""
    tracker, rows, update = Tuned(parameters), [], owner.update

    def watched(self, argument):
        rows.extend(rows_of(self, argument))
        return update(self, argument)

    tracker.init(run.frames[0], run.first_box)
    with patch.object(owner, "update", watched):
        for index, frame in enumerate(run.frames[1:], 1):
            tracker.update(frame)
            true = run.labels.get(index)
            yield [(box.iou(true) if true else 0.0, *values) for box, values in rows]
            rows.clear()


def until_failure(run):
    """The cues of each frame, and whether the box then left the target for good."""
    rows, off = [], 0
    for frame in watch(run, changed(NEVER_LOST), LossDetector, lambda _, c: [(c.box, c.cues)]):
        rows += frame
        off = off + 1 if all(overlap <= OFF_TARGET for overlap, *_ in frame) else 0
        if off == FAILED:
            break
    return np.reshape(rows, (-1, 1 + len(Cues._fields)))[:, 1:], off == FAILED


def while_lost(run):
    def rows_of(acceptance, candidates):
        return [(each.box, (*each.cues, *acceptance.doubts(each))) for each in candidates]

    return [row for frame in watch(run, TUNED, Acceptance, rows_of) for row in frame]


def alarms(numbers, runs):
    """For each run, the CUSUM's peak over its limit: while on the target, and around a failure."""
    *weights, reference, limit = numbers
    peaks = []
    for cues, failed in runs:
        walk = np.cumsum(np.append(0, reference - cues @ (1, *weights)))
        sums = (walk - np.minimum.accumulate(walk)) / limit
        split = max(len(sums) - WARNING, 1) if failed else len(sums)
        peaks.append((sums[:split].max(), sums[split:].max() if failed else np.inf))
    return np.transpose(peaks)


def errors(numbers, runs):
    """A smooth count of false alarms and of failures without one."""
    early, late = 1 / (1 + np.maximum(alarms(numbers, runs), 1e-3) ** -4)
    return early.sum() + (1 - late).sum()


def fit_loss(runs, groups):
    def best(chosen):
        return differential_evolution(errors, BOUNDS, (chosen,), maxiter=15, popsize=6, seed=0).x

    held_out = np.empty((2, len(runs)))
    for train, test in GroupKFold(FOLDS).split(runs, groups=groups):
        held_out[:, test] = alarms(best([runs[at] for at in train]), [runs[at] for at in test])
    loss = TUNED.loss
    present = *TUNED.verification.score[1:], loss.cusum_reference, loss.cusum_limit
    rows = (
        [name, *(f"{each:.2f}" for each in numbers), str((early > 1).sum()), str((late <= 1).sum())]
        for name, numbers, (early, late) in (
            ("Present", present, alarms(present, runs)),
            ("Fitted; errors held out", best(runs), held_out),
        )
    )
    failures = f"Unnoticed of {sum(failed for _, failed in runs)} failures"
    names = *Cues._fields[1:], "cusum_reference", "cusum_limit"
    print_table(["score", *names, f"False alarms in {len(runs)} runs", failures], rows)


def fit_acceptance(runs, groups):
    rows = np.array([(*row, at) for at, run in enumerate(runs) for row in run])
    rows = rows[(rows[:, 0] > ON_TARGET) | (rows[:, 0] <= OFF_TARGET)]
    values, is_target, run = rows[:, 1:-1], rows[:, 0] > ON_TARGET, rows[:, -1].astype(int)
    # A long absence repeats its candidates, so each of them counts for less.
    kinds = 2 * run + is_target
    weights = np.bincount(kinds)[kinds] ** -0.5

    def fitted(chosen):
        model = make_pipeline(StandardScaler(), LogisticRegression())
        counts = {"logisticregression__sample_weight": weights[chosen]}
        return model.fit(values[chosen], is_target[chosen], **counts)

    held_out = np.empty(len(rows))
    for train, test in GroupKFold(FOLDS).split(rows, groups=np.take(groups, run)):
        held_out[test] = fitted(train).decision_function(values[test])
    scaler, regression = fitted(slice(None))
    slopes = regression.coef_[0] / scaler.scale_
    bar = (slopes @ scaler.mean_ - regression.intercept_[0]) / slopes[0]
    redetection, signs = (
        TUNED.redetection,
        np.repeat([1, -1], [len(Cues._fields), len(Doubts._fields)]),
    )
    present = np.array([*TUNED.verification.identity, *redetection.costs])
    table = (
        [name, *(f"{each:.3f}" for each in (*numbers, least, roc_auc_score(is_target, margins)))]
        for name, numbers, least, margins in (
            ("Present", present, redetection.accept_identity, values @ (present * signs)),
            ("Fitted; AUROC held out", signs * slopes / slopes[0], bar, held_out),
        )
    )
    print_table(["identity", *Cues._fields, *Doubts._fields, "accept_identity", "AUROC"], table)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, nargs="+", help="folders of annotated sequences")
    parser.add_argument("--frames", type=int, default=400, help="of each run at most")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    tracked, lost, groups = [], [], []
    for sequence in load_sequences(*arguments.footage):
        for whole in sequence, VARIANTS["reversed"](sequence), *each_person(sequence):
            run = whole._replace(frames=whole.frames[: arguments.frames])
            tracked.append(until_failure(run))
            lost.append(while_lost(run))
            groups.append(sequence.name)
    fit_loss(tracked, groups)
    fit_acceptance(lost, groups)


if __name__ == "__main__":
    main()
