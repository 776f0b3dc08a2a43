"""Milliseconds of CPU for one update, beside OpenCV's trackers, on footage scaled to each size."""

import argparse
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks.support.footage import load_sequences
from benchmarks.support.runs import run_tracker
from meanshift_tracker_ros import Tracker
from meanshift_tracker_ros.evaluation.peers import available_peers, make_peer

SIZES = {"640x480": (640, 480), "720p": (1280, 720), "1080p": (1920, 1080), "4K": (3840, 2160)}
FRAMES, EVERY_NTH_SEQUENCE = 25, 4
# CSRT takes half a second a frame at 4K.
CSRT_FRAMES = 5
LOST = "adaptive, while lost"
RATIOS = [
    ("csrt", "adaptive"),
    ("recipe", "adaptive"),
    ("recipe", "classic"),
    (LOST, "recipe"),
]


def scaled(sequence, size):
    height, width = sequence.frames[0].shape[:2]
    box = sequence.first_box.rescaled(size[0] / width, size[1] / height)
    return [cv2.resize(frame, size) for frame in sequence.frames[:FRAMES]], box


def seconds_while_lost(frames, box, elsewhere):
    """Of the frames of another scene that it rightly reports as lost."""
    trace = run_tracker(Tracker(), [frames[0], *elsewhere], box)
    return trace.seconds[[trace[row].state == "lost" for row in range(1, len(trace))]]


def measure(sequences, size, repeats):
    """Each frame's best time over the repeats, so that other programs disturb less."""
    makers = {"adaptive": Tracker, "classic": partial(Tracker, method="classic")}
    makers |= {name: partial(make_peer, name) for name in available_peers()}
    seconds = {name: [] for name in ("adaptive", LOST, "classic", "recipe", "csrt")}
    elsewhere, _ = scaled(sequences[-1], size)
    for sequence in sequences:
        frames, box = scaled(sequence, size)
        for name in seconds.keys() & {*makers, LOST}:
            shown = frames[:CSRT_FRAMES] if name == "csrt" else frames
            runs = [
                seconds_while_lost(frames, box, elsewhere)
                if name == LOST
                else run_tracker(makers[name](), shown, box).seconds
                for _ in range(repeats)
            ]
            seconds[name].extend(np.min(runs, axis=0))
        elsewhere = frames
    return {name: 1000 * np.mean(each) for name, each in seconds.items() if each}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, help="a folder of sequences in OTB layout")
    parser.add_argument("--repeats", type=int, default=2)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    chosen = islice(load_sequences(arguments.footage), 0, None, EVERY_NTH_SEQUENCE)
    sequences = [each._replace(frames=each.frames[:FRAMES]) for each in chosen]
    columns = [measure(sequences, size, arguments.repeats) for size in SIZES.values()]
    print("| ms a frame |", " | ".join(SIZES), "|\n|---|" + "---|" * len(SIZES))
    for name in columns[0]:
        print(f"| {name} |", " | ".join(f"{each[name]:.2f}" for each in columns), "|")
    for slow, fast in RATIOS:
        if slow in columns[0]:
            ratios = (f"{each[slow] / each[fast]:.1f}x" for each in columns)
            print(f"| {slow} / {fast} |", " | ".join(ratios), "|")


if __name__ == "__main__":
    main()
