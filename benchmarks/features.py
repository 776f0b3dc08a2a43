"""Milliseconds of CPU for each encoding, view and kind of target, from 320x240 to 4K.

Each row stands beside the plain OpenCV calls that would do the least of that job.
"""

import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from types import SimpleNamespace

import cv2
import numpy as np

from benchmarks.support.clips import clip
from benchmarks.support.tables import print_table
from meanshift_tracker_ros import Box, Frame, MultiTracker, Tracker
from meanshift_tracker_ros.evaluation.peers import make_peer
from meanshift_tracker_ros.imaging.messages import NANOSECONDS, frame_from_message
from meanshift_tracker_ros.nodes.support.process import tune_for_frames
from meanshift_tracker_ros.targeting.drawing import annotate_targets
from meanshift_tracker_ros.targeting.pipeline import Pipeline, TargetReport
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
    tracker, tutorial = Tracker(), make_peer("recipe")
    tracker.init(bgr, box)
    tutorial.init(bgr, box)
    ours, theirs = partial(tracker.back_projection, bgr), partial(tutorial.update, bgr)
    yield "Back-projection (the OpenCV tutorial's)", milliseconds(ours), milliseconds(theirs)
    drawn = partial(annotate_targets, bgr, [TargetReport(1, tracker.result, "", True, box)])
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


def several_rows(bgr, box):
    height, width = bgr.shape[:2]
    boxes = [Box(i * width / 10, height / 2, width / 12, height / 4) for i in range(10)]
    tracker = MultiTracker()
    for each in boxes:
        tracker.add(bgr, each)
    yield "Ten targets", milliseconds(partial(tracker.update, bgr)), None
    yield (
        "Ten targets and their detections",
        milliseconds(partial(tracker.update, bgr, boxes)),
        None,
    )
    today, tomorrow = MultiTracker(1), MultiTracker(1)
    target_id = today.add(bgr, box)
    with TemporaryDirectory() as parent:
        yield (
            "Saving a target",
            milliseconds(lambda: today.save(target_id, mkdtemp(dir=parent))),
            None,
        )
        saved = next(Path(parent).iterdir())
        loading = milliseconds(lambda: (tomorrow.load(saved), tomorrow.update(bgr)))
        yield "Loading it, and the first search", loading, None


def main():
    tune_for_frames()
    table = {}
    for size in SIZES:
        view = next(clip(seed=21, size=size))
        for rows in reading_rows, view_rows, target_rows, several_rows:
            for name, ours, peer in rows(view.bgr, view.box):
                table.setdefault(name, {})[size] = f"{ours} ({peer})" if peer else ours
    rows = ([name, *(cells.get(size, "") for size in SIZES)] for name, cells in table.items())
    print_table(["Feature (peer)", *(f"{w}x{h}" for w, h in SIZES)], rows)


if __name__ == "__main__":
    main()
