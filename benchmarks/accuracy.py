"""Accuracy and honesty beside the peers, on variants of the footage, and part by part."""

import argparse
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import cv2

from benchmarks.support.footage import load_sequences
from benchmarks.support.interruptions import clips_of, honesty
from benchmarks.support.variants import VARIANTS, one_pass
from meanshift_tracker_ros import Tracker
from meanshift_tracker_ros.evaluation.metrics import mean_scores
from meanshift_tracker_ros.evaluation.peers import available_peers, make_peer

PEERS = "recipe", "kcf", "csrt"
# Each part of the adaptive method, with what to put in its place.
PARTS = {
    "colour weights": {"model.COLOUR_WEIGHT": 0},
    "the size filters": {"size.Size.growth": lambda *_: (0.0, 0.0)},
    "the outline": {"fitting.SEPARATIONS": (1, 2)},
    "a second mode": {"field.RIVAL_SHARE": 2},
    "trust in learning": {"method.trust_in": lambda _: 1.0},
    "missing hues": {"likeness.SLACK": 1},
    "bystanders": {
        "bystanders.Bystanders.claim": lambda *_: False,
        "snapshot.LEAP": 0,
    },
    "the search": {"search.TILES_PER_FRAME": 0},
}


def print_table(titles, rows):
    print("|", " | ".join(titles), "|\n|" + "---|" * len(titles))
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
    print()


def scores(make, sequences, variant="plain"):
    return [one_pass(make(), VARIANTS[variant](each)) for each in sequences]


def honesty_cells(make, sequences, starts):
    results = [honesty(make(), clip) for clip in clips_of(sequences, starts)]
    return [f"{fmean(column):.0%}" for column in zip(*results, strict=True)]


def compare_trackers(sequences, starts):
    makers = {name: partial(Tracker, method=name) for name in ("adaptive", "classic", "ratio")}
    makers |= {name: partial(make_peer, name) for name in PEERS if name in available_peers()}
    results = {name: scores(make, sequences) for name, make in makers.items()}

    def rows():
        for name, make in makers.items():
            mean = mean_scores(results[name])
            cells = f"{mean.auc:.3f}", f"{mean.precision:.3f}", f"{mean.lost_share:.1%}"
            yield name, *cells, *honesty_cells(make, sequences, starts)

    titles = "AUC", "Within 20 px", "Plain frames lost", "Absent frames tracked", "Found again"
    print_table(["Tracker", *titles], rows())
    print_table(
        ["AUC", *makers],
        (
            [sequence.name, *(f"{each[index].auc:.2f}" for each in results.values())]
            for index, sequence in enumerate(sequences)
        ),
    )


def compare_variants(sequences, _starts):
    means = ((name, mean_scores(scores(Tracker, sequences, name))) for name in VARIANTS)
    rows = ((name, f"{mean.auc:.3f}", f"{mean.lost_share:.1%}") for name, mean in means)
    print_table(["adaptive", "AUC", "Frames lost"], rows)


def compare_parts(sequences, starts):
    def row(name, constants):
        with ExitStack() as stack:
            for constant, value in constants.items():
                stack.enter_context(
                    patch(f"meanshift_tracker_ros.tracking.adaptive.{constant}", value)
                )
            runs = "plain", "reversed", "every third frame"
            mean = mean_scores([one for run in runs for one in scores(Tracker, sequences, run)])
            cells = f"{mean.auc:.3f}", f"{mean.lost_share:.1%}"
            return name, *cells, *honesty_cells(Tracker, sequences, starts)

    titles = "Without", "AUC of three variants", "Frames lost", "Absent frames tracked"
    print_table([*titles, "Found again"], (row(*each) for each in {"nothing": {}, **PARTS}.items()))


TABLES = {"trackers": compare_trackers, "variants": compare_variants, "parts": compare_parts}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, help="a folder of sequences in OTB layout")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--starts", type=int, default=2, help="interruptions of each sequence")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    sequences = list(load_sequences(arguments.footage))
    for name in arguments.tables:
        TABLES[name](sequences, arguments.starts)


if __name__ == "__main__":
    main()
