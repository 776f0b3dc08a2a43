"""Accuracy and cost beside OpenCV's trackers: one target, and one person among others."""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path

import cv2

from benchmarks.support.footage import load_sequences
from benchmarks.support.tables import print_table
from benchmarks.support.variants import each_person, one_pass
from meanshift_tracker_ros import Tracker
from meanshift_tracker_ros.evaluation.metrics import mean_scores
from meanshift_tracker_ros.evaluation.peers import make_peer
from meanshift_tracker_ros.tracking.tracker import METHODS

TITLES = "AUC", "Wrong, %", "Missed, %", "Confidence AUROC", "ms a frame"
PEOPLE_TITLES = "Held, %", "Wrong, %", "Tracking after they left, %"


def percent(*shares):
    return (f"{100 * each:.1f}" for each in shares)


def one_target_cells(mean):
    cost = f"{1000 * mean.seconds_per_frame:.2f}"
    return f"{mean.auc:.3f}", *percent(mean.wrong, mean.missed), f"{mean.auroc:.2f}", cost


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, nargs="+", help="folders of annotated sequences")
    parser.add_argument("--trackers", nargs="+", default=["adaptive", "classic", "recipe"])
    parser.add_argument("--weights", type=Path, help="the folder with those of vit and nano")
    parser.add_argument("--by-sequence", action="store_true", help="also print each one's AUC")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    makers = {
        name: partial(Tracker, method=name)
        if name in METHODS
        else partial(make_peer, name, arguments.weights)
        for name in arguments.trackers
    }
    targets, people, names = defaultdict(list), defaultdict(list), []
    for sequence in load_sequences(*arguments.footage):
        names.append(sequence.name)
        for name, make in makers.items():
            targets[name].append(one_pass(make(), sequence))
            people[name] += [one_pass(make(), each) for each in each_person(sequence)]

    rows = ((name, *one_target_cells(mean_scores(each))) for name, each in targets.items())
    print_table([f"{len(names)} sequences", *TITLES], rows)
    if count := len(people[arguments.trackers[0]]):
        means = {name: mean_scores(each) for name, each in people.items()}
        rows = ((name, *percent(m.held, m.wrong, m.after)) for name, m in means.items())
        print_table([f"{count} people", *PEOPLE_TITLES], rows)
    if arguments.by_sequence:
        runs = zip(names, *targets.values(), strict=True)
        rows = ((name, *(f"{each.auc:.2f}" for each in scores)) for name, *scores in runs)
        print_table(["AUC", *makers], rows)


if __name__ == "__main__":
    main()
