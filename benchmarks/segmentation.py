"""Mode seeking, segmentation, clicks and the similarity surface, each beside its peer."""

import argparse
from functools import partial
from pathlib import Path
from statistics import median
from time import process_time

import cv2
import numpy as np
from sklearn.cluster import MeanShift

from benchmarks.support.clicks import best_square_iou, clicked_box, share_on_target
from benchmarks.support.clips import clip
from benchmarks.support.footage import load_sequences
from benchmarks.support.tables import print_table
from meanshift_tracker_ros import Density, Frame, Tracker, find_modes, segment
from meanshift_tracker_ros.meanshift.surface import similarity_surface

BANDWIDTHS = (1, 8), (2, 8), (4, 16), (8, 8), (16, 20)
SIZES = (320, 240), (640, 480), (1280, 720), (1920, 1080), (3840, 2160)
FRAMES_CLICKED = 20
# A hand's clicks spread about the centre by this share of the box.
JITTER = 0.1


def timed(function, *arguments, **options):
    """The result, and the CPU milliseconds that it took."""
    began = process_time()
    return function(*arguments, **options), 1000 * (process_time() - began)


def table(heading, rows):
    print_table(heading.split(" | "), ([row] for row in rows))


def modes():
    rng = np.random.default_rng(0)
    centres = rng.uniform(-10, 10, (5, 3))
    for count, bandwidth in (1000, 2), (20_000, 2), (20_000, 4), (200_000, 2):
        points = rng.normal(centres[rng.integers(5, size=count)])
        ours, our_time = timed(lambda p=points, h=bandwidth: find_modes(Density(p, h)).positions)
        peer, peer_time = timed(MeanShift(bandwidth=bandwidth, bin_seeding=True).fit, points)
        theirs = peer.cluster_centers_
        gap = np.linalg.norm(ours[:, None] - theirs, axis=2).min(axis=0).max() / bandwidth
        yield (
            f"{count:,} | {bandwidth} | {len(ours)}, {len(theirs)} | {gap:.3f} "
            f"| {our_time:.0f} | {peer_time:.0f} | {peer_time / our_time:.1f}x"
        )


def segmentation(photographs):
    images = [cv2.resize(each, (640, 480)) for each in photographs]
    for spatial, colour in BANDWIDTHS:
        ours, peer = np.transpose(
            [
                (
                    timed(segment, image, spatial_bandwidth=spatial, range_bandwidth=colour)[1],
                    timed(cv2.pyrMeanShiftFiltering, image, spatial, colour)[1],
                )
                for image in images
            ]
        )
        alone = [timed(segment, each, space="colour", range_bandwidth=colour)[1] for each in images]
        yield (
            f"{spatial}, {colour} | {median(ours):.0f} | {median(peer):.0f} "
            f"| {max(ours / peer):.2f} | {median(alone):.0f}"
        )


def click_times(firsts):
    for width, height in SIZES:
        times = []
        for image, truth in firsts:
            point = truth.rescaled(width / image.shape[1], height / image.shape[0]).centre
            resized = cv2.resize(image, (width, height))
            times.append(median(timed(clicked_box, resized, point)[1] for _ in range(3)))
        yield f"{width}x{height} | {median(times):.1f} | {max(times):.1f}"


def click_accuracy(name, shots, jitter=0.0):
    rng, truths = np.random.default_rng(0), [truth for _, truth in shots]
    boxes = [
        clicked_box(image, rng.normal(truth.centre, np.multiply(truth[2:], jitter)))
        for image, truth in shots
    ]
    overlap = np.mean([box.iou(t) if box else 0 for box, t in zip(boxes, truths, strict=True)])
    square = "" if jitter else f"{best_square_iou(truths):.3f}"
    return f"{name} | {len(boxes)} | {boxes.count(None)} | {overlap:.3f} | {square}"


def surface_cost():
    """Every position that keeps the box's old centre in the box, which is mean shift's reach."""
    first, *later = clip(seed=5, length=30)
    frames = [Frame.of(view.bgr) for view in later]
    tracker = Tracker(method="classic")
    tracker.init(first.bgr, first.box)
    climbs = [(timed(tracker.update, frame)[1], len(tracker.iterates)) for frame in frames]
    milliseconds, positions = np.mean(climbs, axis=0)
    yield f"Mean shift (`classic`) | {positions:.1f} | {milliseconds:.2f}"
    box = tracker.result.box
    similarity = partial(tracker.confidence_at, frames[-1])
    surface, milliseconds = timed(similarity_surface, similarity, box, box)
    yield f"Exhaustive, {box.w:.0f}x{box.h:.0f} | {surface.values.size:,} | {milliseconds:,.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, help="a folder of sequences in OTB layout")
    cv2.setNumThreads(1)
    firsts, spread, shares = [], [], []
    for sequence in load_sequences(parser.parse_args().footage):
        shots = [(sequence.frames[index], box) for index, box in sequence.labels.items() if box]
        spread += [shots[int(at)] for at in np.linspace(0, len(shots) - 1, FRAMES_CLICKED)]
        image, truth = shots[0]
        firsts.append(shots[0])
        starts = clicked_box(image, truth.centre), truth
        shares.append([share_on_target(sequence, start) for start in starts])
    from_click, from_truth = np.mean(shares, axis=0)

    table(
        "3-D points | Bandwidth | Modes: ours, scikit-learn | Widest gap, bandwidths "
        "| Ours, ms | scikit-learn with bin_seeding, ms | Speed-up",
        modes(),
    )
    table(
        "Bandwidths at 640x480 | Joint, ms | cv2.pyrMeanShiftFiltering, ms | Worst ratio "
        "| Colour alone, ms",
        segmentation(image for image, _ in firsts[::2]),
    )
    table("box_at | Median, ms | Slowest scene, ms", click_times(firsts))
    table(
        "Clicks | Count | Refused | Mean IoU | Best fixed square",
        [
            click_accuracy("Centre, first frames", firsts),
            click_accuracy("Centre, all through", spread),
            click_accuracy(f"Scattered by {JITTER:.0%} of the box", spread, JITTER),
        ],
    )
    table(
        "Centre in the true box, from a click | From the true box | Ratio",
        [f"{from_click:.1%} | {from_truth:.1%} | {from_click / from_truth:.2f}"],
    )
    table("Search | Positions | ms a frame", surface_cost())


if __name__ == "__main__":
    main()
