"""How well `evaluate` judges without labels: `python -m benchmarks.unlabelled FOOTAGE...`.

Trust never sees the labels. They give only the first box, and the answers to check it against.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from meanshift_tracker_ros.evaluation.assessment import Plan
from meanshift_tracker_ros.evaluation.contenders import Contender, Kind
from meanshift_tracker_ros.evaluation.metrics import OFF_TARGET, ON_TARGET, compare, doubtful
from meanshift_tracker_ros.evaluation.runs import assess
from meanshift_tracker_ros.nodes.support.process import tune_for_frames
from meanshift_tracker_ros.recordings.sources.opening import find_recordings
from meanshift_tracker_ros.tracking.result import State


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, nargs="+")
    folders = parser.parse_args().footage
    tune_for_frames()
    scores, marked = [], {"off the target": [], "on the target": []}
    for path in (each for folder in folders for each in find_recordings(folder)):
        (found,) = assess(Plan(path.name, path, [Contender("ours", Kind.OURS)]))
        trace = found.traces["ours"]
        overlap, _, absent = compare(trace, found.labels)
        kinds = absent | (overlap <= OFF_TARGET), overlap > ON_TARGET
        for flags, kind in zip(marked.values(), kinds, strict=True):
            flags += doubtful(trace)[kind & trace.in_state(State.TRACKING)].tolist()
        scores.append(found.scores["ours"])
    print(f"| Without labels, on {len(scores)} sequences | |\n| --- | --- |")
    for title, name in ("Trust", "trust"), ("Confidence", "mean_confidence"):
        rank = spearmanr([each.auc for each in scores], [getattr(each, name) for each in scores])
        print(f"| {title} against the true AUC (Spearman) | {rank[0]:.2f} |")
    for kind, flags in marked.items():
        print(f"| Frames tracking {kind} that are marked doubtful | {np.mean(flags):.0%} |")


if __name__ == "__main__":
    main()
