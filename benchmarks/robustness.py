"""The default method on still scenes, pans, zooms, steps in exposure, saved views and covers."""

import argparse
import math
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from benchmarks.support import disturbances
from benchmarks.support.footage import load_sequences
from benchmarks.support.interruptions import clips_of, score_interruption
from benchmarks.support.tables import print_table
from meanshift_tracker_ros import Tracker

# Each lasts two seconds: the zoom, and the pan in sides of the target.
MOTIONS = {"Pan": (1.0, 2.0), "Zoom in": (1.3, 0.0), "Zoom out": (0.7, 0.0)}
GAINS = 0.4, 0.7, 1.0, 1.4, 2.0


def is_within_five_percent(result, true):
    errors = result.box.w / true.w - 1, result.box.h / true.h - 1
    shift = math.dist(result.box.centre, true.centre) / math.sqrt(true.area)
    return result.state == "tracking" and max(shift, *map(abs, errors)) <= 0.05


def checks(sequence):
    yield (
        "Still for 1,000 noisy frames: IoU 0.95",
        disturbances.overlap_when_still(sequence) >= 0.95,
    )
    for name, motion in MOTIONS.items():
        for rate in 30, 120:
            ending = disturbances.after_camera_motion(sequence, 2 * rate, *motion)
            yield f"{name} at {rate} Hz: within 5% of the size", is_within_five_percent(*ending)
    for gain in GAINS:
        yield f"Exposure times {gain}: held", disturbances.holds_through_exposure(sequence, gain)
    found = disturbances.found_from_views(sequence)
    for what in "the target", "something else":
        yield f"Saved views find {what}", found == what


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, nargs="+", help="folders of annotated sequences")
    parser.add_argument("--starts", type=int, default=2, help="interruptions of each sequence")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    passed = defaultdict(list)
    for sequence in load_sequences(*arguments.footage):
        for name, holds in checks(sequence):
            passed[name].append(holds)
    rows = ((name, f"{sum(each)} of {len(each)}") for name, each in passed.items())
    print_table(["Check", "Sequences"], rows)

    # The clips need all their sequences in memory at once, so only the first folder gives them.
    clips = clips_of(list(load_sequences(arguments.footage[0])), arguments.starts)
    scores = [score_interruption(Tracker(), each) for each in clips]
    row = str(len(scores)), *(f"{each:.0%}" for each in np.mean(scores, axis=0))
    print_table(["Interrupted clips", "Absent frames tracked", "Found again"], [row])


if __name__ == "__main__":
    main()
