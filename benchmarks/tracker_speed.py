"""CPU for one update beside OpenCV's trackers, on whole sequences that are scaled to each size."""

import argparse
from collections import defaultdict
from itertools import islice
from pathlib import Path
from statistics import fmean

import cv2

from benchmarks.support.footage import load_sequences
from benchmarks.support.runs import run_tracker
from benchmarks.support.tables import print_table
from meanshift_tracker_ros import Tracker
from meanshift_tracker_ros.evaluation.peers import make_peer

SIZES = {"640x480": (640, 480), "720p": (1280, 720), "1080p": (1920, 1080), "4K": (3840, 2160)}
RATIOS = ("vit", "adaptive"), ("recipe", "adaptive"), ("recipe", "classic")
# The peers take the same time for every frame, so a sequence's first ones tell it.
PEER_FRAMES = 20


def milliseconds(sequences, size, weights):
    """Each sequence counts once, its lost frames included."""
    times = defaultdict(list)
    for sequence in sequences:
        height, width = sequence.frames[0].shape[:2]
        box = sequence.first_box.rescaled(size[0] / width, size[1] / height)
        ours = {name: (Tracker(method=name), None) for name in ("adaptive", "classic")}
        peers = ["recipe", "vit"] if weights else ["recipe"]
        theirs = {name: (make_peer(name, weights), PEER_FRAMES) for name in peers}
        for name, (tracker, length) in (ours | theirs).items():
            frames = (cv2.resize(each, size) for each in sequence.frames[:length])
            times[name].append(1000 * run_tracker(tracker, frames, box).seconds.mean())
    return {name: fmean(each) for name, each in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, help="a folder of annotated sequences")
    parser.add_argument("--weights", type=Path, help="the folder with those of vit")
    parser.add_argument("--every", type=int, default=4, help="take every nth sequence")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    sequences = list(islice(load_sequences(arguments.footage), 0, None, arguments.every))
    columns = [milliseconds(sequences, SIZES[each], arguments.weights) for each in arguments.sizes]
    rows = [[name, *(f"{each[name]:.2f}" for each in columns)] for name in columns[0]]
    for slow, fast in RATIOS:
        if slow in columns[0]:
            rows.append([f"{slow} / {fast}", *(f"{e[slow] / e[fast]:.1f}x" for e in columns)])
    print_table(["ms a frame", *arguments.sizes], rows)


if __name__ == "__main__":
    main()
