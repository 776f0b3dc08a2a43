"""The default method without each of its parts, or with other numbers, by paired differences.

One frame can decide a run, so each sequence gives several: forwards, backwards and from a later
start, and one for each person in it. Runs of one sequence are not independent, so the standard
error is that of the sequences' means.
"""

import argparse
from ast import literal_eval
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from benchmarks.support.footage import load_sequences
from benchmarks.support.tables import print_table
from benchmarks.support.tuning import Tuned, changed
from benchmarks.support.variants import VARIANTS, each_person, one_pass

PARTS = {
    "colour weights": {"localisation.colour_weight": 0},
    "a second mode": {"localisation.rival_share": 1},
    "the outline": {"box.outline_size_gain": 0, "box.outline_shift_gain": 0},
    "the anchor's alignment": {"box.anchor_gain": 0},
    "later views": {"verification.novelty": 0},
    "all negative views but the latest": {"verification.max_negatives": 1},
    "the test for a sudden fall": {"loss.sudden_fall": 9},
    "the test for scenery": {"loss.still_limit": 1e9},
    "distractors": {"redetection.max_distractors": 0},
}


def figures(parameters, runs):
    scores = [one_pass(Tuned(parameters), each) for each in runs]
    return np.mean([(100 * each.auc, 100 * each.wrong, 100 * each.missed) for each in scores], 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, nargs="+", help="folders of annotated sequences")
    parser.add_argument("--set", nargs="+", metavar="GROUP.NAME=VALUE", help="instead of the parts")
    parser.add_argument("--runs", nargs="+", default=["plain", "reversed", "later start"])
    parser.add_argument("--frames", type=int, help="of each run at most")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    versions = {f"Without {name}": changes for name, changes in PARTS.items()}
    if arguments.set:
        pairs = (each.split("=") for each in arguments.set)
        versions = {" ".join(arguments.set): {key: literal_eval(value) for key, value in pairs}}
    results = defaultdict(list)
    for sequence in load_sequences(*arguments.footage):
        runs = [*(VARIANTS[each](sequence) for each in arguments.runs), *each_person(sequence)]
        runs = [each._replace(frames=each.frames[: arguments.frames]) for each in runs]
        for name, changes in {"Default": {}, **versions}.items():
            results[name].append(figures(changed(changes), runs))

    default = np.array(results.pop("Default"))
    rows = [["Default", *(f"{each:.1f}" for each in default.mean(axis=0))]]
    for name, each in results.items():
        change = each - default
        errors = change.std(axis=0, ddof=1) / np.sqrt(len(change))
        cells = (f"{m:+.1f} ± {e:.1f}" for m, e in zip(change.mean(axis=0), errors, strict=True))
        rows.append([name, *cells])
    print_table(["Version", "AUC, %", "Wrong, %", "Missed, %"], rows)


if __name__ == "__main__":
    main()
