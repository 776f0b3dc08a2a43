"""AUC on 16-bit copies of the footage, beside that on the 8-bit frames that they are made from."""

import argparse
from pathlib import Path

import cv2
import numpy as np
from scipy.stats import sem

from benchmarks.support.footage import load_sequences
from benchmarks.support.runs import run_tracker
from benchmarks.support.tables import print_table
from meanshift_tracker_ros import Frame, Tracker
from meanshift_tracker_ros.evaluation.metrics import score
from meanshift_tracker_ros.nodes.support.process import tune_for_frames

STOVE_FROM_FRAME = 10


def grey(bgr, _):
    return cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)


def deep(shallow, offset, gain):
    return lambda bgr, index: shallow(bgr, index).astype(np.uint16) * gain + offset


def with_stove(convert, value):
    def converted(bgr, index):
        image = convert(bgr, index)
        if index >= STOVE_FROM_FRAME:
            image[: len(image) // 5, : image.shape[1] // 5] = value
        return image

    return converted


def colour(bgr, _):
    return bgr


THERMAL = deep(grey, 29300, 6)  # 20 to 35 C in hundredths of a kelvin
# Each camera's 8-bit frames, and its 16-bit ones.
CAMERAS = {
    "12-bit colour": (colour, deep(colour, 0, 16)),
    "Thermal, radiometric": (grey, THERMAL),
    "Thermal, raw counts": (grey, deep(grey, 7000, 2)),
    "Thermal, a stove enters": (with_stove(grey, 255), with_stove(THERMAL, 52000)),
}


def auc(sequence, convert, length):
    def frames():
        exposure = None
        for index, bgr in enumerate(sequence.frames[:length]):
            frame = Frame.of(convert(bgr, index))
            exposure = frame.expose(exposure)
            yield frame

    return score(run_tracker(Tracker(), frames(), sequence.first_box), sequence.labels).auc


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="of annotated sequences")
    parser.add_argument("--frames", type=int, help="of each sequence (default: all)")
    arguments = parser.parse_args()
    tune_for_frames()
    aucs = {convert: [] for pair in CAMERAS.values() for convert in pair}
    for folder in arguments.folders:
        for sequence in load_sequences(folder):
            for convert, found in aucs.items():
                found.append(auc(sequence, convert, arguments.frames))
    rows = []
    for name, pair in CAMERAS.items():
        shallow, deeper = (np.array(aucs[convert]) for convert in pair)
        gain = f"{np.mean(deeper - shallow):+.3f}, {sem(deeper - shallow):.3f}"
        rows.append([name, f"{shallow.mean():.3f}", f"{deeper.mean():.3f}", gain])
    print_table(["Camera", "AUC, 8 bits", "AUC, 16 bits", "Difference, standard error"], rows)


if __name__ == "__main__":
    main()
