"""Milliseconds of CPU for each encoding, view and kind of target, from 320x240 to 4K.

Each row stands beside the plain OpenCV calls that would do the least of that job.
"""

import sys
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np

from benchmarks.support.clips import clip
from meanshift_tracker_ros import Frame, Tracker
from meanshift_tracker_ros.evaluation.peers import make_peer
from meanshift_tracker_ros.imaging.drawing import annotate
from meanshift_tracker_ros.imaging.messages import NANOSECONDS, frame_from_message
from meanshift_tracker_ros.nodes.support.process import tune_for_frames
from meanshift_tracker_ros.targeting.pipeline import Pipeline
from meanshift_tracker_ros.targeting.requests import BoxRequest, Detection, DetectionsRequest
from meanshift_tracker_ros.targeting.settings import TargetingSettings
from meanshift_tracker_ros.tracking.settings import TrackerSettings

sys.path.append(str(Path(__file__).resolve().parents[1] / "test"))
from support.encoders import encode

SIZES = (320, 240), (640, 480), (1280, 720), (1920, 1080), (3840, 2160)
ENCODINGS = "bgr8", "rgb8", "rgba8", "mono8", "mono16", "yuyv", "nv12", "bayer_rggb8"
PERIOD = NANOSECONDS // 30


def milliseconds(job, repeats=15):
    def once():
        began = time.process_time()
        job()
        return time.process_time() - began

    return f"{1000 * np.median([once() for _ in range(repeats)]):.2f}"


def reading_rows(bgr, box):
    def reading_and_tracking(message):
        tracker = Tracker()
        tracker.init(frame_from_message(message), box)
        return milliseconds(lambda: tracker.update(frame_from_message(message)))

    for encoding in ENCODINGS:
        message = encode(bgr, encoding, bits=12)
        whole = milliseconds(frame_from_message(message).bgr, 5)
        yield (
            f"{encoding}: read and track (convert the whole frame)",
            reading_and_tracking(message),
            whole,
        )
    for suffix in "jpg", "png":
        payload = cv2.imencode(f".{suffix}", bgr)[1]
        ours = reading_and_tracking(SimpleNamespace(format=suffix, data=payload))
        decoding = milliseconds(partial(cv2.imdecode, payload, cv2.IMREAD_COLOR))
        yield f"{suffix}: read and track (`cv2.imdecode`)", ours, decoding


def view_rows(bgr, box):
    tracker, recipe = Tracker(), make_peer("recipe")
    tracker.init(bgr, box)
    recipe.init(bgr, box)
    ours, theirs = partial(tracker.back_projection, bgr), partial(recipe.update, bgr)
    yield "Back-projection (the recipe's)", milliseconds(ours), milliseconds(theirs)
    drawn = partial(annotate, bgr, box, "tracking", 0.9, box.corners)
    yield "Debug image (a copy of the frame)", milliseconds(drawn), milliseconds(bgr.copy)


def target_rows(bgr, box):
    pipeline, latest = Pipeline(TrackerSettings(), TargetingSettings(), sys.exit), 91 * PERIOD
    for stamp in range(PERIOD, latest + 1, PERIOD):
        pipeline.process(Frame.of(bgr), stamp)
    late = latest - 9 * PERIOD
    requests = {
        "A new target": BoxRequest(box),
        "A target 300 ms late": BoxRequest(box, late),
        "A detection 300 ms late": DetectionsRequest((Detection(box),), late),
    }
    if len(bgr) <= 1080:  # at 4K, the default history does not reach that far
        requests["A target 3 s late"] = BoxRequest(box, PERIOD)
    for name, request in requests.items():
        yield name, milliseconds(partial(pipeline.request, request)), None


def main():
    tune_for_frames()
    table = {}
    for size in SIZES:
        view = next(clip(seed=21, size=size))
        for rows in reading_rows, view_rows, target_rows:
            for name, ours, peer in rows(view.bgr, view.box):
                table.setdefault(name, {})[size] = f"{ours} ({peer})" if peer else ours
    print("| Feature (peer) |", " | ".join(f"{w}x{h}" for w, h in SIZES), "|")
    print("|---" * (len(SIZES) + 1) + "|")
    for name, cells in table.items():
        print(f"| {name} |", " | ".join(cells.get(size, "") for size in SIZES), "|")


if __name__ == "__main__":
    main()
