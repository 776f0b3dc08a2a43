import math

import numpy as np
import pytest

from meanshift_tracker_ros.evaluation.failures import Spell, failures
from meanshift_tracker_ros.evaluation.metrics import mean_scores, score
from meanshift_tracker_ros.evaluation.people import person_runs
from meanshift_tracker_ros.evaluation.trace import Trace
from meanshift_tracker_ros.imaging.box import Box
from meanshift_tracker_ros.tracking.result import Result, State

TRUE, HALF, FAR = Box(0, 0, 40, 40), Box(0, 0, 40, 20), Box(100, 0, 40, 40)


def trace_of(boxes, lost=(), confidences=None):
    trace = Trace()
    for frame, box in enumerate(boxes):
        state = State.LOST if frame in lost else State.TRACKING
        trace.add(frame, Result(box, confidences[frame] if confidences else 1.0, state), 0.01)
    return trace


def test_figures_worked_out_by_hand():
    trace = trace_of([TRUE, HALF, FAR, TRUE, TRUE, TRUE], lost={3, 5})
    scores = score(trace, {0: TRUE, 1: TRUE, 2: TRUE, 3: TRUE, 4: None, 5: None})
    assert scores.auc == pytest.approx((20 + 10 + 0 + 20) / 21 / 4)
    assert scores.precision == 3 / 4
    # Frames 0, 1, 2 and 4 are claimed; 0 to 3 show the target.
    assert (scores.long_term_precision, scores.long_term_recall) == (1.5 / 4, 1.5 / 4)
    assert (scores.wrong, scores.missed, scores.held) == (2 / 6, 1 / 6, 2 / 4)
    assert scores.fps == pytest.approx(100)


def test_the_starting_frame_counts_only_among_dense_labels():
    trace = trace_of([TRUE] + [FAR] * 19)
    assert score(trace, dict.fromkeys(range(20), TRUE)).precision == 1 / 20
    assert score(trace, dict.fromkeys(range(0, 20, 2), TRUE)).precision == 0
    assert math.isnan(score(trace, {0: TRUE}).auc)


def test_auroc_pools_the_frames_of_all_runs_and_weighs_each_run_alike():
    metrics = pytest.importorskip("sklearn.metrics")
    random, runs, rows = np.random.default_rng(0), [], []
    for length in 20, 300:
        on = random.random(length) < 0.7
        confidences = (random.random(length) + 0.3 * on).round(1).tolist()
        trace = trace_of([TRUE if each else FAR for each in on], range(5, 9), confidences)
        runs.append(score(trace, dict.fromkeys(range(length), TRUE)))
        rows += zip(on, confidences, [1 / length] * length, strict=True)
    on, confidences, weights = zip(*rows, strict=True)
    expected = metrics.roc_auc_score(on, confidences, sample_weight=weights)
    assert mean_scores(runs).auroc == pytest.approx(expected)


def test_after_counts_from_the_sixth_frame_without_the_target_and_needs_eleven():
    def after(length):
        labels = dict.fromkeys(range(length)) | {0: TRUE, 1: TRUE}
        return score(trace_of([TRUE] * length, lost=range(9, length)), labels).after

    assert after(18) == 2 / 11
    assert math.isnan(after(17))


def test_a_persons_run_starts_on_their_first_clear_view():
    def everyone(frame):
        boxes = {"ann": Box(frame - 2, 0, 20, 60), "small": Box(200, 0, 20, 49)}
        boxes |= {"beside": Box(0, 0, 20, 60)} if frame < 5 else {}
        return boxes if frame < 40 else {}

    (run,) = person_runs({frame: everyone(frame) for frame in range(200)}, Box(0, 0, 320, 240))
    assert (run.id, run.frames, run.box) == ("ann", range(5, 100), Box(3, 0, 20, 60))
    assert (run.labels[39], run.labels[40]) == (Box(37, 0, 20, 60), None)


def test_admitting_a_loss_scores_better_than_tracking_nothing():
    labels = {0: TRUE, 1: None, 2: None}
    honest, blind = (score(trace_of([TRUE] * 3, lost), labels) for lost in ({1, 2}, ()))
    assert (honest.f_score, blind.f_score) == (1.0, pytest.approx(0.5))
    assert honest.auc == blind.auc


def test_twenty_pixels_still_count_as_precise():
    trace = trace_of([TRUE._replace(x=12, y=16), TRUE._replace(x=20.01)])
    assert score(trace, {0: TRUE, 1: TRUE}).precision == 0.5


def test_each_labelled_recording_counts_once_in_a_mean():
    long = score(trace_of([TRUE] * 9), dict.fromkeys(range(9), TRUE))
    short, unlabelled = score(trace_of([FAR]), {0: TRUE}), score(trace_of([FAR]), {})
    assert math.isnan(unlabelled.auc)
    assert mean_scores([long, short, unlabelled]).precision == 0.5


def test_failures_are_named_and_run_across_unlabelled_frames():
    trace = trace_of([TRUE, FAR, FAR, FAR, TRUE, TRUE, TRUE], lost={4, 6})
    assert failures(trace, {0: TRUE, 1: TRUE, 3: TRUE, 4: TRUE, 5: None, 6: None}) == [
        Spell(1, 3, "off the target"),
        Spell(4, 4, "lost with the target in view"),
        Spell(5, 5, "tracking with the target absent"),
    ]


def test_success_and_precision_equal_the_got10k_toolkits():
    otb = pytest.importorskip("got10k.experiments.otb", reason="pip install got10k to compare")
    toolkit = otb.ExperimentOTB.__new__(otb.ExperimentOTB)  # its constructor downloads OTB
    toolkit.nbins_iou, toolkit.nbins_ce = 21, 51
    random = np.random.default_rng(0)
    truth = random.uniform(20, 120, (2000, 4))
    boxes = np.abs(truth + random.normal(0, 15, truth.shape))
    success, precision = toolkit._calc_curves(*toolkit._calc_metrics(boxes, truth))
    labels = {frame: Box(*each) for frame, each in enumerate(truth)}
    scores = score(trace_of([Box(*each) for each in boxes]), labels)
    assert scores.success_curve == pytest.approx(success)
    assert scores.precision_curve == pytest.approx(precision)
