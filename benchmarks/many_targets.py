"""Several targets: IDF1 beside norfair and ByteTrack, with true boxes as the detector.

Each peer gets the best of its settings on this very footage, for each kind of detector.
"""

import argparse
from functools import cache, partial
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.support.crowds import find_crowds, load_crowd
from benchmarks.support.mot_peers import PEERS
from benchmarks.support.tables import print_table
from meanshift_tracker_ros import Frame
from meanshift_tracker_ros.evaluation.identity import identity_scores
from meanshift_tracker_ros.imaging.messages import NANOSECONDS
from meanshift_tracker_ros.nodes.support.process import tune_for_frames
from meanshift_tracker_ros.targeting.pipeline import Pipeline
from meanshift_tracker_ros.targeting.requests import Detection, DetectionsRequest
from meanshift_tracker_ros.targeting.settings import TargetingSettings
from meanshift_tracker_ros.tracking.settings import TrackerSettings

# Detections a second (0: on every frame), and seconds late.
DETECTORS = {"2 Hz": (2, 0.0), "2 Hz, 300 ms late": (2, 0.3), "every frame": (0, 0.0)}


def ours(crowd, detections, _every, late):
    """The boxes by id that are reported for each frame. Detections come `late` frames after it."""
    pipeline = Pipeline(TrackerSettings(), TargetingSettings(max_targets=100), print)
    period = round(NANOSECONDS / crowd.fps)
    for index, frame in enumerate(crowd.frames):
        if index >= late and (boxes := detections[index - late]) is not None:
            found = tuple(map(Detection, boxes))
            pipeline.request_on_next_frame(DetectionsRequest(found, (index - late + 1) * period))
        pipeline.process(Frame.of(frame), (index + 1) * period)
        yield {i: each.box for i, each in pipeline.results.items() if each.state == "tracking"}


def idf1(run, crowd, rate, delay, seeds):
    every, late = round(crowd.fps / rate) if rate else 1, round(delay * crowd.fps)
    reports = (run(crowd, crowd.detections(every, seed), every, late) for seed in range(seeds))
    return np.mean([identity_scores(zip(crowd.truth, e, strict=True)).idf1 for e in reports])


def best_scores(run, choices, crowds, timing, seeds):
    """Each crowd's IDF1, with the settings chosen one after the other on the first seed."""

    @cache
    def scores(settings, seeds):
        return [idf1(partial(run, *settings), each, *timing, seeds) for each in crowds]

    best = tuple(values[1] for values in choices)
    for at, values in enumerate(choices):
        tried = ((*best[:at], value, *best[at + 1 :]) for value in values)
        best = max(tried, key=lambda settings: np.mean(scores(settings, 1)))
    return scores(best, seeds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, nargs="+", help="folders with video.mp4 and gt.txt")
    parser.add_argument("--seeds", type=int, default=3, help="of the detector's errors")
    arguments = parser.parse_args()
    crowds = [load_crowd(each) for each in find_crowds(arguments.footage)]
    if not crowds:
        parser.error("there is no gt.txt in these folders")
    tune_for_frames()
    has_peers = find_spec("norfair") and find_spec("supervision")
    trackers = {"ours": (ours, [])} | (PEERS if has_peers else {})

    def rows():
        for (detector, timing), (name, tracker) in product(DETECTORS.items(), trackers.items()):
            best = best_scores(*tracker, crowds, timing, arguments.seeds)
            yield detector, name, *(f"{each:.3f}" for each in (np.mean(best), *best))

    print_table(["Detector", "Tracker", "IDF1", *(each.name for each in crowds)], rows())


if __name__ == "__main__":
    main()
