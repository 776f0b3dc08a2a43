"""Accuracy and cost with true boxes as a detector that is 300 ms late and reports decoys too."""

import argparse
from pathlib import Path

import cv2

from benchmarks.support.footage import load_sequences
from benchmarks.support.late_detector import run_with_detector
from benchmarks.support.runs import run_tracker
from benchmarks.support.tables import print_table
from meanshift_tracker_ros import Tracker
from meanshift_tracker_ros.evaluation.metrics import mean_scores, score
from meanshift_tracker_ros.targeting.pipeline import Pipeline
from meanshift_tracker_ros.targeting.settings import TargetingSettings
from meanshift_tracker_ros.tracking.settings import TrackerSettings

FRAMES_BETWEEN_DETECTIONS = {"none": 0, "2 Hz": 15, "30 Hz": 1}


def run(sequence, every):
    if not every:
        return run_tracker(Tracker(), sequence.frames, sequence.first_box)
    return run_with_detector(
        Pipeline(TrackerSettings(), TargetingSettings(), print), sequence, every
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, help="a folder of sequences in OTB layout")
    cv2.setNumThreads(1)
    scores = {name: [] for name in FRAMES_BETWEEN_DETECTIONS}
    for sequence in load_sequences(parser.parse_args().footage):
        for name, every in FRAMES_BETWEEN_DETECTIONS.items():
            scores[name].append(score(run(sequence, every), sequence.labels))
    means = {name: mean_scores(each) for name, each in scores.items()}
    rows = (
        (name, f"{each.auc:.3f}", f"{each.lost_share:.1%}", f"{1000 * each.seconds_per_frame:.2f}")
        for name, each in means.items()
    )
    print_table(["Detector", "AUC", "Frames lost", "ms a frame"], rows)


if __name__ == "__main__":
    main()
