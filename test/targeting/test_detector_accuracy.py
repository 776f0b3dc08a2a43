from benchmarks.support.footage import load_sequences
from benchmarks.support.late_detector import run_with_detector
from meanshift_tracker_ros.evaluation.metrics import mean_scores, score

from support.feed import Feed


def test_a_slow_late_detector_with_decoys_lifts_accuracy(sequences):
    scores = [
        score(run_with_detector(Feed(), each), each.labels) for each in load_sequences(sequences)
    ]
    assert mean_scores(scores).auc >= 0.70
